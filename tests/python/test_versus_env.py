import copy

import pytest
from pettingzoo.test import api_test, seed_test

import tetris_sim as ts
from tetris_sim.envs.versus import VersusEnv


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("rules", ["ppt", "tetrio", "jstris", "guideline"])
def test_it_passes_the_checks_of_pettingzoo(rules):
    api_test(VersusEnv(rules, features=["holes"], render_mode="rgb_array"), num_cycles=200)
    seed_test(lambda: VersusEnv(rules, max_pieces=10))


def test_it_plays_the_game_of_versus(dellacherie):
    match = ts.versus({"a": dellacherie, "b": dellacherie}, rules="tetrio:height=8", pace=[1, 4], seed=3, games=1)
    env, rewards, infos = VersusEnv("tetrio:height=8", pace=(1, 4)), {}, {}
    env.reset(seed=3)
    for agent in env.agent_iter():
        _, rewards[agent], terminated, truncated, infos[agent] = env.last()
        game = env.game(agent)
        env.step(None if terminated or truncated else game.afterstates().actions[dellacherie.choose(game)])
    assert [infos[agent]["pieces"] for agent in env.possible_agents] == match["pieces"].tolist()
    assert [infos[agent]["result"] for agent in env.possible_agents] == match["result"].tolist()
    assert [env.game(agent).frames for agent in env.possible_agents] == match["frames"].tolist()
    assert sorted(rewards.values()) == [-1, 1]


def test_an_illegal_action_forfeits_and_a_copy_is_independent():
    env = VersusEnv()
    env.reset(seed=0)
    other = copy.deepcopy(env)
    assert not env.observe("player_1")["action_mask"].any()
    env.step(-1)
    assert (env.rewards, env.infos["player_0"]["result"]) == ({"player_0": -1, "player_1": 1}, "forfeit")
    assert not any(other.terminations.values()) and other.observe("player_0")["action_mask"].any()


def test_rules_without_attack_and_a_bad_pace_are_rejected():
    with pytest.raises(ValueError, match="no attack"):
        VersusEnv("classic")
    with pytest.raises(ValueError, match="pace"):
        VersusEnv(pace=0)


@pytest.mark.filterwarnings("ignore")
def test_tune_takes_an_opponent():
    quick = {"budget": 1000, "generations": 1, "population": 4, "final_games": 4}
    tuned = ts.tune("lee", rules="ppt:height=8", opponent="random", **quick)
    assert tuned.to_dict()["objective"] == "wins"
