"""aeshash-config's -o and --remove, which change files, and its rule for files that root owns."""

import os
import shutil
import stat
import unittest

from support import BUILD, CONFIG, OBEYING_MODES
from test_config import BROKEN_ENGINE, HOSTS, ONLY_TLS_1_3, ConfigTest, with_algorithms

NOBODY = 65534
LAST_MARK = "# End of aeshash-config's lines.\n"
NO_PROVIDERS = "openssl_conf = init\n[init]\n# providers = list\n[on]\nactivate = 1\n"
WITH_LEGACY = NO_PROVIDERS.replace("# ", "") + "[list]\ndefault = on\nlegacy = on\n"

as_root = unittest.skipUnless(os.geteuid() == 0, "only root can give a file to another user")


class FileTest(ConfigTest):
    def setUp(self):
        super().setUp()
        self.write("policy.config", ONLY_TLS_1_3)

    def with_block(self, text, *options):
        conf = self.write("host.cnf", text)
        result = self.config(*options, "-o", conf, conf)
        self.assertEqual((result.stdout, result.stderr), ("", ""))
        return conf

    def edit(self, conf, old, new):
        self.assertIn(old, conf.read_text())
        conf.write_text(conf.read_text().replace(old, new, 1))

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_refused(self, message, *arguments):
        before = self.files()
        result = self.config(*arguments, status=1)
        self.assertIn(message, result.stderr)
        self.assertEqual((result.stdout, self.files()), ("", before))


class InPlaceTest(FileTest):
    def test_remove_gives_back_the_original_bytes(self):
        plain = HOSTS["upstream"]
        for text in (
            *HOSTS.values(),
            "",
            plain.rstrip(),
            plain + "\n\n\n",
            plain + "last = continued\\",
            plain.replace("\n", "\r\n"),
            plain.replace("\n", "\r\n")[:-1],
            "\ufeff" + plain,
            b"# caf\xe9 100%s\n" + plain.encode(),
        ):
            with self.subTest(text):
                original = self.write("original.cnf", text).read_bytes()
                conf = self.with_block(text, "--accelerate")
                self.config("--sha2", "-o", conf)
                self.assertTrue(conf.read_bytes().startswith(original))
                self.assert_sha256_by("aeshash", conf)
                self.assertEqual(self.config("--remove", conf).stderr, "")
                self.assertEqual(conf.read_bytes(), original)

    def test_another_run_switches_options_on_and_off(self):
        conf = self.with_block(HOSTS["Debian"])
        plain = conf.read_text()
        self.config("--accelerate", "--sha2", "--legacy-names", "-o", conf)
        self.assertIn("accelerate = yes\nsha2 = yes\nlegacy_names = yes\n", conf.read_text())
        self.config("-o", conf, OPENSSL_CONF=conf)
        self.assertEqual(conf.read_text(), plain)
        inode = conf.stat().st_ino
        self.config("-o", conf)
        self.assertEqual(conf.stat().st_ino, inode)

    def test_a_setting_of_the_hosts_is_named_and_an_option_overrides_it(self):
        conf = self.edited("aeshash-sha2.cnf", "sha2 = yes", "SHA2 = yes")
        self.assertIn("SHA2 = yes stays in force", self.config("-o", conf).stderr)
        self.assertNotIn("stays in force", self.config("--sha2=all", "-o", conf).stderr)
        self.assertIn("SHA2 = all\n", conf.read_text())

    def test_append_does_not_leave_a_switch_on(self):
        conf = self.with_block(HOSTS["upstream"], "--accelerate")
        self.assert_refused("accelerate = yes from an earlier run", "--append", conf)

    def test_appended_blocks_are_replaced_and_removed(self):
        conf = self.write("host.cnf", HOSTS["upstream"])
        for options in ([], ["--sha2"]):
            with conf.open("a") as output:
                self.config("--append", *options, conf, stdout=output)
        twice = conf.read_text()
        self.assertEqual(twice.count(LAST_MARK), 2)
        self.config("--remove", "-o", conf)
        self.assertEqual(conf.read_text(), HOSTS["upstream"])
        self.assert_sha256_by("default", self.with_block(twice))

    def test_a_file_that_was_converted_to_crlf(self):
        conf = self.with_block(HOSTS["upstream"])
        conf.write_bytes(conf.read_bytes().replace(b"\n", b"\r\n"))
        self.config("--remove", conf)
        self.assertEqual(conf.read_bytes(), HOSTS["upstream"].replace("\n", "\r\n").encode())

    def test_only_what_passes_the_check_is_written(self):
        for text, message in (
            ("openssl_conf = init\n[init]\n" + BROKEN_ENGINE, "OpenSSL stops at that error"),
            (with_algorithms("default_properties = provider=default"), "shuts aeshash out"),
            (WITH_LEGACY.replace("default = on\n", ""), "no random numbers"),
            ("[aeshash_sect]\ncpu_disable = fpu\n", 'bad value "fpu"'),
        ):
            conf = self.write("host.cnf", text)
            self.assert_refused(message, "-o", conf)
            self.assert_refused(message, "-o", "new.cnf", conf)

    def test_remove_says_if_it_has_nothing_to_remove(self):
        conf = self.write("host.cnf", HOSTS["Debian"])
        self.assertIn("has none of", self.config("--remove", conf).stderr)
        snippet = shutil.copy(BUILD / "aeshash.cnf", self.folder)
        self.assert_refused("still lists aeshash", "--remove", snippet)
        self.assert_refused("No such file", "--remove", "absent.cnf")

    def test_remove_works_on_a_broken_file(self):
        for old, new in (("[init]\n", "[init]\n" + BROKEN_ENGINE), ("[on]", "[on")):
            conf = self.with_block(NO_PROVIDERS)
            self.edit(conf, old, new)
            self.config("--remove", conf)
            self.assertEqual(conf.read_text(), NO_PROVIDERS.replace(old, new))


