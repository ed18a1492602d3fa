//! One player's board: the engine's game, its colours, and the animation of a line clear.

use std::collections::VecDeque;

use crate::engine::{Effect, Game, Garbage, Key, Lock, OwnedGame, OwnedLiveGame, Turn};
use crate::tui::screen::{Scene, Tiles, clear_label};

/// The length of the animation, under rules that have no clock.
const CLEAR_FRAMES: u32 = 12;
/// The engine repeats only left and right. For other repeats, this is the delay in frames before the first.
const FIRST_REPEAT: u32 = 8;
/// The frames between later repeats.
const REPEAT: u32 = 2;
/// Far more keys than a person can press during the animation.
const MAX_BUFFERED: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Tap(Key),
    Down(Key),
    Up(Key),
    /// Repeats this key until it is released or the piece locks.
    EmulateRepeat(Key),
}

pub(super) struct Playfield {
    owned: OwnedLiveGame,
    tiles: Tiles,
    garbage: Option<Garbage>,
    clearing: Option<ClearAnimation>,
    /// Keys pressed during the animation. They are applied to the next piece.
    buffered: VecDeque<Command>,
    /// A key, and the frames until it is pressed again.
    repeating: Option<(Key, u32)>,
    /// The name of the last clear, such as `Tetris`.
    pub(super) clear_label: String,
    /// How long the game has lasted.
    pub(super) frames: u32,
    /// Lines of garbage that have not yet been delivered to the other board.
    pub(super) sent: u32,
    /// Set when lines are cleared or the game ends.
    pub(super) bell_pending: bool,
}

/// The engine removes full rows at once, but the screen keeps showing them for a few frames.
struct ClearAnimation {
    /// The board before the rows were removed.
    tiles: Tiles,
    /// Bit `y` is set for each full row.
    rows: u64,
    frames_shown: u32,
    length: u32,
}

impl Playfield {
    pub(super) fn new(game: OwnedGame, garbage: Option<Garbage>) -> Self {
        let (tiles, mut owned) = (Tiles::of(game.game().board()), OwnedLiveGame::new(game));
        owned.set_real_time(0);
        Self {
            tiles,
            owned,
            garbage,
            clearing: None,
            buffered: VecDeque::new(),
            repeating: None,
            clear_label: String::new(),
            frames: 0,
            sent: 0,
            bell_pending: false,
        }
    }

