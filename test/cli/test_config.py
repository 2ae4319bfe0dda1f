"""aeshash-config, on files in the styles that hosts have."""

import os
import re
import subprocess
import unittest

from support import BUILD, CONFIG, CommandTest, environment_with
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


ACCELERATE = "aeshash-accelerate.cnf"
ALL_BY_DEFAULT = "".join(
    f"{name}: computed by default\n"
    for name in [f"SHA-{bits}" for bits in (256, 512, 224, 384, "512/224", "512/256")]
    + ["PBKDF2", "HMAC", "HKDF", "TLS13-KDF"]
)
SHARING = "default = on\nlegacy = on\naeshash = on"
ONLY_AESHASH = "[openssl_init]\nalg_section = a\n[a]\ndefault_properties = provider=aeshash\n"
BROKEN_ENGINE = "engines = engines\n[engines]\nx = x\n[x]\ndynamic_path = /absent/engine.so\n"

# This warning depends on where the project was built, and not on the test.
PRIVATE_BUILD = re.compile(f".*other users cannot read {re.escape(str(BUILD))}.*\n")


def with_algorithms(lines):
    return f"openssl_conf = init\n[init]\nalg_section = evp_properties\n[evp_properties]\n{lines}\n"


def with_providers(lines):
    return f"openssl_conf = init\n[on]\nactivate = 1\n[init]\nproviders = list\n[list]\n{lines}\n"


