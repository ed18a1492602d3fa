//! Rule sets. They are data: the presets are TOML in the format that users write.

mod parse;

use std::path::Path;

use super::{Board, Fingerprint, Piece};
use crate::input::file::{TYPED_FILE_LIMIT, parse_file};
use crate::input::{InputError, name};

const PRESETS: [(&str, &str); 3] = [
    ("classic", include_str!("presets/classic.toml")),
    ("research", include_str!("presets/research.toml")),
    ("sz", include_str!("presets/sz.toml")),
];

/// Everything that is fixed for a game. The default is the `classic` preset.
///
/// ```
/// use tetris_sim::Rules;
///
/// let rules = Rules::preset("research")?.with_size(10, 10)?;
/// assert_eq!((rules.height(), rules.preview()), (10, 0));
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    name: String,
    description: String,
    empty_board: Board,
    /// In the order of [`Piece::ALL`].
    pieces: Vec<Piece>,
    preview: usize,
    top_out: TopOut,
    /// For 0 to 4 lines.
    line_scores: [u64; 5],
}

/// When a piece that sticks out above the visible rows loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TopOut {
    /// If it still sticks out once lines have cleared.
    AfterClear,
    /// At once: nothing clears.
    BeforeClear,
}

impl TopOut {
    const NAMES: [(&str, TopOut); 2] =
        [("after_clear", TopOut::AfterClear), ("before_clear", TopOut::BeforeClear)];
}

impl Rules {
    /// The built-in rule set with this name, in any letter case.
    pub fn preset(name: &str) -> Result<Rules, InputError> {
        let (name, text) = name::choose("rule set", name, PRESETS.map(|preset| (preset.0, preset)))?;
        parse::rules(name, text)
    }

    /// Every built-in rule set.
    pub fn presets() -> impl Iterator<Item = Rules> {
        PRESETS.iter().map(|(name, _)| Rules::preset(name).expect("the presets are valid"))
    }

    /// Reads a rule set from TOML. `name` is what results will call it.
    pub fn parse(name: &str, text: &str) -> Result<Rules, InputError> {
        parse::rules(name, text)
    }

    /// A preset by name, or else a rules file by path.
    pub(crate) fn find(name_or_path: &str) -> Result<Rules, InputError> {
        Rules::preset(name_or_path).or_else(|unknown| {
            if !crate::input::file::is_path(name_or_path) {
                return Err(unknown);
            }
            parse_file(Path::new(name_or_path), TYPED_FILE_LIMIT, |text| Rules::parse(name_or_path, text))
        })
    }

    /// The same rules on another board, 4 to 16 wide and 4 to 40 high.
    pub fn with_size(mut self, width: usize, height: usize) -> Result<Rules, InputError> {
        self.empty_board = Board::new(width, height)?;
        Ok(self)
    }

    /// What results call this rule set.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One line about it.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.empty_board.width()
    }

    /// The number of visible rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.empty_board.height()
    }

    /// The pieces that are dealt.
    #[inline]
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// How many pieces are shown after the current one.
    #[inline]
    pub fn preview(&self) -> usize {
        self.preview
    }

    pub(crate) fn empty_board(&self) -> &Board {
        &self.empty_board
    }

    #[inline]
    pub(crate) fn top_out(&self) -> TopOut {
        self.top_out
    }

    #[inline]
    pub(crate) fn line_score(&self, lines: u8) -> u64 {
        self.line_scores[usize::from(lines)]
    }

    /// Every setting as TOML, which [`Rules::parse`] reads back.
    pub(crate) fn to_toml(&self) -> String {
        let pieces: String = self.pieces.iter().map(|piece| piece.letter()).collect();
        let top_out =
            TopOut::NAMES.iter().find(|(_, top_out)| *top_out == self.top_out).map_or("", |named| named.0);
        format!(
            "width = {}\nheight = {}\npieces = \"{pieces}\"\npreview = {}\ntop_out = \"{top_out}\"\nline_scores = {:?}\n",
            self.width(),
            self.height(),
            self.preview,
            &self.line_scores[1..],
        )
    }

    /// What the `rules_id` column holds. Rules that play alike share it, whatever their names.
    pub(crate) fn id(&self) -> String {
        Fingerprint::of(&self.to_toml()).with_prefix('r')
    }
}

impl Default for Rules {
    fn default() -> Self {
        Rules::preset("classic").expect("the presets are valid")
    }
}
