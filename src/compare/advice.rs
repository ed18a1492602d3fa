//! What a user can do about a problem. Each front end words it for its own options.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advice {
    RaiseCap,
    UseSameCap,
    CompareScores,
    CompareScoresOrLetThemDie,
    UseGoal,
    ShowAllPairs,
    /// These two end an error message.
    AllowMixed,
    AllowRematches,
}

/// Gives the words for a piece of advice.
pub(crate) type Adviser = fn(Advice) -> &'static str;

impl Advice {
    /// The library's wording, which names no flags.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::RaiseCap => "Raise the cap on pieces.",
            Self::UseSameCap => "Play both with the same cap.",
            Self::CompareScores => "Comparing their scores may tell more.",
            Self::CompareScoresOrLetThemDie => {
                "Compare their scores, estimate their survival, or play on a lower board with no cap."
            }
            Self::UseGoal => {
                "To rank by the fewest pieces, set goal_lines in place of line_limit, as sprint does."
            }
            Self::ShowAllPairs => "Only the pairs with the best bot are shown.",
            Self::AllowMixed => "allow mixed settings to compare them anyway",
            Self::AllowRematches => "give each match its own seeds, or allow mixed settings to count both",
        }
    }
}