class ConfigTest(CommandTest):
    def config(self, *arguments, status=0, stdout=subprocess.PIPE, **environment):
        command = BUILD / "test/kernel_fips" if "AESHASH_TEST_FIPS" in environment else CONFIG
        result = subprocess.run(
            [command, *arguments],
            cwd=self.folder,
            env=environment_with(environment),
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
        self.skip_if_the_built_module_is_refused(result.stderr)
        self.assertEqual(result.returncode, status, result.stderr)
        result.stderr = PRIVATE_BUILD.sub("", result.stderr)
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


class FipsTest(ConfigTest):
    """kernel_fips.c stands in for three builds of OpenSSL that follow the kernel's FIPS mode."""

    BUILDS = ("ubuntu", "redhat")

    # What release 1.1.0 added to the Fedora host for --sha2, less the lines for Node.
    OLD_LINES = f"""[provider_sect]
aeshash = aeshash_sect
[aeshash_sect]
module = {BUILD}/aeshash.so
activate = 1
sha2 = yes
[openssl_init]
alg_section.aeshash = aeshash_algorithm_sect
providers = provider_sect
[aeshash_algorithm_sect]
default_properties = ?provider=aeshash
"""

    def setUp(self):
        super().setUp()
        self.write("policy.config", ONLY_TLS_1_3)

    def assert_fips_stays_on(self, conf):
        as_node = self.write("node.cnf", conf.read_text() + "[default]\nopenssl_conf=$nodejs_conf")
        for build in self.BUILDS:
            for file in (conf, as_node):
                result = self.config("--check", file, status=1, AESHASH_TEST_FIPS=build)
                self.assertIn("SHA-256: computed by no provider", result.stdout)
                self.assertIn("FIPS mode shuts aeshash out; remove aeshash", result.stderr)
                self.assertNotIn("FIPS mode off", result.stderr)

    def test_a_file_written_before_fips_mode_was_switched_on_keeps_it_on(self):
        for text in HOSTS.values():
            for conf in self.both_forms(text, "--sha2", "--accelerate"):
                with self.subTest(text, form=conf.name):
                    self.assertNotIn("default_properties", conf.read_text())
                    self.assert_fips_stays_on(conf)
                    self.assert_sha256_by("aeshash", conf)

    def test_the_snippets_keep_it_on(self):
        for snippet in BUILD.glob("aeshash*.cnf"):
            self.assertNotIn("default_properties", snippet.read_text())
            self.assert_fips_stays_on(snippet)
            host = self.write("host.cnf", f'{HOSTS["Fedora"]}.include "{snippet}"\n')
            self.assert_fips_stays_on(host)

    def assert_refused(self, text, reason, **environment):
        for options in ([], ["--append"], ["--sha2"], ["--accelerate"], ["-o", "host.cnf"]):
            result = self.config(*options, self.write("host.cnf", text), status=1, **environment)
            self.assertEqual(result.stdout, "")
            self.assertRegex(result.stderr, reason + ".*can serve nothing")
            self.assertEqual((self.folder / "host.cnf").read_text(), text)

    def test_a_host_whose_kernel_is_in_fips_mode_is_refused(self):
        for build in (*self.BUILDS, "azure"):
            for text in ("", HOSTS["Fedora"], HOSTS["Fedora"] + self.OLD_LINES):
                self.assert_refused(text, "this host is in FIPS mode", AESHASH_TEST_FIPS=build)

    def test_the_kernels_flag_alone_fails_the_check_and_allows_removal(self):
        conf = self.write("host.cnf", HOSTS["Fedora"])
        self.config("-o", conf, AESHASH_TEST_FIPS="off")
        said = self.config("--check", conf, status=1, AESHASH_TEST_FIPS="azure").stderr
        self.assertRegex(said, "^[^\n]*this host is in FIPS mode.*remove aeshash[^\n]*\n$")
        for build in (*self.BUILDS, "azure"):
            self.config("-o", conf)
            self.config("--remove", conf, AESHASH_TEST_FIPS=build)
            self.assertEqual(conf.read_text(), HOSTS["Fedora"])

    def test_a_file_that_sets_up_fips_mode_is_refused(self):
        fips = with_algorithms("default_properties = fips=yes")
        for text in (
            fips,
            fips.replace("alg_section", "alg"),
            fips.replace("openssl_conf", "nodejs_conf"),
            fips + "[none]\n[init]\nalg_section.2 = none\n",
            with_algorithms("default_properties = fips"),
            with_algorithms("fips_mode = y"),
        ):
            self.assert_refused(text, r"\[evp_properties\] turns FIPS mode on")
        self.assert_refused(with_providers("fips = on\nbase = on"), "in place of default")

    def test_a_query_that_the_host_gains_later_holds(self):
        whole = self.both_forms(HOSTS["Fedora"], "--sha2")[0]
        self.write("host.cnf", HOSTS["Fedora"] + "[evp_properties]\ndefault_properties = fips=yes")
        self.assertIn("shuts aeshash out", self.config("--check", whole, status=1).stderr)

    def test_the_check_fails_if_any_query_turns_fips_mode_off(self):
        text = (BUILD / "aeshash.cnf").read_text()
        query = "[openssl_init]\nalg_section = mine\n[mine]\ndefault_properties = -x\n"
        blame = "default_properties = -x in [mine] turns FIPS mode off"
        conf = self.write("host.cnf", text + query)
        self.assertEqual(self.config("--check", conf).stderr, "")
        for build in self.BUILDS:
            said = self.config("--check", conf, status=1, AESHASH_TEST_FIPS=build).stderr
            self.assertIn(blame, said)
        self.write("host.cnf", text + "[openssl_init]\nalg.1 = on\n[on]\nfips_mode = y\n" + query)
        self.assertIn(blame, self.config("--check", conf, status=1).stderr)

    def test_the_line_of_earlier_releases_is_named_and_its_remedy_works(self):
        text = HOSTS["Fedora"] + self.OLD_LINES
        line = "default_properties = ?provider=aeshash"
        old = self.write("old.cnf", text)
        said = self.config("--check", old, status=1, AESHASH_TEST_FIPS="ubuntu").stderr
        self.assertIn(f"{line} in [aeshash_algorithm_sect] turns FIPS mode off", said)
        for result in (self.config("--check", old, status=1), self.config(old)):
            self.assertIn(f"{line} in [aeshash_algorithm_sect], which an earlier", result.stderr)
            self.assertIn("delete that line, then run aeshash-config again", result.stderr)
        for conf in self.both_forms(text.replace(line, "")):
            self.assert_fips_stays_on(conf)
            self.assert_sha256_by("aeshash", conf)

    def test_a_hand_written_preference_works_with_a_warning(self):
        text = HOSTS["Fedora"] + self.OLD_LINES.replace("aeshash_algorithm_sect", "mine")
        result = self.config("--check", self.write("host.cnf", text))
        self.assertIn("SHA-256: computed by aeshash", result.stdout)
        self.assertRegex(result.stderr, r"warning: default_properties .* in \[mine\]")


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

    def test_no_line_goes_into_a_section_that_has_another_use(self):
        other = "[other]\nuses = shared\n"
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

    def test_the_hosts_query_is_left_as_it_is(self):
        for query, provider in (("fips=no", "aeshash"), ("?provider=default", "default")):
            for conf in self.both_forms(with_algorithms(f"default_properties = {query}"), "--sha2"):
                self.assertNotIn("provider=aeshash", conf.read_text())
                self.assert_sha256_by(provider, conf)
        conf = self.both_forms(with_algorithms("default_properties = provider=default"))[0]
        said = self.config("--check", conf, status=1).stderr
        self.assertIn("default_properties shuts aeshash out", said)

    def test_aeshash_goes_just_before_default_and_the_rest_keep_their_order(self):
        text = with_providers("base = on\ndefault = on\nnull = on")
        added = self.config("--append", self.write("host.cnf", text)).stdout
        self.assertIn("[list]\naeshash = aeshash_sect\ndefault = on\nnull = on\n\n", added)

    def test_aeshash_precedes_default_wherever_either_was_listed(self):
        for lines in (
            "default = on\naeshash = mine\n[mine]",
            "1.default = on\n[more]\nbase = on\n[init]\nproviders.2 = more",
            "default = on\n[more]\naeshash = mine\n[mine]\n[init]\nproviders.2 = more",
        ):
            for conf in self.both_forms(with_providers(lines), "--sha2"):
                with self.subTest(lines, form=conf.name):
                    self.assert_sha256_by("aeshash", conf)
                    self.assertEqual(self.config("--append", "--sha2", conf).stdout, "")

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
        self.write("mac.cnf", "# A comment\r" + HOSTS["Debian"].replace("\n", "\r"))
        self.write("wide.cnf", HOSTS["Debian"].encode("utf-16"))
        self.write("init.cnf", HOSTS["Debian"].replace("= default_conf", "= defualt_conf"))
        self.write("list.cnf", HOSTS["upstream"].replace("= provider_sect", "= providers_sect"))
        for action in ([], ["--append"], ["--check"], ["-o", "out.cnf"]):
            for name, message in (
                ("mac.cnf", "mac.cnf: line 1 ends in a carriage return"),
                ("wide.cnf", "UTF-16"),
                ("init.cnf", "openssl_conf = defualt_conf names a section that the file lacks"),
                ("list.cnf", "providers = providers_sect names a section that the file lacks"),
            ):
                result = self.config(*action, name, status=1)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stdout, "")
        self.assertFalse((self.folder / "out.cnf").exists())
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
        for mode, options, message in (
            ("w", [], "has emptied"),
            ("w", ["--append"], "has emptied"),
            ("a", [], "would include itself"),
        ):
            with conf.open(mode) as output:
                result = self.config(*options, status=1, stdout=output, OPENSSL_CONF=conf)
            self.assertIn(message, result.stderr)

    def test_bad_options(self):
        for arguments in (
            ["--sha2=most"],
            ["--check", "--sha2"],
            ["--check", "--accelerate"],
            ["--accelerate=hmac"],
            ["--check", "-o", "a"],
            ["--append", "-o", "a"],
            ["--remove", "--accelerate"],
            ["--remove", "-o", "a", "b"],
            ["a", "b"],
            ["--sha3"],
        ):
            self.assertEqual(self.config(*arguments, status=2).stdout, "")


