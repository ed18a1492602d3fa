//! The options that say how the work is done. None of them changes a result.

use super::values::parse_size;
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::run::{MAX_THREADS, Run};

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct WorkArgs {
    /// The number of threads; the results are the same for any number [default: one per core]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    pub(crate) threads: Option<usize>,
    /// Do not show progress
    #[arg(long, short)]
    pub(crate) quiet: bool,
}

impl WorkArgs {
    /// `run`, on the threads that were asked for.
    pub(crate) fn apply_to(self, run: Run<'_>) -> Run<'_> {
        match self.threads {
            Some(threads) => run.threads(threads),
            None => run,
        }
    }
}

fn parse_threads(typed: &str) -> Result<usize, InputError> {
    let threads = parse_size(typed)?;
    if !(1..=MAX_THREADS).contains(&threads) {
        return Err(InputError::new(format!("the number of threads must be from 1 to {MAX_THREADS}")));
    }
    Ok(threads)
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct BackendArgs {
    /// CPU instructions for move generation and scoring: auto, scalar, avx2, avx512 or neon; the results are the same for each
    #[arg(id = "backend", long, value_name = "NAME", default_value = "auto", value_parser = parse_backend)]
    pub(crate) evaluator: Evaluator,
}

/// With `TETRIS_SIM_NO_AVX512` set, AVX2 is used in place of AVX-512.
fn parse_backend(name: &str) -> Result<Evaluator, InputError> {
    let backend = Evaluator::find(name)?;
    if backend.name() == "avx512" && std::env::var_os("TETRIS_SIM_NO_AVX512").is_some() {
        return Evaluator::find("avx2");
    }
    Ok(backend)
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct BatchArgs {
    /// Do not play many games at once on each thread; the results are the same, but it is slower
    #[arg(long)]
    no_batch: bool,
}

impl BatchArgs {
    /// Whether bots that can play many games at once should do so.
    pub(crate) fn batching(self) -> bool {
        !self.no_batch
    }
}
