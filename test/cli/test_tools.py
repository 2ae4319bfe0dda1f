"""Programs with lists of their own, which aeshash cannot reach. `scripts/test hosts` runs this."""

import unittest

from support import CONFIG, CommandTest


class ToolsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("data", bytes(20 << 20))

    def refusal(self, *command):
        """The control shows that the same environment gives the name to a program that asks."""
        environment = self.with_legacy_names()
        self.assert_active(**environment)
        self.assertIn("names: registered", self.run_command(CONFIG, "--check", **environment))
        return self.run_command(*command, succeeds=False, **environment)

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
        environment = self.watched()
        output = self.run_command("veritysetup", "format", "data", "tree", **environment)
        self.assertIn("sha256", output)
        self.assertEqual(self.witnessed(), [])
        # The control: in the same environment, another program's SHA-256 does reach aeshash.
        self.assertIn(self.dgst("-sha256", **environment), self.witnessed())


if __name__ == "__main__":
    unittest.main()
