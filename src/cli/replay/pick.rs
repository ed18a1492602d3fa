//! Which of a seed's games `--bot` picks.

use super::rows::SavedRow;
use super::sources::spec_of;
use crate::bot::spec::outside_command;
use crate::bot::{Player, Registry};
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::results::manifest::Settings;

/// One `--bot`.
pub(super) struct Word<'a> {
    pub text: &'a str,
    /// The bot, if it is a spec of one that needs no program started.
    pub player: Option<Player>,
    /// The names in the file that it means. `None` for a spec of a bot that is to stand in.
    names: Option<Vec<String>>,
}

impl<'a> Word<'a> {
    /// It means the bots that it names, or else those that it is a spec of.
    fn new(
        text: &'a str,
        games: &[Vec<SavedRow>],
        registry: &Registry,
        settings: Option<&Settings>,
    ) -> (Self, Option<InputError>) {
        let (text, found) = (text.trim(), registry.find(text));
        let is_outside = outside_command(text).is_some();
        let named =
            |row: &SavedRow| row.labels.bot == text || is_outside && spec_of(row, settings).trim() == text;
        let same = |row: &SavedRow| found.as_ref().is_ok_and(|player| player.id() == row.labels.bot_id);
        let names_where = |means: &dyn Fn(&SavedRow) -> bool| {
            let names = games.iter().flatten().filter(|row| means(row)).map(|row| row.labels.bot.clone());
            Some(names.collect::<Vec<_>>()).filter(|names| !names.is_empty())
        };
        let names = names_where(&named).or_else(|| names_where(&same));
        let error = found.as_ref().err().filter(|_| !is_outside).cloned();
        (Self { text, player: found.ok(), names }, error)
    }

    fn means(&self, row: &SavedRow) -> bool {
        self.names.as_ref().is_none_or(|names| names.contains(&row.labels.bot))
    }

    /// The one that was given for the row in `seat` of a game that they picked.
    pub fn for_row<'w>(words: &'w [Self], seat: usize, row: &SavedRow) -> Option<&'w Self> {
        words.get(seat).or(words.first()).filter(|word| word.means(row))
    }
}

/// With one word, the games that its bot played. With two, those with their bots in that order.
pub(super) fn pick<'a>(
    mut games: Vec<Vec<SavedRow>>,
    typed: &'a [String],
    registry: &Registry,
    settings: Option<&Settings>,
) -> Result<(Vec<Vec<SavedRow>>, Vec<Word<'a>>), InputError> {
    if games.iter().any(|game| game.len() < typed.len()) {
        return Err(InputError::new("give --bot once, or twice for a versus game"));
    }
    let mut names: Vec<String> = Vec::new();
    for name in games.iter().flatten().map(|row| quoted(&row.labels.bot)) {
        names.extend((names.len() < 10 && !names.contains(&name)).then_some(name));
    }
    let (words, errors): (Vec<_>, Vec<_>) =
        typed.iter().map(|text| Word::new(text, &games, registry, settings)).unzip();
    games.retain(|game| match &words[..] {
        [word] => game.iter().any(|row| word.means(row)),
        words => words.iter().zip(game).all(|(word, row)| word.means(row)),
    });
    // A bot can only stand in where there is no doubt for which.
    let is_one_seat = games.len() == 1 && games[0].len() == words.len();
    let mut strangers = words.iter().zip(errors).filter(|(word, _)| word.names.is_none());
    if let Some((word, error)) = strangers.find(|(_, error)| error.is_some() || !is_one_seat) {
        let why = error.map_or(String::new(), |error| format!(". As a spec: {error}"));
        let cause =
            format!("{} did not play this seed; its bots are {}{why}", quoted(word.text), names.join(", "));
        return Err(InputError::new(cause));
    }
    if games.is_empty() {
        let seats: Vec<_> = words.iter().map(|word| quoted(word.text)).collect();
        return Err(InputError::new(format!(
            "this seed has no game of {}, in that order",
            seats.join(" against ")
        )));
    }
    Ok((games, words))
}
