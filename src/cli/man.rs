//! `tetris-sim man`: one manual page for every subcommand, made from their help.

use clap::{Arg, Command};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::error::CliError;
use super::options::{ExternalArgs, RulesArgs};
use super::terminal;

pub(crate) const EXAMPLES: &str = "\
Examples:
  mkdir -p ~/.local/share/man/man1
  tetris-sim man > ~/.local/share/man/man1/tetris-sim.1    # then: man tetris-sim";

const DESCRIPTION: &str = "Plays seeded games of Tetris with bots, on every core, and compares the bots. \
    The same rules, bot and seed give the same game on every machine. The default command is run. \
    Results go to standard output, and progress and messages to standard error.";

const VALUES: [(&str, &str); 6] = [
    (
        "SPEC",
        "A bot: a name from tetris-sim bots, name:key=value,... with parameters, a weights file or a bot file, \
         or tbp:COMMAND for a program that speaks the Tetris Bot Protocol.",
    ),
    ("N, S", "A count or a seed, such as 10000, 10_000, 10k, 1.5M, 2B or 1e4."),
    (
        "MS, TIME",
        "A time, such as 500ms, 30s, 5m or 2h. Without a unit, MS is in milliseconds and TIME is in seconds.",
    ),
    ("P, PIECES", "One or more of the letters I, O, T, S, Z, J and L."),
    ("FILE|-", "A file, or - for a standard stream."),
    (
        "FILE|FUMEN",
        "A board: a file with rows of # and ., or a fumen such as v115@bhI8KeAgH, as text, a link or a file.",
    ),
];

const STATUSES: [(&str, &str); 4] = [
    ("0", "Success."),
    ("1", "A check such as --fail-if-worse failed, a bot failed, or the work could not finish."),
    ("2", "Bad usage or input."),
    ("130", "Interrupted."),
];

const FILES: [(&str, &str); 2] = [
    ("./results/", "The CSVs of run and versus, each with its manifest, unless --out is given."),
    ("$XDG_DATA_HOME/tetris-sim/", "The scores and options of play. The default is under ~/.local/share."),
];

pub(crate) fn main(cli: Command) -> Result<(), CliError> {
    let mut cli = cli.disable_help_subcommand(true).disable_help_flag(true);
    cli.build();
    // These are described once, and not under every command that takes them.
    let shared = [group::<RulesArgs>(), group::<ExternalArgs>()];

    let mut page = Page::default();
    let source = format!("tetris-sim {}", env!("CARGO_PKG_VERSION"));
    page.roff.control("TH", ["TETRIS-SIM", "1", "\"\"", &source]).control("nh", []).control("ad", ["l"]);
    page.section("NAME").text([roman(format!("tetris-sim - {}", about(&cli)))]);
    page.section("SYNOPSIS");
    page.verbatim(["tetris-sim [run] --bot SPEC [OPTIONS]", "tetris-sim COMMAND [OPTIONS]"]);
    page.section("DESCRIPTION").text([roman(DESCRIPTION)]);
    page.section("EXAMPLES");
    page.examples(&cli);
    page.terms("VALUES", &VALUES);
    page.section("COMMANDS");
    cli.get_subcommands().for_each(|command| page.command(command, &shared));
    for (heading, options) in &shared {
        page.section(&heading.to_uppercase());
        page.options(options.iter());
    }
    page.terms("EXIT STATUS", &STATUSES);
    page.terms("FILES", &FILES);
    page.section("SEE ALSO").text([roman("The pages under docs/ in the source of tetris-sim.")]);
    page.flush();
    terminal::print(&page.text)
}

/// A heading of the help, without any remark in brackets, and the options under it.
type Group = (String, Vec<Arg>);

fn group<T: clap::Args>() -> Group {
    let options: Vec<Arg> = T::augment_args(Command::new("")).get_arguments().cloned().collect();
    let heading = options[0].get_help_heading().and_then(|heading| heading.split(" (").next());
    (heading.unwrap_or_default().to_owned(), options)
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

#[derive(Default)]
struct Page {
    text: String,
    /// What has not been added to the text yet.
    roff: Roff,
}

impl Page {
    fn flush(&mut self) {
        self.text += &std::mem::take(&mut self.roff).render();
    }

    fn section(&mut self, name: &str) -> &mut Roff {
        self.roff.control("SH", [name])
    }

    fn terms(&mut self, section: &str, terms: &[(&str, &str)]) {
        self.section(section);
        for &(term, meaning) in terms {
            self.roff.control("TP", []).text([bold(term)]).text([roman(meaning)]);
        }
    }

    fn verbatim<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) {
        self.roff.control("PP", []).control("nf", []);
        lines.into_iter().for_each(|line| _ = self.roff.text([roman(line)]));
        self.roff.control("fi", []);
    }

    fn examples(&mut self, command: &Command) {
        let examples = command.get_before_help().map(ToString::to_string).unwrap_or_default();
        self.verbatim(examples.lines().skip(1).map(str::trim));
    }

    fn command(&mut self, command: &Command, shared: &[Group]) {
        let usage = command.clone().render_usage().to_string();
        self.roff.control("SS", [usage.trim_start_matches("Usage: ")]).text([roman(about(command) + ".")]);
        self.examples(command);
        let mut own: Vec<&Arg> = command.get_arguments().collect();
        let mut references = Vec::new();
        for (heading, options) in shared {
            let usual = |arg: &Arg| {
                options
                    .iter()
                    .find(|usual| usual.get_id() == arg.get_id() && usual.get_help() == arg.get_help())
            };
            if own.iter().filter_map(|arg| usual(arg)).count() == options.len() {
                // One with a default of its own is described here as well.
                own.retain(|arg| {
                    usual(arg).is_none_or(|usual| usual.get_default_values() != arg.get_default_values())
                });
                references.push(heading.to_uppercase());
            }
        }
        self.options(own.into_iter());
        if !references.is_empty() {
            let sentence = format!("It also takes the options under {}.", references.join(" and "));
            self.roff.control("PP", []).text([roman(sentence)]);
        }
    }

    /// The entries alone, without the heading that the generator gives them.
    fn options<'a>(&mut self, options: impl Iterator<Item = &'a Arg>) {
        let plain = |arg: &Arg| arg.clone().help_heading(None);
        let holder = Command::new("").disable_help_flag(true).args(options.map(plain));
        let mut entries = Vec::new();
        Man::new(holder).render_options_section(&mut entries).expect("writing to memory cannot fail");
        self.flush();
        self.text += &String::from_utf8_lossy(&entries).replacen(".SH OPTIONS\n", "", 1);
    }
}
