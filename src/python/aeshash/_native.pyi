from collections.abc import Callable, Iterable
from os import PathLike
from typing import Literal, Self, TypeAlias, TypeVar, final, overload

from typing_extensions import Buffer

_Path: TypeAlias = str | bytes | PathLike[str] | PathLike[bytes]
_Out = TypeVar("_Out", bound=Buffer)

standings: dict[str, str]
version: str

class InsecureAlgorithmWarning(UserWarning): ...

@final
class Hash:
    @property
    def name(self) -> str: ...
    @property
    def digest_size(self) -> int: ...
    @property
    def block_size(self) -> int: ...
    def update(self, data: Buffer, /) -> None: ...
    def digest(self) -> bytes: ...
    def hexdigest(self) -> str: ...
    def copy(self) -> Self: ...
    def save(self) -> bytes: ...

def new(
    name: str,
    data: Buffer = b"",
    *,
    key: Buffer = ...,
    block_size: int | None = None,
    salt: Buffer | None = None,
    part_size: int | None = None,
    usedforsecurity: bool = True,
) -> Hash: ...
def restore(name: str, state: Buffer, *, usedforsecurity: bool = True) -> Hash: ...
def start_column(
    algorithm: str, prefix: Buffer, usedforsecurity: bool, key: Buffer = ...
) -> Hash: ...
def hash_column(
    start: Hash, values: object, binary: bool, threads: int | None
) -> tuple[object, object]: ...
def many(
    messages: Iterable[Buffer],
    algorithm: str = "sha256",
    *,
    key: Buffer = ...,
    prefix: Buffer = b"",
    usedforsecurity: bool = True,
) -> list[bytes]: ...
@overload
def rows(
    buffer: Buffer,
    size: int,
    algorithm: str = "sha256",
    *,
    key: Buffer = ...,
    prefix: Buffer = b"",
    out: None = None,
    threads: int | None = 1,
    usedforsecurity: bool = True,
) -> bytes: ...
@overload
def rows(
    buffer: Buffer,
    size: int,
    algorithm: str = "sha256",
    *,
    key: Buffer = ...,
    prefix: Buffer = b"",
    out: _Out,
    threads: int | None = 1,
    usedforsecurity: bool = True,
) -> _Out: ...
@overload
def packed(
    data: Buffer,
    offsets: Buffer,
    algorithm: str = "sha256",
    *,
    key: Buffer = ...,
    prefix: Buffer = b"",
    out: None = None,
    threads: int | None = 1,
    usedforsecurity: bool = True,
) -> bytes: ...
@overload
def packed(
    data: Buffer,
    offsets: Buffer,
    algorithm: str = "sha256",
    *,
    key: Buffer = ...,
    prefix: Buffer = b"",
    out: _Out,
    threads: int | None = 1,
    usedforsecurity: bool = True,
) -> _Out: ...
@overload
def files(
    paths: Iterable[_Path],
    algorithm: str = "sha256",
    threads: int | None = None,
    *,
    key: Buffer = ...,
    prefix: Buffer = b"",
    block_size: int | None = None,
    salt: Buffer | None = None,
    part_size: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    return_errors: Literal[False] = False,
    usedforsecurity: bool = True,
) -> list[bytes]: ...
@overload
def files(
    paths: Iterable[_Path],
    algorithm: str = "sha256",
    threads: int | None = None,
    *,
    key: Buffer = ...,
    prefix: Buffer = b"",
    block_size: int | None = None,
    salt: Buffer | None = None,
    part_size: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    return_errors: bool,
    usedforsecurity: bool = True,
) -> list[bytes | OSError]: ...
