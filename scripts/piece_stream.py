#!/usr/bin/env python3
"""The piece stream of docs/reference/seeds.md, from nothing but that page.

It prints the test vectors in tests/data/streams.txt, so the engine is held to a second program.
"""

import itertools
from collections.abc import Iterator

MASK = 0xFFFF_FFFF
QUARTER_ROUNDS = [
    *[(i, 4 + i, 8 + i, 12 + i) for i in range(4)],
    *[(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4) for i in range(4)],
]
PIECES = "IOTSZJL"
NES_ORDER = "TJZOSLI"
NES_CHANCES = {
    "T": [2, 10, 12, 10, 10, 10, 10],
    "J": [12, 2, 10, 10, 10, 10, 10],
    "Z": [10, 12, 2, 10, 10, 10, 10],
    "O": [10, 10, 10, 4, 10, 10, 10],
    "S": [10, 10, 10, 10, 4, 10, 10],
    "L": [12, 10, 10, 10, 10, 2, 10],
    "I": [10, 10, 10, 10, 12, 10, 2],
}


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


def bag(source: Iterator[int]) -> Iterator[str]:
    """The `bag` randomizer."""
    while True:
        left = list(PIECES)
        while left:
            yield left.pop(below(source, len(left)))


def nes(source: Iterator[int]) -> Iterator[str]:
    """The `nes` randomizer."""
    piece = PIECES[below(source, 7)]
    while True:
        yield piece
        slots = "".join(letter * chance for letter, chance in zip(NES_ORDER, NES_CHANCES[piece], strict=True))
        piece = slots[below(source, 64)]


def history(source: Iterator[int]) -> Iterator[str]:
    """The `history` randomizer."""
    recent = "ZZZ" + "ITJL"[below(source, 4)]
    while True:
        yield recent[-1]
        for _ in range(4):
            piece = PIECES[below(source, 7)]
            if piece not in recent:
                break
        recent = recent[1:] + piece


def cheese_holes(seed: int) -> Iterator[int]:
    """The holes of a cheese race on a board of width 10."""
    source = words(seed, 3)
    hole = below(source, 10)
    while True:
        yield hole
        hole = (hole + 1 + below(source, 9)) % 10


def attacks(seed: int, rate: float) -> Iterator[int]:
    """The lines that a garbage rate sends after each piece."""
    source = words(2**64 - 1 - seed, 1)
    while True:
        low, high = next(source), next(source)
        fraction = ((high << 32 | low) >> 11) / 2**53
        yield 1 + below(source, 7) if 4 * fraction < rate else 0


def main() -> None:
    """Prints, for each seed, its pieces under each randomizer, its bot's first draws and its garbage."""
    for seed in [0, 1, 7, 2**32, 2**64 - 1]:
        for pieces in [PIECES, "SZ"]:
            source = words(seed, 0)
            print(seed, pieces, "".join(pieces[below(source, len(pieces))] for _ in range(80)))
        for randomizer in [bag, nes, history]:
            print(seed, randomizer.__name__, "".join(itertools.islice(randomizer(words(seed, 0)), 80)))
        # A bound this large has a quarter of its draws rejected.
        source = words(seed, 1)
        print(seed, "bot", *(below(source, 3 << 30) for _ in range(8)))
        print(seed, "cheese", "".join(map(str, itertools.islice(cheese_holes(seed), 19))))
        print(seed, "attacks", "".join(map(str, itertools.islice(attacks(seed, 0.5), 30))))


if __name__ == "__main__":
    main()
