//! Our side of the talk with one bot's process.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::answer::Answer;
use super::extension;
use super::failure::Failure;
use super::location::{Letter, WrittenMove};
use super::log::Log;
use super::messages::{self, FromBot, Info, ToBot};
use super::process::Process;
use super::state::{self, PieceSource, State};
use crate::bot::View;
use crate::engine::{Move, Rules};
use crate::results::End;

/// The pause before a bot with no move yet is asked again. It doubles up to the second figure.
const PAUSES: [Duration; 2] = [Duration::from_micros(200), Duration::from_millis(20)];
/// How long a bot with no move is asked again when every legal move loses anyway.
const PATIENCE_WHEN_LOST: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// From being told a position to being asked about it.
    pub(crate) move_time: Duration,
    /// From being asked to having answered.
    pub(crate) timeout: Duration,
    /// From being started to being ready.
    pub(crate) startup: Duration,
}

/// All that it takes to start a bot.
pub(crate) struct Launch {
    /// The program and its arguments.
    pub(crate) command: Vec<String>,
    pub(crate) rules: Rules,
    pub(crate) dealing: PieceSource,
    pub(crate) limits: Limits,
    pub(crate) log: Option<Log>,
}

impl Launch {
    pub(super) fn start(&self) -> Result<Process, Failure> {
        Process::start(&self.command, self.log.clone())
    }
}

pub(super) struct Conversation {
    pub(super) process: Process,
    pub(super) info: Info,
    /// Whether it asked for the extension.
    pub(super) extended: bool,
    limits: Limits,
    dealing: PieceSource,
    /// What it knows of the game, counting `outbox`. `None` between games.
    told: Option<State>,
    /// When it was told of a turn that it has not been asked about yet.
    thinking_since: Option<Instant>,
    /// Messages that go out together with the next ones.
    outbox: Vec<u8>,
}

impl Conversation {
    /// Starts the bot and waits until it is ready. After a failure of any method, the process is gone.
    pub(super) fn open(launch: &Launch) -> Result<Self, Failure> {
        let deadline = Instant::now() + launch.limits.startup;
        let mut conversation = Self::greet(launch.start()?, launch, deadline)?;
        conversation.agree_on(&launch.rules, deadline)?;
        Ok(conversation)
    }

    /// Reads the bot's `info`.
    pub(super) fn greet(mut process: Process, launch: &Launch, deadline: Instant) -> Result<Self, Failure> {
        let Launch { limits, dealing, .. } = *launch;
        let info = match process.receive(deadline)? {
            Some(FromBot::Info(info)) => *info,
            Some(_) => return Err(process.fail(Failure::crash("its first message was not info"))),
            None => return Err(process.fail(late("info", limits.startup, "--startup-timeout"))),
        };
        let extended = info.has(extension::RULES) || info.has(extension::MOVES);
        Ok(Self {
            process,
            info,
            extended,
            limits,
            dealing,
            told: None,
            thinking_since: None,
            outbox: Vec::new(),
        })
    }

    /// Sends `rules` and reads `ready`.
    pub(super) fn agree_on(&mut self, rules: &Rules, deadline: Instant) -> Result<(), Failure> {
        let surprises = extension::surprises(rules);
        if !self.extended && !surprises.is_empty() {
            return Err(Failure::crash(format!(
                "it knows only guideline play, and here {}. Use --rules guideline, or have it list \
                 the feature {} (docs/reference/protocol.md)",
                surprises.join("; "),
                extension::MOVES,
            )));
        }
        let randomizer = state::randomizer_name(rules, self.dealing).into();
        self.post(&ToBot::Rules {
            randomizer,
            tetris_sim: self.extended.then(|| extension::write_rules(rules)),
        });
        self.flush(deadline)?;
        match self.process.receive(deadline)? {
            Some(FromBot::Ready) => Ok(()),
            Some(_) => {
                Err(self.process.fail(Failure::crash("its answer to rules was neither ready nor error")))
            }
            None => Err(self.process.fail(late("ready", self.limits.startup, "--startup-timeout"))),
        }
    }

    /// Tells the bot of its turn, so that it thinks from now on.
    pub(super) fn tell(&mut self, view: &View<'_>, seed: u64) -> Result<(), Failure> {
        self.catch_up(view, seed);
        self.flush(Instant::now() + self.limits.timeout)
    }

