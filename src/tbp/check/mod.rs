//! Tests a bot against the protocol, one requirement at a time.

mod finding;
mod trial;

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

pub use self::finding::{CheckReport, Finding, Verdict};
use self::trial::{Moves, Trial};
use super::answer::Answer;
use super::connection::{Config, Connection, Reply};
use super::extension;
use super::failure::{BotFailure, Failure};
use super::location::{Location, TbpMove};
use super::messages::FromBot;
use super::process::{Process, TIME_TO_QUIT};
use super::timer::Timer;
use crate::bot::View;
use crate::engine::{Game, Rules};
use crate::error::Error;
use crate::eval::Evaluator;

const UNKNOWN_MESSAGE: &[u8] = b"{\"type\":\"from_a_later_version\",\"moves\":7}\n";
/// How long to wait for a second answer to the first `suggest`.
const WAIT_FOR_SECOND_ANSWER: Duration = Duration::from_millis(200);
const INVALID_FIRST_MOVE_FIX: &str = "Put a legal move first.";

pub(super) fn run(
    config: &Config,
    rules: &Rules,
    on_finding: &mut dyn FnMut(&Finding),
) -> Result<CheckReport, Error> {
    let mut startup = Timer::start(config.options.startup_timeout);
    let process = config.start_process().map_err(|failure| config.input_error(failure))?;
    let mut checker = Checker { config, rules, connection: None, is_sent_moves: false, flaws: Vec::new() };
    let mut checks = Vec::new();
    // Each check relies on those before it, so a failure ends the series.
    let mut passes = |finding: Finding| {
        on_finding(&finding);
        let passed = finding.verdict != Verdict::Failed;
        checks.push(finding);
        passed
    };

    let mut passed =
        passes(checker.check_info(process, &mut startup)?) && passes(checker.check_rules(&mut startup)?);
    for trial in &trial::REQUIRED {
        passed = passed && passes(checker.check_trial(trial)?);
    }
    if passed {
        passes(checker.check_suggestions());
        passes(checker.check_orientation()?);
        passes(checker.check_unknown_message()?);
        passes(checker.check_quit()?);
    }
    if let Some(log) = &config.options.log {
        log.check()?;
    }
    Ok(CheckReport { bot: config.spec.clone(), passed, checks })
}

/// Separates a failure of the bot, which is a finding, from a failure of the harness, which ends the checks.
fn split<T>(result: Result<T, Failure>) -> Result<Result<T, BotFailure>, Error> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Bot(failure)) => Ok(Err(failure)),
        Err(Failure::Harness(error)) => Err(error),
    }
}

struct Checker<'a> {
    config: &'a Config,
    rules: &'a Rules,
    /// It is kept from one check to the next, as it is between real games.
    connection: Option<Connection>,
    /// Whether each `suggest` lists the legal moves for the bot.
    is_sent_moves: bool,
    flaws: Vec<Flaw>,
}

/// A mistake in a suggestion that real games tolerate.
struct Flaw {
    description: String,
    fix: &'static str,
}

