//! The messages, one JSON object per line. Unknown types and fields are ignored.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::extension::{ClockExtension, LegalMove, StartExtension};
use super::location::{Letter, TbpMove};
use crate::input::printable::quoted;

/// In either direction. Our longest message, a `suggest` with every move, is under a tenth of this.
pub(super) const MAX_LINE_BYTES: usize = 4 << 20;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum ToBot {
    Rules {
        #[serde(default)]
        randomizer: Value,
        /// Only in the extension.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tetris_sim: Option<Map<String, Value>>,
    },
    Start(Box<Start>),
    /// The fields are only in the extension.
    Suggest {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pending_garbage: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        clock: Option<ClockExtension>,
        #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
        moves: Option<Vec<LegalMove>>,
    },
    Play {
        #[serde(rename = "move")]
        play: TbpMove,
    },
    NewPiece {
        piece: Letter,
    },
    Stop,
    Quit,
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Start {
    pub(super) hold: Option<Letter>,
    /// The piece to play comes first.
    pub(super) queue: Vec<Letter>,
    #[serde(default)]
    pub(super) combo: u32,
    #[serde(default)]
    pub(super) back_to_back: bool,
    /// From the floor up.
    pub(super) board: Vec<Vec<Option<Cow<'static, str>>>>,
    #[serde(default)]
    pub(super) randomizer: Randomizer,
    /// Only in the extension.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) tetris_sim: Option<StartExtension>,
}

/// A randomizer, with its state after the end of the queue.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Randomizer {
    Uniform,
    SevenBag {
        bag_state: Vec<Letter>,
    },
    GeneralBag {
        current_bag: BTreeMap<String, u32>,
        filled_bag: BTreeMap<String, u32>,
    },
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromBot {
    Info(Box<Info>),
    Ready,
    Error {
        #[serde(default)]
        reason: String,
    },
    /// Each move is parsed separately, so that a malformed one does not invalidate the others.
    Suggestion {
        moves: Vec<Value>,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Info {
    pub(super) name: Value,
    pub(super) version: Value,
    pub(super) author: Value,
    pub(super) features: Option<Vec<String>>,
}

impl Info {
    pub(super) fn has(&self, feature: &str) -> bool {
        self.features.iter().flatten().any(|own| own == feature)
    }

    /// The name and the version.
    pub(super) fn title(&self) -> String {
        let words = [&self.name, &self.version].into_iter().filter(|value| !value.is_null());
        let words = words.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        words.collect::<Vec<_>>().join(" ").chars().take(200).collect()
    }
}

/// Appends a message and its line break.
pub(super) fn write(message: &impl Serialize, lines: &mut Vec<u8>) {
    serde_json::to_writer(&mut *lines, message).expect("a message has only text for keys");
    lines.push(b'\n');
}

/// The message in a line, or `None` for a blank one. The error says what is wrong with it.
pub(super) fn read<M: DeserializeOwned>(line: &[u8]) -> Result<Option<M>, String> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    match line.first() {
        None => Ok(None),
        Some(b'{') => {
            serde_json::from_slice(line).map(Some).map_err(|error| describe_malformed(line, &error))
        }
        Some(_) => {
            Err(format!("a line that is not a JSON object, {}", quoted(&String::from_utf8_lossy(line))))
        }
    }
}

/// Quotes the text around a syntax error, or the start of the line if the error has no position.
fn describe_malformed(line: &[u8], error: &serde_json::Error) -> String {
    const CONTEXT_BYTES: usize = 30;
    let position = error.column().saturating_sub(1).min(line.len());
    let start = position.saturating_sub(CONTEXT_BYTES);
    let ellipsis = if start > 0 { "..." } else { "" };
    let excerpt = quoted(&format!("{ellipsis}{}", String::from_utf8_lossy(&line[start..])));
    let cause = error.to_string().replace(" at line 1 column", " at byte");
    // Python's `json` module writes these for floats that are not finite.
    let is_not_finite = [&b"Infinity"[..], b"NaN"].iter().any(|word| line[position..].starts_with(word));
    let hint = if is_not_finite { "; JSON has no Infinity or NaN" } else { "" };
    format!("a malformed message, {excerpt}: {cause}{hint}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bom_a_carriage_return_and_unknown_fields_are_ignored() {
        let line = "\u{feff}{\"mood\":[1],\"type\":\"ready\"}\r\n";
        assert!(matches!(read(line.as_bytes()), Ok(Some(FromBot::Ready))));
        assert!(matches!(read(br#"{"type":"chat","moves":3}"#), Ok(Some(FromBot::Unknown))));
        assert!(matches!(read::<FromBot>(b" \r\n"), Ok(None)));
    }

    #[test]
    fn a_syntax_error_shows_the_text_around_it() {
        for number in ["Infinity", "-Infinity", "NaN"] {
            let padding = "é".repeat(400);
            let line = format!(r#"{{"type":"suggestion","a":"{padding}","move_info":{{"value":{number}}}}}"#);
            let error = read::<FromBot>(line.as_bytes()).unwrap_err();
            assert!(error.contains(&format!(r#""move_info":{{"value":{number}}}"#)), "{error}");
            assert!(error.ends_with("JSON has no Infinity or NaN"), "{error}");
        }
    }

    #[test]
    fn anything_else_is_rejected_with_its_cause() {
        let deep = format!("{{\"type\":\"suggestion\",\"moves\":{}", "[".repeat(100_000));
        for (line, cause) in [
            (&b"thinking..."[..], "not a JSON object"),
            (br#"["ready"]"#, "not a JSON object"),
            (b"{}", "missing field `type`"),
            (br#"{"type":"suggestion"}"#, "missing field `moves`"),
            (b"{\"type\":\"\xff\"}", "invalid unicode"),
            (deep.as_bytes(), "recursion limit"),
        ] {
            let error = read::<FromBot>(line).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
