//! The front end's side of the protocol, with one process of a bot.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::answer::Answer;
use super::extension;
use super::failure::{BotFailure, Failure};
use super::location::{Letter, TbpMove};
use super::messages::{self, FromBot, Info, ToBot};
use super::options::Options;
use super::process::Process;
use super::state::{self, GameState};
use super::timer::Timer;
use crate::bot::View;
use crate::cancel::Cancel;
use crate::engine::{Move, Rules};
use crate::error::Error;
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::results::End;

/// The pause before a bot that has no move yet is asked again. It doubles up to `LONGEST_PAUSE`.
const FIRST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
/// How long a bot that has no move is asked again when every legal move loses anyway.
const WAIT_WHEN_LOST: Duration = Duration::from_millis(100);
/// How long a bot gets to answer `rules` again between two games.
const TIME_TO_RESET: Duration = Duration::from_secs(2);
/// How long to wait for the real answer after an illegal one that may belong to the previous game.
const WAIT_FOR_REAL_ANSWER: Duration = Duration::from_millis(200);

/// Everything that is needed to start a process of a bot.
pub(super) struct Config {
    pub(super) spec: String,
    /// The program and its arguments.
    pub(super) command: Vec<String>,
    pub(super) options: Options,
    pub(super) cancel: Cancel,
}

impl Config {
    pub(super) fn start_process(&self) -> Result<Process, Failure> {
        Process::start(&self.command, &self.options, &self.cancel)
    }

    /// The error for a bot that fails before its first game.
    pub(super) fn input_error(&self, failure: Failure) -> Error {
        failure.into_error(|failure| InputError::new(format!("bot {}: {failure}", quoted(&self.spec))).into())
    }
}

/// What came of asking for a move.
pub(super) enum Reply {
    /// The first valid move, and the whole suggestion.
    Suggested(Answer, Vec<Value>),
    /// The bot has no move because every legal move loses. This is one of those moves.
    Lost(Move),
}

/// After any method has failed, the process has been killed.
pub(super) struct Connection {
    pub(super) process: Process,
    pub(super) info: Info,
    /// Whether the bot asked for the extension.
    pub(super) extended: bool,
    /// Whether the process has played an earlier game, from which a late answer could still arrive.
    pub(super) is_reused: bool,
    options: Options,
    /// The bot's copy of the game, once it has read `outbox`. `None` between games.
    bot_state: Option<GameState>,
    /// When the bot was sent a turn that it has not been asked about yet.
    thinking_since: Option<Instant>,
    /// Messages that are sent together with the next ones.
    outbox: Vec<u8>,
}

impl Connection {
    /// Starts a process, and waits until it is ready to play by `rules`.
    pub(super) fn open(config: &Config, rules: &Rules) -> Result<Self, Failure> {
        let mut startup = Timer::start(config.options.startup_timeout);
        let mut connection = Self::read_info(config.start_process()?, &config.options, &mut startup)?;
        connection.negotiate_rules(rules, &mut startup)?;
        Ok(connection)
    }

    pub(super) fn read_info(
        mut process: Process,
        options: &Options,
        startup: &mut Timer,
    ) -> Result<Self, Failure> {
        let info = match process.receive(startup)? {
            Some(FromBot::Info(info)) => *info,
            Some(_) => return Err(process.fail(BotFailure::crash("its first message was not info"))),
            None => return Err(timed_out(&mut process, "info", "startup timeout", options.startup_timeout)),
        };
        Ok(Self {
            process,
            extended: info.has(extension::RULES) || info.has(extension::MOVES),
            info,
            is_reused: false,
            options: options.clone(),
            bot_state: None,
            thinking_since: None,
            outbox: Vec::new(),
        })
    }

    /// Sends `rules` and reads `ready`.
    pub(super) fn negotiate_rules(&mut self, rules: &Rules, startup: &mut Timer) -> Result<(), Failure> {
        let differences = extension::differences_from_guideline(rules);
        if !self.extended && !differences.is_empty() {
            return Err(self.process.fail(BotFailure::crash(format!(
                "it can only play guideline rules, but here {}. Use the guideline rules, or add {} to \
                 its features (see docs/reference/protocol.md)",
                differences.join("; "),
                extension::MOVES,
            ))));
        }
        self.queue_rules(rules);
        self.flush_within(startup)?;
        match self.process.receive(startup)? {
            Some(FromBot::Ready) => Ok(()),
            Some(_) => {
                Err(self.process.fail(BotFailure::crash("its answer to rules was neither ready nor error")))
            }
            None => {
                Err(timed_out(&mut self.process, "ready", "startup timeout", self.options.startup_timeout))
            }
        }
    }

