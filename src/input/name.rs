//! Looking up names as people type them.

use super::printable::quoted;
use super::{InputError, is_invisible};

const WORD_SEPARATORS: [char; 3] = ['-', '_', ' '];

/// A name is suggested if its similarity to what was typed, from 0 to 1, is at least this.
const MIN_SIMILARITY: f64 = 0.5;
/// The similarity of a name and a part of it.
const PARTIAL_MATCH: f64 = 0.6;
/// Only this many characters of a mistyped name are compared.
const MAX_COMPARED: usize = 64;

/// Whether two names differ only in letter case and in the `-`, `_` or spaces between words.
pub(crate) fn same(a: &str, b: &str) -> bool {
    normalized(a).eq(normalized(b))
}

/// Whether `typed` is `name`, or differs from it by one letter or one swap.
pub(crate) fn is_typo_of(typed: &str, name: &str) -> bool {
    let typed: String = normalized(typed).take(MAX_COMPARED).collect();
    strsim::osa_distance(&typed, &normalized(name).collect::<String>()) <= 1
}

fn normalized(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !WORD_SEPARATORS.contains(c) && !is_invisible(*c)).flat_map(char::to_lowercase)
}

/// The choice called `typed`, or an error that suggests the closest one. `kind` says what the choices are.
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

/// The error for a name that is not in `known`.
pub(crate) fn unknown(kind: &str, typed: &str, known: &[&str]) -> InputError {
    unknown_with_suggestion(kind, typed, known, None)
}

/// The same, for a caller that may know what was meant. Without a `suggestion`, the closest name is used.
pub(crate) fn unknown_with_suggestion(
    kind: &str,
    typed: &str,
    known: &[&str],
    suggestion: Option<&str>,
) -> InputError {
    let hint = match suggestion.or_else(|| closest(typed, known)) {
        Some(name) => format!("did you mean \"{name}\"? (choices: {})", known.join(", ")),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => format!("the choices are {}", known.join(", ")),
    };
    InputError::new(format!("unknown {kind} {}; {hint}", quoted(typed)))
}

/// The most similar name. There is none in a tie, because a wrong suggestion is worse than no suggestion.
fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed: String = typed.chars().take(MAX_COMPARED).collect();
    let mut scored: Vec<(f64, &str)> = known.iter().map(|&name| (similarity(&typed, name), name)).collect();
    scored.retain(|&(similarity, _)| similarity >= MIN_SIMILARITY);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    match scored[..] {
        [(best, _), (second, _), ..] if best == second => None,
        [(_, name), ..] => Some(name),
        [] => None,
    }
}

fn similarity(typed: &str, name: &str) -> f64 {
    // A shared word is no evidence of a typo: `total_height` is not a misspelling of `max_height`.
    let (typed_rest, name_rest) = (without_shared_words(typed, name), without_shared_words(name, typed));
    let [typed, name] = [typed, name].map(|text| normalized(text).collect::<String>());
    let is_partial = typed_rest.is_empty() && !typed.is_empty()
        || name_rest.is_empty()
        || typed.len() >= 4 && name.contains(&typed)
        || typed_rest != typed && name_rest.starts_with(&typed_rest);
    let spelling = strsim::normalized_damerau_levenshtein(&typed_rest, &name_rest);
    if typed_rest != typed && spelling <= MIN_SIMILARITY && !is_partial {
        return 0.0;
    }
    if is_partial { spelling.max(PARTIAL_MATCH) } else { spelling }
}

/// The words of `name` that `other` does not have, normalized and joined.
fn without_shared_words(name: &str, other: &str) -> String {
    let is_shared = |word: &str| other.split(WORD_SEPARATORS).any(|other_word| same(word, other_word));
    name.split(WORD_SEPARATORS).filter(|word| !is_shared(word)).flat_map(normalized).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 6] =
        ["holes", "cumulative_wells", "el-tetris", "max_height", "min_height", "column_transitions"];

    #[test]
    fn case_and_word_separators_do_not_matter() {
        assert_eq!(choose("name", "Cumulative Wells", NAMES.into_iter().zip(0..)), Ok(1));
        assert_eq!(choose("name", "EL_TETRIS", NAMES.into_iter().zip(0..)), Ok(2));
    }

    #[test]
    fn a_typo_or_a_part_of_a_name_gets_a_suggestion() {
        for (typed, meant) in [
            ("hoels", "holes"),
            ("num_holes", "holes"),
            ("wells", "cumulative_wells"),
            ("max_hieght", "max_height"),
            ("mx_height", "max_height"),
            ("col_transitions", "column_transitions"),
        ] {
            assert_eq!(closest(typed, &NAMES), Some(meant), "{typed}");
        }
    }

    #[test]
    fn a_shared_word_or_a_tie_gets_no_suggestion() {
        for typed in ["xyz", "", "total_height", "mean_height", "avg_height", "height"] {
            assert_eq!(closest(typed, &NAMES), None, "{typed}");
        }
    }
}
