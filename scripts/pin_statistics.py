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


def means(a: Sample) -> Case:
    """The mean and the median of a sample, each with its interval."""
    median = stats.quantile_test(a).confidence_interval(0.95)
    return {
        "a": a.tolist(),
        "mean": [a.mean(), *mean_interval(a)],
        "median": [np.median(a), float(median.low), float(median.high)],
    }


def survival(a: Sample, cap: int) -> Case:
    """The survival curve and the expected lifetime of a capped sample."""
    times, died = np.minimum(a, cap), a <= cap
    curve = lifelines.KaplanMeierFitter().fit(times, died)
    deaths = np.sort(times[died])
    opening = int(min(3 * deaths[-(-len(deaths) // 50) - 1], deaths[len(deaths) // 2 - 1]))
    late = times > opening
    tail = lifelines.ExponentialFitter().fit(times[late] - opening, died[late]).lambda_
    return {
        "a": a.tolist(),
        "cap": cap,
        "curve": [
            [int(t), curve.survival_function_.loc[t].item(), *curve.confidence_interval_.loc[t]] for t in deaths[::20]
        ],
        "expected": restricted_mean_survival_time(curve, t=opening) + curve.predict(opening) * tail,
    }


def main() -> None:
    random = np.random.RandomState(1)

    def games(count: int, mean: float) -> Sample:
        return (20 + random.exponential(mean, count)).astype(np.int64)

    pinned = {
        "made_with": {"scipy": scipy.__version__, "lifelines": lifelines.__version__},
        "distributions": distributions(),
        "means": [means(games(25, 500)), means(games(60, 60)), means(games(80, 500)), means(games(15, 300))],
        "survival": [survival(games(150, 900), 500), survival(games(120, 300), 1000), survival(games(150, 30), 60)],
    }
    OUT.write_text(json.dumps(pinned, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