    /// Discards any late answers from the previous game, and returns whether the bot confirmed that.
    ///
    /// A suggestion does not say which `suggest` it answers. So this sends `rules` again: whatever
    /// arrives before `ready` belongs to the previous game.
    pub(super) fn reset(&mut self, rules: &Rules) -> Result<bool, Failure> {
        let mut timer = Timer::start(TIME_TO_RESET);
        self.queue_rules(rules);
        self.flush_within(&mut timer)?;
        loop {
            match self.process.receive(&mut timer)? {
                Some(FromBot::Ready) => return Ok(true),
                Some(_) if !timer.has_expired() => {}
                _ => return Ok(false),
            }
        }
    }

    /// Discards the late answers that have arrived already, for a bot that does not support [`Self::reset`].
    pub(super) fn discard_output(&mut self) -> Result<(), Failure> {
        self.process.receive(&mut Timer::start(Duration::ZERO))?;
        self.process.idle(Duration::ZERO)
    }

    fn queue_rules(&mut self, rules: &Rules) {
        self.queue(&ToBot::Rules {
            randomizer: state::randomizer_name(rules, self.options.piece_source).into(),
            tetris_sim: self.extended.then(|| extension::write_rules(rules)),
        });
    }

    /// Sends the bot its next turn, so that it can start to think.
    pub(super) fn send_turn(&mut self, view: &View<'_>, seed: u64) -> Result<(), Failure> {
        self.queue_turn(view, seed);
        self.flush()
    }

    /// Brings the bot up to date with `new_piece` if possible, because `start` costs it its search tree.
    fn queue_turn(&mut self, view: &View<'_>, seed: u64) {
        let (state, rules) = (GameState::of(view), view.rules());
        if self.thinking_since.is_some() && self.bot_state.as_ref() == Some(&state) {
            return;
        }
        let mut new_pieces = Vec::new();
        if let Some(bot_state) = &mut self.bot_state {
            new_pieces.extend(state.queue.iter().skip(bot_state.queue.len()));
            new_pieces.retain(|&piece| bot_state.add(piece, rules).is_ok());
        }
        if self.bot_state.as_ref() == Some(&state) {
            for piece in new_pieces {
                self.queue(&ToBot::NewPiece { piece: Letter(piece) });
            }
        } else {
            self.queue_stop();
            let start = state.start(rules, self.options.piece_source, self.extended.then_some(seed));
            self.queue(&ToBot::Start(Box::new(start)));
        }
        (self.bot_state, self.thinking_since) = (Some(state), Some(Instant::now()));
    }

    /// Lets the bot think for the rest of its move time, and then asks for its move.
    pub(super) fn ask(&mut self, view: &View<'_>, seed: u64) -> Result<Reply, Failure> {
        self.queue_turn(view, seed);
        let thought_for = self.thinking_since.take().map_or(Duration::ZERO, |since| since.elapsed());
        if !self.options.move_time.is_zero() {
            self.flush()?;
        }
        self.process.idle(self.options.move_time.saturating_sub(thought_for))?;

        let mut moves = self.poll_for_moves(view)?;
        let mut answer = Answer::first_valid(&moves, view, self.extended);
        // A bot that answers from another thread can send a late answer even after `reset`.
        if self.is_reused
            && let Some(Err(_)) = answer
            && let Some(next_moves) = self.next_suggestion()?
            && let Some(Ok(next_answer)) = Answer::first_valid(&next_moves, view, self.extended)
        {
            (moves, answer) = (next_moves, Some(Ok(next_answer)));
        }
        let failure = match answer {
            Some(Ok(answer)) => return Ok(Reply::Suggested(answer, moves)),
            Some(Err(failure)) => failure,
            None => match forced_loss(view) {
                Some(play) => return Ok(Reply::Lost(play)),
                None => {
                    let timeout = self.options.timeout.as_millis();
                    BotFailure::new(
                        End::GaveUp,
                        format!("it suggested no move within the timeout of {timeout} ms"),
                    )
                }
            },
        };
        Err(self.process.fail(failure))
    }

