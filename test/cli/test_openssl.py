"""The module and its configuration snippets, through the openssl command."""

import hashlib
import re
import unittest

from support import (
    BUILD,
    EXPECTED,
    LENGTH,
    PROVIDER,
    ROOT,
    CommandTest,
    pattern,
    plain_build_only,
    vectors,
)


class OpensslTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.message = self.write("message", pattern(LENGTH))

    def test_every_digest_hashes_a_file(self):
        self.assertEqual(len(EXPECTED), 32)
        for name, expected in EXPECTED.items():
            with self.subTest(name):
                self.assertEqual(self.dgst(*PROVIDER, f"-{name.lower()}"), expected)

    def test_without_the_provider_the_names_are_unknown(self):
        self.openssl("dgst", "-sha256-16lanes", self.message, succeeds=False)

    def test_without_a_name_dgst_prints_sha256(self):
        self.assertEqual(self.dgst(*PROVIDER), hashlib.sha256(pattern(LENGTH)).hexdigest())

    def test_mac_needs_the_default_provider_too(self):
        name, key_length, length, expected = vectors("hmac.txt")[0]
        request = ["-digest", name, "-macopt", f"hexkey:{pattern(int(key_length)).hex()}"]
        request += ["-in", self.write("text", pattern(int(length))), "HMAC"]
        self.openssl("mac", *PROVIDER, *request, succeeds=False)
        output = self.openssl("mac", *PROVIDER, "-provider", "default", *request)
        self.assertEqual(output.strip().lower(), expected)

    def test_mac_and_kdf_use_the_drop_ins(self):
        mac = ["mac", "-digest", "SHA256", "-macopt", "key:a", "-in", self.message, "HMAC"]
        kdf = ["kdf", "-keylen", "64", "-kdfopt", "digest:SHA512", "-kdfopt", "key:a", "HKDF"]
        for request in (mac, kdf):
            output = self.openssl(*request, **self.watched())
            self.assertEqual(output, self.openssl(*request))
            self.assertIn(output.strip().replace(":", "").lower(), self.witnessed())

    def test_the_list_gives_standing(self):
        listing = self.openssl("list", *PROVIDER, "-digest-algorithms", "-verbose")
        found = dict(re.findall(r"(\S+) \(standing: (\S+)\)", listing))
        self.assertEqual(found.keys(), EXPECTED.keys())
        self.assertEqual(found["LP362"], "broken")
        self.assertEqual(list(found.values()).count("standard"), 2)
        self.assertEqual(list(found.values()).count("recommended"), 10)
        self.assertEqual(list(found.values()).count("ideal-cipher"), 8)
        self.assertEqual(list(found.values()).count("research"), 11)

    def test_the_snippets_work_alone_and_as_includes(self):
        for snippet in ("aeshash.cnf", "aeshash-accelerate.cnf", "aeshash-sha2.cnf"):
            with self.subTest(snippet):
                self.assert_active(OPENSSL_CONF=BUILD / snippet)
                self.assert_active(OPENSSL_CONF=ROOT / "conf" / snippet, OPENSSL_MODULES=BUILD)
                host = "openssl_conf = openssl_init\n[openssl_init]\n[req]\ndefault_bits = 2048\n"
                include = f'{host}.include "{BUILD / snippet}"\n'
                self.assert_active(OPENSSL_CONF=self.write("host.cnf", include))

    def test_a_module_path_may_hold_any_character(self):
        module = self.write("""a $b #c 'd' "e" \\f.so""", (BUILD / "aeshash.so").read_bytes())
        self.assert_active(OPENSSL_CONF=self.snippet_for(module, "aeshash.cnf"))

    def test_only_the_sha2_snippet_offers_sha256(self):
        request = ["dgst", "-propquery", "provider=aeshash", "-sha256", self.message]
        output = self.openssl(*request, OPENSSL_CONF=BUILD / "aeshash-sha2.cnf")
        self.assertIn(EXPECTED["SHA256-SMS"], output)
        for snippet, offered in (("aeshash.cnf", False), ("aeshash-sha2.cnf", True)):
            listing = self.openssl("list", "-digest-algorithms", OPENSSL_CONF=BUILD / snippet)
            self.assertEqual(bool(re.search(r"SHA2-256.* @ aeshash", listing)), offered)

    def test_a_bad_setting_is_named_and_spares_the_host(self):
        bad = {"AESHASH_CPU_DISABLE": "avx2,avx1024", "OPENSSL_CONF": BUILD / "aeshash-sha2.cnf"}
        problem = 'AESHASH_CPU_DISABLE has the bad value "avx1024" (valid values: all, aes,'
        self.assertIn(problem, self.openssl("dgst", "-avon", self.message, succeeds=False, **bad))
        self.assertIn(problem, self.openssl("list", "-providers", "-verbose", **bad))
        self.assertEqual(self.dgst("-sha256", **bad), EXPECTED["SHA256-SMS"])


class ModuleTest(CommandTest):
    def symbols(self, which):
        listing = self.run_command("nm", "--dynamic", which, BUILD / "aeshash.so")
        return [line.split()[-2:] for line in listing.splitlines()]

    def test_it_exports_one_symbol(self):
        self.assertEqual(self.symbols("--defined-only"), [["T", "OSSL_provider_init"]])

    @plain_build_only
    def test_it_needs_only_libc_and_never_prints_or_exits(self):
        for kind, symbol in self.symbols("--undefined-only"):
            self.assertTrue(kind == "w" or "@GLIBC" in symbol, symbol)
            self.assertNotRegex(symbol, "abort|assert|exit|print|puts|write")


if __name__ == "__main__":
    unittest.main()
