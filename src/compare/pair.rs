//! The verdict on two bots.

use serde::{Serialize, Serializer};

use super::keys;
use crate::stats::Estimate;

/// Two bots compared. The ratio, its interval, the p-value and the verdict all come from one estimate, so
/// there is a winner exactly when the interval excludes 1, and the winner has the better rank.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The name of the bot that was given first.
    pub a: String,
    /// The name of the other bot.
    pub b: String,
    /// The indices of `a` and `b` in [`Comparison::bots`](super::Comparison::bots).
    #[serde(skip)]
    pub bots: [usize; 2],
    /// Which bot is better, or why that cannot be said.
    pub verdict: Verdict,
    /// The test that gave the p-value, if any applies.
    pub test: Option<Method>,
    /// The p-value of this pair alone.
    pub p: Option<f64>,
    /// The p-value after Holm's correction for the number of pairs.
    pub p_corrected: Option<f64>,
    /// If the pair is inconclusive, about how many more games per bot would decide it.
    pub more_games: Option<u64>,
    /// The ranked quantity of `a` over that of `b`, so below 1 favours `a` if lower is better. The interval is corrected for the number of pairs and,
    /// in a sequential test, for stopping early. There is no interval if there are too few games to trust one.
    #[serde(flatten, serialize_with = "keys::ratio")]
    pub ratio: Estimate,
    /// Whether the verdict holds only if both death rates stay steady after the cap. The deaths before the
    /// cap were checked for that, but no check can see past it.
    pub assumes_steady_rate: bool,
}

impl Pair {
    /// The name of the bot that is significantly better, if either is.
    pub fn winner(&self) -> Option<&str> {
        match self.verdict {
            Verdict::A => Some(&self.a),
            Verdict::B => Some(&self.b),
            Verdict::Inconclusive(_) => None,
        }
    }
}

/// The outcome for a [`Pair`]. It serializes as `a`, `b` or `inconclusive`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// [`Pair::a`] is significantly better.
    A,
    /// [`Pair::b`] is significantly better.
    B,
    /// Neither is.
    Inconclusive(InconclusiveReason),
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::A => "a",
            Self::B => "b",
            Self::Inconclusive(_) => "inconclusive",
        })
    }
}

/// Why a pair has no winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InconclusiveReason {
    /// The difference could be chance.
    NotSignificant,
    /// The difference could be chance, and looks smaller than 1%.
    TooClose,
    /// The bots had the same result on every seed.
    Identical,
    /// With so few games, even the clearest difference could be chance.
    TooFewGames,
    /// The bot that is behind dies early, and there are too few games to rule out that it has rare long ones.
    TooFewGamesForRareLongOnes,
    /// Neither bot died, so their survival cannot be compared.
    NoDeaths,
    /// The result depends on how long the capped games would have lasted, which these games do not show.
    HiddenByCap,
    /// The games had different caps, so their means cannot be compared.
    DifferentCaps,
    /// Neither bot ever reached the goal.
    NoFinishes,
}

impl InconclusiveReason {
    /// Whether these games could not have shown a loss, so that the lack of a verdict says nothing.
    pub fn is_untestable(self) -> bool {
        !matches!(self, Self::NotSignificant | Self::TooClose | Self::Identical)
    }
}

/// How a pair was tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// The means of complete games, mostly on the same seeds.
    Paired,
    /// The means of complete games, mostly on different seeds. Also a tetris rate, or the pieces per finish
    /// if some games did not finish.
    Unpaired,
    /// The expected lines or pieces, where some games were capped.
    Survival,
    /// Any of those, with a stricter threshold that allows for stopping early.
    Sequential,
}
