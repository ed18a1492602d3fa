//! A bot at one side. It thinks on a thread of its own, and its moves are keyed in at a pace.

use std::sync::mpsc::{self, Receiver, Sender};

use super::recruit::Recruit;
use super::side::{Command, Side};
use crate::engine::{Game, Key, Turn};
use crate::eval::Evaluator;
use crate::run::play::{GuardedBot, Stop};
use crate::tui::screen::Waker;

/// It is said to be thinking once it is this many frames late.
const LATE: u32 = 60;

pub(super) struct Opponent {
    pub(super) name: String,
    questions: Sender<Game<'static>>,
    answers: Receiver<Result<Vec<Key>, Stop>>,
    frames_a_piece: u32,
    /// Frames since it was asked.
    waited: u32,
    plan: Option<Plan>,
    pub(super) failure: Option<String>,
}

/// A move's keys, spread over the frames that were left for it when it came.
struct Plan {
    keys: Vec<Key>,
    pressed: usize,
    came_at: u32,
}

impl Opponent {
    /// `pace` is in pieces a second.
    pub(super) fn new(recruit: Recruit, side: &Side, seed: u64, pace: f64, waker: &Waker) -> Self {
        let ((questions, asked), (answer, answers)) = (mpsc::channel::<Game<'static>>(), mpsc::channel());
        let (name, rules) = (recruit.name().to_owned(), side.game().position().rules());
        waker.spawn(move |waker| {
            let play = || -> Result<(), Stop> {
                let player = recruit.under(rules).map_err(|error| Stop::Aborted(error.into()))?;
                let mut bot = GuardedBot::new(player.factory(), rules, seed, Evaluator::default());
                for game in asked {
                    let Turn::Play(piece) = game.turn() else { break };
                    let chosen = bot.choose(&game, piece)?;
                    let keys = game.keys(chosen)?;
                    let _ = answer.send(Ok(keys));
                    waker.wake();
                }
                Ok(())
            };
            let _ = play().map_err(|stop| answer.send(Err(stop)));
            waker.wake();
        });
        let _ = questions.send(side.game().clone());
        let frames_a_piece = (1.0 / pace / rules.frame_duration().as_secs_f64()).round() as u32;
        Self { name, questions, answers, frames_a_piece, waited: 0, plan: None, failure: None }
    }

    pub(super) fn is_late(&self) -> bool {
        self.plan.is_none() && self.waited > self.frames_a_piece + LATE
    }

    /// Takes the bot's answer, if it has come.
    pub(super) fn listen(&mut self) {
        match self.answers.try_recv() {
            Ok(Ok(keys)) => self.plan = Some(Plan { keys, pressed: 0, came_at: self.waited }),
            Ok(Err(Stop::Ended(ending))) => self.failure = Some(format!("{}: {}", ending.end, ending.detail)),
            Ok(Err(Stop::Aborted(error))) => self.failure = Some(error.to_string()),
            Err(_) => {}
        }
    }

    pub(super) fn frame(&mut self, side: &mut Side) {
        self.waited += 1;
        while self.next_key_at().is_some_and(|due| due <= self.waited) && !side.is_clearing() {
            let Some(plan) = &mut self.plan else { return };
            side.obey(Command::Tap(plan.keys[plan.pressed]));
            plan.pressed += 1;
            if plan.pressed == plan.keys.len() {
                (self.plan, self.waited) = (None, 0);
                let _ = self.questions.send(side.game().clone());
            }
        }
    }

    /// In how many frames it presses a key, if it has one to press.
    pub(super) fn frames_to_change(&self) -> Option<u32> {
        self.next_key_at().map(|due| due.saturating_sub(self.waited).max(1))
    }

    fn next_key_at(&self) -> Option<u32> {
        let Plan { keys, pressed, came_at } = self.plan.as_ref()?;
        let spare = self.frames_a_piece.saturating_sub(*came_at) as usize;
        Some(came_at + (spare * (pressed + 1) / keys.len()) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Bot, BotError, Factory, Player, Registry, View};
    use crate::engine::{Move, Rules};
    use crate::tui::screen::Events;

    fn seated(player: &Player, rules: Rules) -> (Opponent, Side) {
        let side = Side::new(Game::new(Box::leak(Box::new(rules)), 3), None);
        (Opponent::new(player.clone().into(), &side, 3, 2.0, &Events::new().waker()), side)
    }

    fn await_answer(opponent: &mut Opponent) {
        while opponent.plan.is_none() && opponent.failure.is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            opponent.listen();
        }
    }

    #[test]
    fn under_every_preset_it_plays_the_game_of_a_run_at_its_pace() {
        let player = Registry::builtin().find("dellacherie").unwrap();
        for rules in Rules::presets() {
            let (mut game, mut bot) = (Game::new(&rules, 3), player.factory().make(&rules, 3));
            let (mut opponent, mut side) = seated(&player, rules.clone());
            for _ in 0..12 {
                game.play(bot.choose(&View::new(&game, Evaluator::default()).unwrap()).unwrap()).unwrap();
                await_answer(&mut opponent);
                for _ in 0..30 {
                    assert_ne!(side.game().totals(), game.totals(), "{}", rules.name());
                    side.frame(false);
                    opponent.frame(&mut side);
                }
                assert_eq!((side.game().board(), side.game().totals()), (game.board(), game.totals()));
            }
        }
    }

    #[derive(Clone, Copy)]
    struct Faulty(fn(&View<'_>) -> Result<Move, BotError>);

    impl Bot for Faulty {
        fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
            self.0(view)
        }
    }

    #[test]
    fn a_panic_or_an_illegal_move_is_a_failure_with_its_reason() {
        let faults = [
            (Faulty(|_| panic!("oops")), "crash: panicked: oops"),
            (Faulty(|view| Ok(Move::after_hold(view.placements()[0]))), "illegal_move: "),
        ];
        for (bot, reason) in faults {
            let (mut opponent, _) =
                seated(&Player::new("faulty", Factory::new(move |_| bot)), Rules::default());
            await_answer(&mut opponent);
            assert!(opponent.failure.unwrap().starts_with(reason));
        }
    }
}
