#!/usr/bin/env python3
"""Run clang-tidy on a build's sources, with the first and last flags that each is built with.

A back end is built many times, and checking every build would take many minutes. The first is
for the newest instruction set, and the last is the portable one.

Usage: tidy.py BUILD_FOLDER
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

# The analyser spends its whole budget of paths on every kernel, so the default takes minutes.
ANALYSER_BUDGET = [
    f"--extra-arg={word}" for word in ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=40000")
]


def main(build: str) -> bool:
    commands: dict[Path, list[dict[str, str]]] = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        if Path(__file__).resolve().parents[3] in source.parents and (
            Path(build).resolve() not in source.parents
        ):
            commands.setdefault(source, []).append(entry)
    kept = [e for entries in commands.values() for e in entries[:1] + entries[1:][-1:]]

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "compile_commands.json").write_text(json.dumps(kept))

        def check(source: Path) -> bool:
            command = ["clang-tidy", "--quiet", *ANALYSER_BUDGET, "-p", folder, str(source)]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                print(result.stdout or result.stderr)
            return result.returncode == 0

        with ThreadPoolExecutor(cpu_count()) as pool:
            return all(list(pool.map(check, commands)))


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1]) else 1)
