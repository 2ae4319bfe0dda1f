"""What docs/install.md says about activating the provider, and about what goes wrong."""

import os
import re
import unittest

from support import BUILD, CONFIG, EXPECTED, PROVIDER, ROOT, CommandTest

MANUAL = (ROOT / "docs" / "install.md").read_text(encoding="utf-8")
SYSTEM_FILE = "/etc/ssl/openssl.cnf"
# Debian's file in outline: it opens the section that the snippet adds to, and ends in another.
HOST = "openssl_conf = openssl_init\nconfig_diagnostics = 1\n[openssl_init]\n[req]\nprompt = no\n"


class ActivationTest(CommandTest):
    def test_the_system_wide_commands_activate_and_undo(self):
        activate, undo = re.findall(rf"^sudo (.*{SYSTEM_FILE}.*)$", MANUAL, re.MULTILINE)
        host = self.write("openssl.cnf", HOST)
        path = f"{BUILD}{os.pathsep}{os.environ['PATH']}"

        self.run_command("sh", "-c", activate.replace(SYSTEM_FILE, host.name), PATH=path)
        self.assertEqual(self.providers(host), ["aeshash", "default"])
        self.assert_active(OPENSSL_CONF=host)

        self.run_command("sh", "-c", undo.replace(SYSTEM_FILE, host.name), PATH=path)
        self.assertEqual(host.read_text(), HOST)

    def test_the_check_prints_what_the_manual_shows(self):
        shown = re.search(r"```text\n(aeshash: .*?)```", MANUAL, re.DOTALL)[1]
        conf = self.write("with-aeshash.cnf", self.run_command(CONFIG))
        self.assertEqual(self.run_command(CONFIG, "--check", OPENSSL_CONF=conf), shown)

    def test_a_snippet_may_be_included_where_the_sections_have_its_names(self):
        text = HOST + "[openssl_init]\nproviders = provider_sect\n[on]\nactivate = 1\n"
        text += f'[provider_sect]\nbase = on\n.include "{BUILD}/aeshash.cnf"\n'
        host = self.write("openssl.cnf", text)
        self.assertEqual(self.providers(host), ["aeshash", "base", "default"])

    def test_removing_the_files_first_spares_the_host(self):
        no_snippet = self.write("host.cnf", f'{HOST}.include "{self.folder}/absent.cnf"\n')
        no_module = self.snippet_for(self.folder / "absent.so", "aeshash-sha2.cnf")
        no_module = self.write("other.cnf", f'{HOST}.include "{no_module}"\n')
        for conf in (no_snippet, no_module):
            self.assertEqual(self.providers(conf), ["default"])
            self.assertEqual(self.dgst("-sha256", OPENSSL_CONF=conf), EXPECTED["SHA256-SMS"])

    def test_untidy_settings_mean_the_same(self):
        def status(settings, variable=""):
            conf = self.edited("aeshash-sha2.cnf", "sha2 = yes\n", "accelerate = yes\n" + settings)
            return self.run_command(CONFIG, "--check", conf, AESHASH_CPU_DISABLE=variable)

        # Without these features, aeshash gains nowhere and computes only what it is forced to.
        clean = status("sha2 = yes\ncpu_disable = neon,ssse3\n")
        self.assertEqual(re.findall("(.*): computed by aeshash", clean), ["SHA-256", "SHA-512"])
        self.assertEqual(status("SHA2=YES\r\n\tCpu_Disable =  ,NEON ,, Ssse3 , # why\r\n"), clean)
        self.assertEqual(status('Sha2 = " True "\ncpu_disable = "ssse3  neon"'), clean)
        self.assertEqual(status("sha2 = 1\n", variable=" SSSE3,, neon ,"), clean)

    def errors(self):
        """Makes each mistake in the troubleshooting table, and yields OpenSSL's complaint."""

        def error(*arguments, **environment):
            return self.openssl(*arguments, succeeds=False, **environment)

        active = {"OPENSSL_CONF": BUILD / "aeshash.cnf"}
        yield error("dgst", "-provider", "aeshash", "-avon", OPENSSL_MODULES=self.folder)
        self.write("aeshash.so", "not a module" * 100)
        yield error("dgst", "-provider", "aeshash", "-avon", OPENSSL_MODULES=self.folder)
        yield error("dgst", "-sha256-16lanes")
        yield error("mac", *PROVIDER, "-digest", "avon", "-macopt", "key:a", "HMAC")
        yield error("rand", "1", OPENSSL_CONF=self.edited("aeshash.cnf", "default = ", "#"))
        yield error("dgst", *PROVIDER, "-avon", AESHASH_CPU_DISABLE="avx3")
        self.new_key("RSA")
        yield error("dgst", "-avon", "-sign", "key.pem", **active)

    def test_the_troubleshooting_table_quotes_real_errors(self):
        table = MANUAL[MANUAL.index("| OpenSSL says") :].split("\n\n")[0]
        quotes = re.findall(r"^\| `(.*?)`", table, re.MULTILINE)
        errors = list(self.errors())
        self.assertEqual(len(quotes), len(errors))
        for quote, error in zip(quotes, errors):
            self.assertIn(quote, error)


if __name__ == "__main__":
    unittest.main()
