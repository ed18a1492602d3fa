//! Testing a bot against the protocol, one rule at a time.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

use super::answer::Answer;
use super::conversation::{Conversation, Launch};
use super::failure::Failure;
use super::finding::{Finding, Verdict};
use super::location::WrittenMove;
use super::messages::FromBot;
use super::process::{self, TIME_TO_QUIT};
use super::trial::{TRIALS, Trial};
use crate::bot::View;
use crate::engine::Game;
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::input::printable::printable;

const UNKNOWN_MESSAGES: &[u8] = b"{\"type\":\"from_a_later_version\",\"moves\":7}\n";
/// How long a second answer to the first `suggest` is waited for.
const TIME_TO_REPEAT: Duration = Duration::from_millis(200);

/// Gives each finding to `each` as it is made. The error is for a command that does not start.
pub(crate) fn check(launch: &Launch, mut each: impl FnMut(Finding)) -> Result<(), InputError> {
    let deadline = Instant::now() + launch.limits.startup;
    let process = launch.start().map_err(|failure| InputError::new(printable(&failure.reason)))?;
    let mut checker = Checker { launch, talk: None, habits: Vec::new() };
    let greeted = checker.greet(Conversation::greet(process, launch, deadline));
    if report(greeted, &mut each) && report(checker.agree(deadline), &mut each) {
        // Each trial builds on those before it, so a second failure would only repeat the first.
        if TRIALS.iter().all(|trial| report(checker.try_out(trial), &mut each)) {
            for last in [Checker::habits, Checker::unknown_messages, Checker::quit] {
                each(last(&mut checker));
            }
        }
    }
    Ok(())
}

fn report(finding: Finding, each: &mut impl FnMut(Finding)) -> bool {
    let go_on = finding.verdict != Verdict::Failed;
    each(finding);
    go_on
}

/// A second suggestion would be taken for the answer to the next question, and a later check be blamed.
fn expect_no_second_answer(talk: &mut Conversation) -> Result<(), Failure> {
    match talk.process.receive(Instant::now() + TIME_TO_REPEAT)? {
        Some(FromBot::Suggestion { .. }) => {
            return Err(talk.process.fail(Failure::crash("it sent a second suggestion for one suggest")));
        }
        other => talk.process.unasked += u64::from(other.is_some()),
    }
    Ok(())
}

struct Checker<'a> {
    launch: &'a Launch,
    /// Kept from one check to the next, as from one game to the next.
    talk: Option<Conversation>,
    /// What we put up with in its suggestions, and what to do about each.
    habits: Vec<(String, &'static str)>,
}

