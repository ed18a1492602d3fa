//! Runs a job on its own thread, while the caller's thread handles Ctrl-C and shows progress.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use tetris_sim::{BotError, Cancel, Error};

use crate::arguments::Options;
use crate::errors::{OrRaise, warn};
use crate::interpreter::{ThreadState, interrupt_thread};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a stopped job may take to end. A bot that is blocked outside Python's code is then left behind.
const TIME_TO_STOP: Duration = Duration::from_secs(5);
/// A user's function that makes a bot runs on the job's thread, and gets as much stack as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// What an exception in a bot does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnError {
    /// It stops the job, and is raised again by the caller's thread.
    Raise,
    /// It ends the bot's game. The first traceback becomes a warning.
    Record,
    /// The same, but the first traceback is printed at once.
    Print,
}

/// What a job's threads share with the caller's thread.
pub(crate) struct Supervisor {
    pub cancel: Cancel,
    on_error: OnError,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The exception that the call will end with.
    exception: Option<PyErr>,
    has_reported_failure: bool,
    warnings: Vec<String>,
    /// The fraction that is done, if that is known, and a description.
    progress: Option<(Option<f64>, String)>,
    /// The threads that are running a user's code.
    busy_threads: Vec<u64>,
}

impl Supervisor {
    pub fn new(on_error: OnError) -> Arc<Self> {
        Arc::new(Self { cancel: Cancel::new(), on_error, state: Mutex::default() })
    }

    /// The supervisor for the option `on_error`.
    pub fn from_options(options: &Options<'_>) -> PyResult<Arc<Self>> {
        match options.get::<Option<String>>("on_error")?.as_deref() {
            None | Some("raise") => Ok(Self::new(OnError::Raise)),
            Some("record") => Ok(Self::new(OnError::Record)),
            Some(other) => {
                Err(PyValueError::new_err(format!("on_error must be 'raise' or 'record', not {other:?}")))
            }
        }
    }

    /// No Python code may run while this is held, because it could wait for a thread that wants the lock.
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn report(&self, fraction: Option<f64>, description: String) {
        self.state().progress = Some((fraction, description));
    }

    pub fn warn(&self, warnings: impl IntoIterator<Item = impl ToString>) {
        self.state().warnings.extend(warnings.into_iter().map(|warning| warning.to_string()));
    }

    /// Runs a user's code on one of the job's threads.
    pub fn call<T>(
        &self,
        thread: &ThreadState,
        code: impl FnOnce(Python<'_>) -> PyResult<T>,
    ) -> Result<T, BotError> {
        Python::attach(|py| {
            self.state().busy_threads.push(thread.id);
            let result = code(py);
            self.state().busy_threads.retain(|&id| id != thread.id);
            result.map_err(|exception| self.failure(py, exception))
        })
    }

    fn failure(&self, py: Python<'_>, exception: PyErr) -> BotError {
        // KeyboardInterrupt and SystemExit ask for the program to stop, so they are never a bot's result.
        if self.on_error == OnError::Raise || !exception.is_instance_of::<PyException>(py) {
            self.stop(exception);
            return BotError::stop_job();
        }
        let value = exception.into_value(py);
        let format = |function: &str| {
            let text =
                py.import("tetris_sim._bridge").and_then(|bridge| bridge.call_method1(function, (&value,)));
            text.map_or_else(|_| "an exception that cannot be shown".to_owned(), |text| text.to_string())
        };
        let is_first = !std::mem::replace(&mut self.state().has_reported_failure, true);
        match self.on_error {
            OnError::Print if is_first => eprintln!("{}", format("format_traceback")),
            OnError::Record if is_first => {
                self.warn([format!("a bot failed:\n{}", format("format_traceback"))])
            }
            _ => {}
        }
        format("describe").into()
    }

    /// Cancels the job. The first exception is the one that is raised.
    fn stop(&self, exception: PyErr) {
        let mut unused = Some(exception);
        let mut state = self.state();
        if state.exception.is_none() {
            state.exception = unused.take();
        }
        self.cancel.cancel();
        drop(state);
    }

    /// Runs `job` without the GIL. The option `progress` is `None`, or is called with each report.
    pub fn run<T: Send + 'static>(
        self: Arc<Self>,
        options: &Options<'_>,
        job: impl FnOnce(&Arc<Self>) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (py, supervisor, caller) = (options.py(), Arc::clone(&self), thread::current());
        let (sender, receiver) = std::sync::mpsc::channel();
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let _ = sender.send(job(&supervisor));
            caller.unpark();
        })?;
        let result = self.wait(py, &worker, &options.object("progress")?, || receiver.try_recv().ok())?;
        let (exception, warnings) = {
            let mut state = self.state();
            (state.exception.take(), std::mem::take(&mut state.warnings))
        };
        warn(py, warnings)?;
        match (exception, result) {
            (Some(exception), _) => Err(exception),
            (None, Some(result)) => result.or_raise(),
            (None, None) => Err(PyRuntimeError::new_err("a bug in tetris-sim stopped the job")),
        }
    }

    /// The result is `None` if the job panicked or was left behind.
    fn wait<T>(
        &self,
        py: Python<'_>,
        worker: &JoinHandle<()>,
        show_progress: &Bound<'_, PyAny>,
        poll: impl Fn() -> Option<T>,
    ) -> PyResult<Option<T>> {
        let mut stopped_at = None;
        loop {
            py.detach(|| thread::park_timeout(POLL_INTERVAL));
            let has_ended = worker.is_finished();
            let result = poll();
            if result.is_some() || has_ended {
                return Ok(result);
            }
            if !self.cancel.is_cancelled() {
                if let Err(exception) = py.check_signals().and_then(|()| self.show(py, show_progress)) {
                    self.stop(exception);
                }
                continue;
            }
            // A second Ctrl-C does not wait.
            py.check_signals()?;
            if stopped_at.is_none() {
                let busy_threads = self.state().busy_threads.clone();
                busy_threads.into_iter().for_each(|id| interrupt_thread(py, id));
            }
            if stopped_at.get_or_insert_with(Instant::now).elapsed() > TIME_TO_STOP {
                self.warn(["a bot has not returned from its move, so its thread is still running"]);
                return Ok(None);
            }
        }
    }

    fn show(&self, py: Python<'_>, show_progress: &Bound<'_, PyAny>) -> PyResult<()> {
        let (progress, warnings) = {
            let mut state = self.state();
            (state.progress.take(), std::mem::take(&mut state.warnings))
        };
        warn(py, warnings)?;
        match progress {
            Some(progress) if !show_progress.is_none() => show_progress.call1(progress).map(drop),
            _ => Ok(()),
        }
    }
}
