"""Bad arguments get an error that names them, and no call leaks, whether it works or fails."""

import array
import contextlib
import gc
import mmap
import os
import subprocess
import sys
import tracemalloc
import warnings

import aeshash
import numpy
import pytest
from aeshash import files, many, new, packed, rows
from raw_arrow import Column

# The calls below use these, so that a reference that they keep or drop can be counted.
DATA, MUTABLE, TEXT, OUT = bytes(range(64)), bytearray(8192), "text", bytearray(64)
OFFSETS, BACKWARDS = array.array("i", [0, 3, 64]), array.array("q", [0, 9, 8])
STRIDED, OBJECTS = memoryview(MUTABLE)[::2], numpy.array([DATA] * 8, dtype=object)
NAME, HERE, MISSING, STATE = "sha512", __file__, __file__ + ".missing", new("sha256")
VERITY, S3, SAVED = "fsverity-sha256", "s3-sha256", STATE.save()
FLIPPED = SAVED[:-1] + bytes([SAVED[-1] ^ 1])
MAPPED, DATES = mmap.mmap(-1, 64), numpy.arange(8).astype("datetime64[s]")
DATED_OBJECTS = numpy.zeros(2, [("when", "datetime64[s]"), ("what", object)])
WATCHED = [DATA, MUTABLE, TEXT, OUT, OFFSETS, BACKWARDS, STRIDED, OBJECTS, NAME, HERE, MISSING]
WATCHED += [STATE, SAVED, MAPPED, DATES, DATED_OBJECTS, aeshash.Hash]


def failing():
    yield DATA
    yield MUTABLE
    raise KeyError("of the generator")


