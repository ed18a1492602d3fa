//! A run's CSV and its manifest.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::summary::Summary;
use super::{Args, resume};
use crate::cli::error::CliError;
use crate::cli::shell;
use crate::engine::Rules;
use crate::input::InputError;
use crate::results::Outcome;
use crate::results::file::{RowSink, is_same_file};
use crate::results::manifest::{self, BotSettings, Host, Manifest, Settings, Status};
use crate::results::write::RowEncoder;
use crate::run::Run;

pub(super) const DEFAULT_FOLDER: &str = "results";

pub(super) struct Output {
    sink: RowSink,
    encoder: RowEncoder,
    /// Only a CSV on disk has one.
    manifest: Option<(PathBuf, Manifest)>,
    on_screen: bool,
}

impl Output {
    /// Creates the files, so that a path that cannot be written stops the run before it starts.
    ///
    /// `earlier` is given the rows that a resumed file has.
    pub(super) fn open(
        args: &Args,
        run: &Run<'_>,
        earlier: impl FnMut(Outcome) -> Result<(), CliError>,
    ) -> Result<Self, CliError> {
        args.out.iter().try_for_each(|out| refuse_to_lose_inputs(args, out))?;
        let mut manifest = new_manifest(args, run);
        let sink = match args.out.as_deref() {
            _ if args.resume => resume::open(args, run, &mut manifest, earlier)?,
            None => RowSink::create_fresh(Path::new(DEFAULT_FOLDER), &default_stem(args, run))?,
            Some(path) if path == Path::new("-") => RowSink::stdout(),
            Some(path) => RowSink::create(path, args.force)?,
        };
        let manifest = sink.disk_path().map(|csv| (manifest::path_beside(csv), manifest));
        let on_screen = sink.is_stdout() && io::stdout().is_terminal();
        let mut output = Self { sink, encoder: RowEncoder::new(&run.labels()), manifest, on_screen };
        output.start().map_err(|error| output.with_advice(error))?;
        Ok(output)
    }

    fn start(&mut self) -> Result<(), CliError> {
        if self.sink.needs_header() {
            let written = self.sink.push(|rows| rows.extend(RowEncoder::header()));
            self.checked(written)?;
        }
        self.flush()?;
        self.save_manifest()
    }

    /// The error that stopped the run, with the command that goes on from there.
    pub(super) fn with_advice(&self, error: CliError) -> CliError {
        let advice = resume::advice(self.sink.disk_path());
        match error {
            CliError::Interrupted(what) => CliError::Interrupted(format!("{what}. {advice}")),
            CliError::Failed(what) if self.manifest.is_some() => {
                CliError::Failed(format!("{what}. {advice}"))
            }
            other => other,
        }
    }

    pub(super) fn write(&mut self, outcome: &Outcome) -> Result<(), CliError> {
        let written = self.sink.push(|rows| self.encoder.encode(outcome, rows));
        self.checked(written)
    }

    pub(super) fn flush(&mut self) -> Result<(), CliError> {
        let written = self.sink.flush();
        self.checked(written)
    }

    /// Records how the run ended.
    pub(super) fn close(
        &mut self,
        status: Status,
        summary: &Summary,
        elapsed: Duration,
    ) -> Result<(), CliError> {
        if let Some((_, manifest)) = &mut self.manifest {
            (manifest.status, manifest.seconds) = (status, manifest.seconds + elapsed.as_secs_f64());
            (manifest.rows, manifest.pieces) = (summary.rows() - self.sink.lost_rows(), summary.pieces());
        }
        self.save_manifest()
    }

    pub(super) fn name(&self) -> String {
        self.sink.name()
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.sink.is_stdout()
    }

    /// Whether the rows go to a terminal, where they would run into the progress bar.
    pub(super) fn shares_the_screen(&self) -> bool {
        self.on_screen
    }

    fn checked(&self, written: io::Result<()>) -> Result<(), CliError> {
        written.map_err(|error| CliError::on_write(&self.name(), &error))
    }

    fn save_manifest(&self) -> Result<(), CliError> {
        let Some((path, manifest)) = &self.manifest else { return Ok(()) };
        manifest.save(path).map_err(|error| CliError::on_write(&path.display().to_string(), &error))
    }
}

/// Keeps the run's own inputs from being overwritten, even with `--force`.
fn refuse_to_lose_inputs(args: &Args, out: &Path) -> Result<(), InputError> {
    let (rules, _) = Rules::split_spec(&args.rules.rules);
    // A spec may name a file before its parameters, or as the value of one.
    let in_specs = args.bots.iter().flat_map(|spec| {
        let file = spec.rsplit_once(':').map(|(file, _)| file);
        spec.split([',', ';', '=']).chain([spec.as_str()]).chain(file)
    });
    let mut inputs = in_specs.chain([rules]).map(Path::new).chain(args.sequence.as_deref());
    if inputs.any(|input| is_same_file(out, input)) {
        return Err(InputError::new("the run reads this file, so it cannot also be the --out").in_file(out));
    }
    Ok(())
}

/// Such as `heuristic-classic-20261225-093000`, in UTC.
fn default_stem(args: &Args, run: &Run<'_>) -> String {
    let labels = run.labels();
    let names = labels.bots.iter().take(3).map(|bot| &bot.name).chain([&labels.rules]);
    let words: Vec<String> = names.map(|name| file_word(name)).filter(|word| !word.is_empty()).collect();
    let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S").to_string();
    let shard = args.shard.map(|shard| format!("shard{}of{}", shard.index, shard.count));
    words.into_iter().chain([time]).chain(shard).collect::<Vec<_>>().join("-")
}

/// The start of a spec or of a file's name, in characters that are safe in any path or command.
fn file_word(name: &str) -> String {
    let name = name.split(':').next().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default();
    let safe =
        name.trim_end_matches(".toml").chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    safe.skip_while(|&c| c == '-').take(24).collect()
}

fn new_manifest(args: &Args, run: &Run<'_>) -> Manifest {
    let labels = run.labels();
    let bot = |(player, spec): (&crate::bot::Player, &String)| BotSettings {
        bot: player.name().to_owned(),
        spec: spec.clone(),
        bot_id: player.id(),
        parameters: player.parameters().clone(),
    };
    Manifest {
        format: manifest::FORMAT,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        status: Status::Running,
        command: shell::invocation(),
        settings: Settings {
            bots: run.players().iter().zip(&args.bots).map(bot).collect(),
            rules: labels.rules,
            rules_id: labels.rules_id,
            rules_toml: run.rules().to_toml(),
            seed: args.seed,
            games: args.games(),
            shard: args.shard,
            max_pieces: labels.max_pieces,
            sequence: args.sequence.as_ref().map(|path| path.display().to_string()),
            sequence_id: args.sequence.as_ref().map(|_| labels.sequence_id),
        },
        host: Host {
            name: gethostname::gethostname().to_string_lossy().into_owned(),
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            backend: args.backend.name().to_owned(),
            threads: run.thread_count(),
        },
        started: jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        seconds: 0.0,
        rows: 0,
        pieces: 0,
    }
}
