//! Builds commands that the user can paste into a shell.

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

use crate::input::printable::printable;

static INVOCATION: OnceLock<Vec<String>> = OnceLock::new();

pub(super) fn set_invocation(arguments: &[OsString]) {
    INVOCATION.get_or_init(|| arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect());
}

/// The arguments of the command, starting with the program.
pub(crate) fn invocation() -> Vec<String> {
    INVOCATION.get().cloned().unwrap_or_default()
}

/// The name of this program. It is not `tetris-sim` in a crate that adds its own bots.
pub(crate) fn program_name() -> String {
    let words = invocation();
    let name = words.first().and_then(|program| Path::new(program).file_stem()?.to_str());
    name.filter(|name| is_plain(name)).unwrap_or("tetris-sim").to_owned()
}

/// A command that runs this program with `arguments`, each quoted so that a POSIX shell keeps it as text.
pub(crate) fn command(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let program = invocation().into_iter().next().unwrap_or_else(|| "tetris-sim".to_owned());
    let relative = std::env::current_dir().ok().and_then(|here| {
        let within = Path::new(&program).strip_prefix(here).ok()?;
        Some(Path::new(".").join(within).to_string_lossy().into_owned())
    });
    let mut words = vec![quote(&relative.unwrap_or(program))];
    words.extend(arguments.into_iter().map(|word| quote(word.as_ref())));
    words.join(" ")
}

/// Whether `word` needs no quotes in a shell.
pub(crate) fn is_plain(word: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+=:,./@%".contains(c);
    !word.is_empty() && !word.starts_with('=') && word.chars().all(plain)
}

pub(crate) fn quote(word: &str) -> String {
    if is_plain(word) { word.to_owned() } else { format!("'{}'", printable(word).replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::quote;

    #[test]
    fn words_that_a_shell_would_act_on_are_quoted() {
        assert_eq!(quote("dt20:holes=-1,bumpiness=2"), "dt20:holes=-1,bumpiness=2");
        assert_eq!(quote("$(it's); *"), r"'$(it'\''s); *'");
        assert_eq!(quote(""), "''");
    }
}
