//! One board of a round: the engine's game, its colours, and the pause while lines vanish.

use std::collections::VecDeque;

use crate::engine::{Effect, Game, Garbage, Key, LiveGame, Lock, Turn};
use crate::tui::screen::{Paint, Scene, callout};

const CLEAR_FRAMES: u32 = 12;
/// Frames until a held soft drop repeats, and between the repeats that the engine does not make.
const FIRST_REPEAT: u32 = 8;
const REPEAT: u32 = 2;
/// Far more keys than hands can press while lines vanish.
const MAX_WAITING: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Tap(Key),
    Down(Key),
    Up(Key),
    /// Repeat this key until it is up or the piece locks.
    Carry(Key),
}

pub(super) struct Side {
    live: LiveGame<'static>,
    paint: Paint,
    garbage: Option<Garbage>,
    /// The board with its full rows, and the frames that it has been shown for.
    clearing: Option<(Scene, u32)>,
    /// Keys pressed meanwhile, which are meant for the next piece.
    waiting: VecDeque<Command>,
    /// A key, and the frames until it is pressed again.
    repeating: Option<(Key, u32)>,
    /// The name of what the last piece cleared.
    pub(super) callout: String,
    /// How long it has lasted.
    pub(super) frames: u32,
    /// Lines of garbage for the other side to take.
    pub(super) sent: u32,
    /// Whether it has cleared lines or ended since this was last reset.
    pub(super) rang: bool,
}

impl Side {
    pub(super) fn new(game: Game<'static>, garbage: Option<Garbage>) -> Self {
        Self {
            paint: Paint::of(game.board()),
            live: LiveGame::new(game),
            garbage,
            clearing: None,
            waiting: VecDeque::new(),
            repeating: None,
            callout: String::new(),
            frames: 0,
            sent: 0,
            rang: false,
        }
    }

    pub(super) fn game(&self) -> &Game<'static> {
        self.live.game()
    }

    pub(super) fn turn(&self) -> Turn {
        self.live.turn()
    }

    pub(super) fn is_clearing(&self) -> bool {
        self.clearing.is_some()
    }

    pub(super) fn is_over(&self) -> bool {
        !self.is_clearing() && self.live.falling().is_none()
    }

    pub(super) fn receive(&mut self, lines: u32) {
        self.live.receive(lines);
    }

    pub(super) fn obey(&mut self, command: Command) {
        let effect = match command {
            _ if self.is_clearing() => {
                return self.waiting.extend((self.waiting.len() < MAX_WAITING).then_some(command));
            }
            Command::Tap(key) => self.live.press(key),
            Command::Down(key) => {
                if key == Key::SoftDrop {
                    self.repeating = Some((key, FIRST_REPEAT));
                }
                self.live.key_down(key)
            }
            Command::Up(key) => {
                self.repeating.take_if(|(repeating, _)| *repeating == key);
                return self.live.key_up(key);
            }
            Command::Carry(key) => return self.repeating = Some((key, REPEAT)),
        };
        if let Effect::Locked(lock) = effect {
            self.follow(lock);
        }
    }

    /// Lets a frame pass. Without `gravity`, as for a bot, only the clear goes on.
    pub(super) fn frame(&mut self, gravity: bool) {
        self.frames += u32::from(!self.is_over());
        if let Some((_, shown)) = &mut self.clearing {
            *shown += 1;
            if *shown == CLEAR_FRAMES {
                self.clearing = None;
                std::mem::take(&mut self.waiting).into_iter().for_each(|command| self.obey(command));
            }
            return;
        }
        if let Some((key, left)) = self.repeating {
            self.repeating = Some((key, if left == 1 { REPEAT } else { left - 1 }));
            if left == 1 {
                self.obey(Command::Tap(key));
            }
        }
        if gravity && !self.is_clearing() {
            self.obey(Command::Tap(Key::Wait));
        }
    }

    /// In how many frames something may change, if no key is pressed.
    pub(super) fn frames_to_change(&self, gravity: bool) -> Option<u32> {
        match self.repeating {
            _ if self.is_clearing() => Some(REPEAT),
            _ if self.is_over() || !gravity => None,
            repeating => {
                Some((self.live.quiet_frames() + 1).min(repeating.map_or(u32::MAX, |(_, left)| left)))
            }
        }
    }

    pub(super) fn scene(&self, ghost: bool) -> Scene {
        if let Some((scene, shown)) = &self.clearing {
            let half = scene.rules.width().div_ceil(2) + 1;
            return Scene { wiped: half * *shown as usize / CLEAR_FRAMES as usize, ..scene.clone() };
        }
        let (falling, ghost) = (self.live.falling(), self.live.ghost().filter(|_| ghost));
        Scene { falling, ghost, ..self.still() }
    }

    /// The scene with no piece in the air.
    fn still(&self) -> Scene {
        let scene = Scene::of(self.game(), self.paint.clone(), self.garbage.is_some());
        Scene { held_state: self.live.held_state(), ..scene }
    }

    fn follow(&mut self, lock: Lock) {
        let exchange = self.garbage.as_mut().map(|garbage| self.live.settle(lock.clear, garbage));
        let exchange = exchange.unwrap_or_default();
        self.paint.lock(lock.placement);
        if lock.cleared_rows != 0 {
            self.clearing = Some((Scene { clearing: lock.cleared_rows, ..self.still() }, 0));
        }
        self.paint.settle(lock.cleared_rows, exchange.holes().len(), self.live.game().board());
        self.sent += exchange.sent;
        self.rang |= self.is_clearing() || self.is_over();
        (self.callout, self.repeating) = (callout(lock.clear), None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Position, Rules};

    fn side(board: &str, pieces: &str) -> Side {
        let rules = Box::leak(Box::new(Rules::preset("pivot").unwrap()));
        Side::new(Game::from_sequence(Position::parse(rules, board).unwrap(), pieces.parse().unwrap()), None)
    }

    #[test]
    fn full_rows_are_wiped_from_the_middle_and_keys_wait_for_the_next_piece() {
        let mut side = side("####.#####", "IOO");
        side.obey(Command::Tap(Key::HardDrop));
        side.obey(Command::Tap(Key::HardDrop));
        let mut wiped = Vec::new();
        while side.is_clearing() {
            assert_eq!((side.scene(true).clearing, side.game().totals().pieces), (1, 1));
            wiped.push(side.scene(true).wiped);
            side.frame(true);
        }
        wiped.dedup();
        assert_eq!((wiped, side.game().totals().pieces), (vec![0, 1, 2, 3, 4, 5], 2));
    }

    #[test]
    fn a_held_soft_drop_ends_with_its_piece() {
        let mut side = side("#.........", "OOO");
        side.obey(Command::Down(Key::SoftDrop));
        (0..120).for_each(|_| side.frame(true));
        assert_eq!(side.game().totals().pieces, 1);
        assert!(side.scene(true).falling.unwrap().y() > 15);
    }

    #[test]
    fn an_idle_board_sleeps_until_its_piece_falls() {
        assert_eq!(side("#.........", "O").frames_to_change(true), Some(48));
    }
}
