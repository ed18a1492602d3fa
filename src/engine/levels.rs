//! Levels, and how fast pieces fall at each.

use std::time::Duration;

use super::rules::{Decimal, Gravity, Levels, Settings};

/// The length of one frame. Times are integers in this unit, so that play is exact.
pub(super) const FRAME: u32 = 6000;
/// Seconds in the settings become frames at this rate.
pub(super) const FRAMES_PER_SECOND: u32 = 60;

/// The level once `lines` have been cleared.
#[inline]
pub(super) fn level(settings: &Settings, lines: u64) -> u32 {
    let (start, step) = (u64::from(settings.start_level), u64::from(settings.lines_per_level));
    let first_rise = match settings.levels {
        Levels::Fixed => return settings.start_level,
        Levels::Rising => step,
        Levels::Nes => nes_first_rise(start),
    };
    let rises = lines.checked_sub(first_rise).map_or(0, |later| 1 + later / step);
    (start + rises).min(settings.max_level.unwrap_or(u32::MAX).into()) as u32
}

/// The line count at which a NES game first leaves level `start`.
///
/// Every ten lines, the cartridge raises the level if it is below the line count without its last digit.
/// The count is stored as decimal digits but compared as a hexadecimal number, so 90 lines are 0x09, 100
/// lines are 0x10 and 200 lines are 0x20.
#[inline]
fn nes_first_rise(start: u64) -> u64 {
    let (hundreds, tens) = (start / 16, (start % 16).min(9));
    100 * hundreds + 10 * tens + 10
}

/// How long a piece takes to fall one row at `level`.
pub(super) fn row_time(settings: &Settings, level: u32) -> u32 {
    const SECOND: f64 = (FRAME * FRAMES_PER_SECOND) as f64;
    let above_first = level.saturating_sub(1);
    let time = match settings.gravity {
        Gravity::Seconds(seconds) => seconds.to_f64() * SECOND,
        Gravity::Guideline => {
            // By level 21 a piece crosses the board in a frame. Far beyond it the formula turns negative.
            let above_first = above_first.min(20);
            power(0.8 - 0.007 * f64::from(above_first), above_first) * SECOND
        }
        Gravity::Nes => f64::from(nes_frames_per_row(level) * FRAME),
    };
    let time =
        if settings.double_speed_level.is_some_and(|first| level >= first) { time / 2.0 } else { time };
    ((time * power(settings.gravity_factor.to_f64(), above_first)).round() as u32).max(FRAME / 60)
}

/// How long a piece may rest before it locks.
pub(super) fn lock_time(settings: &Settings) -> u32 {
    let time = settings.lock_delay.times((FRAME * FRAMES_PER_SECOND).into()) as u32;
    time.max(u32::from(settings.lock_delay != Decimal::ZERO))
}

/// The length of a frame in real time.
pub(super) fn frame_duration(settings: &Settings) -> Duration {
    let rate = if settings.gravity == Gravity::Nes { 60.0988 } else { f64::from(FRAMES_PER_SECOND) };
    Duration::from_secs_f64(1.0 / rate)
}

fn nes_frames_per_row(level: u32) -> u32 {
    match level {
        0..=8 => 48 - 5 * level,
        9 => 6,
        10..=12 => 5,
        13..=15 => 4,
        16..=18 => 3,
        19..=28 => 2,
        _ => 1,
    }
}

/// Exponentiation by squaring. Unlike `f64::powi`, it rounds the same way on every machine.
fn power(mut base: f64, mut exponent: u32) -> f64 {
    let mut product = 1.0;
    while exponent > 0 {
        if exponent & 1 == 1 {
            product *= base;
        }
        base *= base;
        exponent >>= 1;
    }
    product
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rules;

    #[test]
    fn the_first_nes_level_lasts_longer_from_a_higher_start() {
        let first_rises = [
            (0, 10),
            (5, 60),
            (9, 100),
            (15, 100),
            (16, 110),
            (18, 130),
            (19, 140),
            (24, 190),
            (25, 200),
            (29, 200),
            (31, 200),
            (32, 210),
        ];
        for (start, first_rise) in first_rises {
            let rules = Rules::find(&format!("nes:start_level={start}")).unwrap();
            let levels = [0, first_rise - 1, first_rise, first_rise + 9, first_rise + 10];
            let levels = levels.map(|lines| level(rules.settings(), lines) - start);
            assert_eq!(levels, [0, 0, 1, 1, 2], "from level {start}");
        }
    }

    /// The cartridge's method, one line at a time. Its 8-bit overflow is left out.
    #[test]
    fn nes_levels_follow_the_cartridge_from_every_start() {
        for start in 0..=999 {
            let rules = Rules::find(&format!("nes:start_level={start}")).unwrap();
            let mut expected = start;
            for lines in (10..=6500).step_by(10) {
                assert_eq!(level(rules.settings(), u64::from(lines) - 1), expected, "from level {start}");
                let (hundreds, tens) = (lines / 100, lines / 10 % 10);
                if expected < (hundreds << 4 | tens) {
                    expected += 1;
                }
                assert_eq!(level(rules.settings(), lines.into()), expected, "from level {start}");
            }
        }
    }

    #[test]
    fn guideline_levels_rise_every_ten_lines_up_to_fifteen() {
        let rules = Rules::preset("guideline").unwrap();
        let levels = [0, 9, 10, 139, 140, 10_000].map(|lines| level(rules.settings(), lines));
        assert_eq!(levels, [1, 1, 2, 14, 15, 15]);
    }

    #[test]
    fn each_gravity_has_its_published_times() {
        let frames = |preset: &str, level| {
            f64::from(row_time(Rules::preset(preset).unwrap().settings(), level)) / f64::from(FRAME)
        };
        let nes =
            [0, 1, 8, 9, 10, 12, 13, 15, 16, 18, 19, 28, 29, 200].map(|level| frames("nes", level) as u32);
        assert_eq!(nes, [48, 43, 8, 6, 5, 5, 4, 4, 3, 3, 2, 2, 1, 1]);
        for (preset, level, seconds) in [
            ("guideline", 1, 1.0),
            ("guideline", 2, 0.793),
            ("guideline", 15, 0.00706),
            ("pivot", 1, 0.8),
            ("staged", 3, 0.578),
            ("box", 1, 1.0),
        ] {
            assert!((frames(preset, level) / 60.0 - seconds).abs() < 1e-5, "{preset} at level {level}");
        }
    }
}
