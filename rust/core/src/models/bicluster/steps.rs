//! The steps of one round.

use crate::Pattern;
use crate::jaccard::Partner;

/// Rows that become one cluster.
pub(super) struct Closure {
    /// Ascending.
    pub rows: Vec<u32>,
    pub distance: f32,
}

/// Each row and its nearest partner: the nearest `share` of these pairs, and at least one.
pub(super) fn nearest_pairs(partners: &[Partner], share: f64) -> Vec<(u32, Partner)> {
    let mut pairs: Vec<_> =
        (0..).zip(partners.iter().copied()).filter(|(_, partner)| partner.exists()).collect();
    pairs.sort_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance));
    pairs.truncate(((pairs.len() as f64 * share) as usize).max(1));
    pairs
}

/// The sets of rows that `pairs` connect, in the order of their first rows.
pub(super) fn transitive_closures(pairs: &[(u32, Partner)], n_rows: usize) -> Vec<Closure> {
    let mut leaders: Vec<u32> = (0..n_rows as u32).collect();
    let mut distances = vec![0.0; n_rows];
    for &(row, partner) in pairs {
        let (a, b) = (leader(&mut leaders, row), leader(&mut leaders, partner.row));
        leaders[a.max(b)] = a.min(b) as u32;
        // Pairs come nearest first, so the last to touch a set is its farthest.
        distances[a.min(b)] = partner.distance;
    }
    let mut members: Vec<_> = pairs.iter().flat_map(|(row, partner)| [*row, partner.row]).collect();
    members.sort_by_cached_key(|&row| (leader(&mut leaders, row), row));
    members.dedup();
    members
        .chunk_by(|&a, &b| leader(&mut leaders, a) == leader(&mut leaders, b))
        .map(|rows| Closure { rows: rows.to_vec(), distance: distances[rows[0] as usize] })
        .collect()
}

fn leader(leaders: &mut [u32], row: u32) -> usize {
    let mut row = row as usize;
    while leaders[row] as usize != row {
        leaders[row] = leaders[leaders[row] as usize];
        row = leaders[row] as usize;
    }
    row
}

/// One row for each group, with the columns that at least half of its rows hold.
pub(super) fn majority_vectors(matrix: &Pattern, groups: &Pattern) -> Pattern {
    let mut merged = Pattern::empty(matrix.n_columns());
    let mut votes = Vec::new();
    for rows in groups.rows() {
        if let [row] = rows {
            merged.push_row(matrix.row(*row as usize).iter().copied());
            continue;
        }
        votes.clear();
        rows.iter().for_each(|&row| votes.extend_from_slice(matrix.row(row as usize)));
        votes.sort();
        let majorities = votes.chunk_by(u32::eq).filter(|same| 2 * same.len() >= rows.len());
        merged.push_row(majorities.map(|same| same[0]));
    }
    merged
}
