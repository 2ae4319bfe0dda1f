"""column() gives hmac's digests, on the real pandas, polars and pyarrow."""

import array
import hashlib
import hmac
import io
import os
import struct
import subprocess
import sys
import uuid
from decimal import Decimal
from itertools import accumulate

import aeshash
import numpy as np
import pytest
from aeshash import column
from hypothesis import given
from hypothesis import strategies as st

nanoarrow, pd, pl, pa = (
    pytest.importorskip(name, reason=f"no {name}; run scripts/test python-columns")
    for name in ["nanoarrow", "pandas", "polars", "pyarrow"]
)

words = st.text(max_size=8) | st.text(min_size=10, max_size=150)
texts = st.lists(st.none() | words, max_size=60)
options = st.fixed_dictionaries(
    {
        "algorithm": st.sampled_from(["sha224", "sha256", "sha512"]),
        "prefix": st.binary(max_size=70),
        "binary": st.booleans(),
    },
    optional={"key": st.binary(min_size=1, max_size=40) | st.binary(min_size=129)},
)
PLAIN = [pa.string(), pa.large_string(), pa.string_view()]
PLAIN += [pa.binary(), pa.large_binary(), pa.binary_view()]
INDICES = [pa.int8(), pa.uint8(), pa.int16(), pa.uint32(), pa.int64(), pa.uint64()]
WORDS = ["ann@example.com", None, "", "bo"]


def expected(values, algorithm="sha256", key=None, prefix=b"", binary=False):
    def digest(value):
        message = prefix + (value if isinstance(value, bytes) else str(value).encode())
        mac = hashlib.new(algorithm, message) if key is None else hmac.new(key, message, algorithm)
        return mac.digest() if binary else mac.hexdigest()

    return [None if value is None else digest(value) for value in values]


def check_pyarrow(values, wanted, **how):
    result = column(values, **how)
    assert isinstance(result, pa.Array if isinstance(values, pa.Array) else pa.ChunkedArray)
    result.validate(full=True)
    assert result.to_pylist() == expected(wanted, **how)
    assert result.null_count == wanted.count(None)


@given(texts, st.sampled_from(PLAIN), st.integers(0, 20), st.integers(0, 20), options)
def test_pyarrow_slices_and_chunks(values, kind, start, cut, how):
    whole = pa.array(values, kind)
    check_pyarrow(whole[start:], values[start:], **how)
    chunks = pa.chunked_array([whole[start:], whole[:0], whole[:cut], pa.array(WORDS, kind)])
    check_pyarrow(chunks, values[start:] + values[:cut] + WORDS, **how)


@given(st.lists(st.none() | st.binary(min_size=5, max_size=5)), st.integers(0, 9), options)
def test_fixed_size(values, start, how):
    check_pyarrow(pa.array(values, pa.binary(5))[start:], values[start:], **how)


@given(texts, st.sampled_from(PLAIN), st.sampled_from(INDICES), st.data(), options)
def test_dictionaries(values, kind, index_kind, data, how):
    entries = values + WORDS
    picks = data.draw(st.lists(st.none() | st.integers(0, len(entries) - 1)))
    dictionary = pa.array(["left out", *entries], kind)[1:]
    first = pa.DictionaryArray.from_arrays(pa.array(picks, index_kind), dictionary)
    other = pa.DictionaryArray.from_arrays(pa.array([0, 1], index_kind), dictionary[1:])
    wanted = [None if pick is None else entries[pick] for pick in picks]
    chunks = pa.chunked_array([first[1:], other, first])
    check_pyarrow(chunks, wanted[1:] + entries[1:3] + wanted, **how)


@given(texts, st.sampled_from(PLAIN[:2] + PLAIN[3:5]), st.data(), options)
def test_runs(values, kind, data, how):
    entries = values + WORDS
    lengths = [data.draw(st.integers(1, 40)) for _ in entries]
    rows = [entry for entry, length in zip(entries, lengths, strict=True) for _ in range(length)]
    runs = pa.RunEndEncodedArray.from_arrays([*accumulate(lengths)], pa.array(entries, kind))
    start, stop = sorted(data.draw(st.integers(0, len(rows))) for _ in range(2))
    check_pyarrow(pa.chunked_array([runs[start:stop], runs]), rows[start:stop] + rows, **how)


def as_list(series):
    return [None if pd.isna(digest) else digest for digest in series]


