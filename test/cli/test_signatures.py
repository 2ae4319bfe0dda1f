"""Signatures, certificates and CMS. Commands without an environment run on stock OpenSSL."""

import hashlib
import unittest

from support import BUILD, EXPECTED, LENGTH, CommandTest, pattern

ACTIVE = {"OPENSSL_CONF": BUILD / "aeshash.cnf"}
SHA2 = ("sha256", "sha512")


class SignatureTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("message", pattern(LENGTH))

    def test_ecdsa_signs_with_every_digest(self):
        self.new_key("EC")
        if self.openssl("version").startswith("OpenSSL 3.4.1 "):
            error = self.openssl("dgst", "-avon", "-sign", "key.pem", succeeds=False, **ACTIVE)
            self.assertIn("digest not allowed", error)
            self.skipTest("this version's ECDSA takes only the digests on its own list")
        self.write("altered", pattern(LENGTH - 1))
        for name, expected in EXPECTED.items():
            with self.subTest(name):
                dgst = ["dgst", f"-{name}"]
                self.openssl(*dgst, "-sign", "key.pem", "-out", "sig", "message", **ACTIVE)
                verify = [*dgst, "-prverify", "key.pem", "-signature", "sig"]
                self.assertEqual(self.openssl(*verify, "message", **ACTIVE), "Verified OK\n")
                self.openssl(*verify, "altered", succeeds=False, **ACTIVE)

                # What was signed is the vector's value.
                value = self.write("value", bytes.fromhex(expected))
                self.openssl(
                    "pkeyutl", "-verify", "-inkey", "key.pem", "-sigfile", "sig", "-in", value
                )

    def each_key_and_sha2(self):
        for kind in ("RSA", "EC"):
            self.new_key(kind)
            for digest in SHA2:
                yield kind, digest

    def signed_part(self):
        self.openssl("asn1parse", "-in", "cert.pem", "-strparse", "4", "-noout", "-out", "part")
        return (self.folder / "part").read_bytes()

    def assert_aeshash_hashed(self, digest, data):
        self.assertIn(hashlib.new(digest, data).hexdigest(), self.witnessed())

    def test_dgst_signs_with_sha2(self):
        for kind, digest in self.each_key_and_sha2():
            with self.subTest(kind, digest=digest):
                dgst = ["dgst", f"-{digest}"]
                self.openssl(*dgst, "-sign", "key.pem", "-out", "sig", "message", **self.watched())
                self.assert_aeshash_hashed(digest, pattern(LENGTH))
                self.openssl(*dgst, "-prverify", "key.pem", "-signature", "sig", "message")

    def test_certificates_pass_both_ways(self):
        verify = ["verify", "-check_ss_sig", "-trusted", "cert.pem", "cert.pem"]
        for kind, digest in self.each_key_and_sha2():
            with self.subTest(kind, digest=digest):
                self.new_certificate(f"-{digest}", **self.watched())
                self.assert_aeshash_hashed(digest, self.signed_part())
                self.openssl(*verify)

                self.new_certificate(f"-{digest}")
                self.openssl(*verify, **self.watched())
                self.assert_aeshash_hashed(digest, self.signed_part())

    def cms_sign(self, *options, **environment):
        signer = ["-signer", "cert.pem", "-inkey", "key.pem"]
        return self.openssl(
            "cms", "-sign", "-binary", "-outform", "PEM", "-in", "message", *signer, *options,
            **environment,
        )  # fmt: skip

    def cms_verify(self, signature, content="message", **options):
        trust = ["-CAfile", "cert.pem", "-no-CApath", "-no-CAstore"]
        self.openssl(
            "cms", "-verify", "-binary", "-inform", "PEM", "-content", content, *trust,
            stdin=signature, **options,
        )  # fmt: skip

    def test_cms_passes_both_ways(self):
        altered = self.write("altered", pattern(LENGTH - 1))
        for kind, digest in self.each_key_and_sha2():
            with self.subTest(kind, digest=digest):
                self.new_certificate()
                self.cms_verify(self.cms_sign("-md", digest, **self.watched()))
                self.assert_aeshash_hashed(digest, pattern(LENGTH))

                signature = self.cms_sign("-md", digest)
                self.cms_verify(signature, **self.watched())
                self.assert_aeshash_hashed(digest, pattern(LENGTH))
                self.cms_verify(signature, altered, succeeds=False, **self.watched())

    def test_cms_output_is_the_same_to_the_byte(self):
        # RSA without a signing time is deterministic.
        self.new_key("RSA")
        self.new_certificate()
        for digest in SHA2:
            options = ["-noattr", "-md", digest]
            stock = self.cms_sign(*options)
            self.assertEqual(self.cms_sign(*options, **self.watched()), stock)
            self.assert_aeshash_hashed(digest, pattern(LENGTH))
            self.assertEqual(self.cms_sign(*options, **self.watched("aeshash.cnf")), stock)
            self.assertEqual(self.witnessed(), [])

    def test_formats_that_need_an_oid_refuse_the_new_names(self):
        pkcs12 = ["pkcs12", "-export", "-inkey", "key.pem", "-in", "cert.pem", "-passout", "pass:a"]
        for kind in ("RSA", "EC"):
            self.new_key(kind)
            self.new_certificate(**ACTIVE)
            for active in (ACTIVE, self.with_legacy_names()):
                self.cms_sign("-md", "sha256-16lanes", succeeds=False, **active)
                self.openssl("ts", "-query", "-avon", "-data", "message", succeeds=False, **active)
            self.openssl(*pkcs12, "-macalg", "avon", succeeds=False, **ACTIVE)
            for active in (ACTIVE, self.with_legacy_names()):
                self.new_certificate("-sha256-16lanes", succeeds=False, **active)


if __name__ == "__main__":
    unittest.main()