    pub(super) fn game(&self) -> &Game<'_> {
        self.owned.live().game()
    }

    pub(super) fn to_owned_game(&self) -> OwnedGame {
        self.owned.to_game()
    }

    pub(super) fn turn(&self) -> Turn {
        self.owned.live().turn()
    }

    pub(super) fn is_clearing(&self) -> bool {
        self.clearing.is_some()
    }

    pub(super) fn is_over(&self) -> bool {
        !self.is_clearing() && self.owned.live().falling().is_none()
    }

    pub(super) fn receive(&mut self, lines: u32) {
        self.owned.receive(lines);
    }

    pub(super) fn apply(&mut self, command: Command) {
        if self.is_clearing() {
            if self.buffered.len() < MAX_BUFFERED {
                self.buffered.push_back(command);
            }
            return;
        }
        let effect = match command {
            Command::Tap(key) => self.owned.press(key),
            Command::Down(key) => {
                if key == Key::SoftDrop {
                    self.repeating = Some((key, FIRST_REPEAT));
                }
                self.owned.key_down(key)
            }
            Command::Up(key) => {
                self.repeating.take_if(|(repeating, _)| *repeating == key);
                return self.owned.key_up(key);
            }
            Command::EmulateRepeat(key) => return self.repeating = Some((key, REPEAT)),
        };
        if let Effect::Locked(lock) = effect {
            self.after_lock(lock);
        }
    }

    /// Advances by one frame. A bot's board has no `gravity`, so only its animation advances.
    pub(super) fn frame(&mut self, gravity: bool) {
        self.frames += u32::from(!self.is_over());
        self.owned.set_real_time(self.frames.into());
        if let Some(animation) = &mut self.clearing {
            animation.frames_shown += 1;
            if animation.frames_shown == animation.length {
                self.clearing = None;
                std::mem::take(&mut self.buffered).into_iter().for_each(|command| self.apply(command));
            }
            return;
        }
        if let Some((key, left)) = self.repeating {
            self.repeating = Some((key, if left == 1 { REPEAT } else { left - 1 }));
            if left == 1 {
                self.apply(Command::Tap(key));
            }
        }
        if gravity && !self.is_clearing() {
            self.apply(Command::Tap(Key::Wait));
        }
    }

    /// The number of frames until something may change, if no key is pressed.
    pub(super) fn frames_to_change(&self, gravity: bool) -> Option<u32> {
        match self.repeating {
            _ if self.is_clearing() => Some(REPEAT),
            _ if self.is_over() || !gravity => None,
            repeating => {
                Some((self.owned.live().quiet_frames() + 1).min(repeating.map_or(u32::MAX, |(_, left)| left)))
            }
        }
    }

    pub(super) fn scene(&self, ghost: bool) -> Scene<'_> {
        if let Some(ClearAnimation { tiles, rows, frames_shown, length }) = &self.clearing {
            let half = self.game().board().width().div_ceil(2) + 1;
            let wiped = half * *frames_shown as usize / *length as usize;
            return Scene { tiles: tiles.clone(), clearing: *rows, wiped, ..self.base_scene() };
        }
        let (falling, ghost) = (self.owned.live().falling(), self.owned.live().ghost().filter(|_| ghost));
        Scene { falling, ghost, ..self.base_scene() }
    }

    /// The scene without a falling piece.
    fn base_scene(&self) -> Scene<'_> {
        let scene = Scene::of(self.game(), self.tiles.clone(), self.garbage.is_some());
        Scene { held_state: self.owned.live().held_state(), ..scene }
    }

    fn after_lock(&mut self, lock: Lock) {
        let mut exchange = self.game().entered();
        if let Some(garbage) = &mut self.garbage {
            exchange = exchange.followed_by(self.owned.settle(lock.clear, garbage));
        }
        self.tiles.lock(lock.placement);
        let length = self.game().timing().map_or(CLEAR_FRAMES, |timing| timing.clear_delay(&lock.clear));
        if lock.cleared_rows != 0 && length > 0 {
            self.clearing = Some(ClearAnimation {
                tiles: self.tiles.clone(),
                rows: lock.cleared_rows,
                frames_shown: 0,
                length,
            });
        }
        self.tiles.settle(lock.cleared_rows, exchange.holes().len(), self.owned.live().game().board());
        self.sent += exchange.sent;
        self.bell_pending |= lock.cleared_rows != 0 || self.is_over();
        (self.clear_label, self.repeating) = (clear_label(lock.clear, lock.placement.piece()), None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Position, Rules};

    fn playfield(board: &str, pieces: &str) -> Playfield {
        let rules = Rules::preset("pivot").unwrap();
        let game = Game::from_sequence(Position::parse(&rules, board).unwrap(), pieces.parse().unwrap());
        Playfield::new(OwnedGame::from(&game), None)
    }

    #[test]
    fn full_rows_are_wiped_from_the_middle_and_keys_wait_for_the_next_piece() {
        let mut playfield = playfield("####.#####", "IOO");
        playfield.apply(Command::Tap(Key::HardDrop));
        playfield.apply(Command::Tap(Key::HardDrop));
        let mut wiped = Vec::new();
        while playfield.is_clearing() {
            assert_eq!((playfield.scene(true).clearing, playfield.game().totals().pieces), (1, 1));
            wiped.push(playfield.scene(true).wiped);
            playfield.frame(true);
        }
        wiped.dedup();
        assert_eq!((wiped, playfield.game().totals().pieces), (vec![0, 1, 2, 3, 4, 5], 2));
    }

    #[test]
    fn a_held_soft_drop_ends_with_its_piece() {
        let mut playfield = playfield("#.........", "OOO");
        playfield.apply(Command::Down(Key::SoftDrop));
        (0..120).for_each(|_| playfield.frame(true));
        assert_eq!(playfield.game().totals().pieces, 1);
        assert!(playfield.scene(true).falling.unwrap().y() > 15);
    }

    #[test]
    fn an_idle_board_sleeps_until_its_piece_falls() {
        assert_eq!(playfield("#.........", "O").frames_to_change(true), Some(48));
    }
}
