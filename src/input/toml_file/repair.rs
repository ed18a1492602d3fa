//! Repairing text that is not valid TOML but has only one possible meaning.

use crate::input::{InputWarning, is_invisible, name};

/// Rewrites `text` as TOML, line by line so that line numbers stay the same. `keys` are the known keys.
pub(super) fn repair(text: &str, keys: &[&str], warnings: &mut Vec<InputWarning>) -> String {
    let mut lines = Vec::new();
    let mut in_title = true;
    let mut in_multiline_string = false;
    let mut warning = None;
    for (number, line) in (1..).zip(text.lines()) {
        let mut line = if line.starts_with("```") { String::new() } else { plain_punctuation(line) };
        if in_multiline_string {
            in_multiline_string = !line.contains("\"\"\"");
            lines.push(if in_multiline_string { line } else { without_semicolon(&line).to_owned() });
            continue;
        }
        if line.split_once(':').is_some_and(|(key, _)| is_known(key, keys)) {
            line = line.replacen(':', "=", 1);
        }
        let code = line.split('#').next().unwrap_or_default().trim();
        in_title &= code.is_empty() || is_title(code, keys);
        if in_title {
            if warning.is_none() && could_be_setting(code, keys) {
                warning = Some(InputWarning::ignored_title(code, "a setting").at_line(number));
            }
            lines.push(String::new());
        } else {
            in_multiline_string = code.contains("\"\"\"") && line.matches("\"\"\"").count() == 1;
            lines.push(repair_line(&line, code, keys));
        }
    }
    warnings.extend(warning);
    lines.join("\n")
}

/// `code` is the line without its comment.
fn repair_line(line: &str, code: &str, keys: &[&str]) -> String {
    let line = without_semicolon(line);
    let Some((key, value)) = code.split_once('=') else { return line.to_owned() };
    let key = key.trim();
    if !value.contains(['"', '\'', '[', '{']) {
        quoted_assignment(key, value)
    } else if key.contains(' ') && is_known(key, keys) {
        line.replacen(key, &format!("\"{key}\""), 1)
    } else {
        line.to_owned()
    }
}

fn without_semicolon(line: &str) -> &str {
    line.trim_end().trim_end_matches(';')
}

fn is_known(key: &str, keys: &[&str]) -> bool {
    keys.iter().any(|known| name::same(known, key.trim()))
}

/// Whether a line is words. A line that is probably a mistyped setting is left for the parser to reject.
fn is_title(line: &str, keys: &[&str]) -> bool {
    let words: Vec<&str> = line.split([' ', '\t', ':']).filter(|word| !word.is_empty()).collect();
    let is_key_and_value =
        matches!(words[..], [key, _] if key.contains('_') || !key.contains(char::is_uppercase));
    let before_number = line.split_once(|c: char| c.is_ascii_digit()).map_or("", |(before, _)| before);
    let is_known_key_and_number =
        is_known(before_number.trim_end_matches([' ', '\t', '+', '.', ',', ';']), keys);
    !is_key_and_value && !is_known_key_and_number && !line.contains(['=', '['])
}

/// Whether a title ends with a number, or starts with a known key, perhaps with one typo.
fn could_be_setting(title: &str, keys: &[&str]) -> bool {
    let words: Vec<&str> =
        title.split([' ', '\t', ':', ',', ';', '"']).filter(|word| !word.is_empty()).collect();
    let ends_with_number = words.last().is_some_and(|word| word.parse::<f64>().is_ok());
    let starts_with_key = (1..words.len().min(5))
        .any(|count| keys.iter().any(|key| name::is_typo_of(&words[..count].concat(), key)));
    ends_with_number || starts_with_key
}

/// Undoes what word processors and web pages do to pasted text.
fn plain_punctuation(line: &str) -> String {
    let plain = |c| match c {
        '\u{2212}' | '\u{2013}' => '-',
        '\u{201c}' | '\u{201d}' => '"',
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{a0}' | '\u{3000}' => ' ',
        _ => c,
    };
    line.chars().filter(|&c| !is_invisible(c)).map(plain).collect()
}

/// Repairs `row transitions = -.5;` and `hold = True` by quoting the key and the value.
fn quoted_assignment(key: &str, value: &str) -> String {
    let key = if key.contains(['"', '\'', '.']) { key.to_owned() } else { format!("\"{key}\"") };
    let value = value.trim().trim_end_matches([';', ',']).trim_end();
    if value.is_empty() || value.contains(',') {
        // The parser reports these.
        format!("{key} = {value}")
    } else {
        format!("{key} = '{value}'")
    }
}
