//! Average linkage by reciprocal nearest neighbours.
//!
//! The mean dot product between two clusters is the dot product of their means, so a cluster is
//! one vector. A merge never brings a third cluster nearer, so all pairs that are each other's
//! nearest can merge in one round. For the same reason a short list of candidates, with a bound
//! on everything else, stays valid through merges, and few clusters need a second full search.

use rayon::prelude::*;

use super::neighbours::nearest;
use super::precision::Rounded;
use super::{Dense, dot};
use crate::bicluster::Merge;
use crate::error::require;
use crate::{Result, Runtime};

const CANDIDATES: usize = 16;

/// It goes by the row of its first member, which holds its mean.
struct Cluster {
    row: u32,
    node: u32,
    weight: f32,
    distance: f32,
    /// Rows, which may have merged into others since.
    candidates: Vec<u32>,
    /// No cluster without a candidate in it is more similar than this.
    bound: f32,
    nearest: Option<(u32, f32)>,
}

struct Forest {
    means: Dense,
    /// By row; `None` once merged into another, or left for good.
    clusters: Vec<Option<Cluster>>,
    /// The row of the cluster that each row is in.
    leaders: Vec<u32>,
    merges: Vec<Merge>,
}

/// Merges vectors no longer than 1 at the distance 1 - dot product, for as long as clusters have a
/// positive mean product. Each vector counts in its cluster's mean by its weight.
pub fn average_linkage(vectors: Dense, weights: &[f32], runtime: &Runtime) -> Result<Vec<Merge>> {
    require!(
        weights.len() == vectors.n_rows()
            && weights.iter().all(|weight| (1e-12..1e12).contains(weight)),
        "each vector needs a positive weight"
    );
    require!(
        vectors.cells.iter().all(|cell| cell.abs() <= 2.0),
        "the vectors must be no longer than 1"
    );
    // The first search takes about two thirds of the time.
    runtime.progress.start(weights.len() * 3 / 2);
    let leaf = |(row, &weight)| {
        let (candidates, bound) = (Vec::new(), f32::INFINITY);
        Some(Cluster { row, node: row, weight, distance: 0.0, candidates, bound, nearest: None })
    };
    let (clusters, leaders) =
        ((0..).zip(weights).map(leaf).collect(), (0..weights.len() as u32).collect());
    let mut forest = Forest { means: vectors, clusters, leaders, merges: Vec::new() };
    runtime.install(|| {
        for round in 1.. {
            forest.find_nearest(runtime)?;
            let pairs = forest.reciprocal_pairs();
            if pairs.is_empty() {
                break;
            }
            forest.merge(&pairs, round);
        }
        Ok(forest.merges)
    })
}

impl Forest {
    fn active(&self) -> impl Iterator<Item = &Cluster> {
        self.clusters.iter().flatten()
    }

    /// Gives every cluster its nearest, and drops those that are unlike all others.
    fn find_nearest(&mut self, runtime: &Runtime) -> Result<()> {
        self.choose_among_candidates(false);
        let rows: Vec<_> = self.active().map(|cluster| cluster.row).collect();
        let unsure = (0..).zip(self.active()).filter(|(_, cluster)| cluster.nearest.is_none());
        let places: Vec<u32> = unsure.map(|(place, _)| place).collect();
        if !places.is_empty() {
            let vectors: Vec<_> = rows.iter().map(|&row| self.means.row(row as usize)).collect();
            let queries: Vec<_> = places.iter().map(|&place| vectors[place as usize]).collect();
            let found = nearest(&vectors, &queries, Some(&places), CANDIDATES, runtime)?;
            for (&place, found) in places.iter().zip(found.chunks(CANDIDATES)) {
                let cluster =
                    self.clusters[rows[place as usize] as usize].as_mut().expect("is active");
                cluster.candidates =
                    found.iter().filter_map(|n| rows.get(n.row as usize).copied()).collect();
                cluster.bound = found[CANDIDATES - 1].similarity.max(-1.0) + Rounded::ERROR;
            }
            self.choose_among_candidates(true);
        }
        for slot in &mut self.clusters {
            slot.take_if(|cluster| cluster.nearest.is_none_or(|(_, similarity)| similarity <= 0.0));
        }
        runtime.progress.check()
    }

