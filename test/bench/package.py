"""Times the Python package and a Django login beside their peers, for scripts/bench --python.

Each generator of races imports what it needs, so a missing package costs only its own rows.
"""
# mypy: disable-error-code="import-not-found"

import array
import ctypes
import hashlib
import hmac
import itertools
import os
import random
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from operator import ne
from typing import Any, NamedTuple, Optional

from batches import batches
from interval import outcome, take_turns
from machine import Machine
from race import one_process
from tables import Table, progress

import files

MILLION = 1_000_000
KEY = "a secret of the usual length, 32"

# A program with one job, as race.h has it. The caller does the timing.
LOGIN = """
import sys
from django.conf import settings
from django.contrib.auth.hashers import check_password
settings.configure()
print("login", flush=True)
for _ in sys.stdin:
    assert check_password("password", sys.argv[1])
    print(0, 0, flush=True)
"""


class Race(NamedTuple):
    """Both sides give the same items, which is checked unless the peer gives None."""

    work: str
    items: int
    ours: Callable[[], Any]
    peer_name: str
    peer: Callable[[], Any]
    goal: float = 0  # for AVX-512


def message_races(work: str, sizes: Sequence[int], goals: Sequence[float]) -> Iterator[Race]:
    import aeshash

    items = [os.urandom(size) for size in sizes]
    race = partial(Race, f"many, {work}", len(items), lambda: aeshash.many(items))
    yield race("hashlib", lambda: [hashlib.sha256(item).digest() for item in items], goals[0])
    from stringzilla import Sha256s

    yield race("StringZilla", lambda: Sha256s(len(items)).update(items).digest(), goals[1])


def object_races() -> Iterator[Race]:
    import aeshash

    def each(new: Callable[[bytes], Any]) -> Callable[[], Any]:
        return lambda: [new(message).digest() for message in 2000 * [bytes(64)]]

    ours = partial(aeshash.new, "sha256")
    yield Race("new, 64 B", 2000, each(ours), "hashlib", each(hashlib.sha256), 1.0)

    key, messages = KEY.encode(), 2000 * [bytes(64)]

    def plain() -> None:
        [aeshash.new("sha256", message).digest() for message in messages]

    def keyed() -> Any:
        return [aeshash.new("sha256", message, key=key).digest() for message in messages]

    # HMAC takes five compressions here, where the plain digest takes two.
    race = partial(Race, "new, 64 B, keyed", len(messages), keyed)
    yield race("new, without a key", plain, 0.5)
    yield race("hmac.digest", lambda: [hmac.digest(key, m, "sha256") for m in messages])


def buffer_races() -> Iterator[Race]:
    import aeshash

    library, sha256 = ctypes.CDLL("src/library/libaeshash.so.1"), ctypes.c_void_p()
    library.aeshash_find(b"sha256", ctypes.byref(sha256))
    data = array.array("B", os.urandom(120 * MILLION))
    sizes = random.Random(1).choices(range(8, 120), k=MILLION)
    offsets = array.array("q", itertools.accumulate(sizes, initial=0))
    out, theirs = array.array("B", bytes(32 * MILLION)), array.array("B", bytes(32 * MILLION))

    def race(work: str, ours: Callable[[], Any], *arguments: Any) -> Race:
        name = f"aeshash_{work.partition(',')[0]}"
        words = [a if isinstance(a, int) else a.buffer_info()[0] for a in (*arguments, theirs)]
        in_c = partial(library[name], sha256, *map(ctypes.c_size_t, words))
        return Race(work, MILLION, ours, f"{name}()", lambda: in_c() or theirs, 0.9)

    rows = partial(aeshash.rows, memoryview(data)[: 64 * MILLION], 64, out=out)
    yield race("rows, 64 B", rows, data, 64, MILLION)
    packed = partial(aeshash.packed, data, offsets, out=out)
    yield race("packed, 8 to 119 B", packed, data, len(data), offsets, MILLION)


