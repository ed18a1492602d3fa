//! The reward of a step.

use crate::engine::Clear;
use crate::input::printable::quoted;
use crate::input::{InputError, name};

/// A weighted sum of named terms. The default is `lines`.
///
/// | Term | Value |
/// | --- | --- |
/// | `lines` | The lines that the step cleared |
/// | `lines_squared` | Their square |
/// | `score` | The points that it scored |
/// | `attack` | The lines of garbage that it earned |
/// | `pieces` | 1 if a piece locked |
/// | `top_out` | 1 if the game was lost, which includes an illegal action |
/// | `goal` or `win` | 1 if the game reached its goal or its limit on lines, or if a versus game was won |
///
/// ```
/// use tetris_sim::env::Reward;
///
/// // The reward of many DQN tutorials.
/// let reward = Reward::new([("pieces", 1.0), ("lines_squared", 10.0), ("top_out", -2.0)])?;
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Reward(Vec<(Term, f64)>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Term {
    Lines,
    LinesSquared,
    Score,
    Attack,
    Pieces,
    TopOut,
    Goal,
}

const TERMS: [(&str, Term); 8] = [
    ("lines", Term::Lines),
    ("lines_squared", Term::LinesSquared),
    ("score", Term::Score),
    ("attack", Term::Attack),
    ("pieces", Term::Pieces),
    ("top_out", Term::TopOut),
    ("goal", Term::Goal),
    ("win", Term::Goal),
];

/// What a step did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Events {
    /// What the piece earned, if one locked.
    pub clear: Option<Clear>,
    pub lost: bool,
    pub won: bool,
}

impl Reward {
    /// The sum of these terms, each times its weight.
    pub fn new<'a>(terms: impl IntoIterator<Item = (&'a str, f64)>) -> Result<Self, InputError> {
        let term = |(typed, weight): (&str, f64)| {
            if !weight.is_finite() {
                let cause =
                    format!("the weight of the reward {} must be finite, not {weight}", quoted(typed));
                return Err(InputError::new(cause));
            }
            Ok((name::choose("reward", typed, TERMS)?, weight))
        };
        terms.into_iter().map(term).collect::<Result<_, _>>().map(Self)
    }

    #[inline]
    pub(super) fn of(&self, events: Events) -> f64 {
        let clear = events.clear.unwrap_or_default();
        let value = |term: Term| match term {
            Term::Lines => f64::from(clear.lines),
            Term::LinesSquared => f64::from(clear.lines * clear.lines),
            Term::Score => clear.score as f64,
            Term::Attack => f64::from(clear.attack),
            Term::Pieces => f64::from(events.clear.is_some()),
            Term::TopOut => f64::from(events.lost),
            Term::Goal => f64::from(events.won),
        };
        self.0.iter().fold(0.0, |sum, &(term, weight)| sum + weight * value(term))
    }
}

impl Default for Reward {
    fn default() -> Self {
        Self(vec![(Term::Lines, 1.0)])
    }
}
