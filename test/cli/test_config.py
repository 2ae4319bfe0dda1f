"""aeshash-config, on files in the styles that hosts have."""

import os
import subprocess
import unittest

from support import BUILD, CONFIG, EXPECTED, CommandTest, environment_with
from tls import HandshakeTest

ONLY_TLS_1_3 = "MinProtocol = TLSv1.3\n"

# Each refuses TLS 1.2. As on Fedora and RHEL, some keep that in a file of its own.
HOSTS = {
    "Debian": f"""openssl_conf = default_conf
[ req ]
prompt = no
[default_conf]
ssl_conf = ssl_sect
[ssl_sect]
system_default = system_default_sect
[system_default_sect]
{ONLY_TLS_1_3}""",
    "Fedora": """openssl_conf = openssl_init
config_diagnostics = 1
[openssl_init]
providers = provider_sect
ssl_conf = ssl_module
alg_section = evp_properties
[ evp_properties ]
[provider_sect]
default = default_sect
base = base_sect
[default_sect]
activate = 1
[base_sect]
activate = 1
[ ssl_module ]
system_default = crypto_policy
[ crypto_policy ]
.include = policy.config
""",
    "RHEL 8": """openssl_conf = default_modules
[ default_modules ]
ssl_conf = ssl_module
[ ssl_module ]
system_default = crypto_policy
[ crypto_policy ]
.include policy.config
""",
    "upstream": f"""openssl_conf = openssl_init
config_diagnostics = 1
[openssl_init]
providers = provider_sect
ssl_conf = ssl_sect
[provider_sect]
default = default_sect
[default_sect]
# activate = 1
[ssl_sect]
system_default = policy
[policy]
{ONLY_TLS_1_3}""",
}


SHARING = "default = on\nlegacy = on\naeshash = on"
BROKEN_ENGINE = "engines = engines\n[engines]\nx = x\n[x]\ndynamic_path = /absent/engine.so\n"


def with_algorithms(lines):
    return f"openssl_conf = init\n[init]\nalg_section = evp_properties\n[evp_properties]\n{lines}\n"


def with_providers(lines):
    return f"openssl_conf = init\n[on]\nactivate = 1\n[init]\nproviders = list\n[list]\n{lines}\n"


