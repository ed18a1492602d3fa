//! What a finished job says, to people and as JSON.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::files::Files;
use crate::cli::options::RulesArgs;
use crate::cli::shell;
use crate::input::printable::printable;
use crate::report::numbers::{amount, interval, value};
use crate::report::table;
use crate::text::{compact, counted, grouped};
use crate::tune::{Assessment, Generation, Objective, State, Total, Tuning};

pub(super) struct Report<'a> {
    pub tuning: &'a Tuning<'a>,
    pub state: &'a State,
    pub files: &'a Files,
    pub result: Assessment,
    /// The bot that it started from, unless that was zero.
    pub start: Option<Assessment>,
}

impl Report<'_> {
    pub fn text(&self) -> String {
        let Self { tuning, files, .. } = self;
        let numbers = tuning.space.dimensions().iter().zip(tuning.result(self.state));
        let rows = numbers.map(|(number, tuned)| {
            vec![number.name.clone(), format!("{:?}", number.start), format!("{tuned:?}")]
        });
        let mut text = table::render(&["", "start", "tuned"], rows, |column| column > 0);
        text += &match tuning.plan.objective {
            Objective::Survival => "\nEstimated by splitting, on seeds that tuning never saw:\n".to_owned(),
            Objective::Games(..) => {
                format!(
                    "\nOver {} from seed 0, which tuning never saw:\n",
                    counted(tuning.plan.final_games, "game")
                )
            }
        };
        text.extend(self.start.map(|start| format!("  start  {}\n", figure(tuning, &start))));
        text += &format!("  tuned  {}\n", figure(tuning, &self.result));
        if let Some((games, pieces)) = self.result.stopped {
            let (games, pieces) = (counted(games, "game"), grouped(pieces));
            text += &format!("This allows for {games} stopped alive at {pieces} pieces.\n");
        }
        let [bot, log, curve] = [&files.bot, &files.log, &files.curve].map(|path| printable(&shown(path)));
        text + &format!("\nWrote {bot} for --bot, the log {log} and the curve {curve}\n")
    }

    /// The command that tests the result against the default bot, on what it was tuned for.
    pub fn next_step(&self, rules: &RulesArgs) -> String {
        let (plan, rule_words) = (&self.tuning.plan, rules.words());
        let cap = plan.objective.max_pieces().map_or("none".to_owned(), |cap| cap.to_string());
        let (command, options) = match plan.objective {
            Objective::Survival => ("estimate", vec![]),
            Objective::Games(total, _) if total == Total::Attack || plan.garbage > 0.0 => {
                // Unlike the others, versus does not default to the rules that `words` leaves out.
                let named = rule_words.first().is_some_and(|flag| flag == "--rules");
                (
                    "versus",
                    [vec!["--until-decided"], if named { vec![] } else { vec!["--rules", &rules.rules] }]
                        .concat(),
                )
            }
            Objective::Games(Total::Score, _) => {
                ("run", vec!["--until-decided", "--max-pieces", &cap, "--metric", "score"])
            }
            Objective::Games(..) => ("run", vec!["--until-decided", "--max-pieces", &cap]),
        };
        let file = shown(&self.files.bot);
        let bots = [command, "--bot", "heuristic", "--bot", &file];
        let words = bots.into_iter().chain(rule_words.iter().map(String::as_str)).chain(options);
        format!("To see whether it beats heuristic:\n  {}\n", shell::command(words))
    }

    pub fn json(&self) -> Value {
        let Self { tuning, files, state, .. } = self;
        let names = tuning.space.dimensions().iter().map(|number| number.name.clone());
        let values: Map<_, _> = names.zip(tuning.result(state).into_iter().map(Value::from)).collect();
        let assessment = |Assessment { figure, pieces, stopped }: Assessment| {
            let stopped = stopped.map_or(0, |(games, _)| games);
            json!({ "mean": figure.value, "low": figure.low, "high": figure.high, "pieces_simulated": pieces, "capped": stopped })
        };
        json!({
            "rules": tuning.rules.name(),
            "width": tuning.rules.width(),
            "height": tuning.rules.height(),
            "seed": tuning.plan.seed,
            "objective": tuning.plan.objective.name(),
            "max_pieces": tuning.plan.objective.max_pieces(),
            "garbage_rate": tuning.plan.garbage,
            "method": tuning.plan.method.name(),
            "generations": state.generations.len(),
            "pieces_simulated": self.total(|seen| seen.pieces),
            "values": values,
            "tuned": assessment(self.result),
            "start": self.start.map(assessment),
            "warnings": self.warnings(),
            "files": {
                "bot": shown(&files.bot),
                "log": shown(&files.log),
                "curve": shown(&files.curve),
                "checkpoint": shown(&files.checkpoint),
            },
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        let (plan, generations) = (&self.tuning.plan, &self.state.generations);
        let mut warnings = Vec::new();
        if let Some(reason) = generations.iter().find_map(|seen| seen.first_failure.as_ref()) {
            let failed = counted(self.total(|seen| seen.failed), "candidate");
            warnings.push(format!("{failed} failed and ranked last; the first: {}", printable(reason)));
        }
        if generations.last().is_some_and(|last| 2 * last.deathless > plan.population as u64) {
            let cure = "try --objective survival, a lower --height or a larger --budget";
            warnings
                .push(format!("most of the last candidates never died, so they were hard to rank; {cure}"));
        }
        if let Some(last) = generations.last().filter(|last| last.height < self.tuning.rules.height()) {
            let rows = last.height;
            warnings.push(format!("the --budget only allowed tuning on boards of up to {rows} rows"));
        }
        let (start, tuned) = (self.start.and_then(|start| start.figure.value), self.result.figure.value);
        if start.zip(tuned).is_some_and(|(start, tuned)| tuned <= start) {
            warnings.push("the result measured no better than the start; try a larger --budget".to_owned());
        }
        warnings
    }

    fn total(&self, part: fn(&Generation) -> u64) -> u64 {
        self.state.generations.iter().map(part).sum()
    }
}

/// As in `Tuning 9 numbers for lines by cma-es: research, 10x10`.
pub(super) fn title(tuning: &Tuning<'_>) -> String {
    let Tuning { rules, space, plan } = tuning;
    let numbers = counted(space.dimensions().len() as u64, "number");
    let (objective, method, name) = (plan.objective.name(), plan.method.name(), printable(rules.name()));
    format!("Tuning {numbers} for {objective} by {method}: {name}, {}x{}", rules.width(), rules.height())
}

/// What the objective's figures count.
pub(super) fn unit(tuning: &Tuning<'_>) -> String {
    let objective = tuning.plan.objective;
    let total = if objective == Objective::Survival { "lines" } else { objective.name() };
    let cap = objective.max_pieces().map(|cap| format!(" of up to {}", counted(cap, "piece")));
    let rate = tuning.plan.garbage;
    let garbage = (rate > 0.0).then(|| format!(" under {rate} lines of garbage a piece"));
    format!("{total} a game{}{}", cap.unwrap_or_default(), garbage.unwrap_or_default())
}

pub(super) fn figure(tuning: &Tuning<'_>, assessment: &Assessment) -> String {
    let show = |figure: f64| if figure < 1e6 { amount(figure) } else { compact(figure) };
    let limits = interval(assessment.figure, show).map(|limits| format!(" (95%: {limits})"));
    format!("{} {}{}", value(assessment.figure, show), unit(tuning), limits.unwrap_or_default())
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}