    /// Asks until the bot has moves. An empty suggestion can mean "not yet" or "never", so the result is
    /// empty only after the timeout, or sooner if the game is lost anyway.
    fn poll_for_moves(&mut self, view: &View<'_>) -> Result<Vec<Value>, Failure> {
        self.send_suggest(view)?;
        let timeout = self.options.timeout;
        let (mut timer, mut pause, mut asked_at) = (Timer::start(timeout), FIRST_PAUSE, Duration::ZERO);
        loop {
            match self.process.receive(&mut timer)? {
                Some(FromBot::Suggestion { moves }) if !moves.is_empty() => return Ok(moves),
                Some(FromBot::Suggestion { .. }) => {}
                Some(_) => {
                    return Err(self
                        .process
                        .fail(BotFailure::crash("its answer to suggest was not a suggestion")));
                }
                // The timeout can fall between a repeated question and its prompt answer.
                None if asked_at >= timeout / 2 => return Ok(Vec::new()),
                None => return Err(timed_out(&mut self.process, "suggestion", "timeout", timeout)),
            }
            if timer.has_expired() || timer.elapsed() >= WAIT_WHEN_LOST && forced_loss(view).is_some() {
                return Ok(Vec::new());
            }
            self.process.idle(pause.min(timer.next_wait()))?;
            pause = (2 * pause).min(LONGEST_PAUSE);
            self.send_suggest(view)?;
            asked_at = timer.elapsed();
        }
    }

    /// Another suggestion, if one arrives soon. If the bot fails meanwhile, its earlier failure is the result.
    fn next_suggestion(&mut self) -> Result<Option<Vec<Value>>, Error> {
        match self.process.receive(&mut Timer::start(WAIT_FOR_REAL_ANSWER)) {
            Ok(Some(FromBot::Suggestion { moves })) => Ok(Some(moves)),
            Ok(_) | Err(Failure::Bot(_)) => Ok(None),
            Err(Failure::Harness(error)) => Err(error),
        }
    }

    fn send_suggest(&mut self, view: &View<'_>) -> Result<(), Failure> {
        self.queue(&ToBot::Suggest {
            pending_garbage: self.extended.then(|| view.pending_garbage()),
            clock: extension::ClockExtension::of(view).filter(|_| self.extended),
            moves: self.info.has(extension::MOVES).then(|| extension::legal_moves(view)),
        });
        self.flush()
    }

    /// Queues the move that was played. It is sent with the bot's next turn, or with `stop`.
    pub(super) fn queue_play(&mut self, play: Move, tbp_move: TbpMove, rules: &Rules) {
        if self.bot_state.as_mut().is_some_and(|state| state.play(play, rules).is_ok()) {
            self.queue(&ToBot::Play { play: tbp_move });
        }
    }

    /// Ends the game, and leaves the bot ready for another.
    pub(super) fn stop(&mut self) -> Result<(), Failure> {
        self.queue_stop();
        self.flush()
    }

    fn queue_stop(&mut self) {
        if self.bot_state.take().is_some() {
            self.queue(&ToBot::Stop);
        }
    }

    /// Asks the bot to exit.
    pub(super) fn quit(&mut self) -> Result<(), Failure> {
        self.queue(&ToBot::Quit);
        self.flush_within(&mut Timer::start(Duration::ZERO))
    }

    fn queue(&mut self, message: &ToBot) {
        messages::write(message, &mut self.outbox);
    }

    fn flush(&mut self) -> Result<(), Failure> {
        self.flush_within(&mut Timer::start(self.options.timeout))
    }

    fn flush_within(&mut self, timer: &mut Timer) -> Result<(), Failure> {
        let sent = self.process.send(&self.outbox, timer);
        self.outbox.clear();
        sent
    }
}

/// The first legal move, if every legal move loses.
fn forced_loss(view: &View<'_>) -> Option<Move> {
    let moves = view.moves();
    if moves.iter().all(|&play| extension::loses(view, play)) { moves.first().copied() } else { None }
}

fn timed_out(process: &mut Process, message: &str, limit_name: &str, limit: Duration) -> Failure {
    let hint = if process.has_partial_line() {
        "its last output has no line break, so end each message with one and flush it"
    } else {
        "check that it flushes its output after each message"
    };
    let reason = format!("it sent no {message} within the {limit_name} of {} ms; {hint}", limit.as_millis());
    process.fail(BotFailure::new(End::Timeout, reason))
}