GOOD = [
    "many([DATA, MUTABLE], NAME, prefix=MUTABLE)",
    "many(prefix=DATA, algorithm=NAME, messages=[DATA]), new(data=DATA, name=NAME)",
    "many(iter([DATA, MUTABLE]))",
    "rows(MUTABLE, 64), rows(DATA, 32, out=OUT)",
    "packed(DATA, OFFSETS), packed(DATA, OFFSETS, out=OUT)",
    "files([HERE, MISSING], NAME, prefix=DATA, return_errors=True)",
    "new(VERITY, MUTABLE, salt=DATA[:8]).copy().hexdigest()",
    "many([DATES], key=MUTABLE), rows(DATA, 8, key=DATA, threads=2)",
    "files([HERE], S3, key=DATA, part_size=1024, progress=max)",
    "aeshash.restore('sha256', SAVED).save()",
    "STATE.update(DATA), STATE.update(MUTABLE), STATE.digest(), STATE.name, repr(STATE)",
]
BAD = {
    "many([DATA, MUTABLE, TEXT])": "TypeError: messages[2]: strings must be encoded",
    "many([DATA] * 5000 + [None])": "TypeError: messages[5000]: a bytes-like object is required",
    "many([DATA, STRIDED])": "ValueError: messages[1]: memoryview: underlying buffer is not C-",
    "many(numpy.ones((2, 2)).T)": "ValueError: messages[0]: ndarray is not C-contiguous",
    "many(numpy.array([TEXT]))": "TypeError: messages[0]: strings must be encoded",
    "many(DATA)": "TypeError: messages: an iterable is required",
    "many(MAPPED)": "TypeError: messages: an iterable is required; put a single one in a list",
    "many(numpy.zeros(9, 'u1'))": "TypeError: messages: an iterable is required",
    "many([], key=TEXT)": "TypeError: key: strings must be encoded",
    "many([DATA], key=None)": "TypeError: key: it is None",
    "rows(DATA, 8, key=None)": "TypeError: key: it is None",
    "packed(DATA, OFFSETS, key=None)": "TypeError: key: it is None",
    "files([HERE], key=None)": "TypeError: key: it is None",
    "new(NAME, key=None)": "TypeError: key: it is None",
    "aeshash.column(DATA, key=None)": "TypeError: key: it is None",
    "aeshash.column(DATA, key=MUTABLE[:0])": "ValueError: key: it is empty",
    "rows(DATED_OBJECTS, 8)": "TypeError: buffer: the array holds Python objects",
    "rows(DATES[::2], 8)": "ValueError: buffer: ndarray is not C-contiguous",
    "rows(DATA, 8, threads=0)": "ValueError: threads: it must be from 1 to 1024",
    "many([DATA], DATA)": "TypeError: the algorithm's name must be a str; give a key as key=",
    "many([DATA], NAME, DATA)": "TypeError: many() takes at most 2 positional arguments (3 given)",
    "many([DATA], kye=DATA)": "TypeError: many() got an unexpected keyword argument 'kye'",
    "new(NAME, DATA, data=DATA)": "TypeError: new() got multiple values for argument 'data'",
    "new(data=DATA)": "TypeError: new() missing required argument 'name'",
    "new('lp362', usedforsecurity=OBJECTS)": "ValueError: The truth value",
    "many(7)": "TypeError: messages: 'int' object is not iterable",
    "many(failing())": "KeyError: 'of the generator'",
    "many([], prefix=TEXT)": "TypeError: prefix: strings must be encoded",
    "many([], 'md5')": "ValueError: unsupported hash type 'md5'",
    "many([], 'sha256\\0')": "ValueError: unsupported hash type 'sha256\\x00'",
    "rows(TEXT, 1)": "TypeError: buffer: strings must be encoded",
    "rows(STRIDED, 1)": "ValueError: buffer: ",
    "rows(OBJECTS, 8)": "TypeError: buffer: the array holds Python objects",
    "rows(DATA, 0)": "ValueError: size: it must be positive, not 0",
    "rows(DATA, 7)": "ValueError: buffer: its 64 bytes are not whole rows of 7",
    "rows(DATA, 16, out=OUT)": "ValueError: out: it has 64 bytes, and 4 digests need 128",
    "rows(MUTABLE, 4096, out=DATA)": "TypeError: out: a writable buffer is required",
    "rows(DATA, 64, out=STRIDED)": "ValueError: out: ",
    "rows(DATA, 64, out=OBJECTS)": "TypeError: out: the array holds Python objects",
    "rows(MUTABLE, 64, out=MUTABLE)": "ValueError: out: it overlaps the input",
    "packed(TEXT, OFFSETS)": "TypeError: data: strings must be encoded",
    "packed(DATA, BACKWARDS, out=OUT)": "ValueError: offsets[2]: 8 runs backwards from 9",
    "packed(DATA, array.array('i', [-1, 0]))": "ValueError: offsets[0]: -1 runs backwards from 0",
    "packed(DATA[1:], OFFSETS)": "ValueError: offsets[2]: 64 is past the data's 63 bytes",
    "packed(DATA, array.array('q', [0, 1 << 32]))": "ValueError: offsets[1]: 4294967296 is past",
    "packed(DATA, bytes(OFFSETS))": "TypeError: offsets: native int32 or int64 is required",
    "packed(DATA, numpy.zeros(2))": "TypeError: offsets: native int32 or int64 is required",
    "packed(DATA, numpy.zeros(2, numpy.dtype('i').newbyteorder()))": "TypeError: offsets: native",
    "packed(DATA, OFFSETS, NAME, out=OUT)": "ValueError: out: it has 64 bytes",
    "packed(DATA, memoryview(MUTABLE)[:8].cast('i'), out=MUTABLE)": "ValueError: out: it overlaps",
    "files(HERE)": "TypeError: paths: an iterable is required",
    "files([HERE, 0])": "TypeError: paths[1]: expected str, bytes or os.PathLike",
    "files([HERE, 'a\\0'])": "ValueError: paths[1]: embedded null byte",
    "files([HERE, MISSING])": "FileNotFoundError: ",
    "files([HERE], threads=0)": "ValueError: threads: it must be from 1 to 1024",
    "files([HERE], threads=TEXT)": "TypeError: threads: ",
    "files([HERE], progress=True)": "TypeError: progress: a function",
    "files([HERE], progress=divmod, part_size=4096)": "ValueError: only S3's and Dropbox's",
    "new(S3, part_size=1023)": "ValueError: a part must have",
    "new(S3, part_size=2**64 + 4096)": "ValueError: a part must have",
    "new('dropbox-sha256', part_size=4096)": "ValueError: a part must have",
    "new(S3, part_size=TEXT)": "TypeError: part_size: ",
    "new(NAME, key=b'').save()": "ValueError: the context has a key",
    "aeshash.restore(NAME, SAVED)": "ValueError: ",
    "aeshash.restore('sha256', FLIPPED)": "ValueError: the saved state is damaged",
    "new(NAME, TEXT)": "TypeError: data: strings must be encoded",
    "new(NAME, salt=DATA[:8])": "ValueError: ",
    "new(VERITY, salt=DATA)": "ValueError: ",
    "new(VERITY, salt=TEXT)": "TypeError: salt: strings must be encoded",
    "new(VERITY, block_size=-4096)": "ValueError: ",
    "new(VERITY, block_size=2**64 + 4096)": "ValueError: ",
    "new(VERITY, block_size=TEXT)": "TypeError: block_size: ",
    "STATE.update(TEXT)": "TypeError: data: strings must be encoded",
    "aeshash.Hash()": "TypeError: cannot create",
}


