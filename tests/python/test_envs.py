import copy
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import tetris_sim as ts
from tetris_sim.envs import KEYS

PLACEMENT = "tetris_sim/Placement-v0"


def best_action(observation, w):
    values = np.where(observation["action_mask"], observation["features"] @ w, -np.inf)
    return values.argmax(axis=-1)


@pytest.mark.parametrize("rules", ts.Rules.presets())
@pytest.mark.parametrize(("name", "options"), [(PLACEMENT, {"features": ["holes"]}), ("tetris_sim/Keys-v0", {})])
def test_the_environments_pass_check_env(rules, name, options):
    env = gym.make(name, rules=rules, garbage_rate=0.1, **options)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)
    observation, _ = env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(300):
        assert observation in env.observation_space
        observation, _, terminated, _, _ = env.step(env.action_space.sample(mask=observation["action_mask"]))
        if terminated:
            observation, _ = env.reset()


@pytest.mark.parametrize("seed", [0, 11])
def test_a_seed_deals_the_command_lines_game(seed):
    weights = ts.weights("dellacherie")
    env = gym.make(PLACEMENT, rules="research:height=8", features=list(weights), reward="score", garbage_rate=0.05)
    (observation, info), score, terminated = env.reset(seed=seed), 0.0, False
    while not terminated:
        observation, reward, terminated, _, info = env.step(best_action(observation, list(weights.values())))
        score += reward
    row = ts.run("dellacherie", rules="research:height=8", seed=seed, games=1, garbage_rate=0.05).to_pandas().iloc[0]
    assert (info["pieces"], info["lines"], score) == (row.pieces, row.lines, row.score)
    assert env.reset()[1]["seed"] == seed + 1


@pytest.mark.parametrize("rules", ts.Rules.presets())
def test_both_masks_have_the_legal_moves_and_features_have_a_row_per_action(rules):
    env = gym.make(PLACEMENT, rules=rules, features=["holes", "bumpiness"]).unwrapped
    (observation, info), random, terminated = env.reset(seed=1), np.random.default_rng(1), False
    while not terminated:
        after = env.game().afterstates(["holes", "bumpiness"])
        legal = after.actions[after.actions >= 0]
        for mask in (observation["action_mask"], info["action_mask"], env.action_masks()):
            assert np.flatnonzero(mask).tolist() == sorted(legal)
        assert np.array_equal(observation["features"][legal], after.features[after.actions >= 0])
        observation, _, terminated, _, info = env.step(random.choice(legal))


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_environment_equals_separate_ones(mode):
    options = {
        "rules": "guideline:height=6",
        "features": ["holes"],
        "max_pieces": 9,
        "reward": {"pieces": 1, "top_out": -5},
    }
    ours = gym.make_vec(PLACEMENT, num_envs=5, autoreset_mode=mode, threads=2, **options)
    assert type(ours).__name__ == "PlacementVectorEnv" and ours.metadata["autoreset_mode"] == mode

    class EveryFifthSeed(gym.Wrapper):
        def reset(self, *, seed=None, options=None):
            self.last = self.last + 5 if seed is None else seed
            return self.env.reset(seed=self.last)

    plain = SyncVectorEnv([lambda: EveryFifthSeed(gym.make(PLACEMENT, **options))] * 5, autoreset_mode=mode)
    random, ends = np.random.default_rng(0), set()
    observation, _ = ours.reset(seed=20)
    assert data_equivalence(observation, plain.reset(seed=20)[0])
    for _ in range(80):
        actions = (random.random(observation["action_mask"].shape) * observation["action_mask"]).argmax(axis=1)
        (*step, info), (*expected, expected_info) = ours.step(actions), plain.step(actions)
        assert data_equivalence(tuple(step), tuple(expected)) and step[0] in ours.observation_space
        assert info["seed"].tolist() == expected_info["seed"].tolist()
        observation, _, terminated, truncated = step
        ended = terminated | truncated
        ends |= set(zip(terminated[ended], truncated[ended], strict=True))
        if mode == AutoresetMode.SAME_STEP and ended.any():
            assert data_equivalence(list(info["final_obs"]), list(expected_info["final_obs"]))
            assert info["final_info"]["pieces"].tolist() == expected_info["final_info"]["pieces"].tolist()
        if mode == AutoresetMode.DISABLED and ended.any():
            with pytest.raises(ValueError, match="reset"):
                ours.step(actions)
            observation, _ = ours.reset(options={"reset_mask": ended})
            assert data_equivalence(observation, plain.reset(options={"reset_mask": ended})[0])
    assert ends == {(True, False), (False, True)}


def test_an_illegal_action_loses_or_raises():
    env = gym.make(PLACEMENT, reward="top_out")
    illegal = env.reset(seed=0)[0]["action_mask"].argmin()
    _, reward, terminated, _, info = env.step(illegal)
    assert (reward, terminated, info["illegal_action"]) == (1.0, True, True)
    env = gym.make(PLACEMENT, on_illegal="raise")
    env.reset(seed=0)
    with pytest.raises(ValueError, match="not legal"):
        env.step(illegal)


@pytest.mark.parametrize(
    ("actions", "error"),
    [([0], ValueError), ([[0, 0]], ValueError), ([0.0, 1.0], TypeError), ([0, 40], ValueError), ([0, -1], ValueError)],
)
def test_bad_actions_raise_and_change_no_board(actions, error):
    envs = gym.make_vec(PLACEMENT, num_envs=2)
    envs.reset(seed=0)
    with pytest.raises(error):
        envs.step(actions)
    assert envs.game(0).pieces == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"reward": "line"}, "lines"),
        ({"features": ["hols"]}, "holes"),
        ({"num_envs": 10**9}, "65536"),
        ({"layers": 0}, "layers"),
    ],
)
def test_bad_settings_raise(options, words):
    with pytest.raises(ValueError, match=words):
        gym.make_vec(PLACEMENT, **({"num_envs": 1} | options))


def test_keys_move_the_falling_piece_and_a_copy_is_independent():
    env = gym.make("tetris_sim/Keys-v0", board="#########.").unwrapped
    observation, _ = env.reset(seed=0)
    clone = copy.deepcopy(env)
    moved = env.step(KEYS.index("left"))[0]
    assert np.array_equal(moved["falling"].any(axis=0), np.roll(observation["falling"].any(axis=0), -1))
    observation, *_, info = env.step(KEYS.index("hard_drop"))
    assert (observation["board"].sum(), info["pieces"], clone.game().pieces) == (13, 1, 0)


def test_a_goal_ends_an_episode_with_its_reward():
    weights = ts.weights("dt20")
    env = gym.make(PLACEMENT, rules="sprint", features=list(weights), reward="goal")
    (observation, _), terminated = env.reset(seed=0), False
    while not terminated:
        observation, reward, terminated, _, info = env.step(best_action(observation, list(weights.values())))
    assert reward == 1 and info["lines"] >= 40 and env.unwrapped.game().reached_goal
