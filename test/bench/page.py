"""Puts one CPU's section into docs/performance.md, and leaves everything else there alone."""

import re
from pathlib import Path

from machine import Machine
from section import Section

LAST_SECTION = "<!-- scripts/bench adds new CPUs here -->"


def with_section(page: str, key: str, text: str) -> str:
    begin, end = f"<!-- begin {key}: written by scripts/bench -->", f"<!-- end {key} -->"
    section = f"{begin}\n{text}\n\n{end}"
    if begin in page:
        return page[: page.index(begin)] + section + page[page.index(end) + len(end) :]
    before, mark, after = page.partition(LAST_SECTION)
    return f"{before}{section}\n\n{mark}{after}"


def update(docs: Path, machine: Machine) -> None:
    key = re.sub(r"[^a-z0-9]+", "-", machine.cpu.lower()).strip("-")
    section = Section(machine)
    charts = section.charts()
    links = {name: Path("charts", f"{key}-{name}.svg") for name in charts}
    text = "\n\n".join([f"## {machine.cpu}", *section.paragraphs(links)])

    (docs / "charts").mkdir(exist_ok=True)
    for name, link in links.items():
        (docs / link).write_text(charts[name], encoding="utf-8")
    path = docs / "performance.md"
    path.write_text(with_section(path.read_text(encoding="utf-8"), key, text), encoding="utf-8")
