"""A versus game as a PettingZoo environment. This module needs PettingZoo."""

import operator
from collections.abc import Iterable, Mapping
from os import PathLike
from types import MappingProxyType
from typing import Any, SupportsIndex

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike
from pettingzoo import AECEnv

from .. import _native
from .._native import Game, Rules
from . import _common
from ._common import Observation, Reward

_WIN_OR_LOSS: Mapping[str, float] = MappingProxyType({"win": 1.0, "top_out": -1.0})


class VersusEnv(AECEnv):  # type: ignore[misc]
    """Two agents, `player_0` and `player_1`, in a versus game with garbage. One action is a whole move.

    If the rules have a clock, an agent may move several times in a row. The observation is a dictionary with
    `action_mask` and `observation`. That has the keys of `PlacementEnv`, `opponent_board`,
    `opponent_pending_garbage`, and `arrived_garbage`: the part of the pending garbage whose delay is over.

    Args:
        reward: As in `PlacementEnv`. The default is 1 for a win and -1 for a loss.
        pace: Pieces per second, for both agents or for each. It replaces the pace and the delays of the rules.
        max_pieces: The pieces per board at which the game is truncated as a draw, or `None`.

    The other arguments are those of `PlacementEnv`. An illegal action forfeits the game.
    """

    metadata = {"name": "tetris_sim_versus_v0", "render_modes": _common.RENDER_MODES, "is_parallelizable": False}

    def __init__(
        self,
        rules: str | PathLike[str] | Rules = "ppt",
        *,
        features: Iterable[str] = (),
        reward: Reward = _WIN_OR_LOSS,
        pace: float | tuple[float, float] | None = None,
        max_pieces: int | None = 10_000,
        board: PathLike[str] | ArrayLike | None = None,
        page: int | None = None,
        layers: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        options = {
            "rules": rules,
            "features": features,
            "reward": _common.reward_terms(reward),
            "paces": None if pace is None else np.broadcast_to(pace, 2).tolist(),
            "max_pieces": max_pieces,
            "board": board,
            "page": page,
            "garbage_rate": 0.0,
            "layers": layers,
        }
        self._native = _native.VersusEnv(options)
        self._is_seeded = False
        self.render_mode = _common.checked_render_mode(render_mode)
        self.possible_agents = ["player_0", "player_1"]
        self.observation_spaces = {agent: self._space() for agent in self.possible_agents}
        actions = self._native.observe()["action_mask"].shape[1]
        self.action_spaces = {agent: gym.spaces.Discrete(actions) for agent in self.possible_agents}

    def _space(self) -> gym.spaces.Dict:
        arrays = self._native.observe()
        mask = gym.spaces.Box(0, 1, arrays.pop("action_mask").shape[1:], np.int8)
        return gym.spaces.Dict({"action_mask": mask, "observation": _common.observation_space(arrays)})

    def observation_space(self, agent: str) -> gym.spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gym.spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the game that `versus` plays on `seed`. Without a seed, it starts the game after the last one."""
        if seed is None and not self._is_seeded:
            seed = _common.random_seed(np.random.default_rng())
        self._native.reset(seed)
        self._is_seeded = True
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._update([0.0, 0.0])

    def observe(self, agent: str) -> Observation:
        """What one agent sees now. Only the agent whose turn it is has legal actions."""
        seen = _common.row(self._native.observe(), self.possible_agents.index(agent))
        return {"action_mask": seen.pop("action_mask"), "observation": seen}

    def step(self, action: SupportsIndex | None) -> None:
        """Plays the move with this number for `agent_selection`. Once the game is over, the action is `None`."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        elif action is None:
            raise TypeError("the action may be None only once the game is over")
        else:
            rewards = self._native.step(operator.index(action))
            self._cumulative_rewards[agent] = 0.0
            self._update(rewards)

    def _update(self, rewards: list[float]) -> None:
        seat, results, info = self._native.to_move(), self._native.results(), self._native.info()
        self.agent_selection: str = self.agents[seat or 0]
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        is_capped = results is not None and all(end == "piece_limit" for end, _ in results)
        self.terminations = dict.fromkeys(self.agents, results is not None and not is_capped)
        self.truncations = dict.fromkeys(self.agents, is_capped)
        self.infos = {
            agent: {key: values[own].item() for key, values in info.items()}
            | ({"end": results[own][0], "result": results[own][1]} if results else {})
            for own, agent in enumerate(self.agents)
        }
        self._accumulate_rewards()

    def game(self, agent: str) -> Game:
        """A copy of an agent's game, to search on or to give to a bot."""
        return self._native.games()[self.possible_agents.index(agent)]

    def render(self) -> Any:
        """Both boards in the form that `render_mode` names."""
        if self.render_mode is None:
            return None
        pictures: list[Any] = [game.render(self.render_mode) for game in self._native.games()]
        return "\n".join(pictures) if self.render_mode == "ansi" else np.hstack(pictures)

    def close(self) -> None:
        """There is nothing to release."""
