#!/usr/bin/env python3
"""Write the tables that constants.h declares, from their definitions in docs/digests.md.

Usage: generate_constants.py DIGESTS_DEF OUTPUT
"""

from __future__ import annotations

import hashlib
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Union

Table = Sequence[Union[int, "Table"]]

PERMUTATIONS = 8
EXPANDED_PADDING_LIMIT = 2048
PRIMES = [n for n in range(2, 410) if all(n % d for d in range(2, n))]


def derive(label: str, size: int) -> bytes:
    return hashlib.shake_256(f"aeshash {label}".encode("ascii")).digest(size)


def split(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]


def times_x(byte: int) -> int:
    return byte << 1 ^ (0x11B if byte & 0x80 else 0)


def make_sbox() -> list[int]:
    powers = [1]  # of x + 1, which generates the field
    while len(powers) < 255:
        powers.append(powers[-1] ^ times_x(powers[-1]))
    sbox = [0x63] * 256
    for exponent, power in enumerate(powers):
        twice = powers[-exponent] * 0x101
        for rotation in range(5):
            sbox[power] ^= twice >> (8 - rotation) & 0xFF
    return sbox


SBOX = make_sbox()


def expand_key(key: bytes, size: int) -> bytes:
    """FIPS 197's key expansion, continued to `size` bytes."""
    out = bytearray(key)
    round_constant = 1
    while len(out) < size:
        word = out[-4:]
        if len(out) % 16 == 0:
            word = bytearray(SBOX[byte] for byte in word)
        if len(out) % len(key) == 0:
            word = word[1:] + word[:1]
            word[0] ^= round_constant
            round_constant = times_x(round_constant)
        out += bytes(word[i] ^ out[i - len(key)] for i in range(4))
    return bytes(out)


def bit_planes(round_key: bytes) -> list[int]:
    return [
        sum((byte >> bit & 1) << (16 * (i % 4) + i // 4) for i, byte in enumerate(round_key))
        for bit in range(8)
    ]


def widen_rows(round_key: bytes) -> bytes:
    """Moves a Rijndael-256 round key as WIDE_ROW_SOURCE in isa/vector.h moves a block."""
    return bytes(
        round_key[4 * ((4 * half + (column - row) % 4 + row + row // 2) % 8) + row]
        for half in range(2)
        for column in range(4)
        for row in range(4)
    )


def fixed_key_tables(cipher: str, size: int, rounds: int) -> Iterator[str]:
    keys = [derive(f"key {n + 1}", size) for n in range(PERMUTATIONS)]
    expanded = [expand_key(key, size * (rounds + 1)) for key in keys]
    yield define(f"expanded_key fixed_{cipher}_keys[]", [[split(key, 16)] for key in expanded])
    yield define(
        f"uint64_t sliced_{cipher}_keys[][{rounds + 1}][8]",
        [[bit_planes(part) for part in split(key, size)] for key in expanded],
    )
    if size == 32:
        widened = [b"".join(map(widen_rows, split(key[:-32], 32))) + key[-32:] for key in expanded]
        yield define(f"expanded_key widened_{cipher}_keys[]", [[split(key, 16)] for key in widened])


def root_fraction(prime: int, degree: int, bits: int) -> int:
    """The first `bits` bits of the fractional part of a root."""
    root = 0
    for bit in reversed(range(bits + 8)):
        if (root | 1 << bit) ** degree <= prime << (bits * degree):
            root |= 1 << bit
    return root & ((1 << bits) - 1)


class Sha2:
    """The constants and message schedule of FIPS 180-4, for words of 32 or 64 bits."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.mask = (1 << bits) - 1
        self.block_size = 2 * bits
        self.rounds = 64 if bits == 32 else 80
        self.sigmas = [(7, 18, 3), (17, 19, 10)] if bits == 32 else [(1, 8, 7), (19, 61, 6)]
        self.constants = [root_fraction(prime, 3, bits) for prime in PRIMES[: self.rounds]]
        self.iv = b"".join(
            root_fraction(prime, 2, bits).to_bytes(bits // 8, "big") for prime in PRIMES[:8]
        )

    def sigma(self, which: int, word: int) -> int:
        first, second, shift = self.sigmas[which]
        twice = word << self.bits | word
        return (twice >> first ^ twice >> second ^ word >> shift) & self.mask

    def expanded_padding(self, length: int) -> list[int]:
        mark = 0 if length % self.block_size else 1 << (self.bits - 1)
        w = [mark] + [0] * 14 + [8 * length]
        while len(w) < self.rounds:
            w.append((self.sigma(1, w[-2]) + w[-7] + self.sigma(0, w[-15]) + w[-16]) & self.mask)
        return [(w[t] + self.constants[t]) & self.mask for t in range(self.rounds)]

    def tables(self) -> Iterator[str]:
        prefix = f"uint{self.bits}_t sha{8 * self.bits}"
        lengths = [
            *range(self.block_size - self.block_size // 8, self.block_size),
            *range(0, EXPANDED_PADDING_LIMIT + 1, self.block_size),
        ]
        yield define(f"{prefix}_round_constants[]", self.constants)
        yield define(
            f"{prefix}_expanded_padding[{len(lengths)}][{self.rounds}]",
            [self.expanded_padding(length) for length in lengths],
        )


def initial_values(registry: str) -> Iterator[str]:
    row = r'^CHAIN\((\w+), *"([^"]+)", *\w+, *(\w+), *(\d+),'
    for identifier, name, mode, size in re.findall(row, registry, re.MULTILINE):
        if mode == "SHA2_MD":
            iv = Sha2(int(size)).iv  # eight words: as many bits in one as bytes in all
        elif mode == "SQUEEZED_SPONGE":
            iv = bytes(int(size))
        else:
            iv = derive(f"iv {name}", int(size))
        yield define(f"uint8_t iv_{identifier}[]", iv)


def initialiser(table: Table) -> str:
    items = (f"{item:#x}u" if isinstance(item, int) else initialiser(item) for item in table)
    return "{" + ", ".join(items) + "}\n"


def define(declaration: str, table: Table) -> str:
    return f"_Alignas(16) const {declaration} = {initialiser(table)};\n"


def main(registry: str, output: str) -> None:
    constants = [derive(f"constant {n}", 16) for n in range(1, 6)]
    parts = [
        '/* Written by generate_constants.py. */\n#include "kernel/constants.h"\n',
        *initial_values(Path(registry).read_text(encoding="ascii")),
        define("uint8_t dense_constants[][16]", constants),
        *fixed_key_tables("aes128", 16, 10),
        *fixed_key_tables("rijndael256", 32, 14),
        *Sha2(32).tables(),
        *Sha2(64).tables(),
    ]
    Path(output).write_text("\n".join(parts), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
