//! `tetris-sim check-bot`: tests whether an external bot follows the protocol.

use super::error::CliError;
use super::interrupt::Interrupt;
use super::options::{ExternalArgs, RulesArgs};
use super::terminal;
use crate::input::printable::printable;
use crate::tbp::{ExternalBot, Finding, Verdict};
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  tetris-sim check-bot --bot 'tbp:python3 bot.py'
  tetris-sim check-bot --bot 'tbp:python3 bot.py' --rules nes --protocol-log protocol.log";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES, mut_arg("rules", |rules| rules.default_value("guideline")))]
pub(crate) struct Args {
    /// The bot to check
    #[arg(long, value_name = "tbp:COMMAND")]
    bot: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    external: ExternalArgs,
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    let (bot, rules) = (ExternalBot::parse(&args.bot)?, args.rules.load()?);
    let mut printed = Ok(());
    let report = bot.check(&rules, &args.external.options()?, Interrupt::listen().cancel(), |finding| {
        if !args.json && printed.is_ok() {
            printed = terminal::print(&text(finding));
        }
    })?;
    printed?;

    if args.json {
        terminal::print_json(&report)?;
    } else if report.passed {
        let warnings = report.checks.iter().filter(|finding| finding.verdict == Verdict::Warning).count();
        terminal::print(&format!("\nThe bot passed, with {}.\n", counted(warnings as u64, "warning")))?;
    }
    match report.failure() {
        None => Ok(()),
        Some(Finding { check, .. }) => Err(CliError::Failed(format!(
            "the bot failed the check \"{check}\", so the later checks were skipped. To see every message, \
             add --protocol-log -"
        ))),
    }
}

fn text(finding: &Finding) -> String {
    let verdict = match finding.verdict {
        Verdict::Ok => "ok",
        Verdict::Warning => "warning",
        Verdict::Failed => "FAILED",
        Verdict::NotApplicable => "n/a",
    };
    let mut text = format!("{verdict:9}{:13}{}\n", finding.check, printable(&finding.detail));
    for (label, lines) in
        [("position", &finding.position[..]), ("stderr", &finding.stderr), ("to fix", finding.fix.as_slice())]
    {
        for (i, line) in lines.iter().enumerate() {
            text += &format!("{:9}{:13}{}\n", "", if i == 0 { label } else { "" }, printable(line));
        }
    }
    text
}
