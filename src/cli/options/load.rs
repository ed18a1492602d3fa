//! The bots and files that options name.

use std::path::Path;

use crate::bot::{Player, Registry, spec};
use crate::cli::{shell, terminal};
use crate::engine::{Rules, Sequence};
use crate::input::{InputError, InputWarning};

const PROGRAM_EXTENSIONS: [&str; 8] = ["py", "js", "ts", "rb", "sh", "jl", "jar", "exe"];
const EXTERNAL_BOT_EXAMPLE: &str = "'tbp:python3 bot.py'";

/// The bot that `spec` means. Its warnings are printed.
pub(crate) fn find_player(registry: &Registry, spec: &str) -> Result<Player, InputError> {
    let player = registry.find(spec).map_err(|error| with_hint(error, spec))?;
    print_warnings(&player.warnings());
    Ok(player)
}

/// The rule set that `spec` means. Its warnings are printed.
pub(crate) fn find_rules(spec: &str) -> Result<Rules, InputError> {
    printing_warnings(|warnings| Rules::find_with_warnings(spec, warnings))
}

/// Calls `read` and prints its warnings, even if it fails, because they may explain the error.
pub(super) fn printing_warnings<T>(read: impl FnOnce(&mut Vec<InputWarning>) -> T) -> T {
    let mut warnings = Vec::new();
    let result = read(&mut warnings);
    print_warnings(&warnings);
    result
}

fn print_warnings(warnings: &[InputWarning]) {
    for warning in warnings {
        terminal::warn(&warning.to_string());
    }
}

/// Adds what was probably meant, for a file without its extension or a program without its `tbp:`.
fn with_hint(error: InputError, spec: &str) -> InputError {
    let is_program = |word: &str| {
        let extension = Path::new(word).extension().and_then(|extension| extension.to_str());
        extension.is_some_and(|extension| PROGRAM_EXTENSIONS.contains(&extension))
            && Path::new(word).is_file()
    };
    let file = format!("{spec}.toml");
    let hint = if Path::new(&file).is_file() {
        format!("For the file, write --bot {}", shell::quote(&file))
    } else if spec::external_command(spec).is_none() && spec.split(' ').any(is_program) {
        format!(
            "For a program, write tbp: before the command that starts it, as in --bot {EXTERNAL_BOT_EXAMPLE}"
        )
    } else {
        return error;
    };
    error.map_cause(|cause| format!("{cause}. {hint}"))
}

/// The sequence in a file. Its warnings are printed.
pub(crate) fn load_sequence(rules: &Rules, path: &Path) -> Result<Sequence, InputError> {
    printing_warnings(|warnings| Sequence::load(rules, path, warnings))
}

/// Every part of the bot specs and of `--rules` that may name a file. No output may overwrite these.
pub(crate) fn files_named<'a>(specs: &'a [String], rules: &'a str) -> Vec<&'a Path> {
    // A spec may name a file before its parameters, as the value of one, or in a command.
    let in_specs = specs.iter().flat_map(|spec| {
        let file = spec.rsplit_once(':').map(|(file, _)| file);
        spec.split([',', ';', '=']).chain(spec.split([':', ' '])).chain([spec.as_str()]).chain(file)
    });
    in_specs.chain([Rules::split_spec(rules).0]).flat_map(|word| [word, word.trim()]).map(Path::new).collect()
}
