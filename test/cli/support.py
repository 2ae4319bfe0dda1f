"""What the command-line tests share. meson test sets the environment that this reads."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["AESHASH_TEST_BUILD"])
CONFIG = BUILD / "aeshash-config"
OPENSSL = os.environ.get("AESHASH_TEST_OPENSSL", "openssl")
PROVIDER = ["-provider-path", BUILD, "-provider", "aeshash"]

# Goes before a command that must obey files' modes, as root otherwise does not.
OBEYING_MODES = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []

plain_build_only = unittest.skipIf(
    os.environ.get("AESHASH_TEST_INSTRUMENTED"),
    "the runtime of a sanitizer, or of gcov, has memory, threads and imports of its own",
)


def pattern(length):
    return bytes(i % 251 for i in range(length))


def vectors(name):
    lines = (ROOT / "test" / "vectors" / name).read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


OF_PARTS = {"S3-SHA256": "sha256", "S3-SHA512": "sha512", "DROPBOX-SHA256": "sha256"}


def digest_of_one_part(name, message):
    return hashlib.new(OF_PARTS[name], hashlib.new(OF_PARTS[name], message).digest()).digest()


# Each digest of the pattern, at a length that takes several of a client's reads.
LENGTH = 65537
EXPECTED = {name: value for name, length, value in vectors("digests.txt") if int(length) == LENGTH}
EXPECTED.update({name: digest_of_one_part(name, pattern(LENGTH)).hex() for name in OF_PARTS})


def environment_with(changes):
    return {**os.environ, **{name: str(value) for name, value in changes.items()}}


class CommandTest(unittest.TestCase):
    """Gives each test a scratch folder, with a space in its name."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="aeshash test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def skip_if_the_built_module_is_refused(self, errors):
        """That happens if root runs the tests in a folder that another user owns or can write."""
        if f"a user other than root can replace {BUILD}" in errors:
            self.skipTest("root's files must not name a module that others can replace")

    def run_command(self, *command, succeeds=True, stdin="", **environment):
        """Runs in the scratch folder. Returns the output, or the errors if it is to fail."""
        result = subprocess.run(
            [str(part) for part in command],
            cwd=self.folder,
            env=environment_with(environment),
            input=stdin,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=300,
            check=False,
        )
        self.skip_if_the_built_module_is_refused(result.stderr)
        self.assertEqual(result.returncode == 0, succeeds, result.stdout + result.stderr)
        return result.stdout if succeeds else result.stderr

    def openssl(self, *arguments, **options):
        return self.run_command(OPENSSL, *arguments, **options)

    def dgst(self, *options, **environment):
        """The digest of the message that EXPECTED is for."""
        message = self.write("message", pattern(LENGTH))
        return self.openssl("dgst", *options, "-r", message, **environment).split()[0]

    def assert_active(self, **environment):
        self.assertEqual(self.dgst("-avon", **environment), EXPECTED["AVON"])
        self.assertEqual(len(self.openssl("rand", "-hex", "8", **environment).strip()), 16)

    def providers(self, conf):
        listing = self.openssl("list", "-providers", OPENSSL_CONF=conf)
        return sorted(re.findall(r"^  (\w+)$", listing, re.MULTILINE))

    def edited(self, snippet, old, new):
        text = (BUILD / snippet).read_text()
        self.assertIn(old, text)
        return self.write("edited.cnf", text.replace(old, new))

    def snippet_for(self, module, snippet):
        """A copy of a snippet that loads another module file."""
        copier = ROOT / "provider" / "with_module.py"
        self.run_command(sys.executable, copier, ROOT / "conf" / snippet, module, snippet)
        return self.folder / snippet

    def with_legacy_names(self):
        text = self.run_command(CONFIG, "--legacy-names", os.devnull)
        return {"OPENSSL_CONF": self.write("legacy-names.cnf", text)}

    def watched(self, snippet="aeshash-sha2.cnf"):
        """An environment with the snippet active, in which witness.c starts a new record."""
        return {
            "OPENSSL_CONF": self.snippet_for(BUILD / "test" / "cli" / "witness.so", snippet),
            "AESHASH_TEST_WITNESS": self.write("witnessed", ""),
        }

    def witnessed(self):
        """The lines that witness.c has written since watched()."""
        return (self.folder / "witnessed").read_text().split()

    def watched_switch(self, *operations, digest="SHA2-256"):
        """As watched(), with accelerate. Skips the test if OpenSSL keeps one of the operations.

        The key sha2 lets witness.c see the digests that OpenSSL asks for in a call that aeshash
        has passed on.
        """
        status = self.run_command(CONFIG, "--check", BUILD / "aeshash-accelerate.cnf")
        for operation in operations:
            (line,) = re.findall(f"^{operation}: computed by .*", status, re.MULTILINE)
            if digest not in line:
                self.skipTest(f"aeshash leaves {operation} with {digest} to OpenSSL on this CPU")
        environment = self.watched("aeshash-accelerate.cnf")
        with environment["OPENSSL_CONF"].open("a") as conf:
            conf.write("sha2 = all\n")
        return environment

    def watched_pbkdf2(self):
        return self.watched_switch("PBKDF2")

    def derived(self, operation="PBKDF2"):
        """The results of a KDF or of HMAC since watched_switch(), in hex.

        Fails if aeshash passed any of those calls on.
        """
        record = [line.rpartition(":")[::2] for line in self.witnessed()]
        self.assertNotIn(f"passed-on:{operation}", dict(record).keys())
        return [result for name, result in record if name == operation]

    def new_key(self, kind):
        size = {"RSA": "rsa_keygen_bits:2048", "EC": "ec_paramgen_curve:P-256"}[kind]
        self.openssl("genpkey", "-algorithm", kind, "-pkeyopt", size, "-out", "key.pem")

    def new_certificate(self, *options, **environment):
        request = ["req", "-x509", "-config", os.devnull, "-subj", "/CN=localhost"]
        self.openssl(*request, "-key", "key.pem", *options, "-out", "cert.pem", **environment)
