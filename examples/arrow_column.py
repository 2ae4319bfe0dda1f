#!/usr/bin/env python3
"""Hash a pyarrow column of strings where it lies, with no Python object for each row.

The digest of a value that can be guessed, such as an address, does not make it anonymous.
"""

import aeshash
import pyarrow as pa
import pyarrow.compute as pc

NARROW, WIDE = (pa.string(), pa.binary()), (pa.large_string(), pa.large_binary())


def sha256_column(column: pa.Array) -> pa.Array:
    """Nulls stay null. For a ChunkedArray, call this on each chunk."""
    if column.type not in NARROW + WIDE:
        raise TypeError(f"a column of strings or bytes is required, not of {column.type}")
    _, offsets, data = column.buffers()
    ends = memoryview(offsets).cast("q" if column.type in WIDE else "i")
    # A slice shares its parent's buffers, and starts at column.offset.
    ends = ends[column.offset :][: len(column) + 1]
    digests = pa.py_buffer(aeshash.packed(data or b"", ends))
    hashed = pa.Array.from_buffers(pa.binary(32), len(column), [None, digests])
    return pc.if_else(column.is_valid(), hashed, None)


if __name__ == "__main__":
    words = pa.array(["left out", "abc", None, "", "left out too"]).slice(1, 3)
    for word, digest in zip(words.to_pylist(), sha256_column(words).to_pylist()):
        print(repr(word), digest and digest.hex())