@pytest.mark.parametrize("name", [f"{u}Int{bits}" for u in ("", "U") for bits in (8, 16, 32, 64)])
def test_integers_are_the_same_in_each_library(name):
    limits = np.iinfo(name.lower())
    values = [limits.min, None, 0, 7, limits.max - 1, limits.max]
    wanted, arrow = expected(values, key=b"k"), pa.array(values, name.lower())
    for source in arrow, arrow.dictionary_encode():
        check_pyarrow(source, values, key=b"k")
    assert column(pl.Series(values, dtype=getattr(pl, name)), key=b"k").to_list() == wanted
    for dtype in name, object, pd.ArrowDtype(arrow.type):
        series = pd.Series(values, dtype=dtype)
        assert as_list(column(series, key=b"k")) == wanted
        assert as_list(column(series.astype("category"), key=b"k")) == wanted
    assert as_list(column(pd.Series(values[2:], dtype=name.lower()), key=b"k")) == wanted[2:]


def test_integers_past_64_bits():
    values = [-(10**38) + 1, None, 2**64, 5]
    assert column(pl.Series(values, dtype=pl.Int128)).to_list() == expected(values)
    assert as_list(column(pd.Series(values, dtype=object))) == expected(values)
    check_pyarrow(pa.array(values, pa.decimal128(38)), values)


@pytest.mark.parametrize("dtype", [None, "category", "Float64"])
def test_a_blank_chunk_of_a_csv_gives_nulls(dtype):
    with pd.read_csv(
        io.StringIO("n,email\n1,\n2,\n"), chunksize=2, dtype={"email": dtype}
    ) as chunks:
        blank = next(chunks)["email"]
    for series in blank, blank.astype("category"):
        result = column(series, key=b"k")
        assert result.isna().tolist() == [True, True]
        assert result.dtype == column(pd.Series(["a"], dtype=object)).dtype
    assert column(pl.Series([None], dtype=pl.Float64)).to_list() == [None]
    check_pyarrow(pa.array([None], pa.float32()).dictionary_encode(), [None])


@pytest.mark.parametrize("rows", [slice(0, 0), slice(5, 9), slice(None)])
def test_slices_of_many_categories(rows):
    values = [None if i == 6 else f"user{i}" for i in range(70_000)]
    names, wanted = [value for value in values if value], expected(values[rows])
    assert as_list(column(pd.Series(values, dtype="category")[rows])) == wanted
    for dtype in pl.Categorical, pl.Enum(names):
        assert column(pl.Series(values, dtype=dtype)[rows]).to_list() == wanted


def test_pandas_converts_only_the_categories_of_a_slice():
    series = pd.Series(["a", None, "b", "c", object()], dtype="category")
    assert as_list(column(series[:1])) == expected(["a"])
    assert as_list(column(series[:2])) == expected(["a", None])


def test_uuid_objects_are_refused_alike():
    ids, messages = [None, uuid.UUID(int=7)], set()
    sources = [pd.Series(ids), pd.Series(ids, dtype="category"), pd.Series([b"a", *ids])]
    for source in *sources, pl.Series(ids):
        messages.add(str(pytest.raises(TypeError, column, source).value))
    assert len(messages) == 1 and ".bytes" in messages.pop()

    raw = [None, ids[1].bytes]
    assert as_list(column(pd.Series(raw))) == column(pl.Series(raw)).to_list() == expected(raw)
    check_pyarrow(pa.array(raw, pa.uuid()), raw)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
def test_polars_expressions(engine, binary):
    key = bytearray(b"k")
    query = pl.LazyFrame({"email": WORDS, "id": [1, 2, None, 4]}).with_columns(
        column(pl.col("email", "id"), key=key, binary=binary),
        other=column(pl.col("email"), key=b"other", binary=binary),
    )
    key[0] = 0  # The query has its key already.
    assert set(query.collect_schema().dtypes()) == {pl.Binary if binary else pl.String}
    assert query.collect(engine=engine).to_dict(as_series=False) == {
        "email": expected(WORDS, key=b"k", binary=binary),
        "id": expected([1, 2, None, 4], key=b"k", binary=binary),
        "other": expected(WORDS, key=b"other", binary=binary),
    }


def test_an_expression_streams(monkeypatch):
    lengths, hash_column = [], aeshash._native.hash_column

    def watched(start, series, *rest):
        lengths.append(len(series))
        return hash_column(start, series, *rest)

    monkeypatch.setattr(aeshash._native, "hash_column", watched)
    query = pl.LazyFrame({"id": pl.int_range(10**6, eager=True)}).select(column(pl.col("id")))
    assert query.collect(engine="streaming")["id"][-1] == expected([10**6 - 1])[0]
    assert max(lengths) < sum(lengths) == 10**6


