//! What a row of the CSV holds.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::{GameResult, Side, seatings};
use crate::engine::{GarbageRate, Pace, Totals};

/// The version in the `format` column.
pub(crate) const FORMAT: u32 = 1;

/// The columns, in the order written. New ones go at the end, and readers match them by name.
pub(crate) const COLUMNS: [&str; 34] = [
    "bot",
    "rules",
    "seed",
    "pieces",
    "lines",
    "score",
    "singles",
    "doubles",
    "triples",
    "tetrises",
    "attack",
    "end",
    "detail",
    "width",
    "height",
    "max_pieces",
    "bot_id",
    "rules_id",
    "sequence_id",
    "format",
    "opponent",
    "result",
    "garbage",
    "seat",
    "peak_height",
    "t_spins",
    "perfect_clears",
    "garbage_cleared",
    "board_id",
    "garbage_rate",
    "frames",
    "pace",
    "score_at_level_19",
    "score_at_level_29",
];

/// The [`COLUMNS`] that only games with a clock have.
pub(crate) const TIMED_COLUMNS: Range<usize> = 30..32;

/// The [`COLUMNS`] that only games with NES levels have.
pub(crate) const LEVEL_COLUMNS: Range<usize> = 32..34;

/// The [`COLUMNS`] that only `versus` writes. The first release did not write those after them.
pub(crate) const VERSUS_COLUMNS: Range<usize> = 20..24;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum End {
    /// The stack reached the top.
    TopOut,
    /// The game was still alive at the cap on pieces.
    PieceLimit,
    /// A fixed sequence ran out.
    SequenceEnd,
    /// The game was still alive at the rules' limit on lines.
    LineLimit,
    /// The bot played a move that the rules do not allow.
    IllegalMove,
    /// The bot did not answer in time.
    Timeout,
    /// The bot panicked or returned an error, or its process exited or broke the protocol.
    Crash,
    /// An external bot repeatedly answered that it had no move, although it had a legal one.
    GaveUp,
    /// In a versus game, this board was still alive when the other board lost or reached the goal.
    OpponentOut,
    /// The game reached the rules' [`Goal`](crate::Goal).
    Goal,
}

impl End {
    /// Every value, for reading the `end` column.
    pub(crate) const ALL: &[End] = &[
        End::TopOut,
        End::PieceLimit,
        End::SequenceEnd,
        End::LineLimit,
        End::IllegalMove,
        End::Timeout,
        End::Crash,
        End::GaveUp,
        End::OpponentOut,
        End::Goal,
    ];

    /// The value of the `end` column.
    pub fn name(self) -> &'static str {
        match self {
            End::TopOut => "top_out",
            End::PieceLimit => "piece_limit",
            End::SequenceEnd => "sequence_end",
            End::LineLimit => "line_limit",
            End::IllegalMove => "illegal_move",
            End::Timeout => "timeout",
            End::Crash => "crash",
            End::GaveUp => "gave_up",
            End::OpponentOut => "opponent_out",
            End::Goal => "goal",
        }
    }

    /// Whether the bot failed, as opposed to losing or being stopped.
    pub fn is_failure(self) -> bool {
        matches!(self, End::IllegalMove | End::Timeout | End::Crash | End::GaveUp)
    }

    /// Whether the game was stopped while the bot was still alive, so that the bot could have played on.
    pub fn is_capped(self) -> bool {
        self != End::TopOut && !self.is_failure()
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One finished game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The index of the bot that played it, among the run's players.
    pub bot: usize,
    /// The game's seed.
    pub seed: u64,
    /// Its pieces, lines and score.
    pub totals: Totals,
    /// Why it ended.
    pub end: End,
    /// What went wrong, if the bot failed. Otherwise empty.
    pub detail: String,
    /// Only a board of a versus game has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) result: Option<GameResult>,
}

impl Outcome {
    /// The result for this board, if it is one of the two boards of a versus game.
    pub fn result(&self) -> Option<GameResult> {
        self.result
    }
}

/// The columns that are the same in every row of a bot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RunLabels {
    /// One for each row of a seed. `versus` has one for each bot in each seat against each opponent.
    pub(crate) bots: Vec<BotLabels>,
    pub(crate) rules: String,
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) max_pieces: Option<u64>,
    pub(crate) rules_id: String,
    /// Empty unless the pieces come from a fixed sequence.
    pub(crate) sequence_id: String,
    /// Empty if the games start on an empty board.
    pub(crate) board_id: String,
    pub(crate) garbage_rate: GarbageRate,
    /// Whether the games have a clock.
    pub(crate) timed: bool,
    pub(crate) has_nes_levels: bool,
}

impl RunLabels {
    /// The labels of a tournament among these bots. `paces` has one per bot, or is empty.
    pub(crate) fn into_tournament(self, garbage: bool, paces: &[Pace]) -> Self {
        let boards = seatings(self.bots.len()).into_iter().flat_map(|seating| {
            [0, 1].map(|seat| {
                let (opponent, pace) =
                    (self.bots[seating[1 - seat]].name.clone(), paces.get(seating[seat]).copied());
                BotLabels {
                    side: Some(Side { opponent, seat, garbage, pace }),
                    ..self.bots[seating[seat]].clone()
                }
            })
        });
        Self { bots: boards.collect(), timed: self.timed || !paces.is_empty(), ..self }
    }

    /// The number of rows per game: two in `versus`, with seat 0 first, and otherwise one.
    pub(crate) fn boards(&self) -> usize {
        1 + usize::from(self.garbage().is_some())
    }

    /// In `versus`, whether garbage is sent.
    pub(crate) fn garbage(&self) -> Option<bool> {
        Some(self.bots.first()?.side.as_ref()?.garbage)
    }
}

/// The `bot` and `bot_id` columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BotLabels {
    pub(crate) name: String,
    pub(crate) id: String,
    pub(crate) side: Option<Side>,
}
