//! Average linkage in linear time: only the heaviest vectors are linked, and the rest grafted on.
//!
//! A vector of negligible weight moves no cluster, so it joins the tree at the first moment at which
//! some cluster is as near to it as the merges of that moment are.

use rayon::prelude::*;

use super::linkage::average_linkage;
use super::neighbours::nearest;
use super::{Dense, Neighbour, dot};
use crate::bicluster::Merge;
use crate::error::require;
use crate::{Result, Runtime};

/// A twig is a cluster of at most so many vectors. Its mean stands for them in the search.
const TWIG_SIZE: usize = 5;
/// A vector's place is looked for in and above so many of its nearest twigs.
const NEAR_TWIGS: usize = 3;

/// As [`average_linkage`] for the `most` heaviest vectors. The others count as weightless.
pub fn grafted_linkage(
    vectors: Dense,
    weights: &[f32],
    most: usize,
    runtime: &Runtime,
) -> Result<Vec<Merge>> {
    require!(
        weights.len() == vectors.n_rows() && most > 0,
        "each vector needs a weight, and one must be linked"
    );
    if weights.len() <= most {
        return average_linkage(vectors, weights, runtime);
    }
    let mut rows: Vec<_> = (0..weights.len() as u32).collect();
    rows.sort_by(|&a, &b| weights[b as usize].total_cmp(&weights[a as usize]));
    let (heavy, light) = rows.split_at(most);
    let stock = Stock::new(&vectors, weights, heavy, runtime)?;
    let queries: Vec<_> = light.iter().map(|&row| vectors.row(row as usize)).collect();
    runtime.progress.start(light.len());
    let twigs = stock.twigs();
    let means: Vec<_> = twigs.iter().map(|twig| stock.means.row(twig.node)).collect();
    let count = NEAR_TWIGS.min(twigs.len());
    let near = nearest(&means, &queries, None, count, runtime)?;
    let place = |(query, near): (&&[f32], &[Neighbour])| {
        stock.place(query, near.iter().flat_map(|near| &twigs[near.row as usize].leaves))
    };
    let places: Vec<_> =
        runtime.install(|| queries.par_iter().zip(near.par_chunks(count)).map(place).collect());
    let grafts = light.iter().zip(places).filter_map(|(&row, place)| Some((row, place?)));
    Ok(stock.with(grafts.collect(), heavy, weights.len()))
}

/// The tree of the heavy vectors, whose leaves are numbered by falling weight.
struct Stock {
    merges: Vec<Merge>,
    means: Dense,
    parents: Vec<Option<usize>>,
    distances: Vec<f32>,
}

struct Twig {
    node: usize,
    leaves: Vec<usize>,
}

/// A node of the stock, and a distance between its own and its parent's.
type Place = (usize, f32);

impl Stock {
    fn new(vectors: &Dense, weights: &[f32], rows: &[u32], runtime: &Runtime) -> Result<Self> {
        let mut means = vectors.select(rows);
        let mut weights: Vec<_> = rows.iter().map(|&row| weights[row as usize]).collect();
        let merges = average_linkage(means.clone(), &weights, runtime)?;
        let mut parents = vec![None; rows.len() + merges.len()];
        for (node, merge) in (rows.len()..).zip(&merges) {
            let [first, second] = [0, 1].map(|child| merge.children[child] as usize);
            weights.push(weights[first] + weights[second]);
            means.cells.extend_from_within(first * means.width..(first + 1) * means.width);
            means.blend(node, second, weights[second] / weights[node]);
            (parents[first], parents[second]) = (Some(node), Some(node));
        }
        let distances = rows.iter().map(|_| 0.0).chain(merges.iter().map(|m| m.distance)).collect();
        Ok(Self { merges, means, parents, distances })
    }

    /// The largest clusters that are small enough.
    fn twigs(&self) -> Vec<Twig> {
        let n_leaves = self.parents.len() - self.merges.len();
        let mut leaves: Vec<_> = (0..n_leaves).map(|leaf| vec![leaf]).collect();
        for merge in &self.merges {
            let [first, second] = [0, 1].map(|child| merge.children[child] as usize);
            let sizes = [first, second].map(|child| leaves[child].len());
            let is_twig = !sizes.contains(&0) && sizes[0] + sizes[1] <= TWIG_SIZE;
            let joined = [first, second].into_iter().filter(|_| is_twig);
            let joined = joined.flat_map(|child| std::mem::take(&mut leaves[child])).collect();
            leaves.push(joined);
        }
        let twigs = leaves.into_iter().enumerate().filter(|(_, leaves)| !leaves.is_empty());
        twigs.map(|(node, leaves)| Twig { node, leaves }).collect()
    }

    /// The lowest place above any of these leaves; `None` if the vector is unlike every cluster.
    fn place<'a>(&self, vector: &[f32], leaves: impl Iterator<Item = &'a usize>) -> Option<Place> {
        leaves.fold(None, |best: Option<Place>, &leaf| {
            let limit = best.map_or(1.0, |(_, distance)| distance);
            let line = std::iter::successors(Some(leaf), |&node| self.parents[node]);
            let lower = line.take_while(|&node| self.distances[node] < limit).find_map(|node| {
                let distance = (1.0 - dot(vector, self.means.row(node))).max(self.distances[node]);
                let end = self.parents[node].map_or(1.0, |parent| self.distances[parent]);
                (distance < end.min(limit)).then_some((node, distance))
            });
            lower.or(best)
        })
    }

    /// All merges, in the numbering of all `n_rows` vectors.
    fn with(self, mut grafts: Vec<(u32, Place)>, heavy: &[u32], n_rows: usize) -> Vec<Merge> {
        grafts.sort_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut grafts = grafts.into_iter().peekable();
        // What each node of the stock has become, with the grafts above it.
        let (mut tops, mut merges) = (heavy.to_vec(), Vec::new());
        let mut add = |merge: Merge| {
            merges.push(merge);
            (n_rows + merges.len() - 1) as u32
        };
        for node in 0..self.parents.len() {
            let own = node.checked_sub(heavy.len()).map(|merge| &self.merges[merge]);
            if let Some(merge) = own {
                let children = merge.children.iter().map(|&child| tops[child as usize]).collect();
                tops.push(add(Merge { children, ..*merge }));
            }
            while let Some((row, (_, distance))) = grafts.next_if(|(_, place)| place.0 == node) {
                let round = own.map_or(1, |merge| merge.round);
                tops[node] = add(Merge { children: vec![tops[node], row], round, distance });
            }
        }
        merges
    }
}