    /// Posts the least that brings the bot to `view`. Only a `start` costs it its search tree.
    fn catch_up(&mut self, view: &View<'_>, seed: u64) {
        let (now, rules, mut news) = (State::of(view), view.rules(), Vec::new());
        if self.thinking_since.is_some() && self.told.as_ref() == Some(&now) {
            return;
        }
        if let Some(told) = &mut self.told {
            news = now.queue.iter().copied().skip(told.queue.len()).collect();
            news.retain(|&piece| told.add(piece, rules).is_ok());
        }
        if self.told.as_ref() == Some(&now) {
            news.into_iter().for_each(|piece| self.post(&ToBot::NewPiece { piece: Letter(piece) }));
        } else {
            self.post_stop();
            self.post(&ToBot::Start(Box::new(now.start(rules, self.dealing, self.extended.then_some(seed)))));
        }
        (self.told, self.thinking_since) = (Some(now), Some(Instant::now()));
    }

    /// Lets the bot think for the rest of its move time, and asks until it has a move.
    pub(super) fn ask(&mut self, view: &View<'_>, seed: u64) -> Result<(Answer, Vec<Value>), Failure> {
        self.catch_up(view, seed);
        let told_at = self.thinking_since.take().unwrap_or_else(Instant::now);
        if !self.limits.move_time.is_zero() {
            self.flush(Instant::now() + self.limits.timeout)?;
        }
        self.process.idle_until(told_at + self.limits.move_time)?;

        let (asked, timeout) = (Instant::now(), self.limits.timeout);
        let (deadline, mut pause) = (asked + timeout, PAUSES[0]);
        let gave_up = |why: &str| Failure::new(End::GaveUp, format!("it suggested no move{why}"));
        let failure = loop {
            let waited = asked.elapsed();
            let moves = match self.suggestion(view, deadline)? {
                Some(moves) if Instant::now() < deadline || !moves.is_empty() => moves,
                // The deadline may also fall between a repeated question and its prompt answer.
                None if waited < timeout / 2 || pause == PAUSES[0] => {
                    break late("suggestion", timeout, "--timeout");
                }
                _ => break gave_up(&format!(" for {} ms (--timeout)", timeout.as_millis())),
            };
            match Answer::among(&moves, view, self.extended) {
                Some(Ok(answer)) => return Ok((answer, moves)),
                Some(Err(failure)) => break failure,
                // No moves means "not yet" from some bots, and "never" from the same ones when they are dead.
                None => {}
            }
            if waited >= PATIENCE_WHEN_LOST
                && view.moves().into_iter().all(|play| extension::loses(view, play))
            {
                break gave_up(", and every legal one loses");
            }
            self.process.idle_until(deadline.min(Instant::now() + pause))?;
            pause = (2 * pause).min(PAUSES[1]);
        };
        Err(self.process.fail(failure))
    }

    /// Asks once. `None` if there is no answer by the deadline.
    fn suggestion(&mut self, view: &View<'_>, deadline: Instant) -> Result<Option<Vec<Value>>, Failure> {
        self.post(&ToBot::Suggest {
            pending_garbage: self.extended.then(|| view.pending_garbage()),
            moves: self.info.has(extension::MOVES).then(|| extension::offers(view)),
        });
        self.flush(Instant::now() + self.limits.timeout)?;
        match self.process.receive(deadline)? {
            Some(FromBot::Suggestion { moves }) => Ok(Some(moves)),
            Some(_) => Err(self.process.fail(Failure::crash("its answer to suggest was not a suggestion"))),
            None => Ok(None),
        }
    }

    /// Posts the move that is played. The bot hears of it with its next turn, if there is one.
    pub(super) fn play(&mut self, play: Move, written: WrittenMove, rules: &Rules) {
        if self.told.as_mut().is_some_and(|told| told.play(play, rules).is_ok()) {
            self.post(&ToBot::Play { play: written });
        }
    }

    /// Ends the game, and leaves the bot ready for another.
    pub(super) fn stop(&mut self) -> Result<(), Failure> {
        self.post_stop();
        self.flush(Instant::now() + self.limits.timeout)
    }

    fn post_stop(&mut self) {
        if self.told.take().is_some() {
            self.post(&ToBot::Stop);
        }
    }

    /// Asks the bot to exit.
    pub(super) fn quit(&mut self) -> Result<(), Failure> {
        self.post(&ToBot::Quit);
        self.flush(Instant::now())
    }

    fn post(&mut self, message: &ToBot) {
        messages::write(message, &mut self.outbox);
    }

    fn flush(&mut self, deadline: Instant) -> Result<(), Failure> {
        let sent = self.process.send(&self.outbox, deadline);
        self.outbox.clear();
        sent
    }
}

fn late(message: &str, limit: Duration, flag: &str) -> Failure {
    Failure::new(End::Timeout, format!("it sent no {message} within {} ms ({flag})", limit.as_millis()))
}
