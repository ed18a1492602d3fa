//! Points and chains for one locked piece.

use super::Spin;
use super::rules::{Multiplier, Settings};

/// What locking one piece earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clear {
    /// Lines cleared, from 0 to 4.
    pub lines: u8,
    /// Points scored.
    pub score: u64,
    /// Lines of garbage earned, under rules that have attack.
    pub attack: u16,
    /// The spin that the piece locked with.
    pub spin: Spin,
    /// Whether this is a tetris or a line-clearing T-spin that follows another, under rules that reward it.
    pub back_to_back: bool,
    /// How many pieces in a row cleared lines just before this clear, under rules that reward it.
    pub combo: u16,
    /// Whether it left the board empty.
    pub perfect: bool,
    /// The part of `attack` that breaking a long back-to-back chain earned, under rules that have surge.
    pub surge: u16,
    /// The part of `attack` that is the bonus for a perfect clear.
    pub(crate) perfect_clear_attack: u16,
}

/// The combo and back-to-back state that the next clear builds on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Chains {
    /// How many pieces in a row have just cleared lines.
    pub(super) combo: u16,
    /// How many of the last clears in a row were tetrises or spins.
    pub(super) difficult_clears: u16,
}

impl Chains {
    /// Records in `clear` the chains that it extends, and updates them. Returns the length of the chain of
    /// difficult clears that it broke, or 0.
    #[inline]
    pub(super) fn extend(&mut self, settings: &Settings, clear: &mut Clear) -> u16 {
        if clear.lines == 0 {
            self.combo = 0;
            return 0;
        }
        let difficult =
            clear.lines == 4 || clear.spin != Spin::None || clear.perfect && settings.perfect_clear_adds;
        (clear.combo, clear.back_to_back) = (self.combo, difficult && self.difficult_clears > 0);
        self.combo = self.combo.saturating_add(1);
        if difficult {
            self.difficult_clears = self.difficult_clears.saturating_add(1);
            0
        } else {
            std::mem::take(&mut self.difficult_clears)
        }
    }
}

/// The points for `clear`, which took the level from `before` to `after`.
pub(super) fn points(settings: &Settings, clear: &Clear, before: u32, after: u32) -> u64 {
    let lines = usize::from(clear.lines);
    let mut points = u64::from(match clear.spin {
        Spin::Full => entry(&settings.t_spin_scores, lines),
        Spin::Mini => entry(&settings.mini_t_spin_scores, lines),
        Spin::None if lines == 0 => 0,
        Spin::None => settings.line_scores[lines - 1],
    });
    if clear.back_to_back {
        points = settings.back_to_back_factor.times(points);
    }
    points += u64::from(settings.combo_score) * u64::from(clear.combo);
    if clear.perfect {
        points +=
            u64::from(settings.perfect_clear_scores[lines - usize::from(lines < 4 || !clear.back_to_back)]);
    }
    points.saturating_mul(match settings.score_multiplier {
        Multiplier::None => 1,
        Multiplier::Level => before.into(),
        Multiplier::Nes => u64::from(after) + 1,
    })
}

/// An index past the end of the table gives its last value.
pub(super) fn entry(table: &[u32], index: usize) -> u32 {
    table[index.min(table.len() - 1)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rules;
    use crate::engine::attack::add_attack;

    /// Points at level 2 and attack, for each of a run of `(lines, spin, perfect)`.
    fn earned<const N: usize>(locks: [(u8, Spin, bool); N]) -> [(u64, u16); N] {
        let (rules, mut chains) = (Rules::preset("guideline").unwrap(), Chains::default());
        locks.map(|(lines, spin, perfect)| {
            let mut clear = Clear { lines, spin, perfect, ..Clear::default() };
            chains.extend(rules.settings(), &mut clear);
            add_attack(rules.settings(), &mut clear, Default::default());
            (points(rules.settings(), &clear, 2, 3) / 2, clear.attack)
        })
    }

    const NOTHING: (u8, Spin, bool) = (0, Spin::None, false);
    const SINGLE: (u8, Spin, bool) = (1, Spin::None, false);
    const TETRIS: (u8, Spin, bool) = (4, Spin::None, false);

    #[test]
    fn each_clear_alone_earns_what_the_guideline_tables_say() {
        for (spin, table) in [
            (Spin::None, &[(0, 0), (100, 0), (300, 1), (500, 2), (800, 4)][..]),
            (Spin::Mini, &[(100, 0), (200, 0), (400, 1)]),
            (Spin::Full, &[(400, 0), (800, 2), (1200, 4), (1600, 6)]),
        ] {
            for (lines, &expected) in (0..).zip(table) {
                assert_eq!(earned([(lines, spin, false)]), [expected], "{lines} lines, {spin:?}");
            }
        }
    }

    #[test]
    fn only_a_plain_clear_breaks_back_to_back() {
        let (empty_spin, mini) = ((0, Spin::Full, false), (1, Spin::Mini, false));
        let run =
            earned([empty_spin, TETRIS, empty_spin, mini, NOTHING, TETRIS, NOTHING, SINGLE, NOTHING, TETRIS]);
        assert_eq!([run[1], run[3], run[5], run[9]], [(800, 4), (300, 1), (1200, 5), (800, 4)]);
    }

    #[test]
    fn a_combo_grows_until_a_piece_clears_nothing() {
        let run = earned([SINGLE; 14]);
        assert_eq!(run.map(|(_, attack)| attack), [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5]);
        assert_eq!([run[0].0, run[1].0, run[13].0], [100, 150, 750]);
        assert_eq!(earned([SINGLE, SINGLE, NOTHING, SINGLE])[3], (100, 0));
    }

    #[test]
    fn a_perfect_clear_adds_points_and_replaces_the_attack() {
        let alone = [1, 2, 3, 4].map(|lines| earned([(lines, Spin::None, true)])[0]);
        assert_eq!(alone, [(900, 10), (1500, 10), (2300, 10), (2800, 10)]);
        assert_eq!(earned([TETRIS, NOTHING, (4, Spin::None, true)])[2], (1200 + 3200, 10));
    }
}
