#!/usr/bin/env python3
"""Write or check a list of the digests of a folder's files, in the format of sha256sum.

This shows how Python reaches the provider. To look after real files, use `aeshashsum --audit`, as
"An archive's life" in docs/aeshashsum.md does.

    build/aeshash-config -o with-aeshash.cnf
    export OPENSSL_CONF=$PWD/with-aeshash.cnf
    examples/manifest.py write docs > docs.sha256-16lanes
    examples/manifest.py check docs < docs.sha256-16lanes

It covers regular files, and follows no symbolic link. Keep the manifest outside the folder, and
the digest's name with it: the format has no place for that. The exit status is 1 if a file is
changed, missing or new, and 2 after an error. What cannot be read is reported, and passed over.
"""

import argparse
import hashlib
import os
import re
import signal
import sys
from collections.abc import Iterator
from typing import Optional

# Names are bytes, since they need not be text in any encoding. As in sha256sum, these three are
# escaped, and a backslash at the start of the line says so.
ESCAPES = {b"\\": rb"\\", b"\n": rb"\n", b"\r": rb"\r"}
UNESCAPES = {escaped: plain for plain, escaped in ESCAPES.items()}
LINE = re.compile(rb"(\\?)([0-9a-fA-F]+) [ *](?:\./)?(.+)")


class Folder:
    """Reads a folder's files, and remembers the names of those that it cannot read."""

    def __init__(self, path: bytes) -> None:
        self.path = path
        self.unreadable: list[bytes] = []

    def pass_over(self, name: bytes, error: OSError) -> None:
        path = os.fsdecode(os.path.join(self.path, name))
        print(f"manifest.py: {path}: {error.strerror}", file=sys.stderr)
        self.unreadable.append(name)

    def names(self, prefix: bytes = b"") -> Iterator[bytes]:
        try:
            entries = sorted(os.scandir(os.path.join(self.path, prefix)), key=lambda e: e.name)
        except OSError as error:
            self.pass_over(prefix, error)
            return
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from self.names(prefix + entry.name + b"/")
            elif entry.is_file(follow_symlinks=False):
                yield prefix + entry.name

    def digest_of(self, algorithm: str, name: bytes) -> Optional[bytes]:
        state = hashlib.new(algorithm)
        try:
            with open(os.path.join(self.path, name), "rb") as file:
                while chunk := file.read(1 << 18):
                    state.update(chunk)
        except OSError as error:
            self.pass_over(name, error)
            return None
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


def write(algorithm: str, folder: Folder) -> None:
    for name in folder.names():
        if digest := folder.digest_of(algorithm, name):
            print_line(digest + b"  ", name)


def check(algorithm: str, folder: Folder) -> bool:
    listed = read_manifest(hashlib.new(algorithm).digest_size)
    # Only names found in the folder are opened, so a manifest cannot lead outside it.
    present = set(folder.names())
    closed_folders = tuple(folder.unreadable)
    intact = True
    for name in sorted(present | listed.keys()):
        if name not in present:
            verdict = b"UNREADABLE" if name.startswith(closed_folders) else b"MISSING"
        elif name not in listed:
            verdict = b"NEW"
        elif digest := folder.digest_of(algorithm, name):
            verdict = b"OK" if digest == listed[name] else b"FAILED"
        else:
            verdict = b"UNREADABLE"
        print_line(b"", name, b": " + verdict)
        intact &= verdict == b"OK"
    return intact


def run(action: str, algorithm: str, folder: Folder) -> int:
    try:
        digest_size = hashlib.new(algorithm).digest_size
    except ValueError as error:
        raise ValueError(f"{error}; does OPENSSL_CONF name aeshash.cnf?") from error
    if digest_size == 0:
        raise ValueError(f"{algorithm} has no fixed length; choose another digest")

    intact = True
    if action == "check":
        intact = check(algorithm, folder)
    else:
        write(algorithm, folder)
    sys.stdout.flush()
    return 2 if folder.unreadable else 0 if intact else 1


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["write", "check"])
    parser.add_argument("folder", type=os.fsencode)
    parser.add_argument("--digest", default="SHA256-16LANES", help="default: %(default)s")
    options = parser.parse_args()

    # End quietly when the reader of a pipe has gone, as other commands do.
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        return run(options.action, options.digest, Folder(options.folder))
    except (OSError, ValueError) as error:
        print(f"manifest.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
