//! Looking names up the way people type them.

use super::printable::quoted;
use super::{InputError, is_invisible};

/// Whether two names differ only in letter case and in `-`, `_` or spaces between words.
pub(crate) fn same(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ') && !is_invisible(*c)).flat_map(char::to_lowercase)
}

/// The choice called `typed`, or an error that suggests the nearest. `kind` says what they are.
pub(crate) fn choose<'a, T>(
    kind: &str,
    typed: &str,
    choices: impl IntoIterator<Item = (&'a str, T)>,
) -> Result<T, InputError> {
    let mut known = Vec::new();
    for (name, choice) in choices {
        if same(name, typed) {
            return Ok(choice);
        }
        known.push(name);
    }
    Err(unknown(kind, typed, &known))
}

/// The error for a name that is none of `known`.
pub(crate) fn unknown(kind: &str, typed: &str, known: &[&str]) -> InputError {
    let hint = match nearest(typed, known) {
        Some(name) => format!("did you mean \"{name}\"? (choices: {})", known.join(", ")),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => format!("the choices are {}", known.join(", ")),
    };
    InputError::new(format!("unknown {kind} {}; {hint}", quoted(typed)))
}

fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed: String = folded(typed).take(64).collect();
    let likeness = |name: &str| {
        let name: String = folded(name).collect();
        let part_of_it = typed.len() >= 4 && name.contains(&typed);
        strsim::normalized_damerau_levenshtein(&typed, &name).max(if part_of_it { 0.6 } else { 0.0 })
    };
    let scored = known.iter().rev().map(|name| (likeness(name), *name));
    scored.filter(|(likeness, _)| *likeness >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHOICES: [(&str, u8); 3] = [("holes", 0), ("cumulative_wells", 1), ("el-tetris", 2)];

    #[test]
    fn case_and_word_separators_do_not_matter() {
        assert_eq!(choose("thing", "Cumulative Wells", CHOICES), Ok(1));
        assert_eq!(choose("thing", "EL_TETRIS", CHOICES), Ok(2));
    }

    #[test]
    fn a_slip_or_a_part_of_a_name_gets_a_suggestion() {
        for (typed, meant) in [("hoels", "holes"), ("wells", "cumulative_wells")] {
            let error = choose("thing", typed, CHOICES).unwrap_err();
            assert!(error.cause().contains(&format!("did you mean \"{meant}\"")), "{error}");
        }
        assert!(!choose("thing", "xyz", CHOICES).unwrap_err().cause().contains("did you mean"));
    }
}
