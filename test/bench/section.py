"""Measures everything in one CPU's section of docs/performance.md."""

import re
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import charts
from experiments import Experiments
from machine import Machine, Subject, Timing, output, progress
from tables import Table, size_text

KIB, MIB = 1 << 10, 1 << 20
HUGE = 256 * MIB
SIZES = [*(1 << power for power in range(4, 17)), MIB, HUGE]
SHOWN_SIZES = [64, KIB, 16 * KIB, MIB, HUGE]
HEADLINES = ["SHA256-16LANES", "SHA512-8LANES", "AVON-16LANES", "MJH-DOUBLE-16LANES"]
STANDINGS = ["standard", "recommended", "ideal-cipher", "research", "broken"]
SHA256, SHA512 = Subject("openssl", "SHA256"), Subject("openssl", "SHA512")

Race = Mapping[Subject, Timing]


def ratio(race: Race, subject: Subject, peer: Subject) -> str:
    return f"{race[subject].speed_over(race[peer]):.2f}"


def shown(subject: Subject) -> str:
    return f"OpenSSL {subject.name}" if subject.source == "openssl" else subject.name


class Section:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.ours = [machine.ours(name) for name in machine.digests]
        self.trees = [s for s in self.ours if machine.digests[s.name].inner]
        self.read = Subject("read", "plain read")
        self.races = {
            size: self.race([*machine.peers(), *self.ours, self.read], size) for size in SIZES
        }

    def race(self, subjects: Sequence[Subject], size: int, **environment: str) -> Race:
        progress(f"Timing {len(subjects)} subjects at {size_text(size)}")
        return self.machine.race(subjects, size, environment)

    def standing(self, subject: Subject) -> str:
        return self.machine.digests[subject.name].standing if subject in self.ours else "peer"

    def overview(self) -> Table:
        bulk = self.races[MIB]
        rows = [
            [
                shown(subject),
                bulk[subject].label,
                f"{self.races[64][subject].nanoseconds:.0f}",
                *(f"{self.races[size][subject].megabytes_a_second:.0f}" for size in SHOWN_SIZES),
                f"{bulk[subject].cycles_a_byte:.2f}",
                ratio(bulk, subject, SHA256),
                f"{bulk[subject].spread:.0%}",
            ]
            for subject in [*self.machine.peers(), *self.ours]
        ]
        sizes = map(size_text, SHOWN_SIZES)
        return Table(
            ["Digest", "Back end", "ns for 64 B", *sizes, "c/B", "× SHA256", "Spread"], rows, 2
        )

    def break_even(self, tree: Subject) -> str:
        losses = [s for s in SIZES if self.races[s][tree].speed_over(self.races[s][SHA256]) < 1]
        if not losses:
            return "none"
        return "all" if losses[-1] >= MIB else f"below {size_text(2 * losses[-1])}"

    def tree_rivals(self) -> Table:
        rivals = [SHA256, *filter(None, [self.machine.blake3]), self.machine.ours(HEADLINES[0])]
        rows = []
        for tree in self.trees:
            standing = self.standing(tree)
            if standing != "recommended":
                standing += ": lower than BLAKE3's or SHA256-16LANES's"
            chain = self.machine.ours(str(self.machine.digests[tree.name].inner))
            figures = (
                " / ".join(ratio(self.races[size], tree, rival) for size in (16 * KIB, MIB))
                for rival in [*rivals, chain]
            )
            rows.append([tree.name, standing, *figures, self.break_even(tree)])
        header = [f"× {rival.name}" for rival in rivals] + ["× own chain", "SHA-256 wins"]
        return Table(["Tree", "Standing", *header], rows, 2)

    def tree_feeding(self) -> Table:
        ways = {
            tree: [self.machine.ours(tree.name, *way) for way in ((8192, 16), (0, 1))]
            for tree in self.trees
        }
        race = self.race([*ways, *(way for pair in ways.values() for way in pair)], MIB)
        huge = self.races[HUGE]
        rows = [
            [
                tree.name,
                *(ratio(race, way, tree) for way in ways[tree]),
                f"{huge[tree].megabytes_a_second / self.races[MIB][tree].megabytes_a_second:.2f}",
                ratio(huge, tree, self.read),
            ]
            for tree in self.trees
        ]
        read = f"256 MiB, × a plain read ({huge[self.read].megabytes_a_second:.0f} MB/s)"
        return Table(["Tree", "8 KiB updates", "Unaligned", "256 MiB", read], rows)

    def backends(self) -> Table:
        kernels = {
            digest.name: [Subject("core", digest.name, b.name) for b in digest.backends]
            for digest in self.machine.digests.values()
            if not digest.name.endswith("SMS")
        }
        race = self.race([kernel for row in kernels.values() for kernel in row], 16 * KIB)
        rows = [
            [name, ", ".join(f"{k.variant} {race[k].cycles_a_byte:.2f}" for k in row)]
            for name, row in kernels.items()
        ]
        return Table(["Digest", "Back ends"], rows, 2)

    def scheduling(self) -> Table:
        rows = []
        for name, peer, word in ("SHA256-SMS", SHA256, 4), ("SHA512-SMS", SHA512, 8):
            kernels = [Subject("core", name, b.name) for b in self.machine.digests[name].backends]
            race = self.race([peer, *kernels], MIB, OPENSSL_ia32cap=":~0x20000000")
            serial = next(kernel for kernel in kernels if not kernel.variant.startswith("sms"))
            for kernel in kernels:
                vector = 64 if "512" in kernel.variant else 32 if "avx2" in kernel.variant else 16
                width = vector // word if kernel.variant.startswith("sms") else 1
                figures = [ratio(race, kernel, serial), ratio(race, kernel, peer)]
                rows += [[name, kernel.variant, str(width), f"{race[kernel].cycles_a_byte:.2f}"]]
                rows[-1] += figures
        header = ["Schedules", "c/B", "× one schedule", "× OpenSSL without SHA-NI"]
        return Table(["Digest", "Back end", *header], rows, 2)

    def drop_ins(self) -> Table:
        rows = [
            [
                name,
                *(ratio(self.races[size], self.machine.ours(name), peer) for size in SHOWN_SIZES),
            ]
            for name, peer in (("SHA2-256", SHA256), ("SHA2-512", SHA512))
        ]
        return Table(["× OpenSSL's own", *map(size_text, SHOWN_SIZES)], rows)

    def command_line(self) -> Table:
        providers = self.machine.provider_options()
        rows = []
        with tempfile.NamedTemporaryFile() as file:
            file.write(bytes(range(256)) * (HUGE // 256))
            file.flush()
            for name in ["SHA256", *HEADLINES]:
                progress(f"Running openssl speed and openssl dgst with {name}")
                speed = output("openssl", "speed", *providers, "-mr", "-seconds", 1, "-evp", name)
                rates = re.findall(r"^\+F:.*", speed, re.M)[0].split(":")[3:]
                seconds = []
                for _ in range(5):
                    start = time.perf_counter()
                    output("openssl", "dgst", *providers, f"-{name}", file.name)
                    seconds.append(time.perf_counter() - start)
                figures = [*map(float, rates), HUGE / min(seconds)]
                rows.append([name, *(f"{rate / 1e6:.0f}" for rate in figures)])
        sizes = map(int, re.findall(r"^\+H:(.*)", speed, re.M)[0].split(":"))
        return Table(["Digest", *map(size_text, sizes), "dgst"], rows)

    def load_time(self) -> str:
        (timing,) = self.race([Subject("load", "load")], 1).values()
        median = timing.nanoseconds * (1 + timing.spread)
        return f"Loading takes {median / 1e6:.2f} ms (median), the self-checks included."

    def charts(self) -> dict[str, str]:
        peers = [SHA256, SHA512, *filter(None, [self.machine.blake3])]
        series = {
            shown(subject): {size: self.races[size][subject].megabytes_a_second for size in SIZES}
            for subject in [*map(self.machine.ours, HEADLINES), *peers]
        }
        groups: dict[str, dict[str, float]] = {standing: {} for standing in [*STANDINGS, "peer"]}
        for subject in [*self.ours, *self.machine.peers()]:
            speed = self.races[MIB][subject].megabytes_a_second
            groups[self.standing(subject)][shown(subject)] = speed
        cpu = self.machine.cpu
        return {
            "size": charts.speed_by_size(
                f"MB/s by message size, on {cpu}", series, list(map(shown, peers))
            ),
            "standing": charts.speed_by_standing(f"MB/s at 1 MiB by standing, on {cpu}", groups),
        }

    def paragraphs(self, links: Mapping[str, Path]) -> Iterator[str]:
        bulk = self.races[MIB][SHA256]
        clock = f"{bulk.cycles / bulk.nanoseconds:.2f} GHz"
        yield f"{self.machine.describe()}; one core at {clock}. {self.load_time()}"
        yield f"![Speed against message size]({links['size']})"
        yield "MB/s through EVP. The last three columns are for 1 MiB."
        yield self.overview().markdown()
        yield "MB/s from `openssl speed`, and from `openssl dgst` on a cached file of 256 MiB."
        yield self.command_line().markdown()
        yield "The trees against their rivals, at 16 KiB / 1 MiB."
        yield self.tree_rivals().markdown()
        yield "The trees' speed as a multiple of one aligned update of 1 MiB."
        yield self.tree_feeding().markdown()
        yield "The drop-ins."
        yield self.drop_ins().markdown()
        yield "Simultaneous message scheduling, at 1 MiB."
        yield self.scheduling().markdown()
        for caption, table in Experiments(self.machine).tables():
            yield from (caption, table.markdown())
        yield f"![Speed against standing]({links['standing']})"
        yield "Cycles a byte at 16 KiB on every back end that this CPU can run."
        yield self.backends().markdown()
