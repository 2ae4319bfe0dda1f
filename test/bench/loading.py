"""The time that loading the provider adds to a new process, beside that of OpenSSL's `legacy`."""

import random
import time
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from interval import Interval, median_of
from machine import Machine, Subject, output


def write_configuration(path: Path, providers: set[str]) -> Path:
    lines = ["openssl_conf = init", "[init]", "providers = list", "[list]"]
    lines += [f"{name} = active" for name in sorted(providers)]
    path.write_text("\n".join([*lines, "[active]", "activate = 1", ""]))
    return path


def race(machine: Machine, subject: Subject) -> tuple[str, Interval]:
    """The time that aeshash adds, as text, and the time that `legacy` adds divided by that.

    Both are added to the time of a process that activates only the default provider.
    """
    program = machine.compile("bench_first_use")
    with TemporaryDirectory() as folder:
        files = {
            name: write_configuration(Path(folder, name), {name, "default"})
            for name in ("default", "legacy")
        }
        files["aeshash"] = machine.build / "aeshash-accelerate.cnf"

        def seconds(provider: str) -> float:
            return float(output(program, subject.variant, files[provider], provider, subject.name))

        added: dict[str, list[float]] = {"legacy": [], "aeshash": []}
        deadline = time.monotonic() + machine.seconds
        while not added["legacy"] or time.monotonic() < deadline:
            times = {name: seconds(name) for name in random.sample(sorted(files), len(files))}
            for name, differences in added.items():
                differences.append(times[name] - times["default"])

    # Every round counts, because the least differences are those that noise has shrunk.
    legacy, ours = (median_of(differences) for differences in added.values())
    is_known = min(legacy.low, ours.low) > 0
    return f"adds {1e3 * ours.value:.2f} ms", legacy / ours if is_known else Interval(1, 0, inf)
