//! The bot that a person plays against. It thinks on its own thread, and its moves are entered as key
//! presses at a set pace.

use std::sync::mpsc::{self, Receiver, Sender};

use super::playfield::{Command, Playfield};
use crate::bot::Player;
use crate::engine::{Key, OwnedGame, Turn};
use crate::eval::Evaluator;
use crate::input::ErrorKind;
use crate::input::printable::quoted;
use crate::run::play::{GuardedBot, Stop};
use crate::tui::screen::Waker;

/// The screen says that the bot is thinking once its move is this many frames late.
const THINKING_AFTER_FRAMES: u32 = 60;

pub(super) struct Opponent {
    pub(super) name: String,
    requests: Sender<OwnedGame>,
    responses: Receiver<Result<Vec<Key>, Stop>>,
    frames_per_piece: u32,
    /// Frames since the last request.
    waited: u32,
    schedule: Option<KeySchedule>,
    /// Why it no longer plays: the bot failed, or the harness did.
    stop: Option<Stop>,
}

/// The keys of a move. They are spread over the frames that were left when the move was received.
struct KeySchedule {
    keys: Vec<Key>,
    pressed: usize,
    received_at: u32,
}

impl Opponent {
    /// `pace` is in pieces per second.
    pub(super) fn new(player: &Player, playfield: &Playfield, seed: u64, pace: f64, waker: &Waker) -> Self {
        let (requests, games) = mpsc::channel::<OwnedGame>();
        let (sender, responses) = mpsc::channel();
        let rules = playfield.game().position().rules().clone();
        let frames_per_piece = (1.0 / pace / rules.frame_duration().as_secs_f64()).round() as u32;

        let (factory, error_sender) = (player.factory().clone(), sender.clone());
        let think = move |waker: &Waker| {
            let mut bot = GuardedBot::new(&factory, &rules, seed, Evaluator::default());
            for owned in games {
                let game = owned.game();
                let Turn::Play(piece) = game.turn() else { break };
                let keys = bot.choose(game, piece).and_then(|chosen| Ok(game.keys(chosen)?));
                let has_stopped = keys.is_err();
                let _ = sender.send(keys);
                waker.wake();
                if has_stopped {
                    break;
                }
            }
            Ok(())
        };
        waker.spawn(think, move |error| _ = error_sender.send(Err(Stop::Aborted(error))));
        let _ = requests.send(playfield.to_owned_game());
        let name = player.name().to_owned();
        Self { name, requests, responses, frames_per_piece, waited: 0, schedule: None, stop: None }
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.schedule.is_none() && self.waited > self.frames_per_piece + THINKING_AFTER_FRAMES
    }

    /// Whether the harness has failed. That is not the bot's result, so the game then has no winner.
    pub(super) fn is_aborted(&self) -> bool {
        matches!(self.stop, Some(Stop::Aborted(_)))
    }

    /// Why it no longer plays, if it has stopped.
    pub(super) fn stop_reason(&self) -> Option<String> {
        Some(match self.stop.as_ref()? {
            Stop::Ended(ending) => format!("{}: {}", ending.end, ending.detail),
            Stop::Aborted(error) => error.to_string(),
        })
    }

    pub(super) fn warning(&self) -> Option<String> {
        let (name, reason) = (quoted(&self.name), self.stop_reason()?);
        match &self.stop {
            Some(Stop::Aborted(error)) if error.kind() == ErrorKind::Cancelled => None,
            Some(Stop::Aborted(_)) => Some(format!("the game against {name} has no result: {reason}")),
            _ => Some(format!("bot {name} failed: {reason}")),
        }
    }

    /// Takes the bot's response, if there is one.
    pub(super) fn poll(&mut self) {
        match self.responses.try_recv() {
            Ok(Ok(keys)) => self.schedule = Some(KeySchedule { keys, pressed: 0, received_at: self.waited }),
            Ok(Err(stop)) => self.stop = Some(stop),
            Err(_) => {}
        }
    }

    pub(super) fn frame(&mut self, playfield: &mut Playfield) {
        self.waited += 1;
        while self.next_key_at().is_some_and(|due| due <= self.waited) && !playfield.is_clearing() {
            let Some(schedule) = &mut self.schedule else { return };
            playfield.apply(Command::Tap(schedule.keys[schedule.pressed]));
            schedule.pressed += 1;
            if schedule.pressed == schedule.keys.len() {
                (self.schedule, self.waited) = (None, 0);
                let _ = self.requests.send(playfield.to_owned_game());
            }
        }
    }