class LaterEditTest(FileTest):
    def test_a_hidden_provider_fails_the_check_until_the_next_run(self):
        shared = NO_PROVIDERS.replace("# ", "") + "[other]\nuses = list\n[list]\ndefault = on\n"
        for before, after in (
            (NO_PROVIDERS, WITH_LEGACY),
            ("# Nothing yet\n", WITH_LEGACY),
            (shared, shared + "legacy = on\n"),
        ):
            with self.subTest(before):
                conf = self.with_block(before)
                self.edit(conf, before, after)
                self.assertNotIn("legacy", self.providers(conf))
                said = self.config("--check", conf, status=1).stderr
                self.assertIn("lines hide the provider legacy", said)
                self.assert_refused("lines hide the provider legacy", "--append", conf)
                self.config("-o", conf)
                self.assertEqual(self.providers(conf), ["aeshash", "default", "legacy"])

    def test_a_hidden_tls_policy_fails_the_check(self):
        conf = self.with_block("# Nothing yet\n")
        self.edit(conf, "# Nothing yet\n", HOSTS["Debian"])
        self.assertIn("hide ssl_conf = ssl_sect", self.config("--check", conf, status=1).stderr)

    def test_a_provider_that_is_not_hidden_passes_and_can_be_dropped_again(self):
        without = WITH_LEGACY.replace("legacy = on\n", "")
        conf = self.with_block(without)
        self.edit(conf, without, WITH_LEGACY)
        self.assertEqual(self.config("--check", conf).stderr, "")
        self.config("-o", conf)
        self.edit(conf, WITH_LEGACY, without)
        self.config("-o", conf)
        self.assertEqual(self.providers(conf), ["aeshash", "default"])

    def test_lines_after_the_block_are_kept(self):
        later = "# Mine\n[aeshash_sect]\ncpu_disable = all\n"
        for text, between in (("a = b\n", ""), ("a = b", "\n\n"), ("a = b\\\n", "\n\n")):
            conf = self.with_block(text)
            self.edit(conf, LAST_MARK, LAST_MARK + later)
            self.config("--accelerate", "-o", conf)
            self.assertIn("PBKDF2: computed by default", self.config("--check", conf).stdout)
            self.config("--remove", conf)
            self.assertEqual(conf.read_text(), text + between + later)

    def test_a_line_that_would_change_its_section_is_named(self):
        conf = self.with_block(HOSTS["Debian"])
        self.edit(conf, LAST_MARK, LAST_MARK + "MaxProtocol = TLSv1.3\n")
        self.assert_refused("MaxProtocol = TLSv1.3 follows", "-o", conf)
        self.assertIn("MaxProtocol = TLSv1.3 follows", self.config("--remove", conf).stderr)
        self.assertEqual(conf.read_text(), HOSTS["Debian"] + "MaxProtocol = TLSv1.3\n")

    def test_a_line_that_was_put_into_the_block_is_not_lost(self):
        conf = self.with_block(NO_PROVIDERS)
        self.edit(conf, "[aeshash_sect]\n", "[aeshash_sect]\ncpu_disable = all\n")
        self.assert_refused("cpu_disable = all in [aeshash_sect] would be lost", "-o", conf)
        self.edit(conf, LAST_MARK, "[mine]\nkey = value\n" + LAST_MARK)
        self.assert_refused("key = value in [mine] would be lost", "--remove", conf)
        self.edit(conf, "key = value\n", "")
        self.config("--remove", conf)
        self.assertEqual(conf.read_text(), NO_PROVIDERS)

    def test_a_block_that_has_lost_a_comment_is_left_alone(self):
        for mark in ("# Added by", "# End of"):
            conf = self.with_block(NO_PROVIDERS)
            self.edit(conf, mark, "#")
            self.assert_refused(f'lost the comment "{mark}', "-o", conf)
            self.assert_refused(f'lost the comment "{mark}', "--remove", conf)

    def test_remove_does_not_take_the_default_provider_from_a_file_that_needs_it(self):
        conf = self.with_block(HOSTS["upstream"])
        self.edit(conf, "[default_sect]", "legacy = on\n[on]\nactivate = 1\n[default_sect]")
        self.assert_refused("works only with aeshash-config's lines", "--remove", conf)
        self.edit(conf, "# activate", "activate")
        self.config("--remove", conf)
        self.assertEqual(self.providers(conf), ["default", "legacy"])


