"""Programs with lists of their own, which aeshash cannot reach. `scripts/test hosts` runs this."""

import unittest

from support import CommandTest


class ToolsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("data", bytes(20 << 20))

    def refusal(self, *command):
        return self.run_command(*command, succeeds=False, **self.with_legacy_names())

    def test_rsync_refuses_the_new_names(self):
        error = self.refusal("rsync", "--checksum-choice=avon", "data", "copy")
        self.assertIn("unknown checksum name", error)

    def test_cryptsetup_and_veritysetup_refuse_the_new_names(self):
        key = self.write("key", "example")
        options = ["--batch-mode", "--disable-locks", "--pbkdf=pbkdf2", "--iter-time=1"]
        error = self.refusal("cryptsetup", "luksFormat", *options, "--hash=avon", "data", key)
        self.assertRegex(error, "avon.* not supported")
        error = self.refusal("veritysetup", "format", "--hash=avon", "data", "tree")
        self.assertRegex(error, "avon.* not supported")

    def test_veritysetup_keeps_openssls_sha256(self):
        self.assertIn(
            "sha256", self.run_command("veritysetup", "format", "data", "tree", **self.watched())
        )
        self.assertEqual(self.witnessed(), [])


if __name__ == "__main__":
    unittest.main()
