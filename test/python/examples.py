"""The examples, on the real pyarrow and Dask. Only scripts/test python-examples runs these."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from arrow_column import NARROW, WIDE, sha256_column

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, check=False, **options)


@pytest.mark.parametrize("kind", NARROW + WIDE, ids=str)
@pytest.mark.parametrize(("start", "stop"), [(0, 3000), (13, 2050), (7, 8), (9, 9)])
def test_a_slice_of_a_column_with_nulls(kind, start, stop):
    values = [("é" * (i % 50)).encode() if i % 7 else None for i in range(3000)]
    digests = [None if value is None else hashlib.sha256(value).digest() for value in values]
    assert sha256_column(pa.array(values, kind)[start:stop]).to_pylist() == digests[start:stop]


def test_the_column_example_prints_its_rows():
    abc, empty = hashlib.sha256(b"abc").hexdigest(), hashlib.sha256().hexdigest()
    output = run(sys.executable, EXAMPLES / "arrow_column.py", text=True).stdout
    assert output == f"'abc' {abc}\nNone None\n'' {empty}\n"


def test_aeshashsum_accepts_the_list_of_two_dask_workers(tmp_path):
    names = [f"{i % 9}/{i}" for i in range(1200)] + ["a\nb\\c\r", os.fsdecode(b"\xff")]
    for size, name in enumerate(names):
        path = tmp_path / "tree" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(size))
    listed = run(sys.executable, EXAMPLES / "dask_tree.py", "tree", cwd=tmp_path)
    assert listed.returncode == 0, listed.stderr

    checked = run("aeshashsum", "-c", "--strict", input=listed.stdout, cwd=tmp_path)
    assert (checked.returncode, checked.stdout.count(b": OK\n")) == (0, len(names))
    path.write_bytes(b"changed")
    assert run("aeshashsum", "-c", input=listed.stdout, cwd=tmp_path).returncode == 1
