//! Where a job runs: its threads, its vector instructions and its progress.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use fearless_simd::Level;

use crate::error::{Error, Result, require};

const MAX_THREADS: usize = 1024;

/// The widest vector instructions that kernels may use. Results do not depend on the choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Vectors {
    /// The best that this processor has.
    #[default]
    Best,
    /// At most AVX2.
    Avx2,
    /// What every processor of this architecture has: SSE2 or NEON.
    Portable,
}

impl Vectors {
    fn level(self) -> Level {
        match self {
            Self::Best => Level::new(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
            _ => Level::baseline(),
        }
    }
}

/// How far a job has come. Another thread may watch it, and cancel the job through it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// Work done and work in all, in the job's own unit.
    pub fn position(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Makes the job return [`Error::Interrupted`] within a fraction of a second.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn start(&self, total: usize) {
        self.done.store(0, Relaxed);
        self.total.store(total as u64, Relaxed);
    }

    pub(crate) fn advance(&self, work: usize) -> Result<()> {
        self.done.fetch_add(work as u64, Relaxed);
        self.check()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// The threads and instructions that jobs run on.
///
/// It owns its pool, because rayon's global one does not survive a fork.
pub struct Runtime {
    pool: rayon::ThreadPool,
    pub(crate) level: Level,
    /// The progress of the job that is running.
    pub progress: Progress,
}

impl Runtime {
    /// Starts `threads` threads, or one a core for 0.
    pub fn new(threads: usize) -> Result<Self> {
        Self::with_vectors(threads, Vectors::Best)
    }

    /// As [`Runtime::new`], with a cap on the vector instructions.
    pub fn with_vectors(threads: usize, vectors: Vectors) -> Result<Self> {
        require!(threads <= MAX_THREADS, "{threads} threads exceed the limit of {MAX_THREADS}");
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|cause| Error::Invalid(format!("cannot start threads: {cause}")))?;
        Ok(Self { pool, level: vectors.level(), progress: Progress::default() })
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    pub(crate) fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        self.pool.install(job)
    }

    /// Does the tasks in their order, each on the next free thread, and stops when cancelled.
    ///
    /// Rayon would give a thread a long run of tasks, and word frequencies are so skewed that the
    /// first run holds most of the work. A thread keeps one state for all its tasks, so the states
    /// must be combined in a way that does not depend on how the tasks were dealt.
    pub(crate) fn deal<Task, State: Send>(
        &self,
        tasks: impl Iterator<Item = Task> + Send,
        start: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, Task) -> Result<()> + Sync,
    ) -> Result<Vec<State>> {
        let tasks = Mutex::new(tasks);
        let states = self.pool.broadcast(|_| {
            let mut state = None;
            for task in std::iter::from_fn(|| tasks.lock().ok()?.next()) {
                work(state.get_or_insert_with(&start), task)?;
                self.progress.check()?;
            }
            Ok(state)
        });
        states.into_iter().filter_map(Result::transpose).collect()
    }

    /// As [`Runtime::deal`], for tasks that need no state.
    pub(crate) fn for_each<Task>(
        &self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(Task) -> Result<()> + Sync,
    ) -> Result<()> {
        self.deal(tasks, || (), |(), task| work(task)).map(drop)
    }
}

/// `range` in pieces of `length`, of which the last may be shorter.
pub(crate) fn pieces(range: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(length).map(move |start| start..range.end.min(start + length))
}
