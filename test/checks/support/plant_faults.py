#!/usr/bin/env python3
"""Plant each fault of test/assurance/faults/ in a copy of the project, and see its test fail.

Usage: plant_faults.py [SCRATCH_FOLDER [PATH...]]
Without a folder, this checks only that the faults still fit the source. With paths, it plants only
the faults in files whose paths start so.

A fault has three lines:
  the file, the test that must then fail, and for a kernel's code, the back end to plant it in
  - text that occurs once in the file
  + what replaces it
Every file in src/kernel/construction/ and src/mode/ that has code needs a fault.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
LIST = ROOT / "test" / "assurance" / "faults"


class Fault(NamedTuple):
    path: str
    test: str
    backend: str
    old: str
    new: str


def read_faults() -> list[Fault]:
    text = "".join(path.read_text() for path in sorted(LIST.glob("*.txt")))
    lines = [line for line in text.splitlines() if line and line[0] != "#"]
    faults = []
    for heading, old, new in zip(lines[::3], lines[1::3], lines[2::3]):
        path, test, *backend = heading.split()
        faults.append(Fault(path, test, "".join(backend), old[2:], new[2:]))
    return faults


def check_fit(faults: list[Fault]) -> None:
    backends = (ROOT / "src" / "kernel" / "meson.build").read_text()
    for fault in faults:
        if fault.backend and f"['{fault.backend}', " not in backends:
            sys.exit(f"Update {LIST}: no back end is called {fault.backend}")
        if (ROOT / fault.path).read_text().count(fault.old) != 1:
            sys.exit(f"Update {LIST}: '{fault.old}' must occur once in {fault.path}")
    for path in [*ROOT.glob("src/kernel/construction/*.h"), *ROOT.glob("src/mode/*.c")]:
        if all(ROOT / fault.path != path for fault in faults):
            sys.exit(f"Add a fault in {path} to {LIST}")


def run(*command: object) -> str:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    return result.stdout


def build_test(build: Path, test: str) -> None:
    """This must work: a fault that does not compile has not been caught by any test."""
    names = (test, *(f"{suite}_{test}" for suite in ("clients", "core", "library", "provider")))
    programs = [path for path in build.glob("test/**/*.p") if path.stem in names]
    targets = [str(path.relative_to(build).with_suffix("")) for path in programs]
    run("ninja", "-C", build, "aeshash.so", *(targets or ["aeshashsum", "test/sum/share.so"]))


def passes(build: Path, test: str) -> bool:
    """A fault may make a test loop for ever, so the time limit is short."""
    command = ["meson", "test", "--no-rebuild", "--timeout-multiplier=0.2", "-C", str(build), test]
    to_first_failure = {**os.environ, "CMOCKA_TEST_ABORT": "1"}
    result = subprocess.run(command, env=to_first_failure, capture_output=True, check=False)
    return result.returncode == 0


def build_with(fault: Fault, source: Path, build: Path) -> None:
    """Most of the time goes into compiling kernels, so only one back end gets the fault."""
    path = source / fault.path
    sound, times = path.read_text(), path.stat()
    path.write_text(sound.replace(fault.old, fault.new))
    if not fault.backend:
        build_test(build, fault.test)
        path.write_text(sound)
        return

    folders = f"src/kernel/*_{fault.backend.replace('-', '_')}.a.p"
    objects = {file: file.stat().st_mtime_ns for file in build.glob(f"{folders}/*.o")}
    run("ninja", "-C", build, *(file.relative_to(build) for file in objects))
    path.write_text(sound)
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    build_test(build, fault.test)
    for file, sound_time in objects.items():
        if file.stat().st_mtime_ns != sound_time:
            os.utime(file, (1, 1))  # so that the next build replaces it


def plant_all(faults: list[Fault], scratch: Path) -> bool:
    source, build = scratch / "source", scratch / "build"
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns("build", "build-*", ".git"))
    quick_to_compile = ["-Doptimization=1", "-Dc_args=-DAESHASH_COMPACT"]
    run("meson", "setup", *quick_to_compile, "-Dtests=enabled", build, source)
    for test in sorted({fault.test for fault in faults}):
        build_test(build, test)
        if not passes(build, test):
            sys.exit(f"{test} fails without any fault")

    build_test(build, "runnable")
    report = run(build / "test" / "assurance" / "runnable").splitlines()
    running = next(line for line in report if line.startswith("Back ends run:")).split()
    outcomes = []
    for fault in faults:
        outcome = "skipped"
        if fault.backend in ("", *running):
            build_with(fault, source, build)
            outcome = "MISSED" if passes(build, fault.test) else "caught"
        print(f"{outcome:8}{fault.test:19}{fault.path}: {fault.new}", flush=True)
        outcomes.append(outcome)
    print(", ".join(f"{outcomes.count(word)} {word}" for word in sorted(set(outcomes))))
    return "MISSED" not in outcomes


def main(arguments: list[str]) -> bool:
    faults = read_faults()
    check_fit(faults)
    print(f"{len(faults)} faults fit the source", flush=True)
    chosen = [fault for fault in faults if fault.path.startswith(tuple(arguments[1:]) or "")]
    return not arguments or plant_all(chosen, Path(arguments[0]))


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
