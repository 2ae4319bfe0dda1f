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
from typing import Optional, Union

import race
from interval import NOISY, Interval, quotient

KIB, MIB = 1 << 10, 1 << 20
FSVERITY_BLOCK = 4 * KIB
IPSEC_LONGEST = 65534
WITHOUT_SHA_NI = {"OPENSSL_ia32cap": ":~0x20000000"}


@dataclass(frozen=True)
class Backend:
    """`vector_bytes` is from the build's flags, and 0 where they set no width."""

    name: str
    source_file: str
    vector_bytes: int


@dataclass(frozen=True)
class Digest:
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

    @classmethod
    def of(cls, label: str, size: int, samples: Sequence[race.Sample]) -> "Timing":
        times = [sample.run for sample in samples]
        return cls(label, size, min(times), quotient(samples), median(times) / min(times) - 1)

    @property
    def megabytes_a_second(self) -> float:
        return 1e3 * self.size / self.nanoseconds

    @property
    def cycles_a_byte(self) -> float:
        return self.cycles.value / self.size


@dataclass(frozen=True)
class Results:
    """`ratios` has the first subject's speed over the second's."""

    timings: Mapping[Subject, Timing]
    ratios: Mapping[Pair, Interval]


def output(*command: object, environment: Optional[Mapping[str, str]] = None) -> str:
    """Runs a program without the system's OpenSSL configuration."""
    result = subprocess.run(
        [str(part) for part in command],
        env=race.environment_with(environment),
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


def warn_of_noise(what: str, figures: Mapping[str, Interval]) -> None:
    """For figures that a table shows without their intervals."""
    if noisy := [name for name, figure in figures.items() if figure.is_noisy]:
        progress("")
        names = "all" if len(noisy) == len(figures) else ", ".join(noisy)
        print(f"Of {what}, too noisy to know within {NOISY:.0%}: {names}.", file=sys.stderr)


def openssl_peer(name: str) -> Subject:
    """OpenSSL's SHA-512 for whatever is built on that, and its SHA-256 for the rest."""
    return Subject("openssl", "SHA512" if re.search("SHA512|SHA2-512|SHA2-384", name) else "SHA256")


def parse_backends(text: str) -> list[Backend]:
    kernels = re.findall(r"(\S+):(\S+):(\d+)", text)
    return [Backend(name, file, int(width)) for name, file, width in kernels]


def parse_digest(line: str) -> Digest:
    name, standing, block, shape, inner = line.split()[:5]
    backends = map(parse_backends, line.partition("|")[::2])
    return Digest(name, standing, int(block), shape, None if inner == "-" else inner, *backends)


def cpu_model() -> tuple[str, str]:
    """Its name, and its numbers, which virtual machines do not hide."""
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    fields = dict(re.findall(r"^([\w ]+?)\s*: (.*)$", text, re.M))
    name = fields.get("model name") or f"{platform.machine()} {fields.get('CPU part', '')}".strip()
    if "cpu family" not in fields:
        return name, ""
    return name, f" (family {fields['cpu family']}, model {fields['model']})"


class Machine:
    def __init__(self, build: Path, seconds: float) -> None:
        self.build = build
        self.seconds = seconds
        self.program = self.compile("bench_digests")
        self.design, *lines = output(self.program).splitlines()
        self.digests = {digest.name: digest for digest in map(parse_digest, lines)}
        model, numbers = cpu_model()
        self.cpu, self.full_cpu = self.design or model, model + numbers

    def compile(self, program: str) -> Path:
        progress(f"Building {program}")
        output("ninja", "-C", self.build, "aeshash.so", f"test/bench/{program}")
        return self.build / "test" / "bench" / program

    @cached_property
    def blake3(self) -> Optional[Subject]:
        """BLAKE3's own code: its shared library, or else built from Debian's copy of its source."""
        library = ctypes.util.find_library("blake3")
        sources = sorted(Path("/usr/share/cargo/registry").glob("blake3-*/c"))
        if not library and sources and platform.machine() == "x86_64":
            library = str(self.build / "libblake3.so")
            files = [sources[-1] / f"blake3{part}.c" for part in ("", "_dispatch", "_portable")]
            files += sources[-1].glob("*_x86-64_unix.S")
            if not Path(library).exists():
                output("cc", "-O3", "-shared", "-fPIC", "-o", library, *files)
        if library:
            return Subject("blake3", "BLAKE3", library)
        print("BLAKE3 is left out; Debian has it in librust-blake3-dev.", file=sys.stderr)
        return None

    @cached_property
    def ipsec_library(self) -> Optional[Path]:
        """None unless ipsec.c builds, which takes Intel's library and its header."""
        library = self.build / "libipsec-peer.so"
        source = Path(__file__).with_name("ipsec.c")
        command = ["cc", "-O2", "-shared", "-fPIC", "-o", str(library), str(source), "-lIPSec_MB"]
        if subprocess.run(command, capture_output=True, check=False).returncode == 0:
            return library
        print("Intel's library is left out; Debian has it in libipsec-mb-dev.", file=sys.stderr)
        return None

    def ipsec(self, name: str, chunk: int = FSVERITY_BLOCK, count: int = 1) -> Optional[Subject]:
        """Intel's library, on each chunk as a message of its own. It refuses long ones."""
        library = self.ipsec_library if chunk <= IPSEC_LONGEST else None
        return Subject("ipsec", name, str(library), chunk, count=count) if library else None

    def describe(self) -> str:
        report = output("openssl", "list", *self.provider_options(), "-providers", "-verbose")
        compiler = re.findall(r"built with (\w+ [\d.]+)", report)[0]
        openssl = " ".join(output("openssl", "version").split()[:2])
        return f"{self.full_cpu}, {compiler}, {openssl}"

    def provider_options(self) -> list[str]:
        return ["-provider-path", str(self.build), "-provider", "aeshash", "-provider", "default"]

    def race(
        self,
        entries: Iterable[Union[Subject, Pair]],
        size: int,
        environment: Optional[Mapping[str, str]] = None,
        share: float = 1,
        bars: Optional[Mapping[Pair, float]] = None,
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
        with race.started([self.program, size, *fields], environment) as (labels, take):
            samples = race.run(take, list(duels.values()), share * self.seconds)
        return Results(
            {s: Timing.of(labels[i], size * s.count, samples[i]) for s, i in number.items()},
            {(g[0], g[1]): duel.result() for g, duel in duels.items() if len(g) == 2},
        )

    def ours(self, name: str, chunk: int = 0) -> Subject:
        disabled = environ.get("AESHASH_CPU_DISABLE") or "-"
        return Subject("aeshash", name, disabled, chunk)

    def peers(self) -> list[Subject]:
        names = ["SHA256", "SHA512", "SHA3-256", "BLAKE2b512"]
        optional = [self.blake3] if self.blake3 else []
        return [Subject("openssl", name) for name in names] + optional

    def peer_of(self, name: str) -> Subject:
        """What a user would otherwise run: BLAKE3 for an AES tree, else OpenSSL's SHA-2."""
        if self.blake3 and name.endswith("LANES") and not name.startswith("SHA"):
            return self.blake3
        return openssl_peer(name)

    def peers_of(self, name: str, size: int) -> list[Subject]:
        """For fs-verity, also Intel's library on the same blocks."""
        digest = self.digests[name]
        is_batch = digest.shape == "many" and size % FSVERITY_BLOCK == 0
        intel = self.ipsec(str(digest.inner)) if is_batch else None
        return [self.peer_of(name), *filter(None, [intel])]
