//! Commands to suggest after a run.

use std::path::{Path, PathBuf};

use super::Args;
use crate::cli::options::RulesArgs;
use crate::cli::shell;
use crate::engine::Rules;
use crate::estimate::{check_bot, check_rules};
use crate::run::{Run, Summary};

/// On a board this low, even the best one-piece bots die within a few thousand lines.
const LOW_HEIGHT: usize = 10;
const LOW_HEIGHT_OF_WIDE_BOARD: usize = 6;

/// What to do next, if games reached the cap on pieces.
pub(super) fn after_run(args: &Args, run: &Run<'_>, summary: &Summary) -> String {
    if summary.bots.iter().all(|bot| bot.at_max_pieces == 0) {
        String::new()
    } else if summary.goal.is_some() {
        "To let the capped games reach the goal, raise --max-pieces.\n".to_owned()
    } else if summary.nobody_died() {
        for_capped_games(args, run.rules()) + &to_estimate(args, run)
    } else {
        for_capped_games(args, run.rules())
    }
}

/// How to estimate the bots' survival. It is empty if `estimate` cannot play these bots or these games.
fn to_estimate(args: &Args, run: &Run<'_>) -> String {
    let has_plain_games =
        args.sequence.is_none() && args.board.words().is_empty() && args.attacks.words().is_empty();
    if !has_plain_games
        || check_rules(run.rules()).is_err()
        || run.players().iter().any(|bot| check_bot(bot).is_err())
    {
        return String::new();
    }
    let mut words = vec!["estimate".to_owned()];
    words.extend(args.bots.iter().flat_map(|spec| ["--bot".to_owned(), spec.clone()]));
    words.extend(args.rules.words());
    if run.rules().protects_from_droughts() {
        words.extend(["--time".to_owned(), "1m".to_owned()]);
    }
    format!(
        "Nobody died. To measure how long a bot lasts without playing whole games:\n  {}\n",
        shell::command(words)
    )
}

/// How to compare bots whose games reach the cap on pieces. It is empty if the run already does that.
fn for_capped_games(args: &Args, rules: &Rules) -> String {
    if rules.protects_from_droughts() && args.sequence.is_none() {
        if !args.metric.is_survival() {
            return String::new();
        }
        return "With hold or a 7-bag, bots may never die, even on a low board. To tell them apart,\n\
                compare the CSV with --metric score.\n"
            .to_owned();
    }
    let low_height = if rules.width() > 10 { LOW_HEIGHT_OF_WIDE_BOARD } else { LOW_HEIGHT };
    let can_lower = rules.height() > low_height && args.sequence.is_none() && args.board.board.is_none();
    let height = if can_lower { Some(low_height) } else { args.rules.height };
    let option = |flag: &str, value: &str| [flag.to_owned(), value.to_owned()];
    let words = (args.bots.iter().flat_map(|spec| option("--bot", spec)))
        .chain(args.labels.iter().flat_map(|label| option("--label", label)))
        .chain(option("--games", &args.games().to_string()))
        .chain(RulesArgs { height, ..args.rules.clone() }.words())
        .chain(args.sequence.iter().flat_map(|path| option("--sequence", &path.to_string_lossy())))
        .chain(args.board.words())
        .chain(args.attacks.words())
        .chain(option("--max-pieces", "none"));
    let how = if can_lower { "on a lower board, where they die sooner" } else { "without a cap" };
    format!("To compare bots that reach the cap, play {how}:\n  {}\n", shell::command(words))
}

/// How to resume a run that stopped early. `csv` is its file, if the rows went to one.
pub(super) fn to_resume(csv: Option<&Path>) -> String {
    let (mut words, mut typed) = (Vec::new(), shell::invocation().into_iter().skip(1));
    while let Some(word) = typed.next() {
        match word.as_str() {
            // The only option whose value may look like another option.
            "--label" => words.extend([word].into_iter().chain(typed.next())),
            "--out" => drop(typed.next()),
            "--force" | "--resume" => {}
            _ if word.starts_with("--out=") => {}
            _ => words.push(word),
        }
    }
    let (lead_in, out) = match csv {
        Some(csv) if csv.to_string_lossy().starts_with('-') => ("To resume", Path::new(".").join(csv)),
        Some(csv) => ("To resume", csv.to_owned()),
        None => ("To resume, if you saved the rows in FILE", PathBuf::from("FILE")),
    };
    words.extend(["--out".to_owned(), out.display().to_string(), "--resume".to_owned()]);
    format!("{lead_in}:\n  {}", shell::command(words))
}
