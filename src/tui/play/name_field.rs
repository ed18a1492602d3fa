//! The text field for a player's name. It is edited by grapheme cluster.

use ratatui::crossterm::event::KeyCode;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::input::printable::printable;
use crate::tui::screen::{Input, KeyAction};

/// Combining marks have no width, so the width alone would not limit a name's length.
const MAX_BYTES: usize = 256;

#[derive(Default)]
pub(super) struct NameField {
    text: String,
    /// A byte offset into `text`.
    cursor: usize,
}

impl NameField {
    /// In columns: 20 Latin letters, or 10 Korean syllables.
    pub(super) const WIDTH: usize = 20;

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn cursor_column(&self) -> usize {
        self.text[..self.cursor].width()
    }

    /// The name in Unicode NFC form, or `None` if it has no visible characters.
    pub(super) fn name(&self) -> Option<String> {
        let name = self.text.trim();
        (name.width() > 0).then(|| name.nfc().collect())
    }

    pub(super) fn edit(&mut self, input: Input) {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = self.cursor - before.graphemes(true).next_back().map_or(0, str::len);
        let next = self.cursor + after.graphemes(true).next().map_or(0, str::len);
        match input {
            Input::Paste(text) => _ = text.trim().chars().take(MAX_BYTES).all(|typed| self.insert(typed)),
            Input::Key(event) if event.action != KeyAction::Release => match event.code {
                KeyCode::Char(typed) => _ = self.insert(typed),
                KeyCode::Backspace => {
                    self.text.replace_range(previous..self.cursor, "");
                    self.cursor = previous;
                }
                KeyCode::Delete => self.text.replace_range(self.cursor..next, ""),
                KeyCode::Left => self.cursor = previous,
                KeyCode::Right => self.cursor = next,
                KeyCode::Home => self.cursor = 0,
                KeyCode::End => self.cursor = self.text.len(),
                _ => {}
            },
            _ => {}
        }
    }

    /// Returns whether there was room for the character. Control characters are ignored.
    fn insert(&mut self, typed: char) -> bool {
        let typed = if typed.is_whitespace() { ' ' } else { typed }.to_string();
        // A leading space is probably a late hard drop from the game that has just ended.
        if printable(&typed) != typed || (self.text.is_empty() && typed == " ") {
            return true;
        }
        let mut text = self.text.clone();
        text.insert_str(self.cursor, &typed);
        let fits = text.width() <= Self::WIDTH && text.len() <= MAX_BYTES;
        if fits {
            (self.text, self.cursor) = (text, self.cursor + typed.len());
        }
        fits
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::tui::screen::KeyEvent;

    fn edited(pasted: &str, keys: &[KeyCode]) -> NameField {
        let mut field = NameField::default();
        field.edit(Input::Paste(pasted.to_owned()));
        for &code in keys {
            field.edit(Input::Key(KeyEvent { code, action: KeyAction::Press, at: Instant::now() }));
        }
        field
    }

    #[test]
    fn a_letter_and_its_marks_are_edited_as_one() {
        let family = "👨\u{200d}👩\u{200d}👧";
        for unit in ["한", "e\u{301}\u{323}", "\u{1112}\u{1161}\u{11ab}", family, "🇰🇷"] {
            assert_eq!(edited(&format!("a{unit}"), &[KeyCode::Backspace]).text(), "a");
            assert_eq!(
                edited(&format!("a{unit}b"), &[KeyCode::Left, KeyCode::Left, KeyCode::Delete]).text(),
                "ab"
            );
        }
        assert_eq!(edited("김a", &[KeyCode::Home, KeyCode::Right]).cursor_column(), 2);
    }

    #[test]
    fn a_name_is_composed_bounded_and_free_of_control_codes() {
        assert_eq!(edited("\u{1112}\u{1161}\u{11ab}\u{1b}\u{202e}\nb ", &[]).name().unwrap(), "한 b");
        assert_eq!(edited(&("가".repeat(11) + "a"), &[]).text(), "가".repeat(10));
        assert!(edited(&format!("a{}", "\u{301}".repeat(999)), &[]).text().len() <= MAX_BYTES);
        assert_eq!(edited(" \u{200b}", &[]).name(), None);
    }
}