@pytest.mark.parametrize("call", BAD)
def test_a_bad_argument_is_named_and_nothing_is_written(call):
    OUT[:] = bytes(64)
    with pytest.raises(Exception) as caught:  # noqa: B017
        eval(call)
    assert f"{caught.typename}: {caught.value}".startswith(BAD[call])
    assert not any(OUT)


@pytest.fixture(scope="module")
def tracing():
    # Objects that exist already need not be searched for garbage again and again.
    gc.freeze()
    tracemalloc.start()
    yield
    tracemalloc.stop()
    gc.unfreeze()


@pytest.mark.parametrize("call", [*GOOD, *BAD])
def test_nothing_leaks(call, tracing):
    code, repeats = compile(call, "call", "eval"), 100

    def run():
        for _ in range(repeats):
            with contextlib.suppress(Exception) if call in BAD else contextlib.nullcontext():
                eval(code)
        gc.collect()
        # Attribute names are cached, each in a place that depends on its address.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        counts = [*map(sys.getrefcount, WATCHED), len(os.listdir("/dev/fd"))]
        return counts, tracemalloc.get_traced_memory()[0]

    (counts, memory), (later_counts, later_memory) = run(), run()
    assert later_counts == counts
    assert later_memory - memory < 16 * repeats  # no object is smaller


CALLS = {
    "many": lambda name, **options: many([DATA], name, **options),
    "rows": lambda name, **options: rows(DATA, 8, name, **options),
    "packed": lambda name, **options: packed(DATA, OFFSETS, name, **options),
    "files": lambda name, **options: files([HERE], name, **options),
    "new": lambda name, **options: new(name, **options),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("name", ["sha256", "sha256-16lanes", "hirose-dbl", "avon", "lp362"])
def test_only_unfit_algorithms_warn(call, name):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        CALLS[call](name, usedforsecurity=False)
        assert not caught
        CALLS[call](name)
    unfit = [(aeshash.InsecureAlgorithmWarning, HERE)] if "sha256" not in name else []
    assert [(warning.category, warning.filename) for warning in caught] == unfit


def test_a_warning_can_be_made_an_error():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(aeshash.InsecureAlgorithmWarning, match="'lp362' .* 'broken'"):
            new("lp362")


def test_a_bad_environment_is_named():
    command = [sys.executable, "-P", "-c", "import aeshash; aeshash.many([])"]
    environment = {**os.environ, "AESHASH_CPU_DISABLE": "nonsense"}
    error = subprocess.run(command, env=environment, capture_output=True, text=True).stderr
    assert "RuntimeError" in error and "AESHASH_CPU_DISABLE" in error


def test_column_names_the_extra_that_it_lacks(monkeypatch):
    monkeypatch.setitem(sys.modules, "nanoarrow", None)
    with pytest.raises(ImportError, match=r"pip install 'aeshash\[arrow\]'"):
        aeshash.column(Column())
