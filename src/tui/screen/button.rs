//! A key on the keyboard, independent of Caps Lock and the input method.

use std::fmt;
use std::str::FromStr;

use ratatui::crossterm::event::KeyCode;
use unicode_width::UnicodeWidthChar;

use crate::input::printable::quoted;
use crate::input::{InputError, name};

/// The keys that type no visible character, with their names in the options file and on the screen.
const NAMED: [(KeyCode, &str, &str); 15] = [
    (KeyCode::Left, "left", "←"),
    (KeyCode::Right, "right", "→"),
    (KeyCode::Up, "up", "↑"),
    (KeyCode::Down, "down", "↓"),
    (KeyCode::Char(' '), "space", "space"),
    (KeyCode::Enter, "enter", "enter"),
    (KeyCode::Esc, "esc", "esc"),
    (KeyCode::Tab, "tab", "tab"),
    (KeyCode::Backspace, "backspace", "bksp"),
    (KeyCode::Insert, "insert", "ins"),
    (KeyCode::Delete, "delete", "del"),
    (KeyCode::Home, "home", "home"),
    (KeyCode::End, "end", "end"),
    (KeyCode::PageUp, "page_up", "pgup"),
    (KeyCode::PageDown, "page_down", "pgdn"),
];

/// The keys that type each Korean letter from ㄱ to ㅣ, on the standard two-set keyboard.
const JAMO_KEYS: &str = "r r rt s sw sg e e f fr fa fq ft fx fv fg a q q qt t t d w w c z x v g \
                         k o i o j p u p h hk ho hl y n nj np nl b m ml l";
const INITIALS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
const FINALS: &str = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Button(KeyCode);

impl Button {
    pub(crate) const LEFT: Self = Self(KeyCode::Left);
    pub(crate) const RIGHT: Self = Self(KeyCode::Right);
    pub(crate) const UP: Self = Self(KeyCode::Up);
    pub(crate) const DOWN: Self = Self(KeyCode::Down);
    pub(crate) const ENTER: Self = Self(KeyCode::Enter);
    pub(crate) const ESC: Self = Self(KeyCode::Esc);
    pub(crate) const TAB: Self = Self(KeyCode::Tab);
    pub(crate) const HOME: Self = Self(KeyCode::Home);
    pub(crate) const END: Self = Self(KeyCode::End);
    pub(crate) const PAGE_UP: Self = Self(KeyCode::PageUp);
    pub(crate) const PAGE_DOWN: Self = Self(KeyCode::PageDown);
    pub(crate) const SPACE: Self = Self::of(' ');
    pub(crate) const QUIT: Self = Self::of('q');
    pub(crate) const PAUSE: Self = Self::of('p');
    pub(crate) const RESTART: Self = Self::of('r');

    /// The key for a lower-case letter or a symbol.
    pub(crate) const fn of(letter: char) -> Self {
        Self(KeyCode::Char(letter))
    }

    /// The keys that were pressed to send `code`. A Korean input method joins several into a syllable.
    pub(crate) fn from_code(code: KeyCode) -> Vec<Self> {
        match code {
            _ if NAMED.iter().any(|named| named.0 == code) => vec![Self(code)],
            KeyCode::Char(typed @ ('ㄱ'..='ㅣ' | '가'..='힣')) => {
                let keys = |jamo: char| JAMO_KEYS.split(' ').nth((jamo as usize).checked_sub('ㄱ' as usize)?);
                jamo(typed)
                    .into_iter()
                    .flatten()
                    .filter_map(keys)
                    .flat_map(str::chars)
                    .map(Self::of)
                    .collect()
            }
            KeyCode::Char(typed) if typed.width().is_some_and(|width| width > 0) => {
                typed.to_lowercase().take(1).map(Self::of).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn letter(self) -> Option<char> {
        self.0.as_char()
    }

    /// Its name in the options file.
    pub(crate) fn name(self) -> String {
        self.named().map_or_else(|| self.to_string(), |named| named.1.to_owned())
    }

    fn named(self) -> Option<(KeyCode, &'static str, &'static str)> {
        NAMED.into_iter().find(|named| named.0 == self.0)
    }
}

/// The letters of a Korean syllable, which Unicode numbers by initial, vowel and final.
fn jamo(typed: char) -> [Option<char>; 3] {
    let Some(index) = (typed as usize).checked_sub('가' as usize) else { return [Some(typed), None, None] };
    [
        INITIALS.chars().nth(index / 28 / 21),
        ('ㅏ'..='ㅣ').nth(index / 28 % 21),
        FINALS.chars().nth(index % 28),
    ]
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.named() {
            Some(named) => f.pad(named.2),
            None => self.letter().unwrap_or('?').fmt(f),
        }
    }
}

impl FromStr for Button {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let Ok(letter) = text.parse() else {
            return name::choose("key", text, NAMED.map(|named| (named.1, Self(named.0))));
        };
        match Self::from_code(KeyCode::Char(letter))[..] {
            [button] => Ok(button),
            _ => Err(InputError::new(format!("{} is not a single key", quoted(text)))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(typed: &str) -> String {
        typed.chars().flat_map(|c| Button::from_code(KeyCode::Char(c))).filter_map(Button::letter).collect()
    }

    #[test]
    fn caps_lock_and_korean_input_map_to_the_same_keys() {
        assert_eq!(keys("WaSd"), "wasd");
        assert_eq!(
            keys("ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ"),
            "qwertyuiopasdfghjklzxcvbnm"
        );
        assert_eq!(keys("한글ㄵㅉ과"), "gksrmfswwrhk");
    }

    #[test]
    fn every_key_name_parses_back_to_its_key() {
        for button in NAMED.map(|named| Button(named.0)).into_iter().chain("a/\"é".chars().map(Button::of)) {
            assert_eq!(button.name().parse(), Ok(button));
        }
        assert!("\u{1b}".parse::<Button>().is_err());
    }
}
