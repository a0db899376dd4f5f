//! Latent Semantic Classes (Rooth et al. 1999): p(t, f) = sum over c of p(c) p(t|c) p(f|c),
//! fitted by EM to a table of weights.
//!
//! An iteration costs entries x classes and stores no responsibilities. Its sums run over fixed
//! blocks in a fixed order, so threads change nothing.
//!
//! ```
//! use wortfeld::{Matrix, Pattern, Runtime, lsc::Settings};
//!
//! let weights = Matrix::new(Pattern::from_rows([[0, 1], [2, 3]], 4)?, vec![3.0, 3.0, 1.0, 1.0])?;
//! let model = Settings { classes: 2, ..Settings::default() }.fit(&weights, &Runtime::new(0)?)?;
//! assert!((model.classes[0] - 0.75).abs() < 1e-3);
//! # Ok::<(), wortfeld::Error>(())
//! ```

mod em;
mod expect;
mod shares;
mod table;

use crate::error::{require, require_room};
use crate::random::Random;
use crate::{Matrix, Result, Runtime};
use em::Factors;
pub use shares::Mixing;
use table::Table;

/// The size of the model and when to stop. Classes and iterations default to Schmid's example.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The number of latent classes.
    pub classes: usize,
    /// The most iterations of one start. With 0, the result is the random start.
    pub iterations: usize,
    /// Stop when an iteration gains less than this in log-likelihood per unit of weight.
    pub tolerance: f64,
    /// Random starts, of which the likeliest is kept.
    pub restarts: usize,
    /// Fixes the result.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { classes: 20, iterations: 50, tolerance: 1e-5, restarts: 1, seed: 0 }
    }
}

/// The three distributions, with the largest class first.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// p(c).
    pub classes: Vec<f32>,
    /// p(t|c), rows x classes.
    pub rows: Vec<f32>,
    /// p(f|c), columns x classes.
    pub columns: Vec<f32>,
    /// The log-likelihood per unit of weight: at the start, and after each iteration.
    pub log_likelihoods: Vec<f64>,
    /// Whether the tolerance ended the fit.
    pub converged: bool,
}

impl Settings {
    /// Fits non-negative weights.
    pub fn fit(&self, weights: &Matrix, runtime: &Runtime) -> Result<Model> {
        require!(self.classes >= 1, "the number of classes must be at least 1");
        require!(self.restarts >= 1, "the number of starts must be at least 1");
        let pattern = weights.pattern();
        require_room(pattern.n_rows() + pattern.n_columns(), self.classes, "classes")?;
        let table = Table::new(weights)?;
        runtime.progress.start(self.restarts.saturating_mul(self.iterations));
        let mut random = Random::new(self.seed);
        runtime.install(|| {
            let mut best = self.fit_once(&table, &mut random, runtime)?;
            for _ in 1..self.restarts {
                let model = self.fit_once(&table, &mut random, runtime)?;
                if model.log_likelihoods.last() > best.log_likelihoods.last() {
                    best = model;
                }
            }
            Ok(best)
        })
    }

    fn fit_once(&self, table: &Table, random: &mut Random, runtime: &Runtime) -> Result<Model> {
        let mut factors = Factors::random(table, self.classes, random);
        let mut log_likelihoods: Vec<f64> = Vec::new();
        let mut converged = false;
        while log_likelihoods.len() < self.iterations && !converged {
            let before_step = factors.step(table, runtime)?;
            converged = log_likelihoods.last().is_some_and(|earlier| {
                self.tolerance > 0.0 && before_step - earlier < self.tolerance
            });
            log_likelihoods.push(before_step);
            runtime.progress.advance(1)?;
        }
        log_likelihoods.push(factors.log_likelihood(table, runtime)?);
        let (classes, rows, columns) = factors.into_distributions(table);
        Ok(Model { classes, rows, columns, log_likelihoods, converged })
    }
}
