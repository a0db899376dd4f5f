//! The senses of a word: the groups that its typical partners fall into, by their own vectors.

use super::panels::Panels;
use super::precision::Rounded;
use super::{Cells, Dense, dot};
use crate::error::require;
use crate::lanes::{LANES, larger};
use crate::{Matrix, Result, Runtime};

/// In place of the cosine with oneself, or with a group that is closed.
const NO_CANDIDATE: f32 = f32::MIN;

/// How partners are grouped.
#[derive(Clone, Copy, Debug)]
pub struct Senses {
    /// So many of a word's heaviest partners are linked, and the others join the nearest group.
    pub typical: usize,
    /// Groups stay apart if they are less alike than this share of the partners' mean cosine.
    pub likeness: f32,
    /// A group needs this share of the weight.
    pub least_share: f32,
    /// A group needs so many partners.
    pub least_partners: usize,
}

/// Where a partner belongs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Belonging {
    /// The number of its sense, among those of its word.
    pub sense: u32,
    /// The next nearest sense, or the same if there is no other.
    pub rival: u32,
    /// Its cosine with its sense, less that with the rival.
    pub margin: f32,
}

impl Senses {
    /// For each entry of `partners`, whose rows are words and whose columns have `vectors`.
    /// A partner with the weight 0 gets a sense and shapes none.
    pub fn find(
        &self,
        partners: &Matrix<f32>,
        vectors: &Dense,
        runtime: &Runtime,
    ) -> Result<Vec<Belonging>> {
        let pattern = partners.pattern();
        require!(pattern.n_columns() == vectors.n_rows(), "each partner needs a vector");
        let mut found = vec![Belonging::default(); pattern.n_entries()];
        runtime.progress.start(pattern.n_rows());
        runtime.for_each(pattern.parts_of(&mut found), |(row, found)| {
            let centres = self.centres(partners, row, vectors, runtime)?;
            if centres.len() > 1 {
                let (columns, centres) =
                    (pattern.row(row), Vec::from_iter(centres.iter().map(Vec::as_slice)));
                let own: Vec<_> =
                    columns.iter().map(|&column| vectors.row(column as usize)).collect();
                let cosines = products(&own, &centres, runtime)?;
                found
                    .iter_mut()
                    .zip(cosines.chunks(centres.len()))
                    .for_each(|(found, cosines)| *found = nearest(cosines));
            }
            runtime.progress.advance(1)
        })?;
        Ok(found)
    }

    /// A unit vector for each sense of a word.
    fn centres(
        &self,
        partners: &Matrix<f32>,
        word: usize,
        vectors: &Dense,
        runtime: &Runtime,
    ) -> Result<Vec<Vec<f32>>> {
        let mut typical: Vec<_> = partners.entries(word).filter(|entry| entry.1 > 0.0).collect();
        if typical.len() < 2 * self.least_partners {
            return Ok(Vec::new());
        }
        typical.sort_by(|a, b| b.1.total_cmp(&a.1));
        typical.truncate(self.typical);
        let total: f32 = typical.iter().map(|entry| entry.1).sum();
        let (rows, shares): (Vec<_>, Vec<_>) =
            typical.iter().map(|&(row, weight)| (row, (weight / total).max(1e-9))).unzip();
        let vectors = vectors.select(&rows);
        let sum = |members: &[usize]| {
            let mut sum = vec![0.0; vectors.width];
            for &member in members {
                sum.iter_mut()
                    .zip(vectors.row(member))
                    .for_each(|(sum, cell)| *sum += cell * shares[member]);
            }
            sum
        };
        let mean = sum(&Vec::from_iter(0..rows.len()));
        let cosines = products(&vectors.rows(), &vectors.rows(), runtime)?;
        let groups = groups(cosines, shares.clone(), self.likeness * dot(&mean, &mean));
        let is_sense = |members: &&Vec<usize>| {
            members.len() >= self.least_partners.max(1)
                && members.iter().map(|&member| shares[member]).sum::<f32>() >= self.least_share
        };
        Ok(groups.iter().filter(is_sense).map(|members| unit(sum(members))).collect())
    }
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|cell| *cell /= length);
    vector
}

/// Among two centres or more.
fn nearest(cosines: &[f32]) -> Belonging {
    let best_but = |other: usize| {
        let rest = (0..cosines.len()).rev().filter(|&at| at != other);
        rest.max_by(|&a, &b| cosines[a].total_cmp(&cosines[b])).expect("there are two")
    };
    let sense = best_but(usize::MAX);
    let rival = best_but(sense);
    Belonging { sense: sense as u32, rival: rival as u32, margin: cosines[sense] - cosines[rival] }
}

/// Rows x columns.
fn products(rows: &[&[f32]], columns: &[&[f32]], runtime: &Runtime) -> Result<Vec<f32>> {
    let mut cells = vec![0.0; rows.len() * columns.len()];
    let receiver = &mut Cells { cells: &mut cells, width: columns.len() };
    Panels::<Rounded>::on_this_thread(columns, columns[0].len())
        .compare(rows, receiver, runtime)?;
    Ok(cells)
}

/// The clusters of average linkage whose mean cosine is `least` or more; some are empty.
///
/// For a few hundred vectors, following nearest neighbours in a full table is several times as
/// fast as the search that saves that table.
fn groups(mut cosines: Vec<f32>, mut weights: Vec<f32>, least: f32) -> Vec<Vec<usize>> {
    let n = weights.len();
    let mut groups: Vec<_> = (0..n).map(|member| vec![member]).collect();
    let (mut open, mut chain): (Vec<_>, _) = ((0..n).collect(), Vec::new());
    (0..n).for_each(|own| cosines[own * n + own] = NO_CANDIDATE);
    while let Some(&last) = chain.last().or(open.first()) {
        let (row, previous) =
            (&cosines[last * n..][..n], chain.len().checked_sub(2).map(|at| chain[at]));
        let best = largest(row);
        // In a tie the previous wins, or the chain would go round in circles.
        let nearest = previous.filter(|&other| row[other] == best);
        let nearest = nearest.or_else(|| row.iter().position(|&cosine| cosine == best));
        match nearest.filter(|&other| row[other] >= least) {
            Some(other) if Some(other) != previous => {
                if chain.is_empty() {
                    chain.push(last);
                }
                chain.push(other);
                continue;
            }
            Some(other) => {
                let share = weights[last] / (weights[last] + weights[other]);
                for &third in &open {
                    let mean = cosines[other * n + third] * (1.0 - share)
                        + cosines[last * n + third] * share;
                    (cosines[other * n + third], cosines[third * n + other]) = (mean, mean);
                }
                cosines[other * n + other] = NO_CANDIDATE;
                weights[other] += weights[last];
                let members = std::mem::take(&mut groups[last]);
                groups[other].extend(members);
            }
            None => {}
        }
        chain.truncate(chain.len().saturating_sub(2));
        open.retain(|&other| other != last);
        open.iter().for_each(|&other| cosines[other * n + last] = NO_CANDIDATE);
    }
    groups
}

/// Lane by lane, this compiles to vector instructions.
fn largest(values: &[f32]) -> f32 {
    let (lines, rest) = values.as_chunks::<LANES>();
    let lanes = lines.iter().fold([NO_CANDIDATE; LANES], |best, line| {
        std::array::from_fn(|lane| larger(best[lane], line[lane]))
    });
    lanes.iter().chain(rest).copied().fold(NO_CANDIDATE, larger)
}
