//! Reading a text file, however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::InputError;

/// The most that a file typed by hand may hold: weights, rules or a board.
pub(crate) const TYPED_FILE_LIMIT: u64 = 1 << 20;

/// Reads a file of at most `limit` bytes and parses it, naming the file in any error.
pub(crate) fn parse_file<T>(
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&str) -> Result<T, InputError>,
) -> Result<T, InputError> {
    read_bytes(path, limit)
        .and_then(|bytes| decode(&bytes))
        .and_then(|text| parse(&text))
        .map_err(|error| error.in_file(path))
}

/// Whether a word that is no known name was meant as a file.
pub(crate) fn is_path(word: &str) -> bool {
    word.contains(['/', '\\', '.']) || Path::new(word).is_file()
}

/// What went wrong, without the operating system's error number.
pub(crate) fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::new(format!("cannot read it: {}", describe(&error))))?;
    if bytes.len() as u64 > limit {
        return Err(InputError::new(format!("larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Decodes UTF-8, UTF-16 or a legacy code page, and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes)?,
        // Our formats are ASCII outside their comments and titles, so a wrong guess at a code
        // page cannot change a value.
        _ => String::from_utf8(bytes.to_vec())
            .unwrap_or_else(|_| bytes.iter().map(|&b| char::from(b)).collect()),
    };
    if text.contains('\0') {
        return Err(InputError::new("not a text file"));
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, InputError> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok().filter(|_| rest.is_empty()).ok_or_else(|| InputError::new("not a text file, or damaged UTF-16"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_and_line_ends_read_alike() {
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let saved: [Vec<u8>; 6] = [
            "\u{feff}é\r\nb".into(),
            "é\rb".into(),
            b"\xe9\nb".into(),
            wide("\u{feff}é\r\nb", u16::to_le_bytes),
            wide("\u{feff}é\nb", u16::to_be_bytes),
            "é\nb".into(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).unwrap(), "é\nb");
        }
        assert_eq!(decode(&wide("ab", u16::to_le_bytes)).unwrap(), "ab");
    }

    #[test]
    fn binary_files_are_refused() {
        assert!(decode(b"PK\x03\x04\0\0").is_err());
        assert!(decode(b"\xff\xfea").is_err());
    }
}
