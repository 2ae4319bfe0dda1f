"""A TLS server on loopback, and the secrets of a session, for the tests that shake hands."""

import hmac
import subprocess

from support import OPENSSL, CommandTest, environment_with

TRUST = ["-CAfile", "cert.pem", "-no-CApath", "-no-CAstore", "-verify_return_error"]


def next_secret(secret):
    """The traffic secret after a key update, by section 7.2 of RFC 8446. Both are in hex."""
    key, label = bytes.fromhex(secret), b"tls13 traffic upd"
    info = bytes([0, len(key), len(label)]) + label + b"\0"
    return hmac.digest(key, info + b"\1", f"sha{8 * len(key)}").hex()


class HandshakeTest(CommandTest):
    def start_listener(self, command, environment):
        """Starts a program that prints ACCEPT and its address. Returns it and that address."""
        server = subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment_with(environment),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        output = ""
        for line in server.stdout:
            if line.startswith("ACCEPT "):
                return server, line.split()[1]
            output += line
        self.fail(output)

    def start_server(self, protocol, environment):
        """Serves one connection, and sends each line back reversed. Returns it and its address."""
        command = [OPENSSL, "s_server", "-accept", "127.0.0.1:0", "-naccept", "1", "-rev"]
        files = ["-cert", "cert.pem", "-key", "key.pem"]
        return self.start_listener([*command, *protocol, *files], environment)

    def secrets(self):
        """The label and the hex of each secret that a client has logged in the file "secrets"."""
        lines = (self.folder / "secrets").read_text().splitlines()
        return [tuple(line.split()[::2]) for line in lines if not line.startswith("#")]

    def assert_gave_the_secrets(self, early=False):
        """Since watched_switch(), aeshash has computed them all, and has passed no call on."""
        keys, macs = self.derived("TLS13-KDF"), self.derived("HMAC")
        self.assertTrue(self.secrets())
        for label, secret in self.secrets():
            if label == "CLIENT_RANDOM":  # TLS 1.2's master secret, which starts with an HMAC
                self.assertIn(secret[:64], [mac[:64] for mac in macs])
            elif early or "EARLY" not in label:  # GnuTLS logs those even without early data.
                self.assertIn(secret, keys, label)