def file_races(work: str, sizes: Sequence[int]) -> Iterator[Race]:
    import aeshash

    def one_file(name: str) -> bytes:
        with open(name, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()

    def with_command() -> None:
        subprocess.run(["./aeshashsum", "-r", folder], stdout=subprocess.DEVNULL, check=True)

    with files.written(sizes) as (folder, names), ThreadPoolExecutor(os.cpu_count()) as pool:
        paths = [str(folder / name) for name in names]
        race = partial(Race, f"files, {work}", len(paths), lambda: aeshash.files(paths))
        yield race("aeshashsum", with_command, 0.85)
        yield race("file_digest, in threads", lambda: list(pool.map(one_file, paths)))


def column_races() -> Iterator[Race]:
    """On four million addresses of about 30 bytes, beside a column of row numbers."""
    import aeshash
    import polars
    import polars_hash

    number = polars.int_range(4 * MILLION)
    address = polars.format("customer.{}@example.com", number.hash(1) % 10**9)
    frame = polars.select(id=number, email=address)
    email = polars_hash.col("email").chash

    def ours(frame: Any, key: Optional[str]) -> Any:
        return (
            aeshash.column(frame["email"], key=key.encode())
            if key
            else aeshash.column(frame["email"])
        )

    def theirs(frame: Any, key: Optional[str]) -> Any:
        return frame.select(email.hmac_sha256(key=key) if key else email.sha2_256())["email"]

    def whole_job(hash_column: Callable[[Any, str], Any]) -> Any:
        table = polars.read_parquet(folder / "in")
        table = table.with_columns(hash_column(table, KEY))
        table.write_parquet(folder / "out")
        return table["email"]

    def race(work: str, run: Callable[[Any], Any], goal: float = 0) -> Race:
        return Race(work, len(frame), partial(run, ours), "polars-hash", partial(run, theirs), goal)

    yield race("column, keyed", lambda hash_column: hash_column(frame, KEY), 3.0)
    yield (plain := race("column", lambda hash_column: hash_column(frame, None), 4.5))
    with files.written([]) as (folder, _):
        frame.write_parquet(folder / "in")
        yield race("column, keyed, Parquet to Parquet", whole_job)
    import duckdb

    query = duckdb.from_arrow(frame.to_arrow()).project("sha256(email) AS email")
    yield plain._replace(peer_name="DuckDB", peer=lambda: query.pl()["email"], goal=0)


def short_column_races() -> Iterator[Race]:
    """Calls on ten rows, as a query engine or a service makes them, beside a loop over hmac."""
    import aeshash
    import polars
    import pyarrow

    calls, key = 200, KEY.encode()
    addresses = [f"customer.{number}@example.com" for number in range(100_000)]
    ten = addresses[:10]

    def loop() -> Any:
        return [hmac.digest(key, address.encode(), "sha256").hex() for address in ten]

    def repeated(call: Callable[[], Any], to_list: Callable[[Any], Any]) -> Callable[[], Any]:
        return lambda: to_list([call() for _ in range(calls)][-1])

    def race(kind: str, values: Any, to_list: Callable[[Any], Any]) -> Race:
        ours = repeated(partial(aeshash.column, values, key=key), to_list)
        work = f"column, keyed, a call on 10 rows of {kind}"
        return Race(work, calls, ours, "a loop over hmac", repeated(loop, list), 0.5)

    yield race("pyarrow", pyarrow.array(ten), pyarrow.Array.to_pylist)
    yield race("polars", polars.Series(ten), list)
    encoded = pyarrow.array(addresses).dictionary_encode()
    yield race("a pyarrow dictionary of 100,000", encoded[:10], pyarrow.Array.to_pylist)
    enum = polars.Series(addresses, dtype=polars.Enum(addresses))
    yield race("a polars Enum of 100,000", enum[:10], list)


def login_races() -> Iterator[Race]:
    """Each side has a process of its own, because OpenSSL reads its configuration only once."""
    from django.contrib.auth.hashers import PBKDF2PasswordHasher as Hasher

    command = [sys.executable, "-c", LOGIN, Hasher().encode("password", Hasher().salt())]
    with ExitStack() as stack:
        ours, peer = (
            partial(stack.enter_context(one_process(command, environment))[1], [0])
            for environment in ({"OPENSSL_CONF": os.path.abspath("aeshash-accelerate.cnf")}, None)
        )
        work = f"Django's check_password, {Hasher.iterations:,} iterations, accelerate = yes"
        yield Race(work, 1, ours, "OpenSSL alone", peer)


# A generator does nothing until it is read.
GROUPS = {
    "messages": [
        message_races("50,000 of 64 B", 50_000 * [64], (0, 1.25)),
        message_races("2,000 of 4 KiB", 2000 * [4096], (0, 1.25)),
        message_races("1,000 of mixed sizes", batches()[-1].sizes, (2.5, 0)),
        object_races(),
    ],
    "buffers": [buffer_races()],
    "files": [file_races("20,000 small", files.SMALL), file_races("256 large", files.LARGE)],
    "columns": [column_races(), short_column_races()],
    "login": [login_races()],
}


def row(race: Race, seconds: float) -> list[str]:
    progress(f"Timing {race.work}")
    expected, items = race.peer(), race.ours()
    if expected is not None and (len(expected) != len(items) or any(map(ne, expected, items))):
        sys.exit(f"{race.work}: {race.peer_name} gives another result")
    peer, ours = (partial(timeit.timeit, side, number=1) for side in (race.peer, race.ours))
    best, ratio = take_turns(peer, ours, seconds)
    return [
        race.work,
        race.peer_name,
        f"{1e9 * best / race.items:,.0f}",
        *outcome(race.goal, ratio),
    ]


def print_table(machine: Machine, groups: Sequence[str]) -> None:
    os.chdir(machine.build)
    sys.path.insert(0, os.path.abspath("src/python"))
    rows = []
    for races in itertools.chain(*(GROUPS[group] for group in dict.fromkeys(groups or GROUPS))):
        try:
            for race in races:
                rows.append(row(race, machine.seconds))
        except ImportError as error:
            print(f"Some rows are left out: {error}.", file=sys.stderr)
    header = ["Work", "Peer", "ns each", "Goal for AVX-512", "× peer", "Outcome"]
    Table(header, rows, 2).show(f"SHA-256 in Python {sys.version.split()[0]}.")
