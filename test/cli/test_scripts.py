"""The commands in scripts/, where they must stop before they build."""

import shutil
import unittest

from support import OBEYING_MODES, ROOT, CommandTest


class ScriptsTest(CommandTest):
    def test_a_read_only_checkout_gets_one_line(self):
        shutil.copytree(ROOT / "scripts", self.folder / "scripts")
        self.folder.chmod(0o555)
        for name in ("demo", "test"):
            error = self.run_command(*OBEYING_MODES, f"scripts/{name}", succeeds=False)
            self.assertRegex(error, rf"\A{name}: cannot write to .*/build; .*\n\Z")


if __name__ == "__main__":
    unittest.main()
