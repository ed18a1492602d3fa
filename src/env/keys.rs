//! The environment in which one action is a key press.

use super::episodes::Judgement;
use super::{Episodes, Observations};
use crate::engine::{Effect, Key, LiveGame, OwnedLiveGame};
use crate::input::InputError;

/// One board that is played by key presses, under gravity. A new one is as after a reset with seed 0.
///
/// A step presses a key, and then lets some frames pass. It ends early if the piece locks, so at most one
/// piece locks per step. A key that the rules do not have does nothing.
///
/// ```
/// use tetris_sim::env::{Episodes, KeyEnv};
/// use tetris_sim::{Key, Rules};
///
/// let mut env = KeyEnv::new(Episodes::new(Rules::preset("guideline")?), 1)?;
/// env.step(Key::Left)?;
/// assert_eq!(env.observe().falling.iter().sum::<u8>(), 4);
/// assert!(env.step(Key::HardDrop)?.locked);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeyEnv {
    episodes: Episodes,
    frames_per_step: u32,
    live: OwnedLiveGame,
    seed: u64,
    is_over: bool,
}

/// The result of one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyStep {
    /// The reward.
    pub reward: f64,
    /// Whether the game was lost or reached its goal.
    pub terminated: bool,
    /// Whether the game reached the cap on pieces.
    pub truncated: bool,
    /// Whether a piece locked.
    pub locked: bool,
}

impl KeyEnv {
    /// The key of each entry of the action mask.
    pub const KEYS: &[Key] = &[
        Key::Wait,
        Key::Left,
        Key::Right,
        Key::Clockwise,
        Key::Anticlockwise,
        Key::SoftDrop,
        Key::HardDrop,
        Key::Hold,
        Key::HalfTurn,
    ];

    /// The observed rows above the visible ones, where pieces spawn.
    pub const SPAWN_ROWS: usize = 4;

    const MAX_FRAMES_PER_STEP: u32 = 3600;

    /// An environment in which from 1 to 3,600 frames pass after each key.
    pub fn new(episodes: Episodes, frames_per_step: u32) -> Result<Self, InputError> {
        let episodes = episodes.checked()?;
        if !(1..=Self::MAX_FRAMES_PER_STEP).contains(&frames_per_step) {
            return Err(InputError::new(format!(
                "the frames per step must be from 1 to {}, not {frames_per_step}",
                Self::MAX_FRAMES_PER_STEP
            )));
        }
        Ok(Self {
            live: OwnedLiveGame::new(episodes.start(0)),
            episodes,
            frames_per_step,
            seed: 0,
            is_over: false,
        })
    }

    /// The seed and the game of the episode.
    pub fn game(&self) -> (u64, &OwnedLiveGame) {
        (self.seed, &self.live)
    }

    /// Starts a new episode, with this seed or else with the one after the last episode's.
    pub fn reset(&mut self, seed: Option<u64>) {
        self.seed = seed.unwrap_or(self.seed.wrapping_add(1));
        (self.live, self.is_over) = (OwnedLiveGame::new(self.episodes.start(self.seed)), false);
    }

    /// What the agent sees now. The mask has waiting, and the keys that would have an effect.
    pub fn observe(&self) -> Observations {
        let live = self.live.live();
        let (width, rows) = (live.game().board().width(), live.game().board().height() + Self::SPAWN_ROWS);
        let mut seen = Observations::of_games(&[live.game()], rows);
        seen.falling = vec![0; rows * width];
        for (x, y) in live.falling().iter().flat_map(|falling| falling.cells()).filter(|&(_, y)| y < rows) {
            seen.falling[(rows - 1 - y) * width + x] = 1;
        }
        let is_useful = |&key: &Key| match key {
            Key::Wait => live.falling().is_some(),
            _ => LiveGame::clone(live).press(key) != Effect::Nothing,
        };
        seen.action_masks = Self::KEYS.iter().map(|key| is_useful(key).into()).collect();
        seen
    }

    /// Presses `key`, and lets the frames pass. It fails if the episode is over.
    pub fn step(&mut self, key: Key) -> Result<KeyStep, InputError> {
        if self.is_over {
            return Err(Episodes::is_over());
        }
        let frames = std::iter::repeat_n(Key::Wait, self.frames_per_step as usize);
        let mut keys = (key != Key::Wait).then_some(key).into_iter().chain(frames);
        let clear = keys.find_map(|key| match self.live.press(key) {
            Effect::Locked(lock) => Some(lock.clear),
            _ => None,
        });
        let live = self.live.live();
        let Judgement { reward, terminated, truncated } =
            self.episodes.judge(live.game(), live.turn(), clear);
        self.is_over = terminated || truncated;
        Ok(KeyStep { reward, terminated, truncated, locked: clear.is_some() })
    }
}
