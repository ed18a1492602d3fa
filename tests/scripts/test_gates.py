"""The verdicts of the two speed gates, on made-up measurements."""

from instruction_gate import problems
from timing_gate import is_slower


def test_ten_percent_more_instructions_fail_and_five_pass():
    assert problems({"game": 1000}, {"game": 1100}) == ["game takes 10.0% more instructions"]
    assert problems({"game": 1000}, {"game": 1050}) == []


def test_a_workload_cannot_slip_out_of_the_gate():
    assert problems({"old": 1}, {"new": 1}) == ["old is only in the baseline", "new has no baseline"]
    assert problems({"game": 1000}, {"game": 0}) == ["game counted no instructions"]


def test_a_steady_slowdown_fails_despite_one_lucky_round():
    assert is_slower([1.1] * 9 + [0.7])


def test_large_noise_and_small_slowdowns_pass():
    assert not is_slower([1.9, 0.98] * 5)
    assert not is_slower([1.03] * 10)
