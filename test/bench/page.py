"""Writes this CPU's figures into docs/figures, and from all of them the summary and the charts."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import charts
from machine import KIB, MIB, Machine, Subject, openssl_peer
from sizes import Row, race_with_peers, rows_of
from tables import Table, size_text

SIZES = [1 << power for power in range(4, 25, 2)]
SHOWN_SIZES = [64, 16 * KIB, MIB]
BEGIN, END = "<!-- begin summary: written by scripts/bench -->", "<!-- end summary -->"
STANDINGS = ["standard", "recommended", "ideal-cipher", "research", "broken", "peer"]
HEADLINES = ["SHA256-16LANES", "FSVERITY-SHA256", "SHA512-8LANES", "SHA256-SMS", "AVON-16LANES"]
CHARTED_PEERS = ["OpenSSL SHA256", "OpenSSL SHA512", "BLAKE3"]
PEER_TITLES = {"IPSEC256": "Intel multi-buffer SHA256", "IPSEC512": "Intel multi-buffer SHA512"}


@dataclass(frozen=True)
class Figures:
    """One CPU's. `speeds` has MB/s by title and size, for whole messages."""

    key: str
    cpu: str
    description: str
    speeds: Mapping[str, Mapping[int, float]]


def measure(machine: Machine) -> list[Row]:
    """At 1 MiB, the trees are also fed as `openssl dgst` feeds them."""
    ours = [machine.ours(name) for name in machine.digests]
    fed = [
        machine.ours(digest.name, 8 * KIB) for digest in machine.digests.values() if digest.inner
    ]
    rows = []
    for size in SIZES:
        race = race_with_peers(machine, ours + fed if size == MIB else ours, size, share=2)
        rows += rows_of(machine, race, size)
    return rows


def describe(machine: Machine) -> str:
    (load,) = machine.race([Subject("load", "load")], 1, share=0.2).values()
    median = load.nanoseconds * (1 + load.spread)
    return f"{machine.describe()}. Loading the module takes {median / 1e6:.2f} ms."


def write_figures(folder: Path, rows: Sequence[Row], description: str) -> None:
    key = re.sub(r"[^a-z0-9]+", "-", rows[0].cpu.lower()).strip("-")
    folder.mkdir(exist_ok=True)
    with (folder / f"{key}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([Row._fields, *rows])
    (folder / f"{key}.txt").write_text(f"{description}\n", encoding="utf-8")


def read_figures(path: Path) -> Figures:
    with path.open(encoding="utf-8", newline="") as file:
        rows = [Row(**fields) for fields in csv.DictReader(file)]
    speeds: dict[str, dict[int, float]] = {}
    for row in rows:
        if row.source in ("aeshash", "openssl", "blake3", "ipsec"):
            title = f"OpenSSL {row.digest}" if row.source == "openssl" else row.digest
            by_size = speeds.setdefault(PEER_TITLES.get(title, title), {})
            by_size[int(row.bytes)] = float(row.mb_per_s)
    description = path.with_suffix(".txt").read_text(encoding="utf-8").strip()
    return Figures(path.stem, rows[0].cpu, description, speeds)


def summary(cpus: Sequence[Figures]) -> Table:
    def cells(figures: Figures, title: str, peer: str) -> list[str]:
        ours, theirs = figures.speeds.get(title, {}), figures.speeds[f"OpenSSL {peer}"]
        ratios = [f"{ours[s] / theirs[s]:.2f}" if s in ours else "-" for s in SHOWN_SIZES]
        return [f"{ours[MIB]:.0f}" if ours else "-", *ratios]

    header = ["Digest", "Beside"]
    for figures in cpus:
        header += [f"{figures.cpu}: MB/s", *(f"× at {size_text(size)}" for size in SHOWN_SIZES)]
    rows = []
    for title in dict.fromkeys(title for figures in cpus for title in figures.speeds):
        peer = openssl_peer(title).name
        rows.append([title, peer, *(cell for f in cpus for cell in cells(f, title, peer))])
    return Table(header, rows, 2)


def draw(figures: Figures, standings: Mapping[str, str]) -> dict[str, str]:
    """Each chart, by what it sets the speed against."""
    speeds, cpu = figures.speeds, figures.cpu
    series = {title: speeds[title] for title in HEADLINES + CHARTED_PEERS if title in speeds}
    groups: dict[str, dict[str, float]] = {standing: {} for standing in STANDINGS}
    for title, by_size in speeds.items():
        groups[standings.get(title, "peer")][title] = by_size[MIB]
    return {
        "size": charts.speed_by_size(f"MB/s by message size, on {cpu}", series, CHARTED_PEERS),
        "standing": charts.speed_by_standing(f"MB/s at 1 MiB by standing, on {cpu}", groups),
    }


def rewrite(docs: Path, standings: Mapping[str, str]) -> None:
    """Leaves what lies outside the page's two marks alone."""
    cpus = [read_figures(path) for path in sorted(docs.glob("figures/*.csv"))]
    paragraphs = [f"[{f.cpu}](figures/{f.key}.csv): {f.description}" for f in cpus]
    paragraphs.append(summary(cpus).markdown())
    (docs / "charts").mkdir(exist_ok=True)
    for figures in cpus:
        for axis, chart in draw(figures, standings).items():
            link = f"charts/{figures.key}-{axis}.svg"
            (docs / link).write_text(chart, encoding="utf-8")
            paragraphs.append(f"![Speed against {axis}, on {figures.cpu}]({link})")

    path = docs / "performance.md"
    page = path.read_text(encoding="utf-8")
    before, after = page[: page.index(BEGIN) + len(BEGIN)], page[page.index(END) :]
    path.write_text("\n\n".join([before, *paragraphs, after]), encoding="utf-8")


def update(docs: Path, machine: Machine) -> None:
    write_figures(docs / "figures", measure(machine), describe(machine))
    rewrite(docs, {name: digest.standing for name, digest in machine.digests.items()})
