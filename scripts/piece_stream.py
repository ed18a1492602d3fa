#!/usr/bin/env python3
"""The piece stream of docs/seeds.md, from nothing but that page.

It prints the test vectors in tests/data/streams.txt, so the engine is held to a second program.
"""

import itertools
from collections.abc import Iterator

MASK = 0xFFFF_FFFF
QUARTER_ROUNDS = [
    *[(i, 4 + i, 8 + i, 12 + i) for i in range(4)],
    *[(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4) for i in range(4)],
]


def words(seed: int, stream: int) -> Iterator[int]:
    """ChaCha8's output, 32 bits at a time."""
    constants = [0x61707865, 0x3320646E, 0x79622D32, 0x6B206574]
    key = [seed & MASK, seed >> 32, 0, 0, 0, 0, 0, 0]
    for block in itertools.count():
        start = [*constants, *key, block & MASK, block >> 32, stream, 0]
        state = start.copy()
        for a, b, c, d in QUARTER_ROUNDS * 4:
            for x, y, z, bits in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)]:
                state[x] = (state[x] + state[y]) & MASK
                mixed = state[z] ^ state[x]
                state[z] = (mixed << bits | mixed >> (32 - bits)) & MASK
        yield from ((end + begin) & MASK for end, begin in zip(state, start, strict=True))


def below(source: Iterator[int], bound: int) -> int:
    """A number from 0 to bound - 1."""
    products = (word * bound for word in source)
    return next(product >> 32 for product in products if product & MASK >= 2**32 % bound)


def main() -> None:
    """Prints, for each seed, its pieces under two piece sets and its bot's first draws."""
    for seed in [0, 1, 7, 2**32, 2**64 - 1]:
        for pieces in ["IOTSZJL", "SZ"]:
            source = words(seed, 0)
            print(seed, pieces, "".join(pieces[below(source, len(pieces))] for _ in range(80)))
        # A bound this large has a quarter of its draws rejected.
        source = words(seed, 1)
        print(seed, "bot", *(below(source, 3 << 30) for _ in range(8)))


if __name__ == "__main__":
    main()
