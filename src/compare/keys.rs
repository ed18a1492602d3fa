//! Serializes a value and its interval as keys side by side, such as `ratio`, `ratio_low` and `ratio_high`.

use serde::Serializer;
use serde::ser::SerializeMap;

use super::{Metric, MetricSummary};
use crate::stats::Estimate;

/// Defines a function for `#[serde(flatten, serialize_with)]` whose name is the stem of the keys.
macro_rules! flattened {
    ($add:ident($kind:ty): $($stem:ident),+) => {$(
        pub(super) fn $stem<S: Serializer>(value: &$kind, serializer: S) -> Result<S::Ok, S::Error> {
            let mut map = serializer.serialize_map(None)?;
            $add(&mut map, stringify!($stem), value)?;
            map.end()
        }
    )+};
}

flattened!(add_estimate(Estimate): expected_lines, expected_pieces, ranked_by, ratio);
flattened!(add_summary(MetricSummary): lines, score, pieces);

/// The means of the metrics that are not basic.
pub(super) fn extras<S: Serializer>(summaries: &[MetricSummary], serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    for (metric, summary) in Metric::ALL[Metric::BASIC.len()..].iter().zip(summaries) {
        let prefix = if *metric == Metric::TetrisRate { "" } else { "mean_" };
        add_estimate(&mut map, &format!("{prefix}{metric}"), &summary.mean)?;
    }
    map.end()
}

fn add_estimate<M: SerializeMap>(map: &mut M, key: &str, estimate: &Estimate) -> Result<(), M::Error> {
    map.serialize_entry(key, &estimate.value)?;
    map.serialize_entry(&format!("{key}_low"), &estimate.low)?;
    map.serialize_entry(&format!("{key}_high"), &estimate.high)
}

fn add_summary<M: SerializeMap>(map: &mut M, metric: &str, summary: &MetricSummary) -> Result<(), M::Error> {
    for (kind, estimate, is_lower_bound) in [
        ("mean", &summary.mean, summary.mean_is_lower_bound),
        ("median", &summary.median, summary.median_is_lower_bound),
    ] {
        add_estimate(map, &format!("{kind}_{metric}"), estimate)?;
        map.serialize_entry(&format!("{kind}_{metric}_is_lower_bound"), &is_lower_bound)?;
    }
    Ok(())
}
