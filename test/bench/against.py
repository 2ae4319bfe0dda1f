"""The built module beside another build of it, for scripts/bench --against."""

import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from machine import MIB, Machine, Subject, output, progress
from tables import Table, size_text

SIZES = [64, MIB]
CONFIGURATION = """\
openssl_conf = openssl_init
[openssl_init]
providers = provider_sect
[provider_sect]
default = default_sect
aeshash = aeshash_sect
[default_sect]
activate = 1
[aeshash_sect]
module = "{module}"
activate = 1
sha2 = {sha2}
"""


def configure(file: Path, module: Path) -> list[str]:
    """Writes the configuration under which the module offers the most, and returns their names.

    An older build takes `sha2 = all` for a mistake, and then offers no drop-in.
    """

    def offered(sha2: str) -> list[str]:
        file.write_text(CONFIGURATION.format(module=module, sha2=sha2), encoding="utf-8")
        environment = {"OPENSSL_CONF": str(file)}
        listing = output("openssl", "list", "-digest-algorithms", environment=environment)
        return re.findall(r"[\w/.-]+", " ".join(re.findall(r"(.*) @ aeshash$", listing, re.M)))

    return offered(max(["yes", "all"], key=lambda sha2: len(offered(sha2))))


def table(machine: Machine, theirs: Sequence[Subject], size: int) -> Table:
    pairs = [(machine.ours(other.name), other) for other in theirs]
    results = machine.race(pairs, size)
    rows = [
        [pair[0].name, *(results.timings[subject].label for subject in pair)]
        + [f"{results.timings[subject].megabytes_a_second:.1f}" for subject in pair]
        + [str(results.ratios[pair])]
        for pair in pairs
    ]
    header = [size_text(size), "Back end", "The other's", "MB/s", "The other's", "× the other"]
    return Table(header, rows, 3)


def print_tables(
    machine: Machine, module: Path, names: Sequence[str], sizes: Sequence[int]
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "other.cnf")
        offered = configure(file, module.resolve())
        theirs = [Subject("module", name, str(file)) for name in names if name in offered]
        if not theirs:
            sys.exit(f"{module} does not load as an aeshash module with any of these digests.")
        for size in sizes:
            progress(f"Timing {size_text(size)}")
            text = table(machine, theirs, size).plain()
            progress("")
            print(f"\n{text}", flush=True)
