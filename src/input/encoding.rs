//! Telling how text was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::InputError;

/// The kind of UTF-16 that a file with this start is in, with or without a byte-order mark.
pub(crate) fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// UTF-8, or failing that the code page that Notepad and Excel use in the West.
pub(crate) fn utf8_or_legacy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
}

/// Decodes a whole file, and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let text = match utf16(bytes) {
        Some(encoding) => encoding
            .decode_without_bom_handling_and_without_replacement(bytes)
            .ok_or_else(|| InputError::new("not a text file, or damaged UTF-16"))?,
        // Our formats are ASCII outside their comments and titles, so a wrong guess at a code
        // page cannot change a value.
        None => utf8_or_legacy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)),
    };
    if text.contains('\0') {
        return Err(InputError::new("not a text file"));
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_and_line_ends_read_alike() {
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let saved: [Vec<u8>; 7] = [
            "\u{feff}é\r\nb".into(),
            "é\rb".into(),
            b"\xe9\nb".into(),
            b"\xef\xbb\xbf\xe9\nb".into(),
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
