"""column(). Each library hands its column to the native module through Arrow's C interface."""

from __future__ import annotations

import os
import sys
import threading
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from typing_extensions import Buffer

    _Hash = Callable[[Any], "_Digests"]

# From this many rows on, hashing each category once is taken to repay the export of them all.
_MANY_ROWS = 2**16


class _NoKey(bytes):
    """The default for key=. It is not None, because a lookup that finds no key gives that."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "..."


_NO_KEY = _NoKey()


def column(
    values: object,
    algorithm: str = "sha256",
    *,
    key: Buffer = _NO_KEY,
    prefix: Buffer = b"",
    binary: bool = False,
    threads: int | None = None,
    usedforsecurity: bool = True,
) -> Any:
    """Return a column with the digest of each string, binary value or integer, with the nulls kept.

    values is a pandas or polars Series, a polars expression, or a pyarrow Array or ChunkedArray,
    and the result is of the same kind. Any other source of Arrow's PyCapsule interface gives a
    nanoarrow.Array, and needs the extra aeshash[arrow]. Strings are hashed as UTF-8, and integers
    as their decimal text. The digests are hexadecimal strings, or with binary, raw bytes.

    With a key, which must not be empty or None, each digest is an HMAC. prefix is hashed before
    each value. threads is one for each CPU by default.
    """
    if key is _NO_KEY:
        start = _native.start_column(algorithm, prefix, usedforsecurity)
    else:
        start = _native.start_column(algorithm, prefix, usedforsecurity, key)

    def hash_arrow(source: Any) -> _Digests:
        return _Digests(_native.hash_column(start, source, binary, threads))

    if _is_from("pyarrow", "Array", values) or _is_from("pyarrow", "ChunkedArray", values):
        return _hash_pyarrow(hash_arrow, values)
    if _is_from("polars", "Series", values):
        return _hash_polars(hash_arrow, values)
    if _is_from("polars", "Expr", values):
        return _hash_expression(hash_arrow, values)
    if _is_from("pandas", "Series", values):
        return _hash_pandas(hash_arrow, values, binary)
    return _hash_other(hash_arrow, values)


class _Digests:
    """An Arrow array that one consumer can take."""

    def __init__(self, capsules: tuple[object, object]) -> None:
        self._capsules = capsules

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._capsules


def _is_from(library: str, kind: str, values: object) -> bool:
    """A library that has not been imported cannot have made the values."""
    return isinstance(values, getattr(sys.modules.get(library), kind, ()))


# A child that is forked while another thread imports a module waits for that module for ever.
_importing = threading.RLock()
os.register_at_fork(
    before=_importing.acquire, after_in_parent=_importing.release, after_in_child=_importing.release
)


def _require(module: str, user: str, requirement: str) -> Any:
    try:
        with _importing:
            return import_module(module)
    except ModuleNotFoundError as error:
        message = f"aeshash.column() on {user} needs {module}: pip install {requirement}"
        raise ModuleNotFoundError(message, name=module) from error


def _wrong_type(found: str, remedy: str) -> TypeError:
    required = "a column of strings, binary or integers is required"
    return TypeError(f"values: {required}, not {found}; {remedy}")


def _wrong_objects(objects: Iterable[object]) -> TypeError:
    """pandas and polars disagree on whether a UUID is its bytes or its text, so the user says."""
    if any(_is_from("uuid", "UUID", each) for each in objects):
        return _wrong_type(
            "of uuid.UUID objects",
            "replace each with its .bytes, or with its str(), which gives other digests",
        )
    return _wrong_type("of these Python objects", "make them all str, all bytes or all int first")


# ---- Each library gets its own kind of column back ----


def _hash_pyarrow(hash_arrow: _Hash, values: Any) -> Any:
    pyarrow = sys.modules["pyarrow"]
    # The C data interface has no sizes of buffers, so only the source can check its last offset.
    values.validate()
    digests = pyarrow.array(hash_arrow(values))
    return digests if isinstance(values, pyarrow.Array) else pyarrow.chunked_array([digests])


def _hash_polars(hash_arrow: _Hash, series: Any) -> Any:
    polars = sys.modules["polars"]
    # polars goes through all of an Enum's categories to export it, and even to give its dtype.
    if len(series) < _MANY_ROWS and _starts_with_text(series):
        with suppress(polars.exceptions.ComputeError):  # Python objects cannot be cast.
            series = series.cast(polars.String)
    if series.dtype == polars.Object:  # It would be exported as the objects' addresses.
        raise _wrong_objects(series)
    return polars.Series(hash_arrow(series)).alias(series.name)


def _starts_with_text(series: Any) -> bool:
    """Whether the first value that is not null is a str, or there is none."""
    rows = range(len(series) if series.null_count() < len(series) else 0)
    return isinstance(next((v for v in map(series.item, rows) if v is not None), ""), str)


def _hash_expression(hash_arrow: _Hash, expression: Any) -> Any:
    polars = sys.modules["polars"]
    hash_batch = partial(_hash_polars, hash_arrow)
    # An empty batch also raises now for any bad argument, rather than when the query runs.
    dtype = hash_batch(polars.Series(dtype=polars.String)).dtype
    return expression.map_batches(hash_batch, dtype, is_elementwise=True)


def _hash_pandas(hash_arrow: _Hash, series: Any, binary: bool) -> Any:
    """Text keeps the Series' dtype for strings if it has one, or else gets pandas' default."""
    pandas, pyarrow = sys.modules["pandas"], _require("pyarrow", "a pandas Series", "pyarrow")
    digests = _hash_pyarrow(hash_arrow, _pandas_to_arrow(series))
    if binary:
        # pandas cannot read back a Parquet file in which it has written binary of fixed size.
        digests = digests.cast(pyarrow.large_binary())
    if binary or isinstance(series.dtype, pandas.ArrowDtype):
        array = pandas.arrays.ArrowExtensionArray(digests)
    elif isinstance(series.dtype, pandas.StringDtype):
        array = series.dtype.__from_arrow__(digests)
    else:
        array = digests.to_pandas().array
    return pandas.Series(array, index=series.index, name=series.name, copy=False)


def _pandas_to_arrow(values: Any) -> Any:
    """The values are a Series, or the Index of its categories."""
    pandas, pyarrow = sys.modules["pandas"], sys.modules["pyarrow"]
    dtype = values.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        return _categorical_to_arrow(values.array)
    if isinstance(dtype, pandas.api.extensions.ExtensionDtype) or dtype.kind not in "OSU":
        try:
            return pyarrow.array(values)
        except (pyarrow.ArrowTypeError, NotImplementedError) as error:
            raise _wrong_type(f"of {dtype}", "turn them into text first") from error
    # pyarrow would cut NumPy's strings of fixed size at their first zero.
    return _objects_to_arrow(values.astype(object))


def _categorical_to_arrow(categorical: Any) -> Any:
    pyarrow = sys.modules["pyarrow"]
    codes, categories = categorical.codes, categorical.categories
    is_blank = codes < 0
    if is_blank.all():
        return pyarrow.nulls(len(codes))
    if len(codes) < len(categories):
        codes, categories = sys.modules["numpy"].arange(len(codes)), categories.take(codes)
    entries = _pandas_to_arrow(categories)
    if isinstance(entries, pyarrow.ChunkedArray):
        entries = entries.combine_chunks()
    return pyarrow.DictionaryArray.from_arrays(codes, entries, mask=is_blank, safe=False)


def _objects_to_arrow(objects: Any) -> Any:
    pandas, pyarrow = sys.modules["pandas"], sys.modules["pyarrow"]
    try:
        array = pyarrow.array(objects)
    except OverflowError as error:
        if pandas.api.types.infer_dtype(objects) != "integer":
            raise _wrong_objects(objects) from error
        return pyarrow.array([None if pandas.isna(each) else str(each) for each in objects])
    except (pyarrow.ArrowInvalid, pyarrow.ArrowTypeError, NotImplementedError) as error:
        raise _wrong_objects(objects) from error
    if isinstance(array.type, pyarrow.BaseExtensionType):
        raise _wrong_objects(objects)
    return array


def _hash_other(hash_arrow: _Hash, values: Any) -> Any:
    if _is_from("polars", "LazyFrame", values):
        raise _wrong_type("a LazyFrame", "use with_columns(aeshash.column(polars.col(name), ...))")
    if not hasattr(values, "__arrow_c_stream__") and not hasattr(values, "__arrow_c_array__"):
        raise _wrong_type(
            type(values).__name__,
            "make a pandas or polars Series or a pyarrow array of it, or use aeshash.many()",
        )
    nanoarrow = _require("nanoarrow", "this kind of column", "'aeshash[arrow]'")
    if type(values).__module__.startswith("nanoarrow") and nanoarrow.__version__[:4] == "0.9.":
        raise ImportError(
            "nanoarrow 0.9 can crash when it exports a column: pip install -U nanoarrow"
        )
    return nanoarrow.Array(hash_arrow(values))
