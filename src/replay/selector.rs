//! Selecting games of a seed by the bots that played them.

use super::resolver::saved_spec;
use super::rows::SavedRow;
use crate::bot::{Player, Registry};
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::results::manifest::Settings;
use crate::tbp::ExternalBot;

/// The rows of one game, by seat.
type GameRows = Vec<SavedRow>;

/// A bot as the caller gave it.
#[derive(Clone, Debug)]
pub(super) enum BotChoice {
    /// A name in the file, or a spec.
    Spec(String),
    Player(Box<Player>),
}

/// A [`BotChoice`] that has been looked up in the registry and in the file.
pub(super) struct BotSelector<'a> {
    pub(super) text: &'a str,
    /// Whether `text` is the command of an external bot, which has not been started.
    pub(super) is_command: bool,
    /// The bot, or why `text` is not the spec of one.
    pub(super) player: Result<Player, InputError>,
    /// The names in the file that it selects. If there are none, it is a substitute for the saved bot.
    names: Vec<String>,
}

impl<'a> BotSelector<'a> {
    /// Selects the rows with that name, or if there are none, the rows with that bot's id.
    fn new(
        choice: &'a BotChoice,
        games: &[GameRows],
        registry: &Registry,
        settings: Option<&Settings>,
    ) -> Self {
        let (text, player, is_command) = match choice {
            BotChoice::Spec(spec) => (spec.trim(), registry.find(spec), ExternalBot::is_spec(spec)),
            BotChoice::Player(player) => (player.name(), Ok(Player::clone(player)), false),
        };
        let names_where = |selects: &dyn Fn(&SavedRow) -> bool| -> Vec<String> {
            games.iter().flatten().filter(|row| selects(row)).map(|row| row.labels.bot.clone()).collect()
        };
        let mut names = names_where(&|row| {
            row.labels.bot == text || is_command && saved_spec(row, settings).trim() == text
        });
        if let (true, Ok(player)) = (names.is_empty(), &player) {
            names = names_where(&|row| row.labels.bot_id == player.id());
        }
        Self { text, is_command, player, names }
    }

    fn is_substitute(&self) -> bool {
        self.names.is_empty()
    }

    fn selects(&self, row: &SavedRow) -> bool {
        self.is_substitute() || self.names.contains(&row.labels.bot)
    }

    /// The selector that applies to the row in `seat` of a selected game.
    pub(super) fn for_row<'s>(selectors: &'s [Self], seat: usize, row: &SavedRow) -> Option<&'s Self> {
        selectors.get(seat).or(selectors.first()).filter(|selector| selector.selects(row))
    }
}

/// One bot selects the games that it played in. Two select the games with those bots in that order.
pub(super) fn select_games<'a>(
    mut games: Vec<GameRows>,
    choices: &'a [BotChoice],
    registry: &Registry,
    settings: Option<&Settings>,
) -> Result<(Vec<GameRows>, Vec<BotSelector<'a>>), InputError> {
    if games.iter().any(|game| game.len() < choices.len()) {
        return Err(InputError::new("too many bots were given; give one, or two for a versus game"));
    }
    let known_bots = list_bots(&games);
    let selectors: Vec<_> =
        choices.iter().map(|choice| BotSelector::new(choice, &games, registry, settings)).collect();
    games.retain(|game| match &selectors[..] {
        [selector] => game.iter().any(|row| selector.selects(row)),
        selectors => selectors.iter().zip(game).all(|(selector, row)| selector.selects(row)),
    });

    // A substitute is allowed only when it is clear which bot it replaces.
    let is_unambiguous = games.len() == 1 && games[0].len() == selectors.len();
    for selector in selectors.iter().filter(|selector| selector.is_substitute()) {
        let cause = format!("{} did not play this seed; its bots are {known_bots}", quoted(selector.text));
        match &selector.player {
            Err(error) if !selector.is_command => {
                return Err(InputError::new(format!("{cause}. It is not a valid spec either: {error}")));
            }
            _ if !is_unambiguous => return Err(InputError::new(cause)),
            _ => {}
        }
    }
    if games.is_empty() {
        let seats: Vec<_> = selectors.iter().map(|selector| quoted(selector.text)).collect();
        let cause = format!("this seed has no game of {}, in that order", seats.join(" against "));
        return Err(InputError::new(cause));
    }
    Ok((games, selectors))
}

/// The first few distinct names, for a message.
fn list_bots(games: &[GameRows]) -> String {
    const MAX_LISTED: usize = 10;
    let mut names = Vec::new();
    for name in games.iter().flatten().map(|row| quoted(&row.labels.bot)) {
        if names.len() < MAX_LISTED && !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(", ")
}
