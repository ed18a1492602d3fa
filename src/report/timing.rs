//! Times per move, as a report shows them.

use crate::results::TimePerMove;

/// Three significant digits and a unit: `73.1 ns`, `1.20 ms`.
pub(super) fn duration(seconds: f64) -> String {
    let units = [(1e-9, "ns"), (1e-6, "µs"), (1e-3, "ms")];
    let (unit, name) = units.into_iter().find(|(unit, _)| seconds / unit < 999.5).unwrap_or((1.0, "s"));
    let value = seconds / unit;
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {name}")
}

pub(super) fn worst(time: &TimePerMove) -> String {
    let mark = if time.worst_is_upper_bound { "≤ " } else { "" };
    format!("{mark}{}", duration(time.worst_seconds))
}

/// What kind of time these are, and what their marks mean.
pub(super) fn kind(times: &[TimePerMove]) -> &'static str {
    if times.iter().any(TimePerMove::is_batched) {
        "wall-clock time on one thread; the moves of a batch share its time, and ≤ marks the slowest batch"
    } else if times.iter().any(|time| time.worst_is_upper_bound) {
        "wall-clock time on one thread; ≤ marks several moves that were timed together"
    } else {
        "wall-clock time on one thread"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_unit() {
        let shown = [73.14e-9, 999.6e-9, 0.012, 0.9994, 1234.0].map(duration);
        assert_eq!(shown, ["73.1 ns", "1.00 µs", "12.0 ms", "999 ms", "1234 s"]);
    }
}
