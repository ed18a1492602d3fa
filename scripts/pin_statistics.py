#!/usr/bin/env python3
"""Write tests/data/statistics.json: samples, and what scipy and lifelines make of them.

The unit tests in src/stats/pinned.rs hold our statistics to these numbers. Run it after adding a case:

    pip install scipy lifelines && python3 scripts/pin_statistics.py
"""

import json
from pathlib import Path
from typing import Any, TypeAlias

import lifelines
import numpy as np
import scipy
from lifelines.statistics import logrank_test
from lifelines.utils import restricted_mean_survival_time
from scipy import optimize, stats

OUT = Path(__file__).resolve().parent.parent / "tests" / "data" / "statistics.json"
Case = dict[str, Any]
Sample: TypeAlias = np.typing.NDArray[np.int64]


def distributions() -> Case:
    """Tails and quantiles, on both sides of where we change to an approximation."""
    freedoms = [1, 2.5, 19, 500, 9_999, 10_000, 10**7]
    shapes = [0.6, 1.5, 30.5, 9_999, 10_000, 10**7]
    binomials = [(0, 6, 0.5), (1, 12, 0.4), (3, 10**6, 1e-5), (4_890, 9_990, 0.5), (4_997_000, 10**7, 0.5)]
    return {
        "student_two_sided": [[t, df, 2 * stats.t.sf(t, df)] for df in freedoms for t in (0.3, 2, 4)],
        "student_critical": [[df, stats.t.isf(0.025, df)] for df in freedoms],
        "gamma_quantile": [[p, a, stats.gamma.ppf(p, a)] for a in shapes for p in (0.025, 0.975)],
        "binomial_at_most": [[k, n, p, stats.binom.cdf(k, n, p)] for k, n, p in binomials],
    }


def mean_interval(x: Sample) -> list[float]:
    """The means at which Hall's cubic of the t statistic meets the t quantiles, found by search."""
    a = stats.skew(x, bias=False) / (6 * np.sqrt(len(x)))

    def excess(mean: float, quantile: float) -> float:
        t = stats.ttest_1samp(x, mean).statistic
        return float(t + a + 2 * a * t**2 + 4 / 3 * a**2 * t**3 - quantile)

    return [optimize.brentq(excess, -1e6, 1e6, (q,)) for q in stats.t.ppf([0.975, 0.025], len(x) - 1)]


def means(a: Sample, b: Sample, paired: bool) -> Case:
    """Fieller's limits are the ratios at which scipy's own test of `a - ratio * b` just rejects."""
    ratio = a.mean() / b.mean()
    welch = stats.ttest_ind(a, b, equal_var=False)
    test = stats.ttest_rel if paired else lambda x, y: stats.ttest_ind(x, y, equal_var=False)
    critical = stats.t.isf(0.025, len(a) - 1 if paired else welch.df)

    def excess(r: float) -> float:
        return float(abs(test(a, r * b).statistic) - critical)

    median = stats.quantile_test(a).confidence_interval(0.95)
    return {
        "a": a.tolist(),
        "b": b.tolist(),
        "paired": paired,
        "mean": [a.mean(), *mean_interval(a)],
        "median": [np.median(a), float(median.low), float(median.high)],
        "p": test(a, b).pvalue if paired else max(welch.pvalue, stats.ttest_ind(a, b).pvalue),
        "ratio": [ratio, optimize.brentq(excess, 0.01, ratio), optimize.brentq(excess, ratio, 100)],
    }


def survival(a: Sample, b: Sample, caps: tuple[int, int]) -> Case:
    """Two capped samples: the curve and the expected lifetime of the first, and the log-rank test."""
    times, died = np.minimum(a, caps[0]), a <= caps[0]
    curve = lifelines.KaplanMeierFitter().fit(times, died)
    deaths = np.sort(times[died])
    opening = int(min(3 * deaths[-(-len(deaths) // 50) - 1], deaths[len(deaths) // 2 - 1]))
    late = times > opening
    tail = lifelines.ExponentialFitter().fit(times[late] - opening, died[late]).lambda_
    test = logrank_test(times, np.minimum(b, caps[1]), died, b <= caps[1])
    return {
        "a": a.tolist(),
        "b": b.tolist(),
        "caps": caps,
        "curve": [
            [int(t), curve.survival_function_.loc[t].item(), *curve.confidence_interval_.loc[t]] for t in deaths[::20]
        ],
        "expected": restricted_mean_survival_time(curve, t=opening) + curve.predict(opening) * tail,
        "chi_squared": test.test_statistic,
        "p": test.p_value,
    }


def main() -> None:
    random = np.random.RandomState(1)

    def games(count: int, mean: float) -> Sample:
        return (20 + random.exponential(mean, count)).astype(np.int64)

    shared = games(60, 300)
    pinned = {
        "made_with": {"scipy": scipy.__version__, "lifelines": lifelines.__version__},
        "distributions": distributions(),
        "means": [
            means(games(25, 500), games(25, 300), paired=True),
            means(shared + games(60, 60), shared + games(60, 40), paired=True),
            means(games(80, 500), games(80, 400), paired=False),
            means(games(15, 300), games(120, 500), paired=False),
        ],
        "survival": [
            survival(games(150, 900), games(150, 600), (500, 500)),
            survival(games(120, 300), games(200, 350), (1000, 250)),
            survival(games(150, 30), games(150, 25), (60, 60)),
        ],
    }
    OUT.write_text(json.dumps(pinned, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
