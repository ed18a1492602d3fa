//! Numbers and words, formatted for people.

/// `1,234,567`.
pub(crate) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A non-negative value, to one decimal place: `1,234.5`.
pub(crate) fn tenths(value: f64) -> String {
    let tenths = (value * 10.0).round() as u64;
    format!("{}.{}", grouped(tenths / 10), tenths % 10)
}

/// Three significant digits and a suffix: `950`, `12.3k`, `1.00B`.
pub(crate) fn compact(mut value: f64) -> String {
    let mut suffixes = ["k", "M", "B", "T"].into_iter();
    let mut suffix = "";
    while value >= 999.5 {
        let Some(next) = suffixes.next() else { break };
        (value, suffix) = (value / 1000.0, next);
    }
    let decimals =
        if suffix.is_empty() { 0 } else { usize::from(value < 99.95) + usize::from(value < 9.995) };
    format!("{value:.decimals$}{suffix}")
}

/// `1 game`, `2 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `a, b, c`. A long list ends in `and 17 more`.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let shown = if names.len() > 8 { 6 } else { names.len() };
    let list = names[..shown].iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if shown < names.len() { format!("{list} and {} more", names.len() - shown) } else { list }
}

/// The current time, such as `2026-12-25T09:30:00Z`.
pub(crate) fn utc_now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_group_or_suffix() {
        assert_eq!(tenths(999.96), "1,000.0");
        assert_eq!([950.0, 999.6, 12_345.0, 999_999_999.0].map(compact), ["950", "1.00k", "12.3k", "1.00B"]);
    }
}
