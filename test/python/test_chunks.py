"""The native half of column() checks all that it can in Arrow's buffers. These need no library."""

import array
import hashlib
import itertools
import struct
import sys

import pytest
from raw_arrow import Chunk, hashed

DATA = bytes(range(40))
INTEGERS = {"c": 1, "s": 2, "i": 4, "l": 8, "_pli128": 16, "d:38,0": 16, "d:9,0,32": 4}
UNSIGNED = {"C": 1, "S": 2, "I": 4, "L": 8, "_plu128": 16}


def expect(messages, *chunks, **options):
    """An Ellipsis stands for a damaged row."""
    if ... in messages:
        with pytest.raises(ValueError, match=rf"values\[{messages.index(...)}\]"):
            hashed(*chunks)
    else:
        digests = [m if m is None else hashlib.sha256(m).digest() for m in messages]
        assert hashed(*chunks, **options) == digests


def expect_refusal(chunk):
    with pytest.raises(ValueError, match="the column's .* are damaged"):
        hashed(chunk)


@pytest.mark.parametrize("codes", ["ui", "Zq"])
def test_any_offsets(codes):
    edges = [-(2**31), -1, 0, 1, 39, 40, 41, 2**31 - 1]
    for offsets in itertools.product(edges, edges, edges, [-1, 0, 39, 40]):
        chunk = Chunk(codes[0], 3, [b"", array.array(codes[1], offsets), DATA])
        if 0 <= offsets[0] <= offsets[-1]:
            pairs = itertools.pairwise(offsets)
            expect([DATA[a:b] if 0 <= a <= b <= offsets[-1] else ... for a, b in pairs], chunk)
        else:
            expect_refusal(chunk)


@pytest.mark.parametrize("null", [False, True])
def test_any_view(null):
    edges = [-(2**31), -1, 0, 1, 12, 13, 27, 28, 40, 41, 2**31 - 1]
    sizes = array.array("q", [0, len(DATA)])
    for size, buffer, offset in itertools.product(edges, [-1, 0, 1, 2], edges):
        view = struct.pack("=i4sii", size, b"abcd", buffer, offset)
        message = ...
        if 0 <= size <= 12:
            message = view[4 : 4 + size]
        elif size > 0 and buffer == 1 and 0 <= offset <= len(DATA) - size:
            message = DATA[offset : offset + size]
        chunk = Chunk("vz", 1, [bytes([not null]), view, b"", DATA, sizes])
        expect([None if null else message], chunk)


@pytest.mark.parametrize("rows", [1, 200])
@pytest.mark.parametrize("codes", ["cb", "CB", "sh", "SH", "ii", "II", "lq", "LQ"])
def test_any_index(codes, rows):
    size = array.array(codes[1]).itemsize
    dictionary = Chunk("w:1", 200, [b"", bytes(range(256))])
    for raw in 0, 127, 128, 199, 200, 256**size // 2, 256**size - 1:
        items = array.array(codes[1].upper(), [raw] * rows).tobytes()
        index = array.array(codes[1], items)[0]
        message = bytes([index]) if 0 <= index < 200 else ...
        expect([message] * rows, Chunk(codes[0], rows, [b"", items], 0, dictionary))
        expect([None] * rows, Chunk(codes[0], rows, [bytes(25), items], 0, dictionary))


def test_a_slice_reads_only_its_own_entries():
    """The last entry is damaged."""
    dictionary = Chunk("z", 4, [b"", array.array("i", [0, 1, 2, 99, 3]), DATA])
    expect([b"\1", b"\0"], Chunk("c", 2, [b"", b"\1\0"], 0, dictionary))
    expect([b"\1", ...], Chunk("c", 2, [b"", b"\1\3"], 0, dictionary))
    with pytest.raises(ValueError, match="entry 2"):
        hashed(Chunk("c", 4, [b"", bytes(4)], 0, dictionary))

    # Two chunks have as many rows as the dictionary that they share has entries.
    with pytest.raises(ValueError, match="entry 2"):
        hashed(*[Chunk("c", 2, [b"", bytes(2)], 0, dictionary)] * 2)


@pytest.mark.parametrize("codes", ["sh", "lq"])
def test_any_run_ends(codes):
    def runs(ends, length, offset):
        children = [Chunk(codes[0], 3, [b"", array.array(codes[1], [9, *ends])], 1)]
        children += [Chunk("w:1", 3, [b"\xfb", DATA], 1)]
        return Chunk("+r", length, [], offset, children=children)

    entries = [b"\1", None, b"\3"]
    for ends in itertools.combinations(range(1, 6), 3):
        rows = [entries[sum(end <= row for end in ends)] for row in range(ends[-1])]
        for start, stop in itertools.combinations_with_replacement(range(len(rows) + 1), 2):
            expect(rows[start:stop], runs(ends, stop - start, start))
        expect_refusal(runs(ends, len(rows), 1))
    for ends in [2, 1, 4], [1, 1, 4], [1, -2, 4], [1, 2, -4]:
        expect_refusal(runs(ends, 4, 0))


@pytest.mark.parametrize("code", INTEGERS | UNSIGNED)
def test_integers_are_their_decimal_text(code):
    size, signed = (INTEGERS | UNSIGNED)[code], code in INTEGERS
    least = -(256**size // 2) if signed else 0
    powers = [base**power for base in (2, 10) for power in range(129)]
    numbers = {sign * power + step for power in powers for sign in (1, -1) for step in (-1, 0, 1)}
    numbers = [number for number in numbers if least <= number < least + 256**size]
    items = b"".join(number.to_bytes(size, sys.byteorder, signed=signed) for number in numbers)
    expect([b"%d" % number for number in numbers], Chunk(code, len(numbers), [b"", items]))


@pytest.mark.parametrize(
    "chunk",
    [
        Chunk("u", 1, [b"", b"", DATA]),
        Chunk("u", 1, [b"", bytes(8)]),
        Chunk("u", 1, [b"", array.array("i", [0, 1]), b""]),
        Chunk("u", 1, [b"", bytes(8), DATA], -1),
        Chunk("u", -1, [b"", bytes(8), DATA]),
        Chunk("vu", 1, [b"", bytes(16)]),
        Chunk("vu", 1, [b"", bytes(16), DATA, b""]),
        Chunk("w:8", 1, [b"", DATA], 2**61),
        Chunk("w:8", 1, []),
    ],
)
def test_buffers_that_are_missing(chunk):
    expect_refusal(chunk)


def test_threads_share_chunks_of_odd_lengths():
    lengths = [0, 1, 7, 0, 30_001, 13, 9_000, 0]
    chunks = [Chunk("w:1", n, [b"\xf6" * (n // 8 + 2), DATA * (n // 40 + 2)], 3) for n in lengths]
    of_byte = [bytes([i]) if 0xF6 >> i % 8 & 1 else None for i in DATA]
    expect([of_byte[(3 + i) % 40] for n in lengths for i in range(n)], *chunks, threads=3)