    /// In how many frames it presses a key, if it has one to press.
    pub(super) fn frames_to_change(&self) -> Option<u32> {
        self.next_key_at().map(|due| due.saturating_sub(self.waited).max(1))
    }

    fn next_key_at(&self) -> Option<u32> {
        let KeySchedule { keys, pressed, received_at } = self.schedule.as_ref()?;
        let spare = self.frames_per_piece.saturating_sub(*received_at) as usize;
        Some(received_at + (spare * (pressed + 1) / keys.len()) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Bot, BotError, Factory, Registry, View};
    use crate::cancel::Cancel;
    use crate::engine::{Game, Move, Rules};
    use crate::error::Error;
    use crate::tui::play::session::Session;
    use crate::tui::play::setup::Setup;
    use crate::tui::play::{Mode, Options};
    use crate::tui::screen::Events;

    fn waker() -> Waker {
        Events::new(&Cancel::new()).waker()
    }

    fn await_response(opponent: &mut Opponent) {
        while opponent.schedule.is_none() && opponent.stop.is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            opponent.poll();
        }
    }

    #[test]
    fn under_every_preset_it_plays_the_same_game_as_a_run_at_its_pace() {
        let player = Registry::builtin().find("dellacherie").unwrap();
        // The clear delays of ppt are longer than a piece at this pace.
        for rules in Rules::presets().filter(|rules| rules.name() != "ppt") {
            let (mut game, mut bot) = (Game::new(&rules, 3), player.factory().make(&rules, 3));
            let mut playfield = Playfield::new(OwnedGame::from(&game), None);
            let mut opponent = Opponent::new(&player, &playfield, 3, 2.0, &waker());
            for _ in 0..12 {
                game.play(bot.choose(&View::new(&game, Evaluator::default()).unwrap()).unwrap()).unwrap();
                await_response(&mut opponent);
                for _ in 0..30 {
                    assert_ne!(playfield.game().totals().pieces, game.totals().pieces, "{}", rules.name());
                    playfield.frame(false);
                    opponent.frame(&mut playfield);
                }
                // The screen's clock is the real time.
                let totals = crate::Totals { frames: game.totals().frames(), ..*playfield.game().totals() };
                assert_eq!((playfield.game().board(), &totals), (game.board(), game.totals()));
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

    /// A game with garbage, one frame after the bot's first response.
    fn session_against(bot: Faulty) -> Session {
        let setup = Setup {
            rules: Rules::default(),
            options: Options { garbage: true, ..Options::default() },
            bot: Player::new("faulty", Factory::new(move |_| bot)),
            seed: Some(3),
            scenario: Default::default(),
            waker: waker(),
        };
        let mut session = Session::new(&setup, Mode::AgainstBot);
        await_response(session.opponent.as_mut().unwrap());
        session.frame();
        session
    }

    #[test]
    fn a_bot_that_panics_or_plays_an_illegal_move_loses() {
        let faults = [
            (Faulty(|_| panic!("oops")), "crash: panicked: oops"),
            (Faulty(|view| Ok(Move::after_hold(view.placements()[0]))), "illegal_move: "),
        ];
        for (bot, reason) in faults {
            let session = session_against(bot);
            assert_eq!(
                (session.ending(1), session.winner_text().unwrap().as_str()),
                (Some("The bot failed"), "Player wins")
            );
            assert!(session.opponent.unwrap().stop_reason().unwrap().starts_with(reason));
        }
    }

    #[test]
    fn a_harness_error_is_not_a_failure_of_the_bot_and_leaves_no_winner() {
        let session =
            session_against(Faulty(|_| Err(BotError::harness(Error::new(ErrorKind::Harness, "no pipes")))));
        assert_eq!(
            (session.ending(1), session.winner_text().unwrap().as_str()),
            (Some("Game stopped"), "No winner")
        );
        assert_eq!(
            session.opponent.unwrap().warning().unwrap(),
            "the game against \"faulty\" has no result: no pipes"
        );
    }
}
