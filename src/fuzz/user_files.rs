//! Targets for the scores and options files.

use super::{Verdict, assert_printable};
use crate::input::encoding::decode;
use crate::tui::play::Options;
use crate::tui::scores::{self, ScoreFile};
use crate::tui::user_file::UserFile;

pub(super) fn scores(bytes: &[u8]) -> Verdict {
    let file = ScoreFile::parse(&decode(bytes)?, &mut Vec::new())?;
    assert_eq!(
        ScoreFile::parse(&file.to_text(), &mut Vec::new()).as_ref().map(|again| &again.scores),
        Ok(&file.scores)
    );
    file.rankings().iter().for_each(|ranking| assert_printable(&scores::text(ranking, 20)));
    Ok(())
}

pub(super) fn options(bytes: &[u8]) -> Verdict {
    let options = Options::parse(&decode(bytes)?, &mut Vec::new())?;
    assert_eq!(Options::parse(&options.to_text(), &mut Vec::new()), Ok(options));
    Ok(())
}