class WrapperTest(FileTest):
    def setUp(self):
        super().setUp()
        self.host = self.write("host.cnf", NO_PROVIDERS)
        self.out = self.folder / "out.cnf"

    def test_it_is_what_the_command_prints_and_follows_the_host(self):
        self.config("--sha2", "-o", self.out, OPENSSL_CONF=self.host)
        self.assertEqual(self.out.read_text(), self.config("--sha2", self.host).stdout)
        self.write("host.cnf", WITH_LEGACY)
        self.assertIn("hide the provider legacy", self.config("--check", self.out, status=1).stderr)
        self.config("-o", self.out, OPENSSL_CONF=self.out)
        self.assertEqual(self.out.read_text(), self.config(self.host).stdout)
        self.assertEqual(self.providers(self.out), ["aeshash", "default", "legacy"])
        self.config("--remove", self.out)
        self.assertEqual(self.providers(self.out), ["default", "legacy"])
        self.assertEqual(self.host.read_text(), WITH_LEGACY)

    def test_it_can_be_pointed_at_another_file_unless_that_loses_lines(self):
        other = self.write("other.cnf", WITH_LEGACY)
        self.config("-o", self.out, self.host)
        self.config("-o", self.out, other)
        self.assertIn("legacy", self.providers(self.out))
        self.edit(self.out, LAST_MARK, LAST_MARK + "[mine]\nkey = value\n")
        self.config("--sha2", "-o", self.out, other)
        self.assertIn("key = value", self.out.read_text())
        self.assert_refused("has lines of its own", "-o", self.out, self.host)
        self.assert_refused("has lines of its own", "-o", other, self.host)

    def test_two_files_never_include_each_other(self):
        (self.folder / "conf.d").mkdir()
        for line in (".include conf.d", '.include = "conf.d/a.cnf" # later'):
            self.write("host.cnf", f"{NO_PROVIDERS}{line}\n")
            self.assert_refused("include each other", "-o", "conf.d/a.cnf", self.host)
            self.config("-o", "conf.d/b.txt", self.host)


class ReplacingTest(FileTest):
    def test_the_mode_and_a_link_stay_and_a_reader_keeps_the_old_file(self):
        conf = self.write("host.cnf", NO_PROVIDERS)
        conf.chmod(0o640)
        link = self.folder / "link.cnf"
        link.symlink_to("host.cnf")
        names = set(self.files())
        with conf.open() as reader:
            self.config("-o", link, conf)
            self.assertEqual(reader.read(), NO_PROVIDERS)
        self.assertIn(LAST_MARK, conf.read_text())
        self.assertTrue(link.is_symlink())
        self.assertEqual((stat.S_IMODE(conf.stat().st_mode), set(self.files())), (0o640, names))

    def test_a_new_file_obeys_the_umask(self):
        self.run_command("sh", "-c", 'umask 027 && exec "$0" -o new.cnf /dev/null', CONFIG)
        self.assertEqual(stat.S_IMODE((self.folder / "new.cnf").stat().st_mode), 0o640)

    @as_root
    def test_the_owner_stays_or_nothing_is_written(self):
        conf = self.write("host.cnf", NO_PROVIDERS)
        os.chown(conf, NOBODY, NOBODY)
        conf.chmod(0o666)
        said = self.run_command(*OBEYING_MODES, CONFIG, "-o", conf, succeeds=False)
        self.assertIn("old one's owner", said)
        self.assertEqual(conf.read_text(), NO_PROVIDERS)
        for action in ("-o", "--remove"):
            self.config(action, conf)
            self.assertEqual((conf.stat().st_uid, conf.stat().st_gid), (NOBODY, NOBODY))

    def test_a_failed_write_leaves_the_old_file_and_no_other(self):
        conf = self.write("host.cnf", NO_PROVIDERS + "# A comment\n" * 1000)
        before = self.files()
        limited = 'trap "" XFSZ && ulimit -f 4 && exec "$0" -o host.cnf'
        said = self.run_command("sh", "-c", limited, CONFIG, succeeds=False)
        self.assertIn("not written: File too large", said)
        conf.chmod(0o444)
        said = self.run_command(*OBEYING_MODES, CONFIG, "-o", conf, succeeds=False)
        self.assertIn("not written: Permission denied", said)
        self.assertEqual(self.files(), before)

    def test_only_a_regular_file_is_replaced(self):
        os.mkfifo(self.folder / "pipe")
        (self.folder / "dangling").symlink_to("absent")
        for name, message in (
            ("pipe", "only a regular file"),
            (".", "only a regular file"),
            ("dangling", "No such file"),
            ("absent/a.cnf", "No such file"),
        ):
            self.assert_refused(message, "-o", name, os.devnull)


