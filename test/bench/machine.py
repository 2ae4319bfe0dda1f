"""The build and the CPU under test, and the programs that time them."""

import ctypes.util
import platform
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import devnull, environ
from pathlib import Path
from typing import Optional

# Virtual machines often hide the model's name, but not its family and number.
DESIGNS = {
    "Zen 1": (23, range(0x30)),
    "Zen 2": (23, range(0x30, 0x100)),
    "Zen 3": (25, [*range(0x10), *range(0x20, 0x60)]),
    "Zen 4": (25, [*range(0x10, 0x20), *range(0x60, 0x100)]),
    "Zen 5": (26, range(0x100)),
    "Ice Lake": (6, [0x6A, 0x6C, 0x7D, 0x7E]),
}


@dataclass(frozen=True)
class Digest:
    name: str
    standing: str
    block_size: int
    inner: Optional[str]
    backends: Sequence[str]


@dataclass(frozen=True)
class Subject:
    """subjects.h says what the sources and variants are. A chunk of 0 is the whole message."""

    source: str
    name: str
    variant: str = "-"
    chunk: int = 0
    offset: int = 0


@dataclass(frozen=True)
class Timing:
    label: str
    size: int
    nanoseconds: float
    cycles: float
    spread: float

    @property
    def megabytes_a_second(self) -> float:
        return 1e3 * self.size / self.nanoseconds

    @property
    def cycles_a_byte(self) -> float:
        return self.cycles / self.size

    def speed_over(self, other: "Timing") -> float:
        return other.nanoseconds / self.nanoseconds


def output(*command: object, environment: Optional[Mapping[str, str]] = None) -> str:
    """Runs a program without the system's OpenSSL configuration."""
    result = subprocess.run(
        [str(part) for part in command],
        env={**environ, "OPENSSL_CONF": devnull, **(environment or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed: {result.stdout}{result.stderr}")
    return result.stdout


def progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
    elif text:
        print(text, file=sys.stderr, flush=True)


def parse_timings(text: str, size: int) -> list[Timing]:
    return [
        Timing(label, size, *map(float, rest)) for label, *rest in map(str.split, text.splitlines())
    ]


def cpu_names() -> tuple[str, str]:
    """A short name, and a full one."""
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    fields = dict(re.findall(r"^([\w ]+?)\s*: (.*)$", text, re.M))
    name = fields.get("model name") or f"{platform.machine()} {fields.get('CPU part', '')}".strip()
    if "cpu family" not in fields:
        return name, name
    family, model = int(fields["cpu family"]), int(fields["model"])
    known = (design for design, (f, models) in DESIGNS.items() if f == family and model in models)
    return next(known, name), f"{name} (family {family}, model {model})"


class Machine:
    def __init__(self, build: Path, seconds: float) -> None:
        self.build = build
        self.seconds = seconds
        self.cpu, self.full_cpu = cpu_names()
        self.program = self.compile("bench_digests")
        self.digests = {
            name: Digest(name, standing, int(block), None if inner == "-" else inner, backends)
            for name, standing, block, inner, *backends in map(
                str.split, output(self.program).splitlines()
            )
        }
        self.blake3 = self.find_blake3()

    def compile(self, program: str) -> Path:
        progress(f"Building {program}")
        output("ninja", "-C", self.build, "aeshash.so", f"test/bench/{program}")
        return self.build / "test" / "bench" / program

    def find_blake3(self) -> Optional[Subject]:
        """BLAKE3's own code: its shared library, or else built from Debian's copy of its source."""
        library = ctypes.util.find_library("blake3")
        sources = sorted(Path("/usr/share/cargo/registry").glob("blake3-*/c"))
        if not library and sources and platform.machine() == "x86_64":
            library = str(self.build / "libblake3.so")
            files = [sources[-1] / f"blake3{part}.c" for part in ("", "_dispatch", "_portable")]
            files += sources[-1].glob("*_x86-64_unix.S")
            if not Path(library).exists():
                output("cc", "-O3", "-shared", "-fPIC", "-o", library, *files)
        return Subject("blake3", "BLAKE3", library) if library else None

    def describe(self) -> str:
        report = output("openssl", "list", *self.provider_options(), "-providers", "-verbose")
        compiler = re.findall(r"built with (\w+ [\d.]+)", report)[0]
        openssl = " ".join(output("openssl", "version").split()[:2])
        return f"{self.full_cpu}, {compiler}, {openssl}"

    def provider_options(self) -> list[str]:
        return ["-provider-path", str(self.build), "-provider", "aeshash", "-provider", "default"]

    def race(
        self,
        subjects: Iterable[Subject],
        size: int,
        environment: Optional[Mapping[str, str]] = None,
    ) -> dict[Subject, Timing]:
        """Times the subjects interleaved in one process, so that their ratios hold."""
        unique = list(dict.fromkeys(subjects))
        fields = [f for s in unique for f in (s.source, s.name, s.variant, s.chunk, s.offset)]
        text = output(self.program, self.seconds, size, *fields, environment=environment)
        return dict(zip(unique, parse_timings(text, size)))

    def ours(self, name: str, chunk: int = 0, offset: int = 0) -> Subject:
        disabled = environ.get("AESHASH_CPU_DISABLE") or "-"
        return Subject("aeshash", name, disabled, chunk, offset)

    def peers(self) -> list[Subject]:
        names = ["SHA256", "SHA512", "SHA3-256", "BLAKE2b512"]
        optional = [self.blake3] if self.blake3 else []
        return [Subject("openssl", name) for name in names] + optional

    def peer_of(self, name: str) -> Subject:
        """What a user would otherwise run: BLAKE3 for an AES tree, else OpenSSL's SHA-2."""
        if self.blake3 and name.endswith("LANES") and not name.startswith("SHA"):
            return self.blake3
        return Subject("openssl", "SHA512" if name.startswith(("SHA512", "SHA2-512")) else "SHA256")