def test_an_expression_checks_its_arguments_at_once():
    pytest.raises(TypeError, column, pl.col("email"), key=None)
    pytest.raises(ValueError, column, pl.col("email"), threads=0)


@given(texts, st.sampled_from([object, "str", "string[python]", "category", "arrow"]), options)
def test_pandas(values, dtype, how):
    dtype = pd.ArrowDtype(pa.string()) if dtype == "arrow" else dtype
    series = pd.Series(values, [i % 3 for i in range(len(values))], dtype, name=("a", 1))
    result = column(series, **how)
    assert as_list(result) == expected(values, **how)
    assert result.name == series.name and result.index.equals(series.index)
    if isinstance(series.dtype, pd.StringDtype) and not how["binary"]:
        assert result.dtype == series.dtype


def test_numpy_strings_in_pandas_keep_their_zeros():
    values = [b"\0ann", b"\0bo", b""]
    series = pd.Series(values).astype("S4")
    assert series.dtype.kind == "S" and column(series).tolist() == expected(values)


def test_a_key_in_place_of_the_algorithm():
    with pytest.raises(TypeError, match="key="):
        column(pa.array(WORDS), b"secret")


@pytest.mark.parametrize("binary", [False, True])
def test_pandas_reads_back_the_digests_that_it_writes(binary, tmp_path):
    frame = pd.DataFrame({"email": WORDS})
    frame["email"] = column(frame["email"], binary=binary)
    frame.to_parquet(tmp_path / "file")
    assert pd.read_parquet(tmp_path / "file").equals(frame)


@given(texts, st.sampled_from([pl.String, pl.Binary, pl.Categorical]), st.integers(0, 9), options)
def test_polars(values, dtype, start, how):
    parts = [pl.Series("email", part, pl.String).cast(dtype) for part in (values, WORDS)]
    result = column(pl.concat(parts, rechunk=False)[start:], **how)
    assert (result.name, result.dtype) == ("email", pl.Binary if how["binary"] else pl.String)
    assert result.to_list() == expected((values + WORDS)[start:], **how)


@pytest.mark.parametrize("method", ["__arrow_c_array__", "__arrow_c_stream__"])
@pytest.mark.parametrize("kind", PLAIN, ids=str)
def test_any_other_source(method, kind):
    source = pa.array(WORDS, kind)
    source = source if "array" in method else pa.chunked_array([source])
    result = column(type("Source", (), {method: staticmethod(getattr(source, method))})())
    assert pa.array(result).to_pylist() == pl.Series(result).to_list() == expected(WORDS)


def test_nanoarrow_views(monkeypatch):
    values = nanoarrow.Array(pa.chunked_array([WORDS], pa.string_view()))
    assert column(values).to_pylist() == expected(WORDS)
    monkeypatch.setattr(nanoarrow, "__version__", "0.9.0")
    with pytest.raises(ImportError, match="pip install -U nanoarrow"):
        column(values)


def test_columns_without_values():
    check_pyarrow(pa.chunked_array([], pa.string()), [])
    check_pyarrow(pa.nulls(9), [None] * 9, binary=True)
    assert column(pl.Series([None, None])).to_list() == [None, None]
    assert column(pd.Series([None, float("nan")], dtype=object)).isna().tolist() == [True, True]


@pytest.mark.parametrize("threads", [None, 1, 5])
@pytest.mark.parametrize("encoded", [False, True])
def test_threads(threads, encoded):
    values = [None if i % 11 == 0 else "é" * (i % 41) for i in range(50_001)]
    whole = pa.array(values).dictionary_encode() if encoded else pa.array(values)
    result = column(pa.chunked_array([whole[:777], whole[777:]]), key=b"k", threads=threads)
    assert result.to_pylist() == expected(values, key=b"k")


