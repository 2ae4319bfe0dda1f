"""Every call gives hashlib's digests, or the vectors'."""

import array
import functools
import hashlib
import hmac
import io
import itertools
import random
from pathlib import Path

import aeshash
import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

MIB = 1 << 20
NOISE = random.Random(1).randbytes(5 * MIB)
ANY_USE = {"usedforsecurity": False}

sha2 = st.sampled_from(["sha224", "sha256", "sha384", "sha512", "sha512_224", "sha512_256"])
sizes = st.integers(0, 260) | st.integers(0, 20_000)
pieces = st.builds(lambda start, size: NOISE[start : start + size], st.integers(0, 999), sizes)
batches = st.lists(pieces, max_size=70)
bytes_like = st.sampled_from([bytes, bytearray, memoryview, functools.partial(array.array, "B")])
keys = st.fixed_dictionaries({}, optional={"key": st.just(b"") | pieces})


def expected(messages, name="sha256", prefix=b"", key=None):
    if key is not None:
        return [hmac.digest(key, prefix + bytes(message), name) for message in messages]
    return [hashlib.new(name, prefix + bytes(message)).digest() for message in messages]


def pack(messages, code="q", skip=0):
    ends = itertools.accumulate(map(len, messages), initial=skip)
    return b"".join([b"-" * skip, *messages, b"-"]), array.array(code, ends)