@as_root
class RootsFileTest(FileTest):
    def setUp(self):
        super().setUp()
        self.folder.chmod(0o755)
        self.modules = self.folder / "lib" / "modules"
        self.modules.mkdir(parents=True)
        self.module = self.modules / "aeshash.so"
        shutil.copy(BUILD / "aeshash.so", self.module)
        for path in (self.module, self.modules, self.modules.parent):
            path.chmod(0o755)

    def check(self, module, status):
        return self.config("--check", self.snippet_for(module, "aeshash.cnf"), status=status)

    def assert_blamed(self, path, module):
        result = self.check(module, 1)
        self.assertIn(
            f"can replace {module}, because of the owner or mode of {path};", result.stderr
        )
        self.assertEqual(result.stdout, "", "the check has loaded the module")

    def test_the_owner_and_mode_of_the_module_and_each_folder_count(self):
        self.assertEqual(self.check(self.module, 0).stderr, "")
        for path in (self.module, self.modules, self.modules.parent):
            for owner, mode in ((NOBODY, 0o755), (0, 0o775), (0, 0o757), (NOBODY, 0o1777)):
                os.chown(path, owner, 0)
                path.chmod(mode)
                self.assert_blamed(path, self.module)
            os.chown(path, 0, 0)
            path.chmod(0o755)

    def test_a_sticky_folder_protects_only_what_root_has_there(self):
        self.modules.chmod(0o1777)
        self.assertEqual(self.check(self.module, 0).stderr, "")
        link = self.modules / "link.so"
        self.assert_blamed(link, link)
        link.symlink_to("aeshash.so")
        self.check(link, 0)
        os.lchown(link, NOBODY, 0)
        self.assert_blamed(link, link)

    def test_links_are_followed(self):
        (self.folder / "first").symlink_to(self.folder / "second")
        (self.folder / "second").symlink_to("lib/modules")
        self.check(self.folder / "first/aeshash.so", 0)
        self.modules.parent.chmod(0o777)
        self.assert_blamed(self.modules.parent, self.folder / "first/aeshash.so")
        (self.folder / "loop").symlink_to("loop")
        self.assertIn("does not load", self.check(self.folder / "loop", 1).stderr)

    def test_a_module_in_the_usual_folder_counts(self):
        conf = self.edited("aeshash.cnf", "module =", "# module =")
        self.config("--check", conf, OPENSSL_MODULES=self.modules)
        self.module.chmod(0o777)
        said = self.config("--check", conf, status=1, OPENSSL_MODULES=self.modules).stderr
        self.assertIn(f"can replace {self.module}", said)

    def test_writing_is_refused_for_roots_file_alone(self):
        os.chown(self.module, NOBODY, 0)
        text = f"{WITH_LEGACY}other = other\n[other]\nmodule = {self.module}\n"
        conf = self.write("host.cnf", text)
        for action in (["-o", conf], ["-o", "new.cnf"], ["--append"]):
            self.assert_refused("a user other than root can replace", *action, conf)
        os.chown(conf, NOBODY, 0)
        with self.write("roots.cnf", "").open("a") as output:
            self.config("--append", conf, stdout=output, status=1)
        self.config("--append", conf)
        self.config("-o", conf)

    def test_a_module_that_others_cannot_read_gets_a_warning(self):
        for path, mode in ((self.module, 0o751), (self.modules.parent, 0o754)):
            path.chmod(mode)
            said = self.check(self.module, 0).stderr
            self.assertIn(f"warning: other users cannot read {self.module}", said)
            self.assertIn(f"mode of {path};", said)
            path.chmod(0o755)


if __name__ == "__main__":
    unittest.main()
