//! Targets for the files that `play` keeps.

use super::{Verdict, assert_printable};
use crate::input::encoding::decode;
use crate::tui::play::Options;
use crate::tui::scores::{self, Book};
use crate::tui::user_file::UserFile;

pub(super) fn scores(bytes: &[u8]) -> Verdict {
    let book = Book::parse(&decode(bytes)?)?;
    assert_eq!(Book::parse(&book.text()).as_ref().map(|again| &again.scores), Ok(&book.scores));
    book.rankings().iter().for_each(|ranking| assert_printable(&scores::as_text(ranking, 20)));
    Ok(())
}

pub(super) fn options(bytes: &[u8]) -> Verdict {
    let options = Options::parse(&decode(bytes)?)?;
    assert_eq!(Options::parse(&options.text()), Ok(options));
    Ok(())
}