impl Checker<'_> {
    fn talk(&mut self) -> Result<Conversation, Failure> {
        self.talk.take().map_or_else(|| Conversation::open(self.launch), Ok)
    }

    fn greet(&mut self, greeted: Result<Conversation, Failure>) -> Finding {
        const FIX: &str =
            r#"Start by sending {"type":"info","name":"...","version":"...","author":"...","features":[]}."#;
        let info = match greeted {
            Ok(talk) => &self.talk.insert(talk).info,
            Err(failure) => return Finding::failed("info", failure, FIX),
        };
        let given = [
            ("name", info.name.is_string()),
            ("version", info.version.is_string()),
            ("author", info.author.is_string()),
            ("features", info.features.is_some()),
        ];
        let lacking: Vec<&str> = given.into_iter().filter(|(_, given)| !given).map(|(key, _)| key).collect();
        let features = info.features.as_deref().unwrap_or_default().join(", ");
        match (lacking.is_empty(), features.is_empty()) {
            (true, true) => Finding::passed("info", info.title()),
            (true, false) => Finding::passed("info", format!("{}, with {features}", info.title())),
            _ => Finding::warning("info", format!("missing or of another type: {}", lacking.join(", ")), FIX),
        }
    }

    fn agree(&mut self, deadline: Instant) -> Finding {
        let rules = &self.launch.rules;
        let agreed = self.talk().and_then(|mut talk| talk.agree_on(rules, deadline).map(|()| talk));
        match agreed.map(|talk| self.talk = Some(talk)) {
            Ok(()) => Finding::passed("rules", format!("it is ready for {}", rules.name())),
            Err(failure) => {
                Finding::failed("rules", failure, r#"Answer rules that it can play with {"type":"ready"}."#)
            }
        }
    }

    fn try_out(&mut self, trial: &Trial) -> Finding {
        let mut game = (trial.game)(&self.launch.rules, trial.seed);
        match self.play(trial, &mut game) {
            Ok(()) => Finding::passed(trial.name, trial.shows.to_owned()),
            Err(failure) => Finding::failed(trial.name, failure, trial.fix).at(&game),
        }
    }

    /// After a failure, `game` is the position that the bot was asked about.
    fn play(&mut self, trial: &Trial, game: &mut Game<'_>) -> Result<(), Failure> {
        let mut talk = self.talk()?;
        for _ in 0..trial.turns {
            let Some(view) = View::new(game, Evaluator::default()) else { break };
            let (Answer { mut play, mut written }, suggested) = talk.ask(&view, trial.seed)?;
            match Answer::among(&suggested[..1], &view, talk.extended) {
                Some(Err(Failure { reason, .. })) => self.note_habit(
                    &format!("its first choice was not always valid, as when {}", printable(&reason)),
                    "Put a legal move first.",
                ),
                _ => self.note_spin(&suggested[0], written),
            }
            if trial.name == TRIALS[0].name {
                expect_no_second_answer(&mut talk)?;
            }
            if let Some(other) = (trial.instead)(&view) {
                (play, written) = (other, WrittenMove::of(other, talk.extended));
            }
            talk.play(play, written, view.rules());
            game.play(play).expect("the move is among the legal ones");
        }
        talk.stop()?;
        if talk.process.unasked > 0 {
            self.note_habit(
                "it sent a message that answered nothing",
                "Send one suggestion for each suggest.",
            );
        }
        self.talk = Some(talk);
        Ok(())
    }

    fn note_spin(&mut self, first: &Value, played: WrittenMove) {
        match WrittenMove::deserialize(first).ok() {
            Some(_) if first.get("spin").is_none() => {
                self.note_habit("a move had no spin", r#"Give each move a "spin": "none", "mini" or "full"."#)
            }
            Some(first) if first.spin != played.spin => self.note_habit(
                "a move had a spin that its cells cannot be reached with",
                "Only a T spins, by the three-corner rule; go by the spin in play.",
            ),
            _ => {}
        }
    }

    /// Keeps the first case of each.
    fn note_habit(&mut self, what: &str, fix: &'static str) {
        if self.habits.iter().all(|&(_, known)| known != fix) {
            self.habits.push((what.to_owned(), fix));
        }
    }

    fn habits(&mut self) -> Finding {
        let (whats, fixes): (Vec<String>, Vec<&str>) = self.habits.iter().cloned().unzip();
        if whats.is_empty() {
            return Finding::passed(
                "suggestions",
                "each was asked for, and its first move was exact".to_owned(),
            );
        }
        Finding::warning("suggestions", whats.join("; "), &fixes.join(" "))
    }

    fn unknown_messages(&mut self) -> Finding {
        let sent = self.talk().and_then(|mut talk| {
            talk.process.send(UNKNOWN_MESSAGES, Instant::now() + self.launch.limits.timeout).map(|()| talk)
        });
        let trial = &TRIALS[0];
        let played = sent.and_then(|talk| {
            self.talk = Some(talk);
            self.play(trial, &mut (trial.game)(&self.launch.rules, trial.seed))
        });
        match played {
            Ok(()) => Finding::passed("unknown", "it ignores a message of an unknown type".to_owned()),
            Err(failure) => Finding::warning(
                "unknown",
                format!("after a message of an unknown type, {}", failure.reason),
                "Ignore unknown types and fields. tetris-sim sends none, but other front ends may.",
            ),
        }
    }

    fn quit(&mut self) -> Finding {
        let exited = self.talk().and_then(|mut talk| {
            talk.quit()?;
            Ok(talk.process.status_by(process::deadline_to_quit()))
        });
        let problem = match exited {
            Ok(Some(status)) if status.success() => return Finding::passed("quit", "it exits".to_owned()),
            Ok(Some(status)) => format!("it ended with {status}"),
            Ok(None) => format!("it was still running after {} s, and was killed", TIME_TO_QUIT.as_secs()),
            Err(failure) => failure.reason,
        };
        Finding::warning("quit", problem, "Exit with status 0 on quit.")
    }
}
