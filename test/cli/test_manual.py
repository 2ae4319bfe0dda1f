"""Runs the manual's examples in a staging root that looks like a built checkout.

In Markdown, each sh block runs in a new shell, each python block with the snippet active, and each
c block with the library. A text block right after one is its output, and is compared. The project's
own scripts only print their usage, and commands that build or install are left out; `scripts/test
install` covers those. The staging root's build folder stands in for the installed ones. The page on
Python needs packages from PyPI, so `scripts/test python-columns` runs it.
"""

import os
import re
import shlex
import shutil
import sys
import textwrap
import unittest

from support import BUILD, OPENSSL, ROOT, CommandTest

FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
NOT_RUN = re.compile(r"^(git|meson|ninja|pip|sudo) (.*\\\n)*.*$", re.MULTILINE)
SCRIPT = re.compile(r"^(scripts/\w+).*$", re.MULTILINE)
INSTALLED_SNIPPETS = re.compile(r"/usr(/local)?/share/aeshash|@SNIPPETS@")
COMMANDS = ["aeshash-config", "aeshashsum"]
ROFF_ESCAPES = {r"\-": "-", r"\e": "\\", r"\(aq": "'"}


class ManualTest(CommandTest):
    def setUp(self):
        super().setUp()
        for folder in ("conf", "docs", "examples"):
            shutil.copytree(ROOT / folder, self.folder / folder)
        for file in [ROOT / "LICENSE", *ROOT.glob("*.md")]:
            shutil.copy(file, self.folder)
        build = self.folder / "build"
        build.mkdir()
        for file in [
            BUILD / "aeshash.so",
            *(BUILD / name for name in COMMANDS),
            *BUILD.glob("*.cnf"),
        ]:
            shutil.copy(file, build)

        programs = self.folder / "programs"
        programs.mkdir()
        (programs / "openssl").symlink_to(shutil.which(OPENSSL))
        for name in COMMANDS:
            (programs / name).symlink_to(BUILD / name)
        # In the middle of a line, sudo would reach outside the staging root.
        (programs / "sudo").symlink_to(shutil.which("false"))
        self.environment = {
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "OPENSSL_MODULES": build,
        }

    def run_shell(self, script):
        script = INSTALLED_SNIPPETS.sub("build", NOT_RUN.sub("", script))
        script = SCRIPT.sub(lambda found: f"{shlex.quote(str(ROOT / found[1]))} --help", script)
        return self.run_command("bash", "-euo", "pipefail", "-c", script, **self.environment)

    def run_python(self, code):
        python = (
            os.environ.get("AESHASH_TEST_PYTHON") if "import aeshash" in code else sys.executable
        )
        if not python:
            self.skipTest("this build has no Python package")
        paths = {"OPENSSL_CONF": "build/aeshash.cnf", "PYTHONPATH": BUILD / "src" / "python"}
        return self.run_command(python, "-B", "-c", code, **paths)

    def run_c(self, code):
        library = BUILD / "src" / "library"
        options = ["-Wall", "-Werror", "-I", ROOT / "src", "-L", library, f"-Wl,-rpath,{library}"]
        self.run_command(
            "cc", self.write("example.c", code), *options, "-laeshash", "-o", "example"
        )
        return self.run_command("./example")

    def run_markdown(self, name):
        """Returns how many outputs it compared."""
        page = (ROOT / name).read_text(encoding="utf-8")
        blocks = list(FENCED.finditer(page))
        self.assertIn("sh", [block[2] for block in blocks])
        compared = 0
        for block, following in zip(blocks, [*blocks[1:], None]):
            language, code = block[2], textwrap.dedent(block[3])
            with self.subTest(code):
                if language == "text":
                    continue
                runners = {"sh": self.run_shell, "python": self.run_python, "c": self.run_c}
                output = runners[language](code)
                if (
                    following
                    and following[2] == "text"
                    and page[block.end() : following.start()].isspace()
                ):
                    self.assertEqual(output, textwrap.dedent(following[3]))
                    compared += 1
        return compared

    def test_readme(self):
        self.assertGreater(self.run_markdown("README.md"), 0)

    def test_install_page(self):
        self.run_markdown("docs/install.md")

    def test_configuration_page(self):
        self.run_markdown("docs/configuration.md")

    def test_clients_page(self):
        self.run_markdown("docs/clients.md")

    def test_aeshashsum_pages(self):
        self.run_markdown("docs/aeshashsum.md")
        self.run_man_page("aeshashsum.1")

    def test_man_pages(self):
        self.run_man_page("aeshash-config.1")
        self.run_man_page("OSSL_PROVIDER-aeshash.7.in")

    def run_man_page(self, name):
        page = (ROOT / "docs" / name).read_text()
        examples = re.findall(r"^\.EX\n(.*?)^\.EE$", page, re.MULTILINE | re.DOTALL)
        self.assertTrue(examples)
        for example in examples:
            with self.subTest(example):
                self.run_shell(re.sub(r"\\(\(..|.)", lambda found: ROFF_ESCAPES[found[0]], example))


if __name__ == "__main__":
    unittest.main()
