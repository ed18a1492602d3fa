//! Finds the games of one seed in a move record. Memory does not grow with the number or length of the games.

use std::path::Path;

use super::entries::{Entries, first_word};
use super::{FORMAT, TITLE};
use crate::engine::{GarbageRate, Pace, Piece, Position, Rules, Scenario, Totals};
use crate::input::number::parse_count;
use crate::input::printable::quoted;
use crate::input::{InputError, InputWarning, format, name};
use crate::results::{BotLabels, End, Outcome};

const EXCERPT_LIMIT: u64 = 1 << 20;
const SEQUENCE_LIMIT: usize = 256 << 20;
/// More than any run has for one seed.
const MAX_GAMES: usize = 1024;

/// The settings of a record, and its games of one seed.
pub(crate) struct Record {
    pub(crate) rules: Rules,
    pub(crate) max_pieces: Option<u64>,
    /// Only versus games have it.
    pub(crate) garbage: Option<bool>,
    pub(crate) scenario: Scenario,
    pub(crate) games: Vec<RecordedGame>,
    pub(crate) warnings: Vec<InputWarning>,
}

pub(crate) struct RecordedGame {
    /// The line on which it starts.
    pub(crate) line: u64,
    /// One per seat.
    pub(crate) bots: Vec<BotLabels>,
    /// One per seat, if the match set them.
    pub(crate) paces: Vec<Pace>,
    /// One per seat. A record has only four of the counts. The others are zero or unknown.
    pub(crate) ends: Vec<Outcome>,
}

impl Record {
    /// Whether the file starts like a move record. A pipe is not read.
    pub(crate) fn is_at(path: &Path) -> bool {
        path.is_file() && Entries::open(path).is_ok_and(|mut entries| entries.version().is_some())
    }

    /// Finds the complete games of `seed`. It is an error if there are none.
    pub(crate) fn find(path: &Path, seed: u64) -> Result<Self, InputError> {
        Self::read(path, seed).map_err(|error| error.in_file(path))
    }

    fn read(path: &Path, seed: u64) -> Result<Self, InputError> {
        if path.exists() && !path.is_file() {
            return Err(InputError::new("a move record is read twice, so it must be a file"));
        }
        let mut entries = Entries::open(path)?;
        let Some(version) = entries.version() else {
            return Err(InputError::new(format!("not a move record: it does not start with \"{TITLE}\"")));
        };
        match Self::heading(&mut entries, &version).and_then(|record| record.with_games(&mut entries, seed)) {
            Ok(mut record) => {
                record.warnings.extend(entries.lines.warning().map(|warning| warning.in_file(path)));
                Ok(record)
            }
            // An error at the end of the file is about the whole file.
            Err(error) if entries.word.is_empty() => Err(error),
            Err(error) => Err(error.at_line(entries.lines.number)),
        }
    }

    /// Reads up to the first game.
    fn heading(entries: &mut Entries, version: &str) -> Result<Self, InputError> {
        format::check(parse_count(version)?, FORMAT)?;
        let (mut rules, mut toml, mut rows) = (None, Excerpt::default(), Excerpt::default());
        let (mut pieces, mut garbage_rate) = (Vec::new(), GarbageRate::default());
        let (mut max_pieces, mut garbage, mut first_lines) = (None, None, [None; Piece::ALL.len()]);
        while entries.advance()? && entries.word != "game" {
            let rest = entries.rest.as_str();
            match entries.word.as_str() {
                "rules" => rules = Some(rest.to_owned()),
                "rule" => toml.add(entries)?,
                "board" => rows.add(entries)?,
                "sequence" if pieces.len() < SEQUENCE_LIMIT => {
                    for letter in rest.chars().filter(|letter| !letter.is_whitespace()) {
                        let piece =
                            Piece::from_letter(letter).map_or_else(|| letter.to_string().parse(), Ok)?;
                        first_lines[piece as usize].get_or_insert(entries.lines.number);
                        pieces.push(piece);
                    }
                }
                "sequence" => return Err(too_long()),
                "garbage_rate" => garbage_rate = GarbageRate::parse(rest)?,
                "max_pieces" => max_pieces = Some(parse_count(rest)?),
                "garbage" => garbage = Some(name::choose("garbage", rest, [("on", true), ("off", false)])?),
                other => {
                    return Err(name::unknown(
                        "line",
                        other,
                        &[
                            "rules",
                            "rule",
                            "max_pieces",
                            "garbage",
                            "garbage_rate",
                            "board",
                            "sequence",
                            "game",
                        ],
                    ));
                }
            }
        }
        let rules = match rules {
            Some(name) if !toml.text.is_empty() => Rules::parse(&name, &toml.text)?,
            _ => return Err(InputError::new("the heading has no rules")),
        };
        for piece in &pieces {
            let line = || first_lines[*piece as usize].unwrap_or_default();
            rules.check_dealt("the sequence", &[*piece]).map_err(|error| error.at_line(line()))?;
        }
        let sequence = (!pieces.is_empty()).then(|| pieces.into_iter().collect());
        if garbage.is_some() && !garbage_rate.is_zero() {
            return Err(InputError::new("a versus game cannot have a garbage rate"));
        }
        let board = Some(*Position::parse(&rules, &rows.text)?.board());
        let scenario = Scenario { board, sequence, garbage_rate };
        Ok(Self { rules, max_pieces, garbage, scenario, games: Vec::new(), warnings: Vec::new() })
    }

