#!/usr/bin/env python3
"""Add up gcov's counts for src/ and provider/ over the many builds of each file.

gcovr 5 cannot: it stops at a function that #if defines on one line in one build, and on another
in the next. A line or branch is covered if any build ran it.

Usage: sum_coverage.py BUILD_FOLDER LEAST_PERCENT_OF_LINES [SKIPPED_BACKEND...]
Lines that only the skipped back ends compile are counted apart, and the limit is for the rest.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FOLDERS = ("src", "provider")

Lines = dict[int, bool]
Branches = dict[tuple[int, int], bool]  # by line, and place in the line


def backend_of(notes: Path) -> str:
    """Empty outside a back end. src/kernel/meson.build names the folders."""
    found = re.fullmatch(r"libbackend_[^_]+_[^_]+_(.+)\.a\.p", notes.parent.name)
    return found[1].replace("_", "-") if found else ""


def read_counts(build: Path, files: list[Path]) -> tuple[dict[Path, Lines], dict[Path, Branches]]:
    lines: dict[Path, Lines] = defaultdict(lambda: defaultdict(bool))
    branches: dict[Path, Branches] = defaultdict(lambda: defaultdict(bool))
    for notes in files:
        command = ["gcov", "--json-format", "--stdout", "--branch-probabilities", str(notes)]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        for file in report["files"]:
            path = (build / file["file"]).resolve()
            if not any(ROOT / folder in path.parents for folder in FOLDERS):
                continue
            for line in file["lines"]:
                lines[path][line["line_number"]] |= line["count"] > 0
                for place, branch in enumerate(line["branches"]):
                    branches[path][line["line_number"], place] |= branch["count"] > 0
    return lines, branches


def share(covered: Collection[bool]) -> str:
    percent = f"{100 * sum(covered) / len(covered):.1f}%" if covered else ""
    return f"{sum(covered):6}/{len(covered):<5}{percent:>6}"


def main(build_name: str, least_percent: str, *skipped: str) -> bool:
    build = Path(build_name).resolve()
    # The notes exist even for code that never ran.
    notes = [path for folder in FOLDERS for path in (build / folder).rglob("*.gcno")]
    lines, branches = read_counts(build, [n for n in notes if backend_of(n) not in skipped])
    unrun, _ = read_counts(build, [n for n in notes if backend_of(n) in skipped])

    print(f"{'File':36}{'Lines':>18}{'Branches':>18}  Lines not covered")
    for path in sorted(lines):
        missed = " ".join(str(number) for number, ran in sorted(lines[path].items()) if not ran)
        shares = share(lines[path].values()) + share(branches[path].values())
        print(f"{path.relative_to(ROOT)!s:36}{shares}  {missed}".rstrip())
    all_lines = [ran for file in lines.values() for ran in file.values()]
    all_branches = [ran for file in branches.values() for ran in file.values()]
    print(f"{'Total':36}{share(all_lines)}{share(all_branches)}")
    apart = sum(len(unrun[path].keys() - lines.get(path, {})) for path in unrun)
    print(f"Skipped {apart} more lines, which this CPU cannot run")
    print(f"{'Total with those':36}{share(all_lines + apart * [False])}")
    return 100 * sum(all_lines) >= int(least_percent) * len(all_lines) > 0


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else f"Less than {sys.argv[2]}% of the lines are covered")