def pattern(size):
    return (bytes(range(251)) * (int(size) // 251 + 1))[: int(size)]


def vectors(file, name):
    text = (Path(__file__).parent.parent / "vectors" / file).read_text()
    name = name.replace("_", "/")
    rows = [line.lower().replace("sha2-", "sha").split() for line in text.splitlines()]
    return [row[1:] for row in rows if row[0] == name]


@given(batches, sha2, pieces, keys, bytes_like, st.sampled_from([list, tuple, iter]))
def test_many(messages, name, prefix, keyed, kind, collection):
    digests = aeshash.many(collection(map(kind, messages)), name, prefix=prefix, **keyed)
    assert digests == expected(messages, name, prefix, **keyed)


@given(st.integers(1, 300), st.integers(0, 70), sha2, pieces, keys)
def test_rows(size, count, name, prefix, keyed):
    rows = [NOISE[i * size : (i + 1) * size] for i in range(count)]
    digests = aeshash.rows(b"".join(rows), size, name, prefix=prefix, **keyed)
    assert digests == b"".join(expected(rows, name, prefix, **keyed))


@given(batches, sha2, pieces, keys, st.sampled_from("ilq"), st.integers(0, 9))
def test_packed(messages, name, prefix, keyed, code, skip):
    digests = aeshash.packed(*pack(messages, code, skip), name, prefix=prefix, **keyed)
    assert digests == b"".join(expected(messages, name, prefix, **keyed))


@pytest.mark.parametrize("threads", [None, 2, 7])
@pytest.mark.parametrize(("size", "count"), [(100, 30_001), (100_000, 51)])
def test_threads_share_the_rows(threads, size, count):
    rows = [NOISE[i * size : (i + 1) * size] for i in range(count)]
    digests = b"".join(expected(rows, key=b"k"))
    assert aeshash.rows(b"".join(rows), size, key=b"k", threads=threads) == digests
    assert aeshash.packed(*pack(rows), key=b"k", threads=threads) == digests


@given(st.lists(pieces, max_size=6), sha2, st.just(b"") | pieces)
def test_new_with_a_key(updates, name, key):
    ours, theirs = aeshash.new(name, key=key), hmac.new(key, digestmod=name)
    for piece in [b"", *updates]:
        ours = ours.copy()
        ours.update(piece)
        theirs.update(piece)
        assert ours.digest() == theirs.digest()


@given(pieces, st.lists(pieces, max_size=6), sha2, bytes_like)
def test_new(first, updates, name, kind):
    ours, theirs = aeshash.new(name, kind(first)), hashlib.new(name, first)
    for piece in updates:
        before, digest = ours.copy(), ours.digest()
        ours.update(kind(piece))
        assert before.digest() == digest == theirs.digest()
        theirs.update(piece)
    assert ours.hexdigest() == theirs.hexdigest()
    for attribute in "name", "digest_size", "block_size":
        assert getattr(ours, attribute) == getattr(theirs, attribute)


@pytest.mark.parametrize("count", [1535, 1536, 1537, 4096, 4097, 9000])
def test_counts_around_the_ends_of_groups(count):
    messages = [NOISE[i : i + i % 90] for i in range(count)]
    digests = expected(messages)
    assert aeshash.many(messages) == aeshash.many(map(memoryview, messages)) == digests
    assert aeshash.packed(*pack(messages)) == b"".join(digests)


def test_long_messages_among_short_ones():
    """More are long than there are lanes, and they end at different times."""
    lengths = [size for i in range(20) for size in (2 * MIB + i * 4099, i)]
    messages = [memoryview(NOISE)[i : i + size] for i, size in enumerate(lengths)]
    assert aeshash.many(messages, prefix=b"abc") == expected(messages, prefix=b"abc")


@pytest.mark.parametrize(
    ("name", "size", "count"),
    [("sha256", 4000, 9000), ("mjh", 7, 300), ("mjh", 30_000, 40), ("mjh", 40_000, 35)],
)
def test_messages_that_outlast_a_poll(name, size, count):
    data = (NOISE * 8)[: size * count]
    rows = [data[i : i + size] for i in range(0, len(data), size)]
    digests = [aeshash.new(name, b"p" + row, **ANY_USE).digest() for row in rows]
    assert aeshash.rows(data, size, name, prefix=b"p", **ANY_USE) == b"".join(digests)
    assert aeshash.many(rows, name, prefix=b"p", **ANY_USE) == digests


def test_a_generator_may_reuse_and_resize_its_buffer():
    messages = [b"first", b"the second", bytes(64 * MIB), b"last"]

    def refill():
        buffer = bytearray()
        for message in messages:
            buffer[:] = message
            yield buffer

    assert aeshash.many(refill()) == expected(messages)


@pytest.mark.parametrize("call", ["rows", "packed"])
def test_numpy_arrays(call):
    table = numpy.arange(40, dtype=numpy.float64).reshape(5, 8)
    layout = 64 if call == "rows" else numpy.arange(6, dtype=numpy.int32) * 64
    out = numpy.full((6, 32), 7, numpy.uint8)
    assert getattr(aeshash, call)(table, layout, out=out) is out
    assert [bytes(row) for row in out] == [*expected(table), b"\7" * 32]
    assert aeshash.many(table) == expected(table)


@pytest.mark.parametrize("dtype", ["datetime64[ns]", "timedelta64[s]"])
def test_arrays_of_times_are_taken_as_hashlib_takes_them(dtype):
    times = numpy.arange(6).astype(dtype)
    assert aeshash.new("sha256", times).digest() == hashlib.sha256(times).digest()
    assert aeshash.rows(times, 8) == b"".join(expected(times.view("i8").reshape(6, 1)))


def test_a_column_without_offsets_is_empty():
    assert aeshash.packed(b"", array.array("i")) == b""


@pytest.mark.parametrize("name", aeshash.algorithms)
def test_every_algorithm_gives_its_vectors(name, tmp_path):
    cases = vectors("digests.txt", name) or [row[1:] for row in vectors("parts.txt", name)[:3]]
    assert cases or name in hashlib.algorithms_available
    messages = [pattern(size) for size, _ in cases] or [b"abc"]
    digests = [bytes.fromhex(digest) for _, digest in cases] or expected(messages, name)
    assert [aeshash.new(name, message, **ANY_USE).digest() for message in messages] == digests
    assert aeshash.many(messages, name, **ANY_USE) == digests
    assert aeshash.packed(*pack(messages), name, **ANY_USE) == b"".join(digests)
    last = messages[-1]
    assert aeshash.rows(last[1:], len(last) - 1, name, prefix=last[:1], **ANY_USE) == digests[-1]
    (tmp_path / "file").write_bytes(last[1:])
    assert aeshash.files([tmp_path / "file"], name, prefix=last[:1], **ANY_USE) == digests[-1:]

    constructor = functools.partial(aeshash.new, name, **ANY_USE)
    assert constructor().name == name
    assert hashlib.file_digest(io.BytesIO(last), constructor).digest() == digests[-1]
    # Where there are no vectors, Python's hmac builds the construction over the hash tested above.
    macs = vectors("hmac.txt", name) or [
        (200, 9, hmac.new(pattern(200), pattern(9), constructor).hexdigest())
    ]
    for key, size, mac in macs:
        assert hmac.new(pattern(key), pattern(size), constructor).hexdigest() == mac
        assert constructor(pattern(size), key=pattern(key)).hexdigest() == mac
        keyed = {"key": pattern(key), **ANY_USE}
        assert aeshash.many([pattern(size)] * 3, name, **keyed) == [bytes.fromhex(mac)] * 3
        (tmp_path / "file").write_bytes(pattern(size))
        assert aeshash.files([tmp_path / "file"], name, **keyed)[0].hex() == mac

    resumed = aeshash.restore(name, constructor(last[:-1]).save(), **ANY_USE)
    resumed.update(last[-1:])
    assert resumed.digest() == digests[-1]


@pytest.mark.parametrize("name", ["fsverity-sha256", "fsverity-sha512"])
def test_fsverity_parameters(name, tmp_path):
    cases = vectors("fsverity.txt", name)
    assert cases
    for block_size, salt, size, digest in cases:
        parameters = {"block_size": int(block_size), "salt": pattern(salt)}
        state = aeshash.new(name, **parameters).copy()
        state.update(pattern(size))
        assert state.hexdigest() == digest
        (tmp_path / "file").write_bytes(pattern(size))
        assert aeshash.files([tmp_path / "file"], name, **parameters)[0].hex() == digest


@pytest.mark.parametrize("name", ["s3-sha256", "s3-sha512", "dropbox-sha256"])
def test_part_sizes(name, tmp_path):
    cases = [case for case in vectors("parts.txt", name) if int(case[1]) <= 9 * MIB]
    assert cases
    for part_size, size, digest in cases:
        message = pattern(size)
        state = aeshash.new(name, message[:700], part_size=int(part_size))
        state = aeshash.restore(name, state.save())
        state.update(message[700:])
        assert state.hexdigest() == digest
        (tmp_path / "file").write_bytes(message)
        assert aeshash.files([tmp_path / "file"], name, part_size=int(part_size))[0].hex() == digest


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("s3-sha256", {"part_size": 100_000}), ("fsverity-sha256", {"salt": b"salt"})],
)
def test_a_key_goes_with_the_parameters(name, parameters, tmp_path):
    mac = hmac.digest(b"key", NOISE, functools.partial(aeshash.new, name, **parameters))
    assert aeshash.new(name, NOISE, key=b"key", **parameters).digest() == mac
    (tmp_path / "file").write_bytes(NOISE)
    assert aeshash.files([tmp_path / "file"], name, key=b"key", **parameters) == [mac]


def test_names_and_standings():
    assert aeshash.new("SHA2-512/256").name == "sha512_256"
    assert aeshash.new("SHA256_16Lanes").name == "sha256-16lanes"
    names = ["sha256", "fsverity-sha256", "hirose-dbl", "avon", "lp362"]
    standings = ["standard", "recommended", "ideal-cipher", "research", "broken"]
    assert [aeshash.algorithms[name] for name in names] == standings