class ConfigTest(CommandTest):
    def config(self, *arguments, status=0, stdout=subprocess.PIPE, **environment):
        result = subprocess.run(
            [CONFIG, *arguments],
            cwd=self.folder,
            env=environment_with(environment),
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def both_forms(self, text, *options):
        """The host's file with aeshash added in each way. Keeps the messages in self.said."""
        host = self.write("host.cnf", text)
        whole, added = self.config(*options, host), self.config("--append", *options, host)
        self.assertEqual(whole.stderr, added.stderr)
        self.assertEqual(host.read_text(), text)
        self.said = whole.stderr
        return self.write("whole.cnf", whole.stdout), self.write("longer.cnf", text + added.stdout)

    def assert_sha256_by(self, provider, conf):
        self.assertIn(f"SHA-256: computed by {provider}\n", self.config("--check", conf).stdout)


class TlsPolicyTest(ConfigTest, HandshakeTest):
    def shakes_hands(self, version, conf):
        server, address = self.start_server([], {"OPENSSL_CONF": conf})
        client = ["s_client", "-connect", address, version, "-quiet"]
        try:
            return self.openssl(*client, stdin="hello\nCLOSE\n") == "olleh\n"
        except AssertionError as failure:
            self.assertIn("alert protocol version", str(failure))
            return False
        finally:
            server.wait(60)

    def test_each_host_still_refuses_tls_1_2(self):
        self.new_key("EC")
        self.new_certificate()
        self.write("policy.config", ONLY_TLS_1_3)
        self.assertTrue(self.shakes_hands("-tls1_2", self.both_forms("", "--sha2")[0]))
        for style, text in HOSTS.items():
            before = self.providers(self.write("host.cnf", text))
            for conf in self.both_forms(text, "--sha2"):
                with self.subTest(style, form=conf.name):
                    self.assertEqual(self.said, "")
                    self.assertEqual(self.providers(conf), ["aeshash", *before])
                    self.assert_sha256_by("aeshash", conf)
                    self.assertTrue(self.shakes_hands("-tls1_3", conf))
                    self.assertFalse(self.shakes_hands("-tls1_2", conf))


class KernelFipsTest(ConfigTest):
    """On a stand-in for Red Hat's OpenSSL. Each file is written while FIPS mode is off."""

    # What release 1.0.0 added to the Fedora host, and to the section that it made for Node.
    OLD_LINES = f"""[provider_sect]
aeshash = aeshash_sect
[aeshash_sect]
module = {BUILD}/aeshash.so
activate = 1
sha2 = yes
[evp_properties]
default_properties = ?provider=aeshash
[default]
nodejs_conf = aeshash_init
[aeshash_init]
providers = provider_sect
alg_section = aeshash_algorithm_sect
[aeshash_algorithm_sect]
default_properties = ?provider=aeshash
"""

    def setUp(self):
        super().setUp()
        self.write("policy.config", ONLY_TLS_1_3)

    def assert_fips(self, conf, expected="FIPS on, MD5 refused\n"):
        for key in ("openssl_conf", "nodejs_conf"):
            self.assertEqual(self.run_command(BUILD / "test/kernel_fips", conf, key), expected)

    def test_fips_mode_stays_on(self):
        late_query = with_providers("default = on") + "[a]\ndefault_properties = -x\n[b]\n[init]\n"
        for text in (
            *HOSTS.values(),
            late_query + "alg_section = a",
            late_query + "alg.1 = a\nalg.2 = b",
            late_query + "alg_section = b\nproviders.2 = list\na = a",
        ):
            for conf in self.both_forms(text, "--sha2"):
                with self.subTest(text, form=conf.name):
                    self.assert_fips(conf)
                    self.assert_sha256_by("aeshash", conf)

    def test_the_snippet_keeps_it_on(self):
        snippet = BUILD / "aeshash-sha2.cnf"
        self.assert_fips(snippet)
        self.assert_fips(self.write("host.cnf", f'{HOSTS["Fedora"]}.include "{snippet}"\n'))

    def test_a_query_that_the_host_gains_later_holds(self):
        whole = self.both_forms(HOSTS["Fedora"], "--sha2")[0]
        self.write("host.cnf", HOSTS["Fedora"] + "[evp_properties]\ndefault_properties = fips=yes")
        self.assertIn("shuts aeshash out", self.config("--check", whole, status=1).stderr)

    def test_the_other_modules_still_follow_the_providers(self):
        text = with_providers("default = on") + "[a]\ndefault_properties = -x\n"
        text += "[oids]\nmine = 1.2.3.4\n[init]\noid_section = oids\nalg_section = a\n"
        for conf in self.both_forms(text + BROKEN_ENGINE, "--sha2"):
            self.assert_fips(conf)
            self.assert_active(OPENSSL_CONF=conf)
            parsed = self.openssl("asn1parse", "-genstr", "OID:1.2.3.4", OPENSSL_CONF=conf)
            self.assertIn(":mine", parsed)

    def test_an_old_file_is_named_and_mended(self):
        text = HOSTS["Fedora"] + self.OLD_LINES
        old = self.write("old.cnf", text)
        self.assert_fips(old, "FIPS off, MD5 works\n")
        said = self.config("--check", old, status=1).stderr
        self.assertRegex(said, r"\[openssl_init\].*FIPS mode.*\n.*\[aeshash_init\].*FIPS mode")
        for options in ([], ["--sha2"]):
            for conf in self.both_forms(text, *options):
                self.assert_fips(conf)
                self.assert_sha256_by("aeshash", conf)
                self.assertEqual(self.config("--append", *options, conf).stdout, "")


class SharedSectionTest(ConfigTest):
    def assert_md4_and_aeshash(self, conf):
        self.assertEqual(len(self.dgst("-md4", OPENSSL_CONF=conf)), 32)
        self.assert_active(OPENSSL_CONF=conf)
        self.assertEqual(self.config("--append", conf).stdout, "")

    def test_other_providers_keep_their_section(self):
        for conf in self.both_forms(with_providers(SHARING) + "[on]\nsha2 = all\n"):
            self.assert_md4_and_aeshash(conf)
            listing = self.openssl("list", "-digest-algorithms", OPENSSL_CONF=conf)
            self.assertRegex(listing, "SHA2-384.*@ aeshash")

    def test_an_old_file_is_named_and_mended(self):
        text = with_providers(SHARING) + f"[on]\nmodule = {BUILD}/aeshash.so\n"
        said = self.config("--check", self.write("old.cnf", text), status=1).stderr
        self.assertRegex(said, r"^[^\n]*legacy shares \[on\][^\n]*\n$")
        for conf in self.both_forms(text):
            self.assert_md4_and_aeshash(conf)
            self.assert_sha256_by("default", conf)

    def test_no_line_goes_into_a_section_that_has_another_use(self):
        other = "[other]\nuses = shared\n"
        query = "[shared]\ndefault_properties = -x\n"
        for text, section in (
            ("openssl_conf = shared\n[shared]\n" + other, "shared"),
            (with_providers("default = on") + "[other]\nproviders = list\n", "list"),
            (with_providers("default = shared\n[shared]\nkey = value") + other, "shared"),
            (with_providers("aeshash = shared\n[shared]") + other, "shared"),
            (
                "nodejs_conf = node\n[node]\nproviders = shared\n[shared]\naeshash = aeshash_sect\n"
                + other,
                "aeshash_sect",
            ),
            (with_algorithms("[init]\nalg_section = shared") + query + other, "shared"),
            (with_algorithms("[init]\nalg_section = shared\n[shared]") + other, "shared"),
            (
                with_providers("default = aeshash_sect\n[aeshash_sect]\nactivate = 1"),
                "aeshash_sect",
            ),
        ):
            with self.subTest(text):
                whole, longer = self.both_forms(text, "--sha2")
                self.assertNotIn(f"[{section}]", whole.read_text())
                self.assert_sha256_by("aeshash", whole)
                self.assertEqual(self.config("--append", "--sha2", longer).stdout, "")


class AddingTest(ConfigTest):
    def test_the_hosts_providers_stay_as_they_are(self):
        for text, expected in (
            ("", ["default"]),
            (with_providers("default = off\nbase = off\n[off]"), ["default"]),
            (with_providers("1.default = mine\n[mine]\nkey = value"), ["default"]),
            (with_providers("other = mine\n[mine]\nidentity = aeshash"), ["default"]),
            (with_providers("base = on").replace("providers", "providers.1"), ["base"]),
            (with_providers("base = on").replace("providers", "provider"), ["base"]),
            (with_providers("base = on\n[none]\n[init]\nproviders.2 = none"), ["base"]),
            (with_providers("base = on"), ["base"]),
            ("providers = stray\nopenssl_conf = init\n[init]\n[stray]\nbase = on", ["default"]),
        ):
            for conf in self.both_forms(text):
                with self.subTest(text, form=conf.name):
                    self.assertEqual(self.providers(conf), ["aeshash", *expected])

    def test_sha2_stays_with_openssl_unless_asked_for(self):
        for conf in self.both_forms(HOSTS["upstream"]):
            self.assert_active(OPENSSL_CONF=conf)
            self.assert_sha256_by("default", conf)

    def test_node_keeps_a_section_of_its_own(self):
        for text, expected in (("", "default"), ("nodejs::providers = list\n", "base")):
            text = f"nodejs_conf = nodejs\n{text}" if text else ""
            conf = self.both_forms(text + with_providers("base = on"))[1]
            as_node = conf.read_text() + "[default]\nopenssl_conf = $nodejs_conf\n"
            self.assertEqual(self.providers(self.write("node.cnf", as_node)), ["aeshash", expected])

    def test_a_query_is_extended(self):
        for conf in self.both_forms(with_algorithms("default_properties = fips=no"), "--sha2"):
            self.assertEqual(self.said, "")
            self.assertIn("default_properties = fips=no,?provider=aeshash\n", conf.read_text())
            self.assert_sha256_by("aeshash", conf)

    def test_a_query_that_shuts_aeshash_out_is_left(self):
        fips = with_algorithms("default_properties = fips=yes")
        for text in (
            fips,
            fips.replace("alg_section", "alg"),
            fips + "[none]\n[init]\nalg_section.2 = none\n",
            with_algorithms("default_properties = fips"),
            with_algorithms("fips_mode = y"),
        ):
            for conf in self.both_forms(text, "--sha2"):
                self.assertIn("shuts aeshash out", self.said)
                self.openssl("dgst", "-md5", "-hmac", "key", OPENSSL_CONF=conf, succeeds=False)
                self.assertIn("shuts aeshash out", self.config("--check", conf, status=1).stderr)

    def test_a_query_that_names_a_provider_is_left(self):
        text = with_algorithms('default_properties = "-fips, ?Provider = default"')
        for conf in self.both_forms(text, "--sha2"):
            self.assertIn("already names a provider", self.said)
            self.assert_sha256_by("default", conf)

    def test_applying_it_twice_changes_nothing(self):
        text = HOSTS["upstream"] + "[openssl_init]\nalg_section = a\n[a]\ndefault_properties = -x\n"
        whole, longer = self.both_forms(text, "--sha2")
        for conf in (whole, longer):
            self.assertEqual(self.config("--append", "--sha2", conf).stdout, "")
            again = self.config("--sha2", OPENSSL_CONF=conf).stdout
            self.assert_sha256_by("aeshash", self.write("again.cnf", again))
        added = longer.read_text()[len(text) :]
        self.assert_sha256_by("aeshash", self.write("twice.cnf", text + added + added))

    def test_it_takes_over_from_a_snippet(self):
        for conf in self.both_forms((BUILD / "aeshash.cnf").read_text(), "--sha2"):
            self.assert_sha256_by("aeshash", conf)

    def test_odd_paths_names_and_last_lines(self):
        text = ".pragma dollarid:on\nopenssl_conf = a\\$ b\n[a\\$ b]\nproviders = c\n[c]\n"
        text += "default = on\nbase = on\n[on]\nactivate = 1\n[last]\nline = continued\\"
        self.assertEqual(self.providers(self.both_forms(text)[1]), ["aeshash", "base", "default"])
        for name in ("a #b $c ${d}.cnf", "'e' \"f\" `g` \\n", "h\ni\u00e9 ", "-j\\"):
            self.write(name, text + "\n\n")
            conf = self.write("whole.cnf", self.config("--", name).stdout)
            self.assertEqual(self.providers(conf), ["aeshash", "base", "default"])

    def test_a_bad_file_gets_an_error_and_no_output(self):
        self.write("bad.cnf", "a = b\n\n[open\n")
        self.write("marked.cnf", "\ufeffa = b\n")
        for arguments, message in (
            (["absent.cnf"], "absent.cnf: No such file"),
            (["a\x1b[2J\n"], "a?[2J?: No such file"),
            (["."], "Is a directory"),
            (["bad.cnf"], "bad.cnf: line 3: missing close square bracket"),
            (["--append", "bad.cnf"], "line 3"),
            (["--check", "bad.cnf"], "line 3"),
            (["marked.cnf"], "byte order mark"),
        ):
            result = self.config(*arguments, status=1)
            self.assertIn(message, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_it_refuses_to_include_its_own_output(self):
        conf = self.write("own.cnf", "")
        with conf.open("w") as output:
            result = self.config(status=1, stdout=output, OPENSSL_CONF=conf)
        self.assertIn("would include itself", result.stderr)

    def test_bad_options(self):
        for arguments in (["--sha2=most"], ["--check", "--sha2"], ["a", "b"], ["--sha3"]):
            self.assertEqual(self.config(*arguments, status=2).stdout, "")


class CheckTest(ConfigTest):
    def test_a_good_file(self):
        conf = self.edited("aeshash-sha2.cnf", "sha2 = yes", "SHA2 = Yes\nCPU_disable = avx2")
        result = self.config("--check", OPENSSL_CONF=conf)
        expected = "aeshash: active\ndefault: active\nSHA-256: computed by aeshash\n"
        self.assertEqual((result.stdout, result.stderr), (expected, ""))
        self.assertEqual(self.dgst("-sha256", OPENSSL_CONF=conf), EXPECTED["SHA256-SMS"])

    def test_each_mistake_is_named(self):
        for old, new, message in (
            ("aeshash.so", "absent.so", "absent.so: cannot open shared object file"),
            ("aeshash.so", "absent.so", "the provider aeshash does not load"),
            ("sha2 = yes", "sha2 = perhaps", 'sha2 has the bad value "perhaps"'),
            ("sha2 = yes", "sha-2 = yes", "unknown key sha-2 in [aeshash_sect]"),
            ("sha2 = yes", "cpu-disable = avx", "unknown key cpu-disable"),
            ("sha2 = yes", "lEGACY_names = yes", "unknown key lEGACY_names"),
            ("sha2 = yes", "sha2 = all\n[all]", "takes its value for the section [all]"),
            ("default = default_sect", "", "no random numbers"),
            ("= ?provider", "= provider", "no random numbers"),
            ("= aeshash_sect", "= elsewhere", "section=elsewhere not found"),
        ):
            with self.subTest(new):
                result = self.config("--check", self.edited("aeshash-sha2.cnf", old, new), status=1)
                self.assertIn(message, result.stderr)

    def test_a_broken_engine_is_not_blamed_on_aeshash(self):
        conf = self.both_forms("openssl_conf = init\n[init]\n" + BROKEN_ENGINE)[0]
        said = self.config("--check", conf, status=1).stderr
        self.assertRegex(said, "engine.*\n.*OpenSSL stops at that error")
        self.assertNotIn("aeshash", said.replace("aeshash-config: ", ""))

    def test_legacy_names_and_all_of_sha2(self):
        conf = self.both_forms("[all]\n[yes]\n", "--legacy-names", "--sha2=all")[0]
        self.assertRegex(self.config("--check", conf).stdout, "legacy names: (not )?registered")
        listing = self.openssl("list", "-digest-algorithms", OPENSSL_CONF=conf)
        self.assertRegex(listing, "SHA2-384.*@ aeshash")

    def test_a_bad_variable_is_named(self):
        result = self.config("--check", BUILD / "aeshash.cnf", status=1, AESHASH_CPU_DISABLE="x")
        self.assertIn("AESHASH_CPU_DISABLE has the bad value", result.stderr)

    def test_a_file_without_aeshash(self):
        result = self.config("--check", os.devnull, status=1)
        expected = "aeshash: not active\ndefault: active\nSHA-256: computed by default\n"
        self.assertEqual(result.stdout, expected)


if __name__ == "__main__":
    unittest.main()
