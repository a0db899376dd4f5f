//! Bidirectional clustering (Petersen & Hellwig 2016, section 3.2).
//!
//! Rounds alternate between the columns (nouns) and the rows (adjectives) of a binary matrix.
//! Each merges the nearest words of its side, so the other side next sees clusters as features.
//!
//! ```
//! use wortfeld::{Pattern, Runtime, bicluster::Settings};
//!
//! // heiß and kalt go with four nouns, blond with another.
//! let pairs = Pattern::from_rows([vec![0, 1, 2, 3], vec![0, 1, 2, 3], vec![4]], 5)?;
//! let clustering = Settings::default().fit(&pairs, &Runtime::new(0)?)?;
//! assert_eq!(clustering.rows[0].children, [0, 1]);
//! # Ok::<(), wortfeld::Error>(())
//! ```

mod side;
mod steps;

use crate::error::require;
use crate::jaccard::{Kernel, Search};
use crate::lanes::Padded;
use crate::random::Random;
use crate::{Pattern, Result, Runtime, lda};
use side::Side;
use steps::{majority_vectors, nearest_pairs, transitive_closures};

/// The method's parameters. The defaults are the paper's, in its configuration `bin`.
#[derive(Clone, Debug)]
pub struct Settings {
    /// t_J: the columns that two rows must share to be candidates.
    pub min_shared: u32,
    /// The share of the nearest-partner pairs that a round merges.
    pub top_share: f64,
    /// The topic model of the configuration `lda`.
    pub topics: Option<Topics>,
    /// Stop after so many rounds.
    pub max_rounds: Option<u32>,
    /// Make no cluster whose words' original rows have a mean Jaccard distance above this.
    pub max_diversity: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { min_shared: 3, top_share: 0.05, topics: None, max_rounds: None, max_diversity: None }
    }
}

/// How each round's topic model is fitted.
#[derive(Clone, Debug)]
pub struct Topics {
    /// The model, with the sweeps of a cold start.
    pub model: lda::Settings,
    /// The sweeps of a round that starts from its side's last model. `None` starts each cold.
    pub warm_sweeps: Option<usize>,
}

/// A new node of a hierarchy. With n words, nodes `0..n` are the words and merge `i` is `n + i`.
#[derive(Clone, Debug, PartialEq)]
pub struct Merge {
    /// The nodes that it joins.
    pub children: Vec<u32>,
    /// The round that made it, counted from 1.
    pub round: u32,
    /// The largest distance among the pairs that joined it.
    pub distance: f32,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The paper's rule: on neither side do two rows share t_J columns.
    NoCandidates,
    /// [`Settings::max_rounds`] was reached.
    MaxRounds,
    /// What is left to merge would exceed [`Settings::max_diversity`].
    TooDiverse,
}

/// The whole merge history of both sides.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// The merges of the rows.
    pub rows: Vec<Merge>,
    /// The merges of the columns.
    pub columns: Vec<Merge>,
    /// The rounds that were run.
    pub rounds: u32,
    /// Why there were no more.
    pub stop: Stop,
}

impl Settings {
    /// Clusters the rows and the columns of `pairs`.
    pub fn fit(&self, pairs: &Pattern, runtime: &Runtime) -> Result<Clustering> {
        self.validate()?;
        runtime.progress.start(pairs.n_rows() + pairs.n_columns());
        let transposed = pairs.transpose();
        let mut sides = [Side::new(&transposed), Side::new(pairs)];
        let mut matrix = transposed.clone();
        let mut seeds = Random::new(self.topics.as_ref().map_or(0, |topics| topics.model.seed));
        let search = Search { partners: 1, min_shared: self.min_shared, kernel: Kernel::Auto };
        let (mut rounds, mut idle_rounds, mut refused) = (0, 0, false);

        while idle_rounds < 2 && Some(rounds) != self.max_rounds {
            let [side, other] = sides
                .get_disjoint_mut([rounds as usize % 2, 1 - rounds as usize % 2])
                .expect("the sides differ");
            rounds += 1;
            let theta = self.topic_shares(&matrix, side, seeds.next_seed(), runtime)?;
            let partners = search.run(&matrix, None, theta.as_ref(), runtime)?;
            let nearest = nearest_pairs(&partners, self.top_share);
            let mut closures = transitive_closures(&nearest, matrix.n_rows());
            if let Some(limit) = self.max_diversity {
                closures = side.without_diverse(closures, limit, runtime)?;
            }
            if closures.is_empty() {
                (idle_rounds, refused) = (idle_rounds + 1, refused || !nearest.is_empty());
            } else {
                (idle_rounds, refused) = (0, false);
            }
            let groups = side.merge(&closures, rounds, other);
            runtime.progress.advance(matrix.n_rows() - groups.n_rows())?;
            matrix = majority_vectors(&matrix, &groups).transpose();
        }

        let stop = match (idle_rounds, refused) {
            (2, true) => Stop::TooDiverse,
            (2, false) => Stop::NoCandidates,
            _ => Stop::MaxRounds,
        };
        let [columns, rows] = sides.map(|side| side.merges);
        Ok(Clustering { rows, columns, rounds, stop })
    }

    /// Theta as topics x rows, in the configuration `lda`.
    fn topic_shares(
        &self,
        matrix: &Pattern,
        side: &mut Side,
        seed: u64,
        runtime: &Runtime,
    ) -> Result<Option<Padded>> {
        let Some(Topics { model, warm_sweeps }) = &self.topics else { return Ok(None) };
        let start = side.last_model.take().filter(|_| warm_sweeps.is_some());
        let sweeps = warm_sweeps.filter(|_| start.is_some()).unwrap_or(model.sweeps);
        let settings = lda::Settings { sweeps, seed, ..*model };
        let fitted = settings.fit_binary(matrix, start.as_ref(), runtime)?;
        let theta = fitted.document_topics();
        side.last_model = Some(fitted);
        let share = |topic, row| theta[row * model.topics + topic];
        Ok(Some(Padded::from_fn(model.topics, matrix.n_rows(), share)))
    }

    fn validate(&self) -> Result<()> {
        require!(
            self.top_share > 0.0 && self.top_share <= 0.5,
            "the share of pairs merged in a round must be above 0 and at most 0.5"
        );
        require!(
            self.max_diversity.is_none_or(|limit| (0.0..=1.0).contains(&limit)),
            "the limit on diversity must be between 0 and 1"
        );
        Ok(())
    }
}
