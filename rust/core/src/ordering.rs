//! Sorting many words.

use rayon::prelude::*;

use crate::Runtime;

/// The numbers below `count`, in the order of their keys: something to go by first, and a text.
pub(crate) fn sorted<'a, First: Ord + Copy + Send>(
    count: usize,
    key: impl Fn(u32) -> (First, &'a str) + Sync,
    runtime: &Runtime,
) -> Vec<u32> {
    // With its first bytes at hand, most comparisons need not fetch the text.
    let short_key = |number: u32| {
        let (first, text) = key(number);
        let prefix = std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0));
        ((first, u128::from_be_bytes(prefix)), number)
    };
    runtime.install(|| {
        let mut keys: Vec<_> = (0..count as u32).into_par_iter().map(short_key).collect();
        keys.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| key(a.1).1.cmp(key(b.1).1)));
        keys.into_iter().map(|(_, number)| number).collect()
    })
}

/// Each word's place in the list of the distinct ones, sorted by their code points.
pub fn ranks(words: &[impl AsRef<str> + Sync], runtime: &Runtime) -> Vec<u32> {
    let word = |number: u32| words[number as usize].as_ref();
    let order = sorted(words.len(), |number| ((), word(number)), runtime);
    let mut ranks = vec![0; words.len()];
    for (rank, same) in (0..).zip(order.chunk_by(|&a, &b| word(a) == word(b))) {
        same.iter().for_each(|&number| ranks[number as usize] = rank);
    }
    ranks
}
