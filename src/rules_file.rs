//! Reading rules, boards and sequences from files. The engine itself never touches a file.

use std::ffi::OsStr;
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
        Self::load_page(rules, path.as_ref(), None, warnings)
    }

    /// Finds a position as `--board` does: `spec` is a fumen, a link to one, or the path of a file that has
    /// rows or a fumen. `page` chooses a page of a fumen, counted from 1. Without it, a fumen with several
    /// pages gives its first one, and a warning.
    ///
    /// ```
    /// use tetris_sim::{Position, Rules};
    ///
    /// let (rules, mut warnings) = (Rules::default(), Vec::new());
    /// let position = Position::find(&rules, "v115@bhI8KeAgH", None, &mut warnings)?;
    /// assert_eq!(position.board().to_string(), "#########.\n");
    /// # Ok::<(), tetris_sim::InputError>(())
    /// ```
    pub fn find(
        rules: &'r Rules,
        spec: impl AsRef<OsStr>,
        page: Option<usize>,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Self, InputError> {
        let path = Path::new(&spec);
        match path.to_str() {
            Some(text) if Self::has_fumen(text) && !path.exists() => {
                Self::parse_with_warnings(rules, text, page, warnings)
            }
            Some(text) if text.starts_with("http://") || text.starts_with("https://") => {
                Err(InputError::new(
                    "the link has no fumen in it, and links are never opened; open a short link yourself, and copy \
                 the address that has v115@",
                ))
            }
            _ => Self::load_page(rules, path, page, warnings),
        }
    }

    fn load_page(
        rules: &'r Rules,
        path: &Path,
        page: Option<usize>,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Self, InputError> {
        load_file(path, TYPED_FILE_LIMIT, warnings, |text, warnings| {
            Position::parse_with_warnings(rules, text, page, warnings)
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