impl Checker<'_> {
    /// The connection of the previous check, or a new one if that check ended its process.
    fn take_connection(&mut self) -> Result<Connection, Failure> {
        self.connection.take().map_or_else(|| Connection::open(self.config, self.rules), Ok)
    }

    fn check_info(&mut self, process: Process, startup: &mut Timer) -> Result<Finding, Error> {
        const FIX: &str =
            r#"Start by sending {"type":"info","name":"...","version":"...","author":"...","features":[]}."#;
        let info = match split(Connection::read_info(process, &self.config.options, startup))? {
            Ok(connection) => &self.connection.insert(connection).info,
            Err(failure) => return Ok(Finding::failed("info", failure, FIX)),
        };
        self.is_sent_moves = info.has(extension::MOVES);
        let fields = [
            ("name", info.name.is_string()),
            ("version", info.version.is_string()),
            ("author", info.author.is_string()),
            ("features", info.features.is_some()),
        ];
        let invalid: Vec<&str> =
            fields.into_iter().filter(|(_, is_valid)| !is_valid).map(|(key, _)| key).collect();
        let features = info.features.as_deref().unwrap_or_default().join(", ");
        Ok(if !invalid.is_empty() {
            Finding::warning("info", format!("missing or of the wrong type: {}", invalid.join(", ")), FIX)
        } else if features.is_empty() {
            Finding::passed("info", info.title())
        } else {
            Finding::passed("info", format!("{}, with {features}", info.title()))
        })
    }

    fn check_rules(&mut self, startup: &mut Timer) -> Result<Finding, Error> {
        const FIX: &str = r#"If the bot can play the rules, answer the rules message with {"type":"ready"}."#;
        let connection = self.connection.as_mut().expect("the check of info has passed");
        Ok(match split(connection.negotiate_rules(self.rules, startup))? {
            Ok(()) => Finding::passed("rules", format!("it is ready for {}", self.rules.name())),
            Err(failure) => Finding::failed("rules", failure, FIX),
        })
    }

    fn check_trial(&mut self, trial: &Trial) -> Result<Finding, Error> {
        let mut changed_moves = 0;
        for seed in trial.seeds(self.rules) {
            let mut game = (trial.new_game)(self.rules, seed);
            match split(self.play(trial, &mut game, seed))? {
                Ok(changed) => changed_moves += changed,
                Err(failure) => {
                    return Ok(Finding::failed(trial.name, failure, trial.fix).with_position(&game));
                }
            }
        }
        Ok(match trial.moves {
            _ if trial.tests_state && self.is_sent_moves => Finding::not_applicable(
                trial.name,
                "the bot is sent the legal moves, so it needs no board of its own",
            ),
            Moves::Scripted { needs, .. } if changed_moves == 0 => {
                Finding::not_applicable(trial.name, &format!("it needs {needs}"))
            }
            Moves::Renamed { .. } if changed_moves == 0 => {
                Finding::not_applicable(trial.name, "the bot played no I, O, S or Z")
            }
            _ => Finding::passed(trial.name, trial.shows),
        })
    }

    /// Plays one game, and returns how many moves were scripted or renamed. After a failure, `game` is
    /// the position that the bot was asked about.
    fn play(&mut self, trial: &Trial, game: &mut Game<'_>, seed: u64) -> Result<usize, Failure> {
        let mut connection = self.take_connection()?;
        let mut changed_moves = 0;
        for _ in 0..trial.turns {
            let Some(view) = View::new(game, Evaluator::default()) else { break };
            let Reply::Suggested(answer, moves) = connection.ask(&view, seed)? else { break };
            self.inspect_first_move(&moves[0], &answer, &view, connection.extended);
            if trial.name == trial::SUGGEST.name {
                expect_no_second_answer(&mut connection.process)?;
            }
            let Answer { mut play, mut tbp_move } = answer;
            match trial.moves {
                Moves::Own { .. } => {}
                Moves::Renamed { .. } => {
                    let mut others: Vec<_> = Location::all_of(play.placement()).collect();
                    others.retain(|&other| other != tbp_move.location);
                    if !others.is_empty() {
                        tbp_move.location = others[changed_moves % others.len()];
                        changed_moves += 1;
                    }
                }
                Moves::Scripted { script, .. } => {
                    let Some(scripted) = script(&view) else { break };
                    (play, tbp_move) = (scripted, TbpMove::of(scripted, connection.extended));
                    changed_moves += 1;
                }
            }
            connection.queue_play(play, tbp_move, self.rules);
            game.play(play).expect("the move is legal");
        }
        connection.stop()?;
        if connection.process.unexpected_messages > 0 {
            self.add_flaw(
                "it sent a message when no answer was due",
                "Send one suggestion for each suggest.",
            );
        }
        self.connection = Some(connection);
        Ok(changed_moves)
    }

    /// Notes any way in which the bot's first choice differs from the move that was accepted.
    fn inspect_first_move(&mut self, first: &Value, accepted: &Answer, view: &View<'_>, extended: bool) {
        if let Some(Err(failure)) = Answer::first_valid(std::slice::from_ref(first), view, extended) {
            let description = format!("its first choice was not always valid: {}", failure.reason);
            self.add_flaw(&description, INVALID_FIRST_MOVE_FIX);
        } else if first.get("spin").is_none() {
            self.add_flaw("a move had no spin", r#"Give each move a "spin": "none", "mini" or "full"."#);
        } else if TbpMove::deserialize(first).is_ok_and(|first| first.spin != accepted.tbp_move.spin) {
            self.add_flaw(
                "a move named a spin that is not possible for its cells",
                "Only a T can spin, by the three-corner rule. The play message has the spin that counted.",
            );
        }
    }

    /// Keeps the first case of each kind of flaw.
    fn add_flaw(&mut self, description: &str, fix: &'static str) {
        if self.flaws.iter().all(|known| known.fix != fix) {
            self.flaws.push(Flaw { description: description.to_owned(), fix });
        }
    }

    fn check_suggestions(&self) -> Finding {
        if self.flaws.is_empty() {
            return Finding::passed(
                "suggestions",
                "it sends one per request, and the first move is always valid",
            );
        }
        let descriptions: Vec<&str> = self.flaws.iter().map(|flaw| flaw.description.as_str()).collect();
        let fixes: Vec<&str> = self.flaws.iter().map(|flaw| flaw.fix).collect();
        Finding::warning("suggestions", descriptions.join("; "), &fixes.join(" "))
    }

    fn check_orientation(&mut self) -> Result<Finding, Error> {
        let (trial, known_flaws) = (&trial::ORIENTATION, self.flaws.len());
        let finding = self.check_trial(trial)?;
        // A bot that lists many moves can have a wrong board and still include a valid move.
        let new_flaw = self.flaws[known_flaws..].iter().find(|flaw| flaw.fix == INVALID_FIRST_MOVE_FIX);
        let problem = match (finding.verdict, new_flaw) {
            (Verdict::Failed, _) => &finding.detail,
            (Verdict::Ok, Some(flaw)) => &flaw.description,
            _ => return Ok(finding),
        };
        let detail = format!("after a play that named its own move in another orientation, {problem}");
        Ok(Finding { verdict: Verdict::Warning, detail, fix: Some(trial.fix.to_owned()), ..finding })
    }

    fn check_unknown_message(&mut self) -> Result<Finding, Error> {
        Ok(match split(self.play_after_unknown_message())? {
            Ok(()) => Finding::passed("unknown", "it ignores a message of an unknown type"),
            Err(failure) => Finding::warning(
                "unknown",
                format!("after a message of an unknown type, {}", failure.reason),
                "Ignore unknown types and fields. tetris-sim sends none, but other front ends may.",
            ),
        })
    }

    fn play_after_unknown_message(&mut self) -> Result<(), Failure> {
        let mut connection = self.take_connection()?;
        connection.process.send(UNKNOWN_MESSAGE, &mut Timer::start(self.config.options.timeout))?;
        self.connection = Some(connection);
        self.play(&trial::SUGGEST, &mut Game::new(self.rules, 0), 0)?;
        Ok(())
    }

    fn check_quit(&mut self) -> Result<Finding, Error> {
        let exited = self.take_connection().and_then(|mut connection| {
            connection.quit()?;
            Ok(connection.process.wait_for_exit(&mut Timer::start(TIME_TO_QUIT)))
        });
        self.config.cancel.check()?;
        let problem = match split(exited)? {
            Ok(Some(status)) if status.success() => return Ok(Finding::passed("quit", "it exits")),
            Ok(Some(status)) => format!("it ended with {status}"),
            Ok(None) => format!("it was still running after {} s, and was killed", TIME_TO_QUIT.as_secs()),
            Err(failure) => failure.reason,
        };
        Ok(Finding::warning("quit", problem, "Exit with status 0 on quit."))
    }
}

/// A second suggestion would be read as the answer to the next `suggest`, and a later check would be blamed.
fn expect_no_second_answer(process: &mut Process) -> Result<(), Failure> {
    match process.receive(&mut Timer::start(WAIT_FOR_SECOND_ANSWER))? {
        Some(FromBot::Suggestion { .. }) => {
            return Err(process.fail(BotFailure::crash("it sent a second suggestion for one suggest")));
        }
        Some(_) => process.unexpected_messages += 1,
        None => {}
    }
    Ok(())
}
