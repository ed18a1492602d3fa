//! The bots and files that options name.

use std::path::Path;

use crate::bot::{Player, Registry};
use crate::cli::terminal;
use crate::engine::{Position, Rules, Sequence};
use crate::input::InputError;
use crate::input::file::{TYPED_FILE_LIMIT, parse_file};
use crate::input::printable::quoted;

const SEQUENCE_LIMIT: u64 = 256 << 20;

/// The bot that `spec` means. Its warnings are printed.
pub(in crate::cli) fn find_player(registry: &Registry, spec: &str) -> Result<Player, InputError> {
    let player = registry.find(spec)?;
    for warning in player.warnings() {
        terminal::warn(&format!("bot {}: {warning}", quoted(spec)));
    }
    Ok(player)
}

pub(in crate::cli) fn load_sequence(rules: &Rules, path: &Path) -> Result<Sequence, InputError> {
    parse_file(path, SEQUENCE_LIMIT, |text| Sequence::parse_under(rules, text))
}

/// The position in a board file, or the empty one.
pub(in crate::cli) fn load_position<'r>(
    rules: &'r Rules,
    board: Option<&Path>,
) -> Result<Position<'r>, InputError> {
    let Some(path) = board else { return Ok(Position::new(rules)) };
    parse_file(path, TYPED_FILE_LIMIT, |text| Position::parse(rules, text))
}

/// Every part of the bots' specs and of `--rules` that may be a file, which no output may then replace.
pub(in crate::cli) fn files_named<'a>(specs: &'a [String], rules: &'a str) -> Vec<&'a Path> {
    // A spec may name a file before its parameters, as the value of one, or in a command.
    let in_specs = specs.iter().flat_map(|spec| {
        let file = spec.rsplit_once(':').map(|(file, _)| file);
        spec.split([',', ';', '=']).chain(spec.split([':', ' '])).chain([spec.as_str()]).chain(file)
    });
    in_specs.chain([Rules::split_spec(rules).0]).flat_map(|word| [word, word.trim()]).map(Path::new).collect()
}
