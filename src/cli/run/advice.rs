//! What to try next, when games have reached the cap.

use super::Args;
use crate::cli::options::RulesArgs;
use crate::cli::shell;
use crate::engine::Rules;

/// On a board this low, even the best one-piece bots die within a few thousand lines.
const TELLING_HEIGHT: usize = 10;
const TELLING_HEIGHT_WHEN_WIDE: usize = 6;

pub(super) fn on_the_cap(args: &Args, rules: &Rules) -> String {
    if rules.forgives() && args.sequence.is_none() {
        return "With a hold or an even deal, bots may never die even on a low board. To tell them apart,\n\
                compare the CSV with --metric score.\n"
            .to_owned();
    }
    let telling = if rules.width() > 10 { TELLING_HEIGHT_WHEN_WIDE } else { TELLING_HEIGHT };
    let lower = rules.height() > telling && args.sequence.is_none();
    let rules = RulesArgs { height: lower.then_some(telling).or(args.rules.height), ..args.rules.clone() };
    let option = |flag: &str, value: &str| [flag.to_owned(), value.to_owned()];
    let words = (args.bots.iter().flat_map(|spec| option("--bot", spec)))
        .chain(args.labels.iter().flat_map(|label| option("--label", label)))
        .chain(option("--games", &args.games().to_string()))
        .chain(rules.words())
        .chain(args.sequence.iter().flat_map(|path| option("--sequence", &path.to_string_lossy())))
        .chain(option("--max-pieces", "none"));
    let how = if lower { "on a lower board, where they die sooner" } else { "to the end" };
    format!("To tell such bots apart, play {how}:\n  {}\n", shell::command(words))
}
