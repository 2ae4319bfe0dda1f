"""Each example in docs/python.md runs as it is printed."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)


def test_the_examples_are_found():
    assert len(EXAMPLES) >= 9


@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_an_example_runs(number, tmp_path, monkeypatch):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)
    example = EXAMPLES[number]
    needed = re.findall(r"^(?:import|from) (\w+)", example, re.M)
    for module in needed + ["pyarrow"] * ("column(" in example):
        pytest.importorskip(module, reason=f"no {module}; run scripts/test python-columns")
    exec(example, {})
