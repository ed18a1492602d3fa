//! The bot to play against, under rules that the options can change from game to game.

use crate::bot::{Player, Registry};
use crate::cli::options::ExternalArgs;
use crate::engine::Rules;
use crate::input::InputError;
use crate::tbp::{self, PieceSource};

#[derive(Clone)]
pub(super) struct Recruit {
    player: Player,
    /// An outside bot is told the rules as it starts: these, and how to start it again.
    told: Option<(Rules, ExternalArgs, PieceSource)>,
}

impl Recruit {
    pub(super) fn find(
        spec: &str,
        registry: &Registry,
        rules: Rules,
        outside: &ExternalArgs,
        dealing: PieceSource,
    ) -> Result<Self, InputError> {
        let player = outside.players_dealt(registry, &[spec], &rules, dealing)?.remove(0);
        Ok(Self { player, told: tbp::command_in(spec).map(|_| (rules, outside.clone(), dealing)) })
    }

    pub(super) fn name(&self) -> &str {
        self.player.name()
    }

    /// It may have to start a program, and wait for it.
    pub(super) fn under(self, rules: &Rules) -> Result<Player, InputError> {
        match &self.told {
            Some((told, outside, dealing)) if told != rules => {
                Self::find(self.name(), &Registry::builtin(), rules.clone(), outside, *dealing)
                    .map(|new| new.player)
            }
            _ => Ok(self.player),
        }
    }
}

#[cfg(test)]
impl From<Player> for Recruit {
    fn from(player: Player) -> Self {
        Self { player, told: None }
    }
}
