#!/usr/bin/env python3
"""Copy a snippet, giving it the module's absolute path.

Usage: with_module.py SNIPPET MODULE OUTPUT
"""

import os
import re
import sys
from pathlib import Path

SECTION = b"[aeshash_sect]\n"


def main(snippet: str, module: str, output: str) -> None:
    # OpenSSL reads these characters as comments, variables, quotes and escapes.
    escaped = re.sub(rb"""([#$"'`\\])""", rb"\\\1", os.fsencode(module))
    text = Path(snippet).read_bytes()
    Path(output).write_bytes(text.replace(SECTION, SECTION + b"module = " + escaped + b"\n"))


if __name__ == "__main__":
    main(*sys.argv[1:])