@pytest.mark.skipif(sys.maxsize < 2**32, reason="this needs 64-bit addresses")
def test_output_past_2_gib():
    count = 2**31 // 128 + 1000
    values = pa.Array.from_buffers(pa.binary(1), count, [None, pa.py_buffer(bytes(count) + b"x")])
    result = column(pa.chunked_array([values, pa.array([None, b"x"], pa.binary(1))]), "sha512")
    wanted = expected([b"\0", None, b"x"], "sha512")
    assert result[-3:].to_pylist() == pl.Series(result[-3:]).to_list() == wanted


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (pa.array([["a"]]), "not of nested values"),
        (pd.Series([None, 1.0]), "not of floats; .* read the column again"),
        (pd.Series([1, 2.0], dtype=object), "not of floats"),
        (pd.Series([1.0], dtype="category"), "not of floats"),
        (pl.Series([float("nan")]), "not of floats"),
        (pa.array([Decimal("1.0")]), "not of decimals"),
        (pl.Series([1]).cast(pl.Date), "not of dates or times"),
        (pd.Series(pd.period_range("2020", periods=1, freq="D")), "not of this type"),
        (pd.Series([1j]), "not of complex128"),
        (pd.Series(["a", 1]), "not of these Python objects"),
        (pd.Series([1, "a"]), "not of these Python objects"),
        (pd.Series([2**64, 1.0], dtype=object), "not of (floats|these Python objects)"),
        (pl.Series([True]), "not of booleans"),
        (pl.LazyFrame({"email": WORDS}), r"not a LazyFrame; .*polars\.col"),
        (pl.Series(["a", 1.0], dtype=pl.Object), "not of these Python objects"),
        (pl.Series([None, 1.0]), "not of floats"),
        (pl.Series([object()]), "not of these Python objects"),
        (pa.table({"email": WORDS}), "pass one of its columns"),
        (pd.DataFrame({"email": WORDS}), "pass one of its columns"),
        (WORDS, r"not list; .* aeshash\.many"),
        (b"abc", "not bytes"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_types_are_refused(values, message):
    with pytest.raises(TypeError, match=message):
        column(values)


def damaged(kind, code, items, *data):
    """pyarrow checks an array that it builds, so the damage comes afterwards."""
    buffer = bytearray(len(raw := array.array(code, items).tobytes()))
    length = len(raw) // 16 if kind == pa.binary_view() else len(items) - len(data)
    result = pa.Array.from_buffers(kind, length, [None, *map(pa.py_buffer, [buffer, *data])])
    buffer[:] = raw
    return result


@pytest.mark.parametrize("offsets", [[0, 9, 3], [0, 4, 3], [-1, 3, 4], [0, 3, -4], [0, 3, 2**30]])
@pytest.mark.parametrize(("kind", "code"), [(pa.string(), "i"), (pa.large_binary(), "q")])
def test_damaged_offsets(offsets, kind, code):
    values = damaged(kind, code, offsets, b"abcdef")
    chunks = pa.chunked_array([values])
    for source in values, chunks, pd.Series(pd.arrays.ArrowExtensionArray(chunks)):
        with pytest.raises(ValueError):
            column(source)


def test_damaged_views_and_indices():
    view = struct.pack("=i4sii", 20, b"aaaa", 0, 1)
    with pytest.raises(ValueError, match=r"values\[0\]: .* view"):
        column(damaged(pa.binary_view(), "B", view, b"a" * 20))
    indices = pa.DictionaryArray.from_arrays([0, 4], WORDS, safe=False)
    with pytest.raises(ValueError, match=r"values\[1\]: .* outside its dictionary"):
        column(indices)


def test_the_warning_names_the_caller():
    with pytest.warns(aeshash.InsecureAlgorithmWarning) as caught:
        column(pa.array(WORDS), "hirose-dbl")
    assert [warning.filename for warning in caught] == [__file__]
    digest = column(pa.array(["a"]), "hirose-dbl", usedforsecurity=False)[0].as_py()
    assert digest == aeshash.new("hirose-dbl", b"a", usedforsecurity=False).hexdigest()


def resident_bytes():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGESIZE")


@pytest.mark.skipif(sys.platform != "linux", reason="this reads /proc")
def test_nothing_is_kept():
    def run():
        for _ in range(10):
            values = pa.array(WORDS * 10_000)
            column(values), column(values.dictionary_encode()), column(pl.Series(values))
            pytest.raises(TypeError, column, pa.array([1.0] * 40_000))
        return pa.total_allocated_bytes(), resident_bytes()

    (arrow, resident), (later_arrow, later_resident) = run(), run()
    assert later_arrow <= arrow and later_resident - resident < 5 * 64 * 40_000


def test_a_first_call_imports_nothing_that_a_fork_could_catch_half_done():
    code = """if True:
        import aeshash, pandas, polars, pyarrow, sys
        class Watch:
            def find_spec(name, *_):
                assert aeshash._column._importing._is_owned(), name
        sources = [polars.Series(["a"]), polars.col("a"), pyarrow.array(["a"])]
        sources += [pandas.Series(["a"], dtype=d) for d in (object, "str", "category")]
        sys.meta_path.insert(0, Watch)
        for source in sources:
            aeshash.column(source), aeshash.column(source, binary=True)
        sys.meta_path.remove(Watch)
    """
    assert subprocess.run([sys.executable, "-P", "-c", code], check=False).returncode == 0
