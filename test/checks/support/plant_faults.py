#!/usr/bin/env python3
"""Plant each fault of test/assurance/faults.txt in a copy of the project, and see its test fail.

Usage: plant_faults.py [SCRATCH_FOLDER]
Without a folder, this checks only that the faults still fit the source.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
LIST = ROOT / "test" / "assurance" / "faults.txt"


class Fault(NamedTuple):
    path: str
    test: str
    needs: set[str]
    old: str
    new: str


def read_faults() -> list[Fault]:
    lines = [line for line in LIST.read_text().splitlines() if line and line[0] != "#"]
    faults = []
    for heading, old, new in zip(lines[::3], lines[1::3], lines[2::3]):
        path, test, *needs = heading.split()
        faults.append(Fault(path, test, set(needs), old[2:], new[2:]))
    return faults


def check_fit(faults: list[Fault]) -> None:
    for fault in faults:
        if (ROOT / fault.path).read_text().count(fault.old) != 1:
            sys.exit(f"Update {LIST}: '{fault.old}' must occur once in {fault.path}")
    for path in [*ROOT.glob("src/kernel/construction/*.h"), *ROOT.glob("src/mode/*.c")]:
        if all(ROOT / fault.path != path for fault in faults):
            sys.exit(f"Add a fault in {path} to {LIST}")


def succeeds(*command: object, required: bool = False) -> bool:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if required and result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    return result.returncode == 0


def passes(build: Path, test: str) -> bool:
    """A fault that does not compile has not been caught by any test."""
    program = next(path for path in build.glob(f"test/**/*{test}.p") if is_of(path, test))
    target = program.relative_to(build).with_suffix("")
    succeeds("ninja", "-C", build, "aeshash.so", target, required=True)
    return succeeds("meson", "test", "--no-rebuild", "-C", build, test)


def is_of(folder: Path, test: str) -> bool:
    return folder.stem in (test, f"core_{test}", f"provider_{test}")


def plant_all(faults: list[Fault], scratch: Path) -> bool:
    source, build = scratch / "source", scratch / "build"
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns("build", "build-*", ".git"))
    # Unoptimised, because most of the time goes into compiling.
    succeeds("meson", "setup", "-Doptimization=0", "-Dtests=enabled", build, source, required=True)
    succeeds("ninja", "-C", build, required=True)
    for test in sorted({fault.test for fault in faults}):
        if not passes(build, test):
            sys.exit(f"{test} fails without any fault")

    cpu_flags = set(Path("/proc/cpuinfo").read_text().split())
    outcomes = []
    for fault in faults:
        outcome = "skipped"
        if fault.needs <= cpu_flags:
            path = source / fault.path
            sound = path.read_text()
            path.write_text(sound.replace(fault.old, fault.new))
            outcome = "MISSED" if passes(build, fault.test) else "caught"
            path.write_text(sound)
        print(f"{outcome:8}{fault.test:19}{fault.path}: {fault.new}", flush=True)
        outcomes.append(outcome)
    print(", ".join(f"{outcomes.count(word)} {word}" for word in sorted(set(outcomes))))
    return "MISSED" not in outcomes


def main(arguments: list[str]) -> bool:
    faults = read_faults()
    check_fit(faults)
    print(f"{len(faults)} faults fit the source", flush=True)
    return not arguments or plant_all(faults, Path(arguments[0]))


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
