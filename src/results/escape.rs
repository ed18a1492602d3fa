//! Prevents a spreadsheet from running text as a formula.
//!
//! Text that starts like a formula gets a `'` in front. So does text that starts with `'` already,
//! which makes the escape reversible.

use std::borrow::Cow;

const NEEDS_ESCAPE: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    if needs_escape(text) { format!("'{text}").into() } else { text.into() }
}

pub(crate) fn unescape(field: &str) -> &str {
    field.strip_prefix('\'').filter(|text| needs_escape(text)).unwrap_or(field)
}

fn needs_escape(text: &str) -> bool {
    text.trim_start_matches(' ').starts_with(NEEDS_ESCAPE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_come_back_unchanged() {
        for (text, field) in
            [("=1+1", "'=1+1"), (" @a", "' @a"), ("'=1", "''=1"), ("'a", "''a"), ("a=1", "a=1"), ("", "")]
        {
            assert_eq!((escape(text).as_ref(), unescape(field)), (field, text));
        }
    }
}