class CheckTest(ConfigTest):
    def test_a_good_file(self):
        settings = "Accelerate = Yes\nCPU_DISABLE = all\nLegacy_names = no\nsha2 = no"
        conf = self.edited(ACCELERATE, "accelerate = yes", settings)
        result = self.config("--check", OPENSSL_CONF=conf)
        expected = f"aeshash: active\ndefault: active\n{ALL_BY_DEFAULT}"
        self.assertEqual((result.stdout, result.stderr), (expected, ""))

    def test_accelerate_is_written_and_reported(self):
        expected = self.config("--check", BUILD / ACCELERATE)
        self.assertEqual(expected.stderr, "")
        listing = self.openssl("list", "-kdf-algorithms", OPENSSL_CONF=BUILD / ACCELERATE)
        by_aeshash = r"PBKDF2: computed by aeshash with SHA2-\S+, and by default with other digests"
        self.assertEqual("@ aeshash" in listing, bool(re.search(by_aeshash, expected.stdout)))
        for conf in self.both_forms(HOSTS["upstream"], "--accelerate"):
            self.assertIn("accelerate = yes\n", conf.read_text())
            self.assertEqual(self.config("--check", conf).stdout, expected.stdout)
            self.assertEqual(self.config("--append", "--accelerate", conf).stdout, "")

    def test_accelerate_can_be_kept_to_pbkdf2(self):
        for conf in self.both_forms(HOSTS["upstream"], "--accelerate=pbkdf2"):
            self.assertIn("accelerate = pbkdf2\n", conf.read_text())

    def test_a_drop_in_that_does_not_gain_gets_a_warning(self):
        result = self.config("--check", BUILD / "aeshash-sha2.cnf", AESHASH_CPU_DISABLE="all")
        self.assertIn("SHA-256: computed by aeshash\nSHA-512: computed by aeshash", result.stdout)
        self.assertRegex(result.stderr, r"warning: sha2 forces .*\(SHA2-256,SHA2-512\)")

    def test_an_offer_that_programs_do_not_get_is_named(self):
        query = "[openssl_init]\nalg_section = a\n[a]\ndefault_properties = ?provider=default"
        conf = self.edited("aeshash-sha2.cnf", "sha2 = yes", f"sha2 = yes\n{query}")
        said = self.config("--check", conf).stderr
        self.assertIn("warning: aeshash offers SHA-512, but programs do not get it", said)

    def test_each_mistake_is_named(self):
        for old, new, message in (
            ("aeshash.so", "absent.so", "absent.so: cannot open shared object file"),
            ("aeshash.so", "absent.so", "the provider aeshash does not load"),
            ("sha2 = yes", "sha2 = perhaps", 'sha2 has the bad value "perhaps"'),
            ("sha2 = yes", "accelerate = all", 'accelerate has the bad value "all"'),
            ("sha2 = yes", "sha-2 = yes", "unknown key sha-2 in [aeshash_sect]"),
            ("sha2 = yes", "cpu-disable = avx", "unknown key cpu-disable"),
            ("sha2 = yes", "lEGACY_names = yes", "ignores lEGACY_names"),
            ("sha2 = yes", "CPU_disable = all", "ignores CPU_disable in [aeshash_sect]"),
            ("sha2 = yes", "aCCELERATE = yes", "its letter case; write accelerate"),
            ("sha2 = yes", "SHa2 = yes", "ignores SHa2"),
            ("sha2 = yes", "sha2 = yes\nSHA2 = no", "sha2 and SHA2 in [aeshash_sect] disagree"),
            ("sha2 = yes", "sha2 = all\n[all]", "takes its value for the section [all]"),
            ("default = default_sect", "", "no random numbers"),
            ("= yes", "= yes\n" + ONLY_AESHASH, "no random numbers"),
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
        expected = f"aeshash: not active\ndefault: active\n{ALL_BY_DEFAULT}"
        self.assertEqual(result.stdout, expected)


if __name__ == "__main__":
    unittest.main()
