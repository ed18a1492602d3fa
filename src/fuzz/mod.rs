//! A fuzz target for each parser. The tests mutate their samples, and `fuzz/` runs them under libFuzzer.
//!
//! A target returns the error for its input, if the parser rejects it, and panics if a property does not hold.

mod compare;
mod messages;
#[cfg(test)]
mod mutation;
mod play;
mod replay;
mod results;
mod support;
#[cfg(test)]
mod tests;
mod tune;
mod typed;
mod user_files;

use std::sync::LazyLock;

use crate::bot::Registry;
use crate::input::InputError;
use crate::input::printable::printable;

type Verdict = Result<(), InputError>;

struct Target {
    name: &'static str,
    read: fn(&[u8]) -> Verdict,
    /// Valid inputs, which mutation starts from.
    samples: fn() -> Vec<String>,
}

macro_rules! frozen {
    ($($name:literal),*) => {
        vec![$(include_str!(concat!("../../tests/data/formats/", $name)).to_owned()),*]
    };
}

const TARGETS: [Target; 15] = [
    Target { name: "spec", read: typed::spec, samples: typed::specs },
    Target { name: "weights", read: typed::bot_file, samples: || frozen!("weights-1.toml", "bot-1.toml") },
    Target { name: "board", read: typed::board, samples: typed::boards },
    Target { name: "sequence", read: typed::sequence, samples: typed::sequences },
    Target { name: "rules", read: typed::rules, samples: typed::rule_files },
    Target { name: "settings", read: typed::settings, samples: typed::rule_specs },
    Target { name: "count", read: typed::count, samples: typed::counts },
    Target { name: "results", read: results::results, samples: || frozen!("results-1.csv", "versus-1.csv") },
    Target {
        name: "manifest",
        read: results::manifest,
        samples: || frozen!("results-1.manifest.json", "versus-1.manifest.json"),
    },
    Target { name: "record", read: replay::record, samples: || frozen!("record-1.moves") },
    Target { name: "checkpoint", read: tune::checkpoint, samples: tune::checkpoints },
    Target { name: "scores", read: user_files::scores, samples: || frozen!("scores-1.json") },
    Target { name: "options", read: user_files::options, samples: || frozen!("options-1.toml") },
    Target { name: "to_bot", read: messages::to_bot, samples: messages::conversations },
    Target { name: "from_bot", read: messages::from_bot, samples: messages::replies },
];

static BOTS: LazyLock<Registry> = LazyLock::new(Registry::builtin);

impl Target {
    fn named(name: &str) -> &'static Self {
        let found = crate::input::name::choose("target", name, TARGETS.iter().map(|one| (one.name, one)));
        found.unwrap_or_else(|error| panic!("{error}"))
    }

    fn run(&self, bytes: &[u8]) -> Verdict {
        (self.read)(bytes).inspect_err(|error| {
            assert!(!error.cause().is_empty() && !error.to_string().contains('\n'), "{error:?}");
            assert_printable(&error.to_string());
        })
    }
}

#[track_caller]
fn assert_printable(text: &str) {
    text.split('\n').for_each(|line| assert_eq!(printable(line), line));
}

/// Runs the target that `FUZZ_TARGET` names.
#[cfg(fuzzing)]
pub fn fuzz(bytes: &[u8]) {
    let _ = chosen().run(bytes);
}

/// Puts that target's samples in the folder that `FUZZ_SAMPLES` names, before libFuzzer reads it.
#[cfg(fuzzing)]
pub fn write_samples() {
    let Some(folder) = std::env::var_os("FUZZ_SAMPLES").map(std::path::PathBuf::from) else { return };
    for (number, sample) in (chosen().samples)().iter().enumerate() {
        std::fs::write(folder.join(format!("sample-{number}")), sample).expect("the folder exists");
    }
}

#[cfg(fuzzing)]
fn chosen() -> &'static Target {
    Target::named(&std::env::var("FUZZ_TARGET").unwrap_or_default())
}
