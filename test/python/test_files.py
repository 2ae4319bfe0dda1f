"""files(): order, names, errors and pipes."""

import errno
import hashlib
import os
import random
import threading

import aeshash
import pytest

ABC = hashlib.sha256(b"abc").digest()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "abc").write_bytes(b"abc")


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_digests_come_in_order(tmp_path, threads):
    chance = random.Random(1)
    contents = [chance.randbytes(int(chance.lognormvariate(7, 2.5))) for _ in range(300)]
    for number, content in enumerate(contents):
        (tmp_path / str(number)).write_bytes(content)
    digests = aeshash.files(map(str, range(300)), "sha512", threads)
    assert digests == [hashlib.sha512(content).digest() for content in contents]


def test_paths_are_as_open_takes_them(tmp_path):
    names = ["-", "é\n", b"\xff", os.fsdecode(b"\xfe"), tmp_path / "whole"]
    for name in names:
        os.symlink("abc", name)
    assert aeshash.files(names) == [ABC] * len(names)
    assert aeshash.files([]) == []


@pytest.mark.parametrize("name", ["missing", b"missing", "", ".", "abc/below"])
def test_the_first_unreadable_file_raises_as_open_does(name):
    with pytest.raises(OSError) as theirs:
        open(name).close()
    with pytest.raises(theirs.type) as ours:
        aeshash.files(["abc"] * 100 + [name, "another"] + ["abc"] * 100)
    assert (str(ours.value), ours.value.filename) == (str(theirs.value), name)


def test_errors_are_returned_on_request(tmp_path):
    paths = ["abc", tmp_path / "missing", ".", "abc"]
    first, missing, folder, last = aeshash.files(paths, return_errors=True)
    assert first == last == ABC
    assert (type(missing), missing.filename) == (FileNotFoundError, str(paths[1]))
    assert (folder.errno, folder.filename) == (errno.EISDIR, ".")


def test_a_pipe_that_another_thread_fills(tmp_path):
    os.mkfifo("pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[b"abc"], daemon=True)
    writer.start()
    assert aeshash.files(["abc", "pipe", "abc"]) == [ABC] * 3
    writer.join()


def test_a_file_that_changes_gives_no_digest():
    done = threading.Event()
    with open("growing", "wb", buffering=0) as file:
        file.truncate(64 << 20)

        def rewrite():
            while not done.wait(0.001):
                file.write(b"x")

        writer = threading.Thread(target=rewrite)
        writer.start()
        try:
            with pytest.raises(OSError, match="changed while it was read: 'growing'"):
                aeshash.files(["growing"])
        finally:
            done.set()
            writer.join()
