"""Long calls beside threads, signals and fork()."""

import array
import contextlib
import hashlib
import itertools
import mmap
import os
import signal
import struct
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import aeshash
import pytest
from raw_arrow import Chunk, hashed

MIB = 1 << 20
HUGE = 64 << 30
STACK = 64 << 10


@pytest.fixture
def zeros(tmp_path, monkeypatch):
    """More than any call can hash before it is stopped. They take no memory and no disk."""
    if sys.maxsize < HUGE:
        pytest.skip("this needs 64-bit addresses")
    monkeypatch.chdir(tmp_path)
    os.mkfifo("pipe")
    with open("zeros", "wb") as file:
        file.truncate(HUGE)
    # Closing it fails if a call still holds it.
    with mmap.mmap(-1, HUGE, mmap.MAP_PRIVATE, mmap.PROT_READ) as memory:
        yield memory


def hash_endless_column():
    """Each row is a view of the same MiB."""
    views = struct.pack("=i12x", MIB) * (HUGE // MIB)
    hashed(Chunk("vz", HUGE // MIB, [b"", views, bytes(MIB), array.array("q", [MIB])]), threads=2)


ENDLESS = [
    "aeshash.many([zeros] * 40)",
    "aeshash.many([zeros, *[bytes(MIB)] * 100_000])",
    "aeshash.many([], prefix=zeros)",
    "aeshash.many([zeros], 'lp362', usedforsecurity=False)",
    "aeshash.rows(zeros, MIB)",
    "aeshash.rows(zeros, 64 * MIB)",
    "aeshash.rows(zeros, MIB, key=b'', threads=3)",
    "aeshash.packed(zeros, array.array('q', range(0, HUGE, MIB)))",
    "aeshash.packed(zeros, array.array('q', [*range(0, 300 * MIB, MIB), HUGE]), threads=3)",
    "aeshash.new('sha256', zeros)",
    "aeshash.new('sha256').update(zeros)",
    "aeshash.files(['zeros'], prefix=zeros)",
]
ENDLESS_WITHOUT_BUFFERS = [
    "hash_endless_column()",
    "aeshash.many(itertools.repeat(b''), 'fsverity-sha256')",
    "aeshash.files(['zeros'] * 40, threads=2)",
    "aeshash.files(['zeros'], 'fsverity-sha256')",
    "aeshash.files(['pipe'])",
]


@contextlib.contextmanager
def interrupted(first=lambda: None):
    """Another thread, which can run only if the GIL is released, acts and then presses Ctrl-C."""
    pressed = []

    def press():
        time.sleep(0.05)
        try:
            first()
        finally:
            pressed.append(time.process_time())
            os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor() as pool, pytest.raises(KeyboardInterrupt):
        other = pool.submit(press)
        yield
    signal.signal(signal.SIGINT, previous)
    other.result()
    # Unlike the time of day, this does not grow when the machine is busy.
    assert time.process_time() - pressed[0] < 1


@pytest.mark.parametrize("call", ENDLESS + ENDLESS_WITHOUT_BUFFERS)
def test_threads_run_but_cannot_free_the_input_and_ctrl_c_stops_it(call, zeros):
    def try_to_free():
        if call in ENDLESS:
            pytest.raises(BufferError, zeros.close)

    # An interrupt that left eval() itself would make Python exit by the signal later.
    function = eval("lambda zeros: " + call)
    with interrupted(try_to_free):
        function(zeros)


def test_a_list_may_be_emptied_during_the_call(zeros):
    messages = [bytes(40 * MIB), zeros]
    with interrupted(messages.clear):
        aeshash.many(messages)


def test_an_interrupted_update_appends_nothing(zeros):
    state = aeshash.new("sha256", b"a")
    with interrupted(lambda: state.update(b"bc")):
        state.update(zeros)
    assert state.digest() == hashlib.sha256(b"abc").digest()


def test_offsets_that_change_during_the_call_stay_within_the_data():
    offsets = array.array("q", range(0, 32 * MIB, 64))
    data, done = bytes(32 * MIB), threading.Event()

    def spoil():
        good = offsets[-9]
        for value in itertools.takewhile(
            lambda _: not done.is_set(), itertools.cycle([good, HUGE])
        ):
            offsets[-9] = value
            time.sleep(0.003)

    with ThreadPoolExecutor() as pool:
        pool.submit(spoil)
        try:
            results = []
            while len(results) < 10:
                with contextlib.suppress(ValueError):
                    results.append(aeshash.packed(data, offsets)[:32])
        finally:
            done.set()
    assert set(results) == {hashlib.sha256(bytes(64)).digest()}


def test_threads_share_a_hash_and_lose_no_update():
    state, sizes = aeshash.new("sha256"), [100, 300_000, 5000] * 100
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda size: state.update(bytes(size)), sizes))
    assert state.digest() == hashlib.sha256(bytes(sum(sizes))).digest()


@pytest.mark.skipif(not getattr(sys, "_is_gil_enabled", lambda: True)(), reason="there is no GIL")
@pytest.mark.parametrize(("size", "in_place"), [(4096, True), (65_536, True), (MIB, False)])
def test_a_short_fsverity_update_works_in_place(size, in_place):
    """Only an update that works on a copy of the context lets another thread run."""
    state, data, ran = aeshash.new("fsverity-sha256"), bytes(size), []
    start, interval = threading.Event(), sys.getswitchinterval()
    other = threading.Thread(target=lambda: ran.append(start.wait()))
    sys.setswitchinterval(100)
    try:
        other.start()
        start.set()
        for _ in range((64 if in_place else 4096) * MIB // size):
            if not ran:
                state.update(data)
        assert bool(ran) != in_place
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_python_exits_cleanly_while_a_daemon_thread_hashes(zeros):
    code = f"""if True:
        import aeshash, mmap, threading, time
        zeros = mmap.mmap(-1, {HUGE}, mmap.MAP_PRIVATE, mmap.PROT_READ)
        options = dict(buffer=zeros, size={MIB}, threads=3)
        # glibc unmaps an ended thread's stack if it is this large, when the next thread ends.
        threading.stack_size({64 * MIB})
        threading.Thread(target=aeshash.rows, kwargs=options, daemon=True).start()
        threading.Thread(target=time.sleep, args=[0.3], daemon=True).start()
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.5)
        slow = Slow()
        time.sleep(0.1)
    """
    assert subprocess.run([sys.executable, "-P", "-c", code], check=False).returncode == 0


def hashes_rightly(seed):
    messages = [bytes([seed]) * size for size in range(0, 20_000, 100)]
    with open(__file__, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").digest()
    return (
        aeshash.many(messages) == [hashlib.sha256(message).digest() for message in messages]
        and aeshash.files([__file__] * 500, threads=2) == [digest] * 500
    )


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_children_hash_at_once():
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(hashes_rightly, range(16))
        for seed in range(4):
            if (child := os.fork()) == 0:
                try:
                    os._exit(0 if hashes_rightly(seed) else 1)
                finally:
                    os._exit(2)
            assert os.waitpid(child, 0)[1] == 0
        assert all(results)


@pytest.mark.parametrize(
    "call",
    [
        "aeshash.rows(zeros, MIB, threads=3)",
        "hash_endless_column()",
        "aeshash.files(['zeros'] * 40, threads=3)",
        "aeshash.files(['zeros'] * 40, threads=3, progress=lambda done, _: done and fork())",
    ],
)
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_returns_into_the_call_gets_an_error(call, zeros):
    """The child has none of the call's other threads, so it must not wait for them."""
    parent, statuses = os.getpid(), []

    def fork(*_):
        if os.getpid() != parent:  # The call has gone on in the child.
            os._exit(3)
        if (child := os.fork()) > 0:
            statuses.append(os.waitpid(child, 0)[1])
            raise InterruptedError
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(60)

    previous = signal.signal(signal.SIGALRM, fork)
    signal.setitimer(signal.ITIMER_REAL, 0 if "progress" in call else 0.1)
    try:
        eval(call, {**globals(), "zeros": zeros, "fork": fork})
    except RuntimeError as error:
        os._exit("forked" not in str(error))
    except InterruptedError:
        assert statuses == [0]
    finally:
        if os.getpid() != parent:
            os._exit(2)
        signal.signal(signal.SIGALRM, previous)


def test_a_fork_waits_for_the_import_that_column_makes(tmp_path):
    (tmp_path / "nanoarrow.py").write_text(
        "import sys, time; sys.importing.set(); time.sleep(0.2); Array = id"
    )
    code = f"""if True:
        import os, signal, sys, threading
        sys.path[:0] = {[str(tmp_path), os.path.dirname(__file__)]!r}
        import aeshash, raw_arrow
        def call():
            aeshash.column(raw_arrow.Column(raw_arrow.Chunk("n", 1, [])))
        sys.importing = threading.Event()
        threading.Thread(target=call).start()
        sys.importing.wait()
        if os.fork() == 0:
            signal.alarm(60)
            call()
            os._exit(0)
        sys.exit(os.wait()[1] != 0)
    """
    assert subprocess.run([sys.executable, "-BP", "-c", code], check=False).returncode == 0


def test_every_call_fits_in_the_stack_that_the_manual_asks_for(tmp_path):
    (tmp_path / "file").write_bytes(bytes(300_000))
    code = f"""if True:
        import array, sys, threading
        from concurrent.futures import ThreadPoolExecutor
        sys.path.insert(0, {os.path.dirname(__file__)!r})
        import aeshash, raw_arrow
        data, offsets = bytes(100_000), array.array("i", [i * i for i in range(300)])
        chunk = raw_arrow.Chunk("z", 299, [b"", offsets, data])
        def call(name):
            how = dict(key=data[:200], usedforsecurity=False)
            aeshash.many([data[:size] for size in range(0, 3000, 47)], name, **how)
            aeshash.rows(data, 1000, name, **how), aeshash.packed(data, offsets, name, **how)
            aeshash.files([{str(tmp_path / "file")!r}] * 20, name, 1, **how)
            start = aeshash.new(name, data, **how)
            start.digest(), aeshash._native.hash_column(start, raw_arrow.Column(chunk), False, 1)
        try:
            threading.stack_size({STACK})
        except ValueError:
            sys.exit(77)
        names = ["sha256", "sha512", "s3-sha512", "fsverity-sha512", "sha256-16lanes", "luffa-star"]
        with ThreadPoolExecutor(1) as pool:
            list(pool.map(call, names))
    """
    status = subprocess.run([sys.executable, "-BP", "-c", code], check=False).returncode
    if status == 77:
        pytest.skip("this system allows no stack so small")
    assert status == 0


@pytest.mark.parametrize(("size", "count", "most"), [(MIB, 200, 70), (2000, 20_000, 12)])
def test_a_generator_is_taken_in_bounded_batches(size, count, most):
    tracemalloc.start()
    digests = aeshash.many(bytes(size) for _ in range(count))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert digests == [hashlib.sha256(bytes(size)).digest()] * count
    assert peak < most * MIB
