//! `tetris-sim check-bot`: does an outside bot follow the protocol?

use serde_json::json;

use super::error::CliError;
use super::options::{ExternalArgs, RulesArgs};
use super::terminal;
use crate::input::InputError;
use crate::input::printable::{printable, quoted};
use crate::tbp::{self, Finding, PieceSource, Verdict};
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  tetris-sim check-bot --bot 'tbp:python3 bot.py'
  tetris-sim check-bot --bot 'tbp:python3 bot.py' --rules nes --protocol-log talk.log";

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
    outside: ExternalArgs,
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    let in_spec = |error: InputError| InputError::new(format!("bot {}: {error}", quoted(&args.bot)));
    let command = tbp::command_in(&args.bot)
        .unwrap_or_else(|| Err(InputError::new("only outside bots are checked; write it as tbp:COMMAND")))
        .map_err(in_spec)?;
    let launch = args.outside.launch(command, &args.rules.load()?, PieceSource::Seeded, args.outside.log()?);

    let (mut findings, mut printed) = (Vec::new(), Ok(()));
    tbp::check(&launch, |finding| {
        if !args.json && printed.is_ok() && !tbp::was_interrupted() {
            printed = terminal::print(&text(&finding));
        }
        findings.push(finding);
    })
    .map_err(in_spec)?;
    printed?;
    if tbp::was_interrupted() {
        return Err(CliError::Interrupted("the checks were not finished".to_owned()));
    }

    let with = |verdict| findings.iter().filter(move |finding| finding.verdict == verdict);
    let failed = with(Verdict::Failed).next();
    if args.json {
        terminal::print_json(&json!({"bot": args.bot, "passed": failed.is_none(), "checks": findings}))?;
    } else if failed.is_none() {
        let warnings = counted(with(Verdict::Warning).count() as u64, "warning");
        terminal::print(&format!("\nThe bot can play here: {warnings}.\n"))?;
    }
    failed.map_or(Ok(()), |Finding { check, .. }| {
        Err(CliError::Failed(format!(
            "the bot failed the check \"{check}\", so the later ones were left out; --protocol-log - shows every message"
        )))
    })
}

fn text(finding: &Finding) -> String {
    let verdict = match finding.verdict {
        Verdict::Ok => "ok",
        Verdict::Warning => "warning",
        Verdict::Failed => "FAILED",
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
