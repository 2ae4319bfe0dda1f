"""Arrow's C data interface in ctypes, for arrays that no Arrow library would agree to make."""

import ctypes
from ctypes import CFUNCTYPE, Structure, addressof, c_char_p, c_int, c_int64, c_void_p, py_object

import numpy
from aeshash import _native

RELEASE, GET = CFUNCTYPE(None, c_void_p), CFUNCTYPE(c_int, c_void_p, c_void_p)
new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
open_capsule = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
STREAM_NAME = b"arrow_array_stream"
COUNTS = ["length", "null_count", "offset", "buffer_count", "child_count"]
LINKS = [("children", c_void_p), ("dictionary", c_void_p), ("release", RELEASE), ("own", c_void_p)]


class Schema(Structure):
    _fields_ = [(name, c_char_p) for name in ["format", "name", "metadata"]]
    _fields_ += [("flags", c_int64), ("child_count", c_int64), *LINKS]


class Array(Structure):
    _fields_ = [(name, c_int64) for name in COUNTS]
    _fields_ += [("buffers", ctypes.POINTER(c_void_p)), *LINKS]


class Stream(Structure):
    _fields_ = [("get_schema", GET), ("get_next", GET), ("get_last_error", c_void_p)]
    _fields_ += [("release", RELEASE), ("own", c_void_p)]


END = Array()


def pointers(addresses):
    return (c_void_p * len(addresses))(*addresses)


class Chunk:
    """An array with its schema. An empty buffer becomes a null pointer."""

    def __init__(self, code, length, buffers, offset=0, dictionary=None, children=()):
        held = [numpy.frombuffer(buffer, "u1") for buffer in buffers]
        addresses = pointers([each.ctypes.data if len(each) else None for each in held])
        schemas = pointers([addressof(child.schema) for child in children])
        arrays = pointers([addressof(child.array) for child in children])
        self.kept = held, schemas, arrays, dictionary, children
        self.schema = Schema(code.encode(), b"", None, 0, len(children), addressof(schemas))
        self.array = Array(length, -1, offset, len(held), len(children), addresses)
        self.array.children = addressof(arrays)
        if dictionary:
            self.schema.dictionary = addressof(dictionary.schema)
            self.array.dictionary = addressof(dictionary.array)


class Column:
    """A stream of chunks, which counts the structures that are yet to be released."""

    def __init__(self, *chunks):
        self.held, arrays = 0, (chunk.array for chunk in chunks)

        @RELEASE
        def release(_):
            self.held -= 1

        def give(structure, out):
            ctypes.memmove(out, addressof(structure), ctypes.sizeof(structure))
            if structure is not END:
                type(structure).from_address(out).release = release
                self.held += 1
            return 0

        get_next = GET(lambda _, out: give(next(arrays, END), out))
        get_schema = GET(lambda _, out: give(chunks[0].schema, out))
        self.stream = Stream(get_schema, get_next, None, release)

    def __arrow_c_stream__(self):
        return new_capsule(addressof(self.stream), STREAM_NAME, None)


def hashed(*chunks, threads=1):
    """Each row's SHA-256, or None. All that the call takes must be released, even if it fails."""
    column = Column(*chunks)
    try:
        _, capsule = _native.hash_column(_native.new("sha256"), column, True, threads)
    finally:
        assert column.held == 0
    array = Array.from_address(open_capsule(capsule, b"arrow_array"))
    data = ctypes.string_at(array.buffers[1], 32 * array.length)
    validity = array.buffers[0] and ctypes.string_at(array.buffers[0], (array.length + 7) // 8)
    digests = [data[i : i + 32] for i in range(0, len(data), 32)]
    valid = [not validity or validity[i // 8] >> i % 8 & 1 for i in range(array.length)]
    assert all(ok or not any(digest) for ok, digest in zip(valid, digests, strict=True))
    return [digest if ok else None for ok, digest in zip(valid, digests, strict=True)]
