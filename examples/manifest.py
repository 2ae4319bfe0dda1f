#!/usr/bin/env python3
"""Write or check a list of the digests of a folder's files, in the format of sha256sum.

    export OPENSSL_CONF=$PWD/build/aeshash.cnf
    examples/manifest.py write docs > docs.sha256-16lanes
    examples/manifest.py check docs < docs.sha256-16lanes

It covers regular files, and follows no symbolic link. Keep the manifest outside the folder, and
the digest's name with it: the format has no place for that. The exit status is 1 if a file is
changed, missing or new, and 2 after an error.
"""

import argparse
import hashlib
import os
import re
import sys
from collections.abc import Iterator

# Names are bytes, since they need not be text in any encoding. As in sha256sum, these three are
# escaped, and a backslash at the start of the line says so.
ESCAPES = {b"\\": rb"\\", b"\n": rb"\n", b"\r": rb"\r"}
UNESCAPES = {escaped: plain for plain, escaped in ESCAPES.items()}
LINE = re.compile(rb"(\\?)([0-9a-fA-F]+) [ *](?:\./)?(.+)")


def names_in(folder: bytes, prefix: bytes = b"") -> Iterator[bytes]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir(follow_symlinks=False):
            yield from names_in(entry.path, prefix + entry.name + b"/")
        elif entry.is_file(follow_symlinks=False):
            yield prefix + entry.name


def digest_of(algorithm: str, folder: bytes, name: bytes) -> bytes:
    state = hashlib.new(algorithm)
    with open(os.path.join(folder, name), "rb") as file:
        while chunk := file.read(1 << 18):
            state.update(chunk)
    return state.hexdigest().encode()


def print_line(before: bytes, name: bytes, after: bytes = b"") -> None:
    escaped = re.sub(rb"[\\\n\r]", lambda found: ESCAPES[found[0]], name)
    marker = b"\\" if escaped != name else b""
    sys.stdout.buffer.write(marker + before + escaped + after + b"\n")


def read_manifest(digest_size: int) -> dict[bytes, bytes]:
    digests: dict[bytes, bytes] = {}
    # An editor may have added a byte order mark, carriage returns or empty lines.
    lines = sys.stdin.buffer.read().removeprefix(b"\xef\xbb\xbf").splitlines()
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.startswith(b"#"):
            continue
        parts = LINE.fullmatch(line)
        if not parts or len(parts[2]) != 2 * digest_size:
            raise ValueError(f"line {number} is not {2 * digest_size} hex digits and a name")
        marker, digest, name = parts.groups()
        if marker:
            name = re.sub(rb"\\[\\nr]", lambda found: UNESCAPES[found[0]], name)
        if digests.setdefault(name, digest.lower()) != digest.lower():
            raise ValueError(f"line {number} gives a file a second digest")
    return digests


def write(algorithm: str, folder: bytes) -> None:
    for name in names_in(folder):
        print_line(digest_of(algorithm, folder, name) + b"  ", name)


def check(algorithm: str, folder: bytes) -> bool:
    listed = read_manifest(hashlib.new(algorithm).digest_size)
    # Only names found in the folder are opened, so a manifest cannot lead outside it.
    present = set(names_in(folder))
    intact = True
    for name in sorted(present | listed.keys()):
        if name not in present:
            verdict = b"MISSING"
        elif name not in listed:
            verdict = b"NEW"
        else:
            verdict = b"OK" if digest_of(algorithm, folder, name) == listed[name] else b"FAILED"
        print_line(b"", name, b": " + verdict)
        intact &= verdict == b"OK"
    return intact


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["write", "check"])
    parser.add_argument("folder", type=os.fsencode)
    parser.add_argument("--digest", default="SHA256-16LANES", help="default: %(default)s")
    options = parser.parse_args()

    try:
        hashlib.new(options.digest)
    except ValueError as error:
        parser.error(f"{error}; does OPENSSL_CONF name aeshash.cnf?")
    try:
        if options.action == "check":
            return 0 if check(options.digest, options.folder) else 1
        write(options.digest, options.folder)
        return 0
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
