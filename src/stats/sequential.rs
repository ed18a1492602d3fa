//! A test of paired gaps that stays valid however often it is looked at.
//!
//! Think of a gambler who bets on the sign of each gap, knowing its size. With a stake `s`, a gap
//! `x` multiplies the wealth by `1 + tanh(s x)`. If the two sides are equal, `x` is as likely as
//! `-x`, the bet is fair, and the chance that the wealth *ever* grows `k`-fold is at most `1 / k`
//! (Ville's inequality). The wealth is split evenly between both directions and a range of stakes,
//! since large stakes find a large difference soon and only small ones profit from a small one.

use super::Test;

/// The stakes are 2, 1, 1/2 and so on, in units of the typical gap.
const STAKES: usize = 10;

#[derive(Clone, Debug)]
pub(crate) struct SequentialTest {
    /// For each stake, the wealth from backing the first side and from backing the second.
    wealth: [[f64; 2]; STAKES],
    untied: u64,
    sum: f64,
    squares: f64,
    best: Test,
}

impl Default for SequentialTest {
    fn default() -> Self {
        Self { wealth: [[1.0; 2]; STAKES], untied: 0, sum: 0.0, squares: 0.0, best: Test::NO_EVIDENCE }
    }
}

impl SequentialTest {
    /// Adds the first side's lead in one more pair.
    pub fn add(&mut self, gap: f64) {
        // Past this the matter is settled, and the wealth could overflow.
        if gap == 0.0 || self.best.p < 1e-100 {
            return;
        }
        self.untied += 1;
        self.sum += gap;
        self.squares += gap * gap;
        let typical = (self.squares / self.untied as f64).sqrt();

        // tanh(2x) = 2 tanh(x) / (1 + tanh(x)²) climbs from the smallest stake, whose own tanh is
        // as good as its argument. Any odd function within ±1 keeps the bet fair, and plain
        // arithmetic gives the same bits, and so the same stopping point, on every machine.
        let mut gain = (gap / typical * 4.0 / f64::from(1 << STAKES)).clamp(-0.5, 0.5);
        let mut totals = [0.0; 2];
        for [first, second] in &mut self.wealth {
            *first *= 1.0 + gain;
            *second *= 1.0 - gain;
            totals = [totals[0] + *first, totals[1] + *second];
            gain = 2.0 * gain / (1.0 + gain * gain);
        }

        // Only the side with the greater mean can win, however many pairs the other has won.
        let p = (2 * STAKES) as f64 / totals[usize::from(self.sum < 0.0)];
        if p < self.best.p && self.sum != 0.0 {
            self.best = Test { z: self.sum / self.squares.sqrt(), p };
        }
    }

    /// The strongest evidence at any point so far. Its p-value never rises.
    pub fn test(&self) -> Test {
        self.best
    }
}

#[cfg(test)]
mod tests {
    use super::super::ALPHA;
    use super::*;

    fn pairs_to_decide(gaps: impl IntoIterator<Item = f64>) -> Option<usize> {
        let mut test = SequentialTest::default();
        let decided = gaps.into_iter().position(|gap| {
            test.add(gap);
            test.test().p <= ALPHA
        });
        decided.map(|index| index + 1)
    }

    #[test]
    fn a_clean_sweep_is_decided_after_nine_pairs_at_any_scale() {
        for gap in [1.0, -1.0, 1e12] {
            assert_eq!(pairs_to_decide([gap; 50]), Some(9));
        }
    }

    #[test]
    fn ties_and_even_trades_decide_nothing() {
        assert_eq!(pairs_to_decide([0.0, 5.0, -5.0].into_iter().cycle().take(30_000)), None);
    }

    #[test]
    fn of_all_sign_patterns_at_most_one_in_twenty_is_ever_decided() {
        let sizes = [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0, 5.0, 3.0, 5.0, 8.0, 9.0, 7.0, 9.0, 3.0];
        let decided = (0..1_u32 << sizes.len()).filter_map(|signs| {
            pairs_to_decide(
                (0..).zip(sizes).map(|(bit, size)| if signs >> bit & 1 == 0 { size } else { -size }),
            )
        });
        assert!((1..(1 << sizes.len()) / 20).contains(&decided.count()));
    }

    #[test]
    fn a_long_sweep_stays_finite() {
        let mut test = SequentialTest::default();
        (0..100_000).for_each(|_| test.add(1.0));
        assert!(test.test().p > 0.0 && test.test().z > 0.0);
    }
}
