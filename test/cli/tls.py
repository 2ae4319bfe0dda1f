"""A TLS server on loopback, for the tests that shake hands."""

import subprocess

from support import OPENSSL, CommandTest, environment_with


class HandshakeTest(CommandTest):
    def start_server(self, protocol, environment):
        """Serves one connection, and sends each line back reversed. Returns it and its address."""
        command = [OPENSSL, "s_server", "-accept", "127.0.0.1:0", "-naccept", "1", "-rev"]
        server = subprocess.Popen(
            [*command, *protocol, "-cert", "cert.pem", "-key", "key.pem"],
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