    fn with_games(mut self, entries: &mut Entries, seed: u64) -> Result<Self, InputError> {
        let (boards, mut lowest, mut highest) = (1 + usize::from(self.garbage.is_some()), u64::MAX, 0);
        // A killed run may stop in the middle of a line.
        while entries.word == "game" && entries.lines.terminated {
            let game_seed = match entries.rest.split_whitespace().collect::<Vec<_>>()[..] {
                [_, word, game_seed] if name::same(word, "seed") => parse_count(game_seed)?,
                _ => return Err(InputError::new("a game must start with a line like \"game 1 seed 0\"")),
            };
            (lowest, highest) = (lowest.min(game_seed), highest.max(game_seed));
            let mut game = RecordedGame {
                line: entries.lines.number,
                bots: Vec::new(),
                paces: Vec::new(),
                ends: Vec::new(),
            };
            while entries.advance()? && entries.word != "game" {
                if game_seed == seed
                    && let Err(error) = game.add(entries, seed, boards)
                    && entries.lines.terminated
                {
                    return Err(error);
                }
            }
            if game_seed != seed {
                continue;
            }
            if (game.bots.len(), game.ends.len()) != (boards, boards) {
                // The last game of a killed run is ignored if the seed has complete games.
                if entries.word.is_empty() && !self.games.is_empty() {
                    break;
                }
                let cause = "this game is cut short: it lacks a \"bot\" or an \"end\" line";
                return Err(InputError::new(cause).at_line(game.line));
            }
            if self.games.len() == MAX_GAMES {
                return Err(InputError::too_large(format!("seed {seed} has more than {MAX_GAMES} games")));
            }
            self.games.push(game);
        }
        match (self.games.is_empty(), lowest <= highest) {
            (false, _) => Ok(self),
            (_, true) => Err(InputError::new(format!(
                "no game has seed {seed}; the lowest is {lowest} and the highest {highest}"
            ))),
            (_, false) => Err(InputError::new("the record has a heading but no games")),
        }
    }
}

/// The lines of the heading that have the same first word, without that word. Each keeps its line number, so
/// that an error in the text names the right line.
#[derive(Default)]
struct Excerpt {
    text: String,
    line_ends: u64,
}

impl Excerpt {
    fn add(&mut self, entries: &Entries) -> Result<(), InputError> {
        if self.text.len() as u64 + entries.lines.number >= EXCERPT_LIMIT {
            return Err(too_long());
        }
        self.text
            .extend((self.line_ends + 1..entries.lines.number).map(|_| '\n').chain(entries.rest.chars()));
        self.line_ends = entries.lines.number - 1;
        Ok(())
    }
}

fn too_long() -> InputError {
    InputError::too_large("the heading is longer than any run writes")
}

impl RecordedGame {
    /// Reads a `bot`, a `pace` or an `end` line of the game. Lines of moves are skipped.
    fn add(&mut self, entries: &Entries, seed: u64, boards: usize) -> Result<(), InputError> {
        let (first, mut rest) = first_word(&entries.rest);
        match entries.word.as_str() {
            "bot" if self.bots.len() < boards => {
                self.bots.push(BotLabels { id: first.to_lowercase(), name: rest.to_owned(), side: None });
            }
            "pace" if self.paces.len() < boards => self.paces.push(Pace::parse(first)?),
            "end" if self.ends.len() < boards => {
                let end = name::choose("end", first, End::ALL.iter().map(|&end| (end.name(), end)))?;
                let mut count = || {
                    let word;
                    (word, rest) = first_word(rest);
                    parse_count(word).map_err(|_| {
                        InputError::new("an \"end\" line needs the pieces, lines, score and attack")
                    })
                };
                let totals = Totals {
                    pieces: count()?,
                    lines: count()?,
                    score: count()?,
                    attack: count()?,
                    ..Totals::UNKNOWN
                };
                let (bot, detail) = (self.ends.len(), rest.to_owned());
                self.ends.push(Outcome { bot, seed, totals, end, detail, result: None });
            }
            "bot" | "pace" | "end" => {
                return Err(InputError::new(format!(
                    "the game has one {} line too many",
                    quoted(&entries.word)
                )));
            }
            _ => {}
        }
        Ok(())
    }
}
