//! Writing a stretch of a game as an SVG, with no terminal.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::thread;
use std::time::Duration;

use super::cursor::{Cursor, Shot};
use super::reel::{Goal, Journey, Reel};
use super::source::Source;
use super::{Args, svg};
use crate::cli::error::CliError;
use crate::cli::interrupt::Interrupt;
use crate::cli::status::StatusLine;
use crate::cli::terminal;
use crate::input::InputError;
use crate::input::printable::printable;
use crate::output::{is_same_file, is_stream};
use crate::text::{counted, grouped};
use crate::tui::screen::Waker;

const LOOK: Duration = Duration::from_millis(20);

pub(super) fn export(args: &Args, path: &Path, source: &Source, waker: &Waker) -> Result<(), CliError> {
    let to_stdout = path == "-";
    if !to_stdout {
        check(args, path).map_err(|cause| InputError::new(cause).in_file(path))?;
    }
    let (reel, goal) = (Reel::start(source, waker), args.start().unwrap_or(Goal::Round(0)));
    let first = wait_for(goal, &reel, source, args.quiet)?;
    // One more, to learn whether the game ends there.
    let last = wait_for(Goal::Round(first.saturating_add(args.pieces() + 1)), &reel, source, args.quiet)?
        .min(first + args.pieces());

    let tape = &mut reel.lock().tape;
    let problems =
        tape.finish.as_ref().map(|finish| finish.problems.join(". ")).filter(|all| !all.is_empty());
    if first == last {
        let too_short = || InputError::new(format!("the game has only {}", counted(last, "piece"))).into();
        return Err(problems.map_or_else(too_short, CliError::Failed));
    }
    let mut cursor = Cursor::near(tape.first(), tape);
    let frame = |round| {
        cursor.seek(round, tape);
        cursor.shots(tape)
    };
    let frames: Vec<Vec<Shot>> = (first..=last).map(frame).collect();
    let placed = frames.iter().flatten().map(|shot| shot.scene.totals.pieces).max().unwrap_or(last);
    let text = svg::render(source, &frames, args.pace);
    if to_stdout {
        terminal::print(&text)?;
    } else {
        let name = path.display().to_string();
        let opened = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .create_new(!args.force && !is_stream(path))
            .open(path);
        opened
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|error| CliError::on_write(&name, error))?;
        terminal::note(&format!(
            "Wrote pieces {} to {} to {}",
            grouped(first + 1),
            grouped(placed),
            printable(&name)
        ));
    }
    problems.map_or(Ok(()), |problems| Err(CliError::Failed(problems)))
}

/// What can be known before a long game is played.
fn check(args: &Args, path: &Path) -> Result<(), &'static str> {
    match path.parent() {
        _ if path.is_dir() => Err("is a folder"),
        _ if args.file.as_ref().is_some_and(|file| is_same_file(file, path)) => {
            Err("is the file that is being watched")
        }
        _ if path.exists() && !args.force && !is_stream(path) => {
            Err("already exists; choose another --svg, or add --force to overwrite it")
        }
        Some(folder) if folder != "" && !folder.is_dir() => Err("its folder does not exist"),
        _ => Ok(()),
    }
}

fn wait_for(goal: Goal, reel: &Reel, source: &Source, quiet: bool) -> Result<u64, CliError> {
    let (interrupt, journey, mut status) =
        (Interrupt::listen(), Journey::begin(goal, reel), StatusLine::new(quiet));
    loop {
        match reel.reach(goal) {
            _ if interrupt.is_requested() => {
                return Err(CliError::Interrupted("no SVG was written".to_owned()));
            }
            Some(round) => return Ok(round),
            None => thread::sleep(LOOK),
        }
        status.show(|_| {
            let (share, words) = journey.progress(reel, source);
            (share.unwrap_or(0.0), words)
        });
    }
}
