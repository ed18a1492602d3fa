//! Reading rules, boards and sequences from files. The engine itself never touches a file.

use std::path::Path;

use crate::engine::{Position, Rules, Sequence, split_overrides};
use crate::input::encoding::check_is_text;
use crate::input::file::{TYPED_FILE_LIMIT, is_path, load_file, naming_file, open_text};
use crate::input::{InputError, InputWarning};

const SEQUENCE_LIMIT: u64 = 256 << 20;

impl Rules {
    /// Finds a preset by its name, or else a rules file by its path. Either may be followed by
    /// `:key=value,...`, so this also accepts a value from the `rules` column of the results.
    ///
    /// ```
    /// use tetris_sim::Rules;
    ///
    /// assert_eq!(Rules::find("research:height=10")?.height(), 10);
    /// # Ok::<(), tetris_sim::InputError>(())
    /// ```
    pub fn find(spec: &str) -> Result<Rules, InputError> {
        Rules::find_with_warnings(spec, &mut Vec::new())
    }

    /// Like [`find`](Self::find), and adds any warnings about the file to `warnings`.
    pub fn find_with_warnings(spec: &str, warnings: &mut Vec<InputWarning>) -> Result<Rules, InputError> {
        let (name, overrides) = Rules::split_spec(spec);
        let rules = match Rules::preset(name) {
            Err(_) if is_path(name) => {
                load_file(Path::new(name), TYPED_FILE_LIMIT, warnings, |text, warnings| {
                    Rules::parse_with_warnings(name, text, warnings)
                })
            }
            preset => preset,
        };
        rules?.with_settings(overrides)
    }

    /// Splits what [`find`](Self::find) takes into the name or path, and the overrides after it.
    pub(crate) fn split_spec(spec: &str) -> (&str, Option<&str>) {
        match split_overrides(spec) {
            Some((name, overrides)) if !Path::new(spec).is_file() => (name, Some(overrides)),
            _ => (spec, None),
        }
    }
}

impl<'r> Position<'r> {
    /// Reads a board file of at most 1 MiB, as [`parse`](Self::parse) reads text, and adds any warnings
    /// about the file to `warnings`.
    pub fn load(
        rules: &'r Rules,
        path: impl AsRef<Path>,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Self, InputError> {
        load_file(path.as_ref(), TYPED_FILE_LIMIT, warnings, |text, warnings| {
            Position::parse_with_warnings(rules, text, warnings)
        })
    }
}

impl Sequence {
    /// Reads a sequence file of at most 256 MiB, and adds any warnings about the file to `warnings`.
    ///
    /// A piece that `rules` never deal is an error. The text is not kept in memory, only the pieces.
    pub fn load(
        rules: &Rules,
        path: impl AsRef<Path>,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Self, InputError> {
        naming_file(path.as_ref(), warnings, |warnings| read_sequence(rules, path.as_ref(), warnings))
    }
}

fn read_sequence(
    rules: &Rules,
    path: &Path,
    warnings: &mut Vec<InputWarning>,
) -> Result<Sequence, InputError> {
    let mut text = open_text(path, SEQUENCE_LIMIT)?;
    let mut parser = Sequence::parser(Some(rules));
    let parsed = loop {
        let chunk = text.next_chunk()?;
        if chunk.is_empty() {
            break parser.finish(warnings);
        }
        check_is_text(chunk.as_bytes())?;
        if let Err(error) = parser.push(chunk) {
            break Err(error);
        }
    };
    warnings.extend(text.warning());
    parsed
}
