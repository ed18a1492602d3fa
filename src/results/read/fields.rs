//! One row split into its fields.
//!
//! The `csv` crate does not serve here: it misreads a quoted field after `, `, and its line numbers
//! drift after blank lines and carriage returns, where every error of ours must name its line.

use std::borrow::Cow;

#[derive(Default)]
pub(super) struct Fields {
    /// The fields' text, unquoted, each but the last followed by one spare byte.
    text: Vec<u8>,
    /// Where each field ends in `text`.
    ends: Vec<usize>,
    in_quotes: bool,
}

impl Fields {
    /// Starts a new row with this line.
    pub fn split(&mut self, line: &[u8], separator: u8) {
        self.text.clear();
        self.ends.clear();
        self.in_quotes = false;
        if memchr::memchr(b'"', line).is_some() {
            return self.scan(line, separator);
        }
        self.text.extend(line);
        self.ends.extend((0..line.len()).filter(|&at| line[at] == separator));
        self.ends.push(line.len());
    }

    /// Whether the row stops inside quotes, and so goes on in the next line.
    pub fn is_open(&self) -> bool {
        self.in_quotes
    }

    /// Goes on with an open row.
    pub fn extend(&mut self, line: &[u8], separator: u8) {
        self.ends.pop();
        self.text.push(b'\n');
        self.scan(line, separator);
    }

    fn scan(&mut self, line: &[u8], separator: u8) {
        let mut bytes = line.iter().copied().peekable();
        let mut field_is_blank = !self.in_quotes;
        while let Some(byte) = bytes.next() {
            if byte == b'"' && self.in_quotes {
                self.in_quotes = bytes.next_if_eq(&b'"').is_some();
                self.text.extend(self.in_quotes.then_some(b'"'));
            } else if byte == b'"' && field_is_blank {
                (self.in_quotes, field_is_blank) = (true, false);
            } else if byte == separator && !self.in_quotes {
                self.ends.push(self.text.len());
                self.text.push(byte);
                field_is_blank = true;
            } else {
                self.text.push(byte);
                field_is_blank &= byte == b' ';
            }
        }
        self.ends.push(self.text.len());
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn byte_count(&self) -> usize {
        self.text.len()
    }

    /// A field without the spaces around it. A field that the row lacks is empty.
    pub fn bytes(&self, index: usize) -> &[u8] {
        let Some(&end) = self.ends.get(index) else { return &[] };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before] + 1);
        self.text[start..end].trim_ascii()
    }

    pub fn text(&self, index: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(index))
    }

    /// Whether every field from `index` on is empty.
    pub fn is_blank_from(&self, index: usize) -> bool {
        (index..self.count()).all(|index| self.bytes(index).is_empty())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn split(text: &str) -> Vec<String> {
        let (mut fields, mut lines) = (Fields::default(), text.split('\n'));
        fields.split(lines.next().unwrap().as_bytes(), b',');
        while fields.is_open() {
            fields.extend(lines.next().unwrap().as_bytes(), b',');
        }
        (0..fields.count()).map(|index| fields.text(index).into_owned()).collect()
    }

    #[test]
    fn quotes_open_a_field_after_spaces_but_not_after_text() {
        assert_eq!(split(r#"a, "b,""c""" ,5" wide,"#), ["a", r#"b,"c""#, r#"5" wide"#, ""]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn whatever_the_csv_crate_writes_comes_back(row in prop::collection::vec("[aé,\" \n]{0,6}", 1..6)) {
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(&row).unwrap();
            let written = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            prop_assert_eq!(split(&written), row.iter().map(|field| field.trim()).collect::<Vec<_>>());
        }
    }
}