    /// Finds the nearest of each cluster that lacks one, where its candidates suffice for that.
    fn choose_among_candidates(&mut self, are_fresh: bool) {
        let is_active: Vec<_> = self.clusters.iter().map(Option::is_some).collect();
        let Self { means, leaders, clusters, .. } = self;
        clusters.par_iter_mut().flatten().filter(|cluster| cluster.nearest.is_none()).for_each(
            |cluster| {
                let Cluster { row: own, candidates, bound, .. } = cluster;
                candidates.iter_mut().for_each(|row| *row = leaders[*row as usize]);
                candidates.retain(|row| row != own && is_active[*row as usize]);
                candidates.sort_unstable();
                candidates.dedup();
                let similarity =
                    |&row: &u32| (row, dot(means.row(*own as usize), means.row(row as usize)));
                let mut ranked: Vec<_> = candidates.iter().map(similarity).collect();
                // Breaking ties by XOR is symmetric, so equal vectors pair off and do not all pick one.
                ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then((a.0 ^ *own).cmp(&(b.0 ^ *own))));
                if let Some(&(_, dropped)) = ranked.get(2 * CANDIDATES) {
                    *bound = bound.max(dropped);
                    *candidates = ranked[..2 * CANDIDATES].iter().map(|&(row, _)| row).collect();
                }
                cluster.nearest =
                    ranked.first().copied().filter(|best| are_fresh || best.1 >= *bound);
            },
        );
    }

    /// The pairs that are each other's nearest. Should ties leave none, the nearest pair of all.
    fn reciprocal_pairs(&self) -> Vec<(u32, u32, f32)> {
        let nearest =
            |row: u32| self.clusters[row as usize].as_ref().and_then(|cluster| cluster.nearest);
        let links = self.active().filter_map(|cluster| {
            let (partner, similarity) = cluster.nearest?;
            Some((cluster.row, partner, similarity, nearest(partner)?.0 == cluster.row))
        });
        let links: Vec<_> = links.collect();
        let mutual =
            links.iter().filter(|&&(row, partner, _, is_mutual)| is_mutual && row < partner);
        let mut pairs: Vec<_> = mutual.collect();
        if pairs.is_empty() {
            pairs.extend(links.iter().max_by(|a, b| a.2.total_cmp(&b.2)));
        }
        pairs.into_iter().map(|&(a, b, similarity, _)| (a.min(b), a.max(b), similarity)).collect()
    }

    fn merge(&mut self, pairs: &[(u32, u32, f32)], round: u32) {
        let mut changed = vec![false; self.clusters.len()];
        for &(row, other, similarity) in pairs {
            let [first, second] = [row, other].map(|row| {
                changed[row as usize] = true;
                self.clusters[row as usize].take().expect("pairs are disjoint")
            });
            let distance = (1.0 - similarity).max(first.distance).max(second.distance);
            let (node, weight) =
                ((changed.len() + self.merges.len()) as u32, first.weight + second.weight);
            self.merges.push(Merge { children: vec![first.node, second.node], round, distance });
            let share = second.weight / weight;
            self.means.blend(row as usize, other as usize, share);
            self.leaders[other as usize] = row;
            let bound = first.bound + (second.bound - first.bound) * share;
            let candidates = [first.candidates, second.candidates].concat();
            self.clusters[row as usize] =
                Some(Cluster { row, node, weight, distance, candidates, bound, nearest: None });
        }
        // A leader has the lower row, so its own entry is already up to date.
        (0..changed.len())
            .for_each(|row| self.leaders[row] = self.leaders[self.leaders[row] as usize]);
        for cluster in self.clusters.iter_mut().flatten() {
            cluster.nearest.take_if(|(partner, _)| changed[*partner as usize]);
        }
    }
}

impl Dense {
    /// Moves one row towards another by `share` of the way.
    pub(super) fn blend(&mut self, row: usize, other: usize, share: f32) {
        for column in 0..self.width {
            let target = self.cells[other * self.width + column];
            let cell = &mut self.cells[row * self.width + column];
            *cell += (target - *cell) * share;
        }
    }
}
