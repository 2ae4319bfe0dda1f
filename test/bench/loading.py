"""The time that loading the provider adds to a new process, beside that of OpenSSL's `legacy`."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from interval import Interval, take_turns
from machine import Machine, Subject, output

PAIRS_A_SAMPLE = 7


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

        def added(provider: str) -> float:
            differences = [seconds(provider) - seconds("default") for _ in range(PAIRS_A_SAMPLE)]
            # On a busy machine even the median may be negative, but a ratio needs a positive time.
            return max(median(differences), 1e-9)

        ours, ratio = take_turns(lambda: added("legacy"), lambda: added("aeshash"), machine.seconds)
    return f"adds {1e3 * ours:.2f} ms", ratio
