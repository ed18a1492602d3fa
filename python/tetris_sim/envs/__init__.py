"""Gymnasium environments. `import tetris_sim` registers them as `tetris_sim/Placement-v0` and `tetris_sim/Keys-v0`."""

from .single import KEYS, KeyEnv, PlacementEnv
from .vector import PlacementVectorEnv

__all__ = ["KEYS", "KeyEnv", "PlacementEnv", "PlacementVectorEnv"]
