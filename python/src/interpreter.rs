//! What the safe API of PyO3 lacks for calling Python from a job's threads.
#![allow(unsafe_code)]

use pyo3::ffi;
use pyo3::prelude::*;

/// Keeps Python's state for this thread alive between calls.
///
/// Without it, each call would create and destroy that state. That takes longer than a simple bot's move, and
/// clears the bot's thread-local data.
pub(crate) struct ThreadState {
    gil: ffi::PyGILState_STATE,
    thread: *mut ffi::PyThreadState,
    /// The result of `threading.get_ident()`.
    pub id: u64,
}

impl ThreadState {
    pub fn keep() -> Self {
        let id = Python::attach(|py| py.import("_thread")?.call_method0("get_ident")?.extract()).unwrap_or(0);
        // SAFETY: the interpreter is initialized, since it has loaded this module. `Ensure` attaches the
        // thread, which `SaveThread` requires, and that detaches it again.
        unsafe { Self { gil: ffi::PyGILState_Ensure(), thread: ffi::PyEval_SaveThread(), id } }
    }
}

impl Drop for ThreadState {
    fn drop(&mut self) {
        // SAFETY: this undoes `keep`. The raw pointer keeps `self` on its thread, and the library makes and
        // drops bots only between their calls, when the thread is detached.
        unsafe {
            ffi::PyEval_RestoreThread(self.thread);
            ffi::PyGILState_Release(self.gil);
        }
    }
}

/// Raises `KeyboardInterrupt` in the Python code that another thread is running.
pub(crate) fn interrupt_thread(_attached: Python<'_>, id: u64) {
    // SAFETY: this thread is attached, and the exception is a static class. An unknown id is ignored.
    unsafe { ffi::PyThreadState_SetAsyncExc(id as _, ffi::PyExc_KeyboardInterrupt) };
}
