//! `tetris-sim completions`: a script for tab completion in a shell.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

use super::error::CliError;
use super::{shell, terminal};
use crate::bot::Registry;
use crate::engine::Rules;
use crate::eval::{AnyFeature, Evaluator};
use crate::tune::{Method, Objective};

const EXAMPLES: &str = "\
Examples:
  echo 'source <(tetris-sim completions bash)' >> ~/.bashrc
  echo 'source <(tetris-sim completions zsh)' >> ~/.zshrc    # after compinit
  mkdir -p ~/.config/fish/completions
  tetris-sim completions fish > ~/.config/fish/completions/tetris-sim.fish";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// bash, zsh, fish, powershell or elvish
    #[arg(ignore_case = true, hide_possible_values = true)]
    shell: Shell,
}

type Names = Vec<&'static str>;

pub(crate) fn main(args: &Args, cli: Command, registry: &Registry) -> Result<(), CliError> {
    let bots = leak_names(registry.listing().map(|(name, ..)| name.to_owned()));
    let rules = leak_names(Rules::presets().map(|rules| rules.name().to_owned()));
    let features = leak_names(AnyFeature::all(registry.features()).map(|feature| feature.to_string()));
    let with_names = |command: Command| command.mut_args(|arg| offer_names(arg, &bots, &rules, &features));
    let mut cli = with_names(cli).mut_subcommands(with_names);

    let (program, mut script) = (shell::program_name(), Vec::new());
    clap_complete::generate(args.shell, &mut cli, &program, &mut script);
    // For Bash, the generator spells a hyphen in the program's name in two ways, so no subcommand would match.
    let script = String::from_utf8_lossy(&script)
        .replace(&program.replace('-', "__subcmd__"), &program.replace('-', "__"));
    terminal::print(
        &[bots, rules].iter().fold(script, |script, names| offer_files_too(&script, args.shell, names)),
    )
}

/// clap needs names that live forever. A name that a shell would not take as a plain word is left out.
fn leak_names(names: impl Iterator<Item = String>) -> Names {
    names.filter(|name| shell::is_plain(name)).map(|name| &*name.leak()).collect()
}

/// The real parser takes more spellings than these, so only this copy of it lists them.
fn offer_names(arg: Arg, bots: &Names, rules: &Names, features: &Names) -> Arg {
    let value = arg.get_value_names().and_then(<[_]>::first).map(ToString::to_string).unwrap_or_default();
    let names = match (arg.get_id().as_str(), value.as_str()) {
        _ if !arg.get_action().takes_values() || !arg.get_possible_values().is_empty() => return arg,
        (_, "FILE" | "FILE|-" | "FILE|FUMEN") => return arg.value_hint(ValueHint::FilePath),
        (_, "SPEC" | "NAME|SPEC") => bots.clone(),
        (_, "NAME|FILE") => rules.clone(),
        (_, "on|off") => vec!["on", "off"],
        (_, "N|none") => vec!["none"],
        (_, "P") => vec!["I", "O", "T", "S", "Z", "J", "L"],
        ("backend", _) => Evaluator::available().map(Evaluator::name).chain(["auto"]).collect(),
        ("features", _) => features.iter().copied().chain(["all"]).collect(),
        ("objective", _) => Objective::ALL.iter().map(|objective| objective.name()).collect(),
        ("method", _) => Method::ALL.iter().map(|method| method.name()).collect(),
        _ => return arg.value_hint(ValueHint::Other),
    };
    arg.value_parser(PossibleValuesParser::new(names))
}

/// A bot or a rule set may also be a file, which the generator has no way to say.
fn offer_files_too(script: &str, shell: Shell, names: &Names) -> String {
    let (all, first) = (names.join(" "), names.first().unwrap_or(&""));
    match shell {
        Shell::Zsh => script.replace(&format!(":({all})"), &format!(":{{compadd {all}; _files}}")),
        Shell::Fish => script.replace(&format!("-f -a \"{first}\\t"), &format!("-F -a \"{first}\\t")),
        // Bash turns to files by itself when no name matches.
        _ => script.to_owned(),
    }
}
