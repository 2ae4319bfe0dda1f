"""The build and the CPU under test, and the programs that time them."""

import ctypes.util
import platform
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from os import environ
from pathlib import Path
from statistics import median
from typing import NamedTuple, Optional, Union

import race
from interval import NOISY, Interval, quotient
from tables import progress, size_text

ROOT = Path(__file__).resolve().parents[2]
CPU_INFO = Path("/proc/cpuinfo")
SHARED = "-shared", "-fPIC"
KIB, MIB = 1 << 10, 1 << 20
FSVERITY_BLOCK = 4 * KIB
IPSEC_LONGEST = 65534
WITHOUT_SHA_NI = {"OPENSSL_ia32cap": ":~0x20000000", "OPENSSL_armcap": "1"}  # 1 is NEON alone.


class Backend(NamedTuple):
    """`vector_bytes` is from the build's flags, and 0 where they set no width."""

    name: str
    source_file: str
    vector_bytes: int


class Digest(NamedTuple):
    name: str
    standing: str
    block_size: int
    shape: str
    inner: Optional[str]
    backends: Sequence[Backend]
    batch_backends: Sequence[Backend] = ()


@dataclass(frozen=True)
class Subject:
    """subjects.h says what the sources and variants are. A chunk of 0 is the whole message."""

    source: str
    name: str
    variant: str = "-"
    chunk: int = 0
    count: int = 1
    mix: str = ""

    def of_size(self, size: int) -> "Subject":
        """The same, on a whole message of this size in a race at one byte."""
        return replace(self, chunk=size, count=size)

    def cut(self, sizes: Sequence[int]) -> "Subject":
        """The same, on a batch of messages of these sizes."""
        return replace(self, mix=",".join(map(str, sizes)))

    @property
    def title(self) -> str:
        """Intel's library goes by a name of its own, which has the SHA-2 function's size."""
        return f"IPSEC{self.name[-3:]}" if self.source == "ipsec" else self.name


Pair = tuple[Subject, Subject]


@dataclass(frozen=True)
class Timing:
    """Of one run over `size` bytes. `spread` is how far the median lies above the best."""

    label: str
    size: int
    nanoseconds: float
    cycles: Interval
    spread: float

    @property
    def megabytes_a_second(self) -> float:
        return 1e3 * self.size / self.nanoseconds

    @property
    def cycles_a_byte(self) -> float:
        return self.cycles.value / self.size


class Results(NamedTuple):
    """`ratios` has the first subject's speed over the second's."""

    timings: Mapping[Subject, Timing]
    ratios: Mapping[Pair, Interval]


