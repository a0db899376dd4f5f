//! Running a call on other threads while Python's own watches for Ctrl-C and shows progress.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use wortfeld::{Runtime, Vectors};

use crate::convert::raise;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How one call is to be run.
#[pyclass(frozen, module = "wortfeld._core")]
pub struct Job {
    threads: usize,
    vectors: Vectors,
    report: Option<Py<PyAny>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(threads: usize, vectors: &str, report: Option<Py<PyAny>>) -> PyResult<Self> {
        let vectors = match vectors {
            "best" => Vectors::Best,
            "avx2" => Vectors::Avx2,
            "portable" => Vectors::Portable,
            _ => return Err(PyValueError::new_err("vectors must be best, avx2 or portable")),
        };
        Ok(Self { threads, vectors, report })
    }
}

impl Job {
    /// The pool lives for this call only, so a forked child inherits none.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Runtime) -> wortfeld::Result<T> + Send,
    ) -> PyResult<T> {
        let runtime = Runtime::with_vectors(self.threads, self.vectors).map_err(raise)?;
        let (caller, finished) = (thread::current(), AtomicBool::new(false));
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, || {
                let result = work(&runtime);
                finished.store(true, Ordering::Release);
                caller.unpark();
                result
            })?;
            let mut watched = Ok(());
            while watched.is_ok() {
                py.detach(|| thread::park_timeout(POLL_INTERVAL));
                if finished.load(Ordering::Acquire) || worker.is_finished() {
                    break;
                }
                watched = self.watch(py, &runtime).inspect_err(|_| runtime.progress.cancel());
            }
            let outcome = py.detach(|| worker.join());
            watched?;
            let bug = |_| PyRuntimeError::new_err("a fault in Wortfeld's core; please report it");
            outcome.map_err(bug)?.map_err(raise)
        })
    }

    fn watch(&self, py: Python, runtime: &Runtime) -> PyResult<()> {
        py.check_signals()?;
        if let Some(report) = &self.report {
            report.call1(py, runtime.progress.position())?;
        }
        Ok(())
    }
}
