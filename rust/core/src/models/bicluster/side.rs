//! What a run remembers about the adjectives, or about the nouns.

use super::Merge;
use super::steps::Closure;
use crate::jaccard::mean_similarity;
use crate::{Pattern, Result, Runtime, lda};

pub(super) struct Side<'a> {
    original: &'a Pattern,
    /// The node that each current row stands for.
    nodes: Vec<u32>,
    pub merges: Vec<Merge>,
    /// The topic counts of this side's last round, merged along with the rows and columns.
    pub last_model: Option<lda::Model>,
}

impl<'a> Side<'a> {
    pub fn new(original: &'a Pattern) -> Self {
        let nodes = (0..original.n_rows() as u32).collect();
        Self { original, nodes, merges: Vec::new(), last_model: None }
    }

    /// Records the closures, and returns for each new row the old rows that it is made of.
    /// A cluster takes the place of its first row.
    pub fn merge(&mut self, closures: &[Closure], round: u32, other: &mut Side) -> Pattern {
        let mut closure_of = vec![None; self.nodes.len()];
        for closure in closures {
            closure.rows.iter().for_each(|&row| closure_of[row as usize] = Some(closure));
        }
        let old_nodes = std::mem::take(&mut self.nodes);
        let mut groups = Pattern::empty(old_nodes.len());
        for (row, closure) in (0..).zip(closure_of) {
            match closure {
                None => {
                    groups.push_row([row]);
                    self.nodes.push(old_nodes[row as usize]);
                }
                Some(Closure { rows, distance }) if rows[0] == row => {
                    groups.push_row(rows.iter().copied());
                    self.nodes.push((self.original.n_rows() + self.merges.len()) as u32);
                    let children = rows.iter().map(|&row| old_nodes[row as usize]).collect();
                    self.merges.push(Merge { children, round, distance: *distance });
                }
                Some(_) => {}
            }
        }
        self.last_model.iter_mut().for_each(|model| model.merge_documents(&groups));
        other.last_model.iter_mut().for_each(|model| model.merge_words(&groups));
        groups
    }

    /// Drops the closures whose words have a mean Jaccard distance above `limit`.
    pub fn without_diverse(
        &self,
        closures: Vec<Closure>,
        limit: f64,
        runtime: &Runtime,
    ) -> Result<Vec<Closure>> {
        let (mut words, mut runs) = (Vec::new(), Vec::new());
        for closure in &closures {
            let start = words.len();
            words.extend(closure.rows.iter().flat_map(|&row| self.words(row)));
            runs.push(start..words.len());
        }
        let similarities = mean_similarity(&self.original.select(&words), &runs, runtime)?;
        let judged = closures.into_iter().zip(similarities);
        Ok(judged.filter(|(_, mean)| 1.0 - mean <= limit).map(|(closure, _)| closure).collect())
    }

    fn words(&self, row: u32) -> Vec<u32> {
        let (mut words, mut pending) = (Vec::new(), vec![self.nodes[row as usize]]);
        while let Some(node) = pending.pop() {
            match (node as usize).checked_sub(self.original.n_rows()) {
                Some(merge) => pending.extend(&self.merges[merge].children),
                None => words.push(node),
            }
        }
        words
    }
}
