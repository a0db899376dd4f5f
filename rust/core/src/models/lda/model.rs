//! The counts of one sample, and the estimates that follow from them.

use super::Settings;
use crate::Pattern;
use crate::lanes::Padded;

/// A fitted topic model: the state of the chain after its last sweep.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) settings: Settings,
    pub(super) documents: Padded,
    pub(super) words: Padded,
}

impl Model {
    /// Theta, documents x topics: (n_dk + alpha) / (n_d + K alpha).
    pub fn document_topics(&self) -> Vec<f32> {
        let Settings { topics, alpha, .. } = self.settings;
        let mut theta = self.documents.to_vec();
        for row in theta.chunks_mut(topics) {
            let total = row.iter().sum::<f32>() + topics as f32 * alpha;
            row.iter_mut().for_each(|count| *count = (*count + alpha) / total);
        }
        theta
    }

    /// The tokens of each word in each topic, words x topics.
    pub fn word_counts(&self) -> Vec<f32> {
        self.words.to_vec()
    }

    /// The joint log p(words, topics), with theta and phi integrated out.
    pub fn log_likelihood(&self) -> f64 {
        let Settings { topics, alpha, beta, .. } = self.settings;
        let (documents, words) = (&self.documents, &self.words);
        let of_document = |d| log_evidence((0..topics).map(|k| documents.cell(d, k)), alpha);
        let of_topic = |k| log_evidence((0..words.n_rows()).map(|w| words.cell(w, k)), beta);
        (0..documents.n_rows()).map(of_document).sum::<f64>()
            + (0..topics).map(of_topic).sum::<f64>()
    }

    pub(crate) fn merge_documents(&mut self, groups: &Pattern) {
        self.documents = sum_rows(&self.documents, groups);
    }

    pub(crate) fn merge_words(&mut self, groups: &Pattern) {
        self.words = sum_rows(&self.words, groups);
    }
}

/// The log probability of a sequence with these counts under a symmetric Dirichlet prior.
fn log_evidence(counts: impl ExactSizeIterator<Item = f32>, prior: f32) -> f64 {
    let prior = f64::from(prior);
    let mass = prior * counts.len() as f64;
    let (mut total, mut sum, of_none) = (0.0, 0.0, libm::lgamma(prior));
    for count in counts.filter(|&count| count > 0.0).map(f64::from) {
        total += count;
        sum += libm::lgamma(count + prior) - of_none;
    }
    if total == 0.0 { 0.0 } else { sum + libm::lgamma(mass) - libm::lgamma(mass + total) }
}

fn sum_rows(table: &Padded, groups: &Pattern) -> Padded {
    Padded::from_fn(groups.n_rows(), table.width, |group, column| {
        groups.row(group).iter().map(|&row| table.cell(row as usize, column)).sum()
    })
}
