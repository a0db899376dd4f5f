//! Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths & Steyvers 2004).
//!
//! Documents and words are dealt into P parts each. Blocks on one diagonal of that P x P grid
//! share no document and no word, so they are sampled in parallel, and pool their topic totals
//! afterwards. Within a block, up to sixteen tokens are drawn before their counts are updated.
//! Both numbers follow from the size of the corpus, never from the threads, and both are 1 for a
//! small corpus, where the sampler is exact.
//!
//! ```
//! use wortfeld::{Matrix, Pattern, Runtime, lda::Settings};
//!
//! let counts = Matrix::new(Pattern::from_rows([[0, 1], [2, 3]], 4)?, vec![20; 4])?;
//! let settings = Settings { alpha: 0.1, sweeps: 100, ..Settings::with_topics(2) };
//! let theta = settings.fit(&counts, &Runtime::new(0)?)?.document_topics();
//! assert!((theta[0] - theta[2]).abs() > 0.9);
//! # Ok::<(), wortfeld::Error>(())
//! ```

mod draw;
mod grid;
mod model;

use crate::error::{require, require_room};
use crate::{Matrix, Pattern, Result, Runtime};
use grid::Grid;
pub use model::Model;

/// Counts are kept as `f32`, which is exact up to here.
const MAX_COUNT: u64 = 1 << 24;
const MAX_TOKENS: u64 = 1 << 28;

/// The model's size and priors, and the length of the chain.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// K.
    pub topics: usize,
    /// The prior on each document's topics.
    pub alpha: f32,
    /// The prior on each topic's words.
    pub beta: f32,
    /// Passes over all tokens.
    pub sweeps: usize,
    /// Fixes the result.
    pub seed: u64,
}

impl Settings {
    /// The defaults of GibbsLDA++, which the paper used.
    pub fn with_topics(topics: usize) -> Self {
        Self { topics, alpha: 50.0 / topics as f32, beta: 0.1, sweeps: 2000, seed: 0 }
    }

    /// Fits documents x words counts.
    pub fn fit(&self, counts: &Matrix<u32>, runtime: &Runtime) -> Result<Model> {
        runtime.progress.start(self.sweeps);
        self.sample(counts.pattern(), |entry| counts.values()[entry], None, 1, runtime)
    }

    /// Fits a binary matrix as one step of a longer job, from `start` if there is one.
    pub(crate) fn fit_binary(
        &self,
        ones: &Pattern,
        start: Option<&Model>,
        runtime: &Runtime,
    ) -> Result<Model> {
        self.sample(ones, |_| 1, start, 0, runtime)
    }

    fn sample(
        &self,
        pattern: &Pattern,
        count: impl Fn(usize) -> u32 + Sync,
        start: Option<&Model>,
        progress_per_sweep: usize,
        runtime: &Runtime,
    ) -> Result<Model> {
        self.validate(pattern)?;
        runtime.install(|| {
            let mut grid = Grid::new(self, pattern, &count, start, runtime)?;
            for _ in 0..self.sweeps {
                grid.sweep(runtime)?;
                runtime.progress.advance(progress_per_sweep)?;
            }
            Ok(grid.into_model())
        })
    }

    fn validate(&self, pattern: &Pattern) -> Result<()> {
        require!(self.topics >= 1, "the number of topics must be at least 1");
        require_room(pattern.n_rows() + pattern.n_columns(), self.topics, "topics")?;
        require!(
            [self.alpha, self.beta].iter().all(|prior| (1e-6..=1e6).contains(prior)),
            "alpha and beta must be between 1e-6 and 1e6"
        );
        Ok(())
    }
}
