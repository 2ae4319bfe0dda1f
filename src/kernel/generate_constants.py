#!/usr/bin/env python3
"""Write the tables that constants.h declares, from their definitions in docs/digests.md.

Usage: generate_constants.py OUTPUT
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Union

Table = Sequence[Union[int, "Table"]]

PERMUTATIONS = 8
EXPANDED_PADDING_LIMIT = 2048
EXPANDED_POWERS = 6
LARGEST_STATE = 96
DERIVED_IVS = """DM-RIJNDAEL256 ABREAST-DM HIROSE-DBL MDC2-AES128 MJH MJH-DOUBLE QPB-DBL PEYRIN-I
    PEYRIN-II LP231 SHRIMPTON-STAM LP362 KNUDSEN-PRENEEL LANE-STAR LUFFA-STAR"""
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

    def to_bytes(self, words: Sequence[int]) -> bytes:
        return b"".join((word & self.mask).to_bytes(self.bits // 8, "big") for word in words)

    def rotate(self, word: int, count: int) -> int:
        return (word << self.bits | word) >> count & self.mask

    def sigma(self, which: int, word: int) -> int:
        first, second, shift = self.sigmas[which]
        return self.rotate(word, first) ^ self.rotate(word, second) ^ word >> shift

    def expand(self, block: Sequence[int]) -> list[int]:
        """W + K of each round."""
        w = list(block)
        while len(w) < self.rounds:
            w.append((self.sigma(1, w[-2]) + w[-7] + self.sigma(0, w[-15]) + w[-16]) & self.mask)
        return [(w[t] + self.constants[t]) & self.mask for t in range(self.rounds)]

    def expanded_padding(self, length: int) -> list[int]:
        mark = 0 if length % self.block_size else 1 << (self.bits - 1)
        return self.expand([mark] + [0] * 14 + [8 * length])

    def tables(self) -> Iterator[str]:
        prefix = f"uint{self.bits}_t sha{8 * self.bits}"
        lengths = [
            *range(self.block_size - self.block_size // 8, self.block_size),
            *range(0, EXPANDED_PADDING_LIMIT, self.block_size),
            *(
                (EXPANDED_PADDING_LIMIT << power) + prefix_size
                for power in range(EXPANDED_POWERS)
                for prefix_size in (0, self.block_size)
            ),
        ]
        yield define(f"{prefix}_round_constants[]", self.constants)
        yield define(
            f"{prefix}_expanded_padding[{len(lengths)}][{self.rounds}]",
            [self.expanded_padding(length) for length in lengths],
        )


def truncated_sha512_iv(iv: Sequence[int], bits: int) -> list[int]:
    """FIPS 180-4, section 5.3.6: the SHA-512 of the function's name, from an altered IV."""
    sha = Sha2(64)
    name = f"SHA-512/{bits}".encode("ascii")
    block = (name + b"\x80").ljust(120, b"\0") + (8 * len(name)).to_bytes(8, "big")
    start = [word ^ 0xA5A5A5A5A5A5A5A5 for word in iv]
    a, b, c, d, e, f, g, h = start
    for scheduled in sha.expand([int.from_bytes(word, "big") for word in split(block, 8)]):
        t1 = h + (sha.rotate(e, 14) ^ sha.rotate(e, 18) ^ sha.rotate(e, 41))
        t1 += (e & f ^ ~e & g) + scheduled
        t2 = (sha.rotate(a, 28) ^ sha.rotate(a, 34) ^ sha.rotate(a, 39)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = (t1 + t2) & sha.mask, a, b, c, (d + t1) & sha.mask, e, f, g
    return [sum(pair) for pair in zip(start, (a, b, c, d, e, f, g, h))]


def initial_values() -> Iterator[str]:
    """A derived IV is a prefix of any longer one, so all have the largest state's size."""
    roots = [root_fraction(prime, 2, 64) for prime in PRIMES[:16]]
    sha256, sha512 = Sha2(32), Sha2(64)
    values = {name: derive(f"iv {name}", LARGEST_STATE) for name in DERIVED_IVS.split()}
    others = {
        "AVON": bytes(LARGEST_STATE),
        "SHA224": sha256.to_bytes(roots[8:]),
        "SHA256": sha256.to_bytes([root >> 32 for root in roots[:8]]),
        "SHA384": sha512.to_bytes(roots[8:]),
        "SHA512": sha512.to_bytes(roots[:8]),
        "SHA512-224": sha512.to_bytes(truncated_sha512_iv(roots[:8], 224)),
        "SHA512-256": sha512.to_bytes(truncated_sha512_iv(roots[:8], 256)),
    }
    for name, iv in {**values, **others}.items():
        yield define(f"uint8_t iv_{name.lower().replace('-', '_')}[]", iv)


def initialiser(table: Table) -> str:
    items = (f"{item:#x}u" if isinstance(item, int) else initialiser(item) for item in table)
    return "{" + ", ".join(items) + "}\n"


def define(declaration: str, table: Table) -> str:
    return f"_Alignas(64) const {declaration} = {initialiser(table)};\n"


def main(output: str) -> None:
    constants = [derive(f"constant {n}", 16) for n in range(1, 6)]
    parts = [
        '/* Written by generate_constants.py. */\n#include "kernel/constants.h"\n',
        *initial_values(),
        define("uint8_t dense_constants[][16]", constants),
        *fixed_key_tables("aes128", 16, 10),
        *fixed_key_tables("rijndael256", 32, 14),
        *Sha2(32).tables(),
        *Sha2(64).tables(),
    ]
    Path(output).write_text("\n".join(parts), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
