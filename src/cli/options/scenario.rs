//! The options that start a game from a position, and that attack it.

use std::path::PathBuf;

use super::load::printing_warnings;
use super::values::{decimal, parse_size};
use crate::engine::{Board, GarbageRate, Position, Rules};
use crate::input::InputError;

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct BoardArgs {
    /// Start from this board: a file with rows of # and ., or a fumen as text, a link or a file
    #[arg(long, value_name = "FILE|FUMEN")]
    pub(crate) board: Option<PathBuf>,
    /// The page of the fumen, counted from 1 [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_size, requires = "board")]
    pub(crate) page: Option<usize>,
}

impl BoardArgs {
    /// The position that the options name, or the empty one. Its warnings are printed.
    pub(crate) fn position<'r>(&self, rules: &'r Rules) -> Result<Position<'r>, InputError> {
        let Some(spec) = &self.board else { return Ok(Position::new(rules)) };
        printing_warnings(|warnings| Position::find(rules, spec, self.page, warnings))
    }

    /// The same, as a board if one was given.
    pub(crate) fn load(&self, rules: &Rules) -> Result<Option<Board>, InputError> {
        self.board.as_ref().map(|_| Ok(*self.position(rules)?.board())).transpose()
    }

    /// The command-line arguments that reproduce these options.
    pub(crate) fn words(&self) -> Vec<String> {
        let board = self.board.iter().map(|spec| ["--board".to_owned(), spec.display().to_string()]);
        board.chain(self.page.map(|page| ["--page".to_owned(), page.to_string()])).flatten().collect()
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct GarbageRateArgs {
    /// Attack the bot at random, with this many lines of garbage per piece on average, up to 4
    #[arg(long, value_name = "X", default_value = "0", value_parser = parse_rate, allow_negative_numbers = true)]
    pub(crate) garbage_rate: GarbageRate,
}

impl GarbageRateArgs {
    /// The command-line arguments that reproduce this option.
    pub(crate) fn words(self) -> Vec<String> {
        let rate = self.garbage_rate;
        if rate.is_zero() { Vec::new() } else { vec!["--garbage-rate".to_owned(), rate.to_string()] }
    }
}

fn parse_rate(typed: &str) -> Result<GarbageRate, InputError> {
    decimal(typed).unwrap_or(f64::NAN).try_into()
}
