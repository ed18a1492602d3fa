//! The command in a `tbp:` spec.

use crate::bot::spec;
use crate::input::InputError;

/// The words of the command that a spec names, or `None` for another kind of spec.
pub(crate) fn command_in(spec: &str) -> Option<Result<Vec<String>, InputError>> {
    spec::outside_command(spec).map(words)
}

/// Splits as a POSIX shell does, and expands nothing.
fn words(command: &str) -> Result<Vec<String>, InputError> {
    spec::check_length(command)?;
    // On Windows a backslash belongs to a path.
    let command = if cfg!(windows) { command.replace('\\', r"\\") } else { command.to_owned() };
    match shlex::split(&command) {
        None => Err(InputError::new("the command has a quote that is not closed")),
        Some(words) if words.is_empty() => {
            Err(InputError::new("the command is missing; write it like 'tbp:python3 bot.py'"))
        }
        Some(words) => Ok(words),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_words_and_nothing_is_expanded() {
        let words = command_in(r#" TBP: "my bot" '$HOME' * a:b=1,c"#).unwrap().unwrap();
        assert_eq!(words, ["my bot", "$HOME", "*", "a:b=1,c"]);
        assert!(command_in("tbp:'open").unwrap().is_err() && command_in("tbp: ").unwrap().is_err());
        assert!(command_in("heuristic:holes=1").is_none());
    }
}