def output(
    *command: object, environment: Optional[Mapping[str, str]] = None, stdin: str = ""
) -> str:
    """Runs a program without the system's OpenSSL configuration."""
    result = subprocess.run(
        [str(part) for part in command],
        env=race.environment_with(environment),
        input=stdin,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed: {result.stdout}{result.stderr}")
    return result.stdout


def warn_of_noise(what: str, figures: Mapping[str, Interval]) -> None:
    """For figures that a table shows without their intervals."""
    if noisy := [name for name, figure in figures.items() if figure.is_noisy]:
        progress("")
        names = "all" if len(noisy) == len(figures) else ", ".join(noisy)
        print(f"Of {what}, too noisy to know within {NOISY:.0%}: {names}.", file=sys.stderr)


def openssl_peer(name: str) -> Subject:
    """OpenSSL's SHA-512 for whatever is built on that, and its SHA-256 for the rest."""
    return Subject("openssl", "SHA512" if re.search("SHA512|SHA2-512|SHA2-384", name) else "SHA256")


def parse_digest(line: str) -> Digest:
    name, standing, block, shape, inner = line.split()[:5]
    kernels = (re.findall(r"(\S+):(\S+):(\d+)", half) for half in line.partition("|")[::2])
    backends = ([Backend(n, file, int(width)) for n, file, width in half] for half in kernels)
    return Digest(name, standing, int(block), shape, None if inner == "-" else inner, *backends)


class Machine:
    def __init__(self, build: Path, seconds: float) -> None:
        self.build = build
        self.seconds = seconds
        self.program = self.compile("bench_digests")
        self.design, *lines = output(self.program).splitlines()
        self.digests = {digest.name: digest for digest in map(parse_digest, lines)}
        info = CPU_INFO.read_text() if CPU_INFO.exists() else ""
        cpu = dict(re.findall(r"^([\w ]+?)\s*: (.*)$", info, re.M))
        # The policy gives Sapphire Rapids the rules of Ice Lake, but its goals are its own.
        if "amx_tile" in cpu.get("flags", ""):
            self.design = "Sapphire Rapids"
        arm_name = f"{platform.machine()} {cpu.get('CPU part', '')}".strip()
        self.model = cpu.get("model name", arm_name)
        self.cpu = self.design or self.model
        if "cpu family" in cpu:  # A virtual machine may hide the name, but seldom the numbers.
            self.model += f" (family {cpu['cpu family']}, model {cpu['model']})"

    def compile(self, program: str) -> Path:
        progress(f"Building {program}")
        output("ninja", "-C", self.build, "aeshash.so", f"test/bench/{program}")
        progress("")
        return self.build / "test" / "bench" / program

    def compile_optional(self, name: str, package: str, *arguments: object) -> Optional[str]:
        """Builds what needs an optional Debian package, and returns its path if that works."""
        path = self.build / name
        command = ["cc", "-O3", f"-I{ROOT}/test", "-o", str(path), *map(str, arguments)]
        changed = max((a.stat().st_mtime for a in arguments if isinstance(a, Path)), default=0)
        is_fresh = path.exists() and path.stat().st_mtime > changed
        if is_fresh or subprocess.run(command, capture_output=True, check=False).returncode == 0:
            return str(path)
        print(f"Going on without what needs Debian's {package}.", file=sys.stderr)
        return None

    @cached_property
    def blake3(self) -> Optional[Subject]:
        """BLAKE3's own code: its shared library, or else built from Debian's copy of its source."""
        wanted = r"blake3(|_dispatch|_portable)\.c|.*_x86-64_unix\.S"
        files = Path("/usr/share/cargo/registry").glob("blake3-*/c/*")
        sources = [file for file in files if re.fullmatch(wanted, file.name)]
        library = ctypes.util.find_library("blake3") or self.compile_optional(
            "libblake3.so", "librust-blake3-dev", *SHARED, *sources
        )
        return Subject("blake3", "BLAKE3", library) if library else None

    @cached_property
    def ipsec_library(self) -> Optional[str]:
        arguments = *SHARED, ROOT / "test/bench/ipsec.c", "-lIPSec_MB"
        return self.compile_optional("libipsec-peer.so", "libipsec-mb-dev", *arguments)

    def ipsec(self, name: str, chunk: int = FSVERITY_BLOCK, count: int = 1) -> Optional[Subject]:
        """Intel's library, on each chunk as a message of its own. It refuses long ones."""
        library = self.ipsec_library if chunk <= IPSEC_LONGEST else None
        return Subject("ipsec", name, library, chunk, count) if library else None

    def describe(self) -> str:
        report = output("openssl", "list", *self.provider_options(), "-providers", "-verbose")
        compiler = re.findall(r"built with (\w+ [\d.]+)", report)[0]
        openssl = " ".join(output("openssl", "version").split()[:2])
        return f"{self.model}, {compiler}, {openssl}"

    def provider_options(self) -> list[str]:
        return ["-provider-path", str(self.build), "-provider", "aeshash", "-provider", "default"]

    def race(
        self,
        entries: Iterable[Union[Subject, Pair]],
        size: int,
        environment: Optional[Mapping[str, str]] = None,
        share: float = 1,
        bars: Optional[Mapping[Pair, float]] = None,
        together: bool = False,
    ) -> Results:
        """Times lone subjects and pairs side by side, in `share` of the time for one size.

        A pair is sampled for longer while its interval holds its bar.
        """
        groups = [entry if isinstance(entry, tuple) else (entry,) for entry in entries]
        subjects = list(dict.fromkeys(subject for group in groups for subject in group))
        number = {subject: i for i, subject in enumerate(subjects)}
        duels = {group: race.Duel(tuple(map(number.__getitem__, group))) for group in groups}
        for pair, bar in (bars or {}).items():
            duels[pair].bar = bar
        fields = [field for subject in subjects for field in astuple(subject)]
        progress(f"Timing {len(subjects)} subjects at {size_text(size)}")
        with race.started([self.program, size, *fields], environment) as (labels, take):
            samples = race.run(take, list(duels.values()), share * self.seconds, together=together)
        progress("")
        timings = {}
        for subject, i in number.items():
            times = sorted(sample.run for sample in samples[i])
            alone = duels.get((subject,))
            cycles = alone.result() if alone else quotient([sample[:2] for sample in samples[i]])
            figures = times[0], cycles, median(times) / times[0] - 1
            timings[subject] = Timing(labels[i], size * subject.count, *figures)
        return Results(timings, {(g[0], g[1]): d.result() for g, d in duels.items() if len(g) == 2})

    def ours(self, name: str, chunk: int = 0) -> Subject:
        disabled = environ.get("AESHASH_CPU_DISABLE") or "-"
        return Subject("aeshash", name, disabled, chunk)

    def peer_of(self, name: str) -> Subject:
        """What a user would otherwise run: BLAKE3 for an AES tree, else OpenSSL's SHA-2."""
        if self.blake3 and name.endswith("LANES") and not name.startswith("SHA"):
            return self.blake3
        return openssl_peer(name)
