#!/usr/bin/env python3
"""Hash a folder's files on a Dask cluster, into a list that aeshashsum -c accepts.

    examples/dask_tree.py archive [tcp://scheduler:8786] > archive.sha256

Every worker needs aeshash, and must see the folder at the same absolute path. Without a scheduler,
two workers start on this machine. Links are left out. Whatever cannot be read stops the run.
"""

import os
import sys
from collections.abc import Iterator

import aeshash
from distributed import Client, LocalCluster

# Enough to fill a worker's lanes, and to hide the cost of a task.
FILES_IN_TASK = 500


def walk(folder: bytes) -> Iterator[bytes]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir(follow_symlinks=False):
            yield from walk(entry.path)
        elif entry.is_file(follow_symlinks=False):
            yield entry.path


def line(digest: bytes, path: bytes) -> bytes:
    """As in sha256sum, a backslash at the start says that the name is escaped."""
    name = path.replace(b"\\", rb"\\").replace(b"\n", rb"\n").replace(b"\r", rb"\r")
    return (b"" if name == path else b"\\") + digest.hex().encode() + b"  " + name + b"\n"


def list_files(paths: list[bytes], start: bytes) -> bytes:
    # Dask already runs a task on each core.
    digests = aeshash.files((os.path.join(start, path) for path in paths), threads=1)
    return b"".join(map(line, digests, paths))


def main(folder: str, scheduler: str = "") -> None:
    paths = list(walk(os.fsencode(folder)))
    tasks = [paths[i : i + FILES_IN_TASK] for i in range(0, len(paths), FILES_IN_TASK)]
    cluster = scheduler or LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with Client(cluster) as client:
        parts = client.gather(client.map(list_files, tasks, start=os.getcwdb(), pure=False))
    sys.stdout.buffer.writelines(parts)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"dask_tree.py: {error}")
