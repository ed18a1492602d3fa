//! A versus game as an environment for two agents.

use std::sync::Arc;

use super::duel::{Duel, OwnedDuel};
use crate::bot::View;
use crate::engine::{OwnedGame, Pace};
use crate::env::{Actions, Episodes, Events, Observations};
use crate::eval::{Evaluator, Feature};
use crate::input::InputError;
use crate::results::{End, GameResult};

/// Two agents who take turns in a versus game with garbage. An action is a whole move, numbered by [`Actions`].
///
/// Seed `s` gives the game that a [`Tournament`](super::Tournament) plays on that seed. If the game has a
/// clock, a seat may move several times in a row.
///
/// ```
/// use tetris_sim::Rules;
/// use tetris_sim::env::{Episodes, Reward};
/// use tetris_sim::versus::VersusEnv;
///
/// let episodes = Episodes::new(Rules::preset("ppt")?).reward(Reward::new([("win", 1.0)])?);
/// let (mut env, mut wins) = (VersusEnv::new(episodes)?, 0.0);
/// env.reset(Some(7));
/// while let Some(seat) = env.to_move() {
///     let mask = env.observe().action_masks;
///     let mut legal = (0..env.actions().count()).filter(|action| mask[seat * env.actions().count() + action] == 1);
///     wins += env.step(if seat == 0 { legal.next() } else { legal.last() }.unwrap())?.iter().sum::<f64>();
/// }
/// assert_eq!(wins, 1.0);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
pub struct VersusEnv {
    episodes: Episodes,
    actions: Actions,
    features: Vec<Feature>,
    paces: [Option<Pace>; 2],
    seed: u64,
    duel: OwnedDuel,
}

impl VersusEnv {
    /// An environment at the start of game 0. It fails if the rules have no attack.
    pub fn new(episodes: Episodes) -> Result<Self, InputError> {
        let episodes = episodes.checked()?;
        super::tournament::check_attack(episodes.rules())?;
        let (actions, duel) = (Actions::new(episodes.rules()), start(&episodes, 0, [None; 2]));
        Ok(Self { episodes, actions, features: Vec::new(), paces: [None; 2], seed: 0, duel })
    }

    /// Sets the features that are observed for every action.
    #[must_use]
    pub fn features(self, features: &[Feature]) -> Self {
        Self { features: features.to_vec(), ..self }
    }

    /// Sets the layers of the actions. See [`Actions`].
    pub fn layers(self, layers: usize) -> Result<Self, InputError> {
        Ok(Self { actions: self.actions.with_layers(layers)?, ..self })
    }

    /// Sets the pieces per second of each seat, and starts the game again.
    pub fn paces(mut self, [first, second]: [f64; 2]) -> Result<Self, InputError> {
        self.paces = [Some(first.try_into()?), Some(second.try_into()?)];
        self.reset(Some(self.seed));
        Ok(self)
    }

    /// How the moves are numbered.
    pub fn actions(&self) -> Actions {
        self.actions
    }

    /// The seed of the game.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Starts a new game, with this seed or else with the one after the last game's.
    pub fn reset(&mut self, seed: Option<u64>) {
        self.seed = seed.unwrap_or(self.seed.wrapping_add(1));
        self.duel = start(&self.episodes, self.seed, self.paces);
    }

    /// The seat whose turn it is, or `None` if the game is over.
    pub fn to_move(&self) -> Option<usize> {
        self.duel.borrow_dependent().to_move()
    }

    /// How each seat's board ended and its result, once the game is over.
    pub fn results(&self) -> Option<[(End, GameResult); 2]> {
        let duel = self.duel.borrow_dependent();
        let [first, second] = duel.results()?;
        Some([(duel.end(0)?, first), (duel.end(1)?, second)])
    }

    /// A copy of each seat's game.
    pub fn games(&self) -> [OwnedGame; 2] {
        [0, 1].map(|seat| OwnedGame::from(self.duel.borrow_dependent().game(seat)))
    }

    /// Both boards, by seat. Only the seat whose turn it is has legal actions.
    pub fn observe(&self) -> Observations {
        let duel = self.duel.borrow_dependent();
        let mut seen =
            Observations::with_actions(&[duel.game(0), duel.game(1)], self.actions, &self.features);
        for seat in (0..2).filter(|&seat| duel.to_move() != Some(seat)) {
            let (count, width) = (self.actions.count(), self.features.len());
            seen.action_masks[seat * count..][..count].fill(0);
            seen.features[seat * count * width..][..count * width].fill(0.0);
        }
        seen
    }

    /// Plays a move for the seat whose turn it is, and returns the reward of each seat. An illegal action
    /// forfeits the game. It fails if the game is over.
    pub fn step(&mut self, action: usize) -> Result<[f64; 2], InputError> {
        let mover = self.to_move().ok_or_else(Episodes::is_over)?;
        let actions = self.actions;
        let clear = self.duel.with_dependent_mut(|_, duel| {
            let chosen = View::new(duel.game(mover), Evaluator::default())
                .and_then(|view| actions.find(&view, action));
            let played = chosen.and_then(|chosen| duel.play(chosen).ok());
            if played.is_none() {
                duel.fail(End::IllegalMove);
            }
            played.map(|played| played.clear)
        });
        let results = self.duel.borrow_dependent().results();
        Ok([0, 1].map(|seat| {
            let result = results.map(|results| results[seat]);
            self.episodes.reward_for(Events {
                clear: clear.filter(|_| seat == mover),
                lost: matches!(result, Some(GameResult::Loss | GameResult::Forfeit)),
                won: matches!(result, Some(GameResult::Win | GameResult::WinByForfeit)),
            })
        }))
    }
}

fn start(episodes: &Episodes, seed: u64, paces: [Option<Pace>; 2]) -> OwnedDuel {
    OwnedDuel::new(Arc::clone(&episodes.rules), |rules| {
        Duel::new(episodes.scenario.game(rules, seed), paces, seed, true, episodes.max_pieces)
    })
}

impl Clone for VersusEnv {
    fn clone(&self) -> Self {
        let duel = OwnedDuel::copy(&self.episodes.rules, self.duel.borrow_dependent());
        Self { episodes: self.episodes.clone(), features: self.features.clone(), duel, ..*self }
    }
}

impl std::fmt::Debug for VersusEnv {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("VersusEnv").field("duel", self.duel.borrow_dependent()).finish_non_exhaustive()
    }
}
