"""A bot for any front end of the Tetris Bot Protocol. It keeps its own board, and only drops pieces straight down."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

Cells = frozenset[tuple[int, int]]

WIDTH = 10
DROP_FROM_ROW = 20
ORIENTATIONS = ["north", "east", "south", "west"]
# Each piece's cells, relative to its centre, when it faces north.
SHAPES = {
    "I": [(-1, 0), (0, 0), (1, 0), (2, 0)],
    "O": [(0, 0), (1, 0), (0, 1), (1, 1)],
    "T": [(-1, 0), (0, 0), (1, 0), (0, 1)],
    "S": [(-1, 0), (0, 0), (0, 1), (1, 1)],
    "Z": [(-1, 1), (0, 1), (0, 0), (1, 0)],
    "J": [(-1, 0), (0, 0), (1, 0), (-1, 1)],
    "L": [(-1, 0), (0, 0), (1, 0), (1, 1)],
}


class Location(NamedTuple):
    type: str
    orientation: str
    x: int
    y: int

    def cells(self) -> Cells:
        offsets = SHAPES[self.type]
        for _ in range(ORIENTATIONS.index(self.orientation)):
            offsets = [(up, -right) for right, up in offsets]
        return frozenset((self.x + right, self.y + up) for right, up in offsets)


def fits(board: Cells, location: Location) -> bool:
    return all(0 <= x < WIDTH and y >= 0 and (x, y) not in board for x, y in location.cells())


def drops(board: Cells, piece: str) -> Iterator[Location]:
    for orientation in ORIENTATIONS:
        for x in range(WIDTH):
            location = Location(piece, orientation, x, DROP_FROM_ROW)
            if fits(board, location):
                while fits(board, lower := location._replace(y=location.y - 1)):
                    location = lower
                yield location


def locked(board: Cells, location: Location) -> Cells:
    """The board after the piece has locked and full rows have cleared."""
    board |= location.cells()
    full = {y for _, y in location.cells() if all((x, y) in board for x in range(WIDTH))}
    return frozenset((x, y - sum(row < y for row in full)) for x, y in board if y not in full)


def cost(board: Cells) -> float:
    heights = [0] * WIDTH
    for x, y in board:
        heights[x] = max(heights[x], y + 1)
    holes = sum(heights) - len(board)
    bumpiness = sum(abs(heights[x] - heights[x + 1]) for x in range(WIDTH - 1))
    return sum(heights) + 2 * holes + bumpiness / 3


@dataclass
class Game:
    board: Cells
    queue: list[str]
    hold: str | None

    def suggest(self) -> list[Location]:
        """Every drop, best first. The front end plays the first one that the piece can reach."""
        pieces = self.queue[:1] + ([self.hold] if self.hold else self.queue[1:2])
        locations = [location for piece in pieces for location in drops(self.board, piece)]
        return sorted(locations, key=lambda location: cost(locked(self.board, location)))

    def play(self, location: Location) -> None:
        self.board = locked(self.board, location)
        current = self.queue.pop(0)
        if location.type != current:
            if self.hold is None:
                self.queue.pop(0)
            self.hold = current


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    send(type="info", name="plain", version="1", author="tetris-sim", features=[])
    game = Game(frozenset(), [], None)
    for line in sys.stdin:
        message: dict[str, Any] = json.loads(line)
        match message["type"]:
            case "rules":
                send(type="ready")
            case "start":
                board = frozenset((x, y) for y, row in enumerate(message["board"]) for x in range(WIDTH) if row[x])
                game = Game(board, message["queue"], message["hold"])
            case "suggest":
                send(type="suggestion", moves=[{"location": at._asdict(), "spin": "none"} for at in game.suggest()])
            case "play":
                game.play(Location(*(message["move"]["location"][key] for key in Location._fields)))
            case "new_piece":
                game.queue.append(message["piece"])
            case "quit":
                break


if __name__ == "__main__":
    main()
