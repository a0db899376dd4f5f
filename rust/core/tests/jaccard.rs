mod common;

use common::{RUNTIMES, cases, skewed};
use proptest::prelude::*;
use wortfeld::jaccard::{Kernel, Search, mean_similarity};
use wortfeld::{Error, Pattern, Runtime};

fn shared_and_union(a: &[u32], b: &[u32]) -> (usize, usize) {
    let shared = a.iter().filter(|column| b.binary_search(column).is_ok()).count();
    (shared, a.len() + b.len() - shared)
}

fn plain_partners(rows: &Pattern, search: Search) -> Vec<Option<(f32, u32)>> {
    let of_row = |own: usize| {
        let distance = |other: usize| {
            let (shared, union) = shared_and_union(rows.row(own), rows.row(other));
            let qualifies = other != own && shared >= search.min_shared as usize;
            qualifies.then(|| ((union - shared) as f32 / union as f32, other as u32))
        };
        let mut found: Vec<_> = (0..rows.n_rows()).filter_map(distance).collect();
        found.sort_by(|a, b| a.partial_cmp(b).unwrap());
        (0..search.partners).map(move |rank| found.get(rank).copied())
    };
    (0..rows.n_rows()).flat_map(of_row).collect()
}

fn assert_all_paths_match_the_twin(rows: &Pattern, partners: usize, min_shared: u32) {
    let expected = plain_partners(rows, Search { partners, min_shared, kernel: Kernel::Auto });
    for kernel in [Kernel::Auto, Kernel::Bitset, Kernel::Inverted] {
        for runtime in &*RUNTIMES {
            let found = Search { partners, min_shared, kernel }.among(rows, runtime).unwrap();
            let found: Vec<_> =
                found.iter().map(|p| p.exists().then_some((p.distance, p.row))).collect();
            assert_eq!(found, expected, "{kernel:?}");
        }
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn partners_match_the_twin(
        n_rows in 0..70usize, n_columns in 0..90usize, density in 0.01..0.9, seed: u64,
        partners in 1..4usize, min_shared in 1..4u32,
    ) {
        assert_all_paths_match_the_twin(&skewed(n_rows, n_columns, density, seed), partners, min_shared);
    }

    #[test]
    fn mean_similarity_matches_the_twin(n_rows in 6..40usize, density in 0.01..0.9, seed: u64) {
        let (rows, runs) = (skewed(n_rows, 50, density, seed), [0..n_rows, 1..3, 1..n_rows - 2]);
        for (run, found) in runs.iter().zip(mean_similarity(&rows, &runs, &RUNTIMES[1]).unwrap()) {
            let pairs = run.clone().flat_map(|a| (a + 1..run.end).map(move |b| (a, b)));
            let overlaps = pairs.map(|(a, b)| shared_and_union(rows.row(a), rows.row(b)));
            let indexes: Vec<_> = overlaps.map(|(shared, union)| shared as f64 / union.max(1) as f64).collect();
            prop_assert!((found - indexes.iter().sum::<f64>() / indexes.len() as f64).abs() < 1e-6);
        }
    }
}

#[test]
fn several_blocks_of_rows() {
    assert_all_paths_match_the_twin(&skewed(1100, 40, 0.1, 1), 2, 2);
}

#[test]
fn counts_beyond_one_byte() {
    assert_all_paths_match_the_twin(&skewed(20, 900, 4.0, 2), 1, 3);
}

#[test]
fn malformed_matrices_are_refused() {
    for (offsets, columns) in
        [(vec![], vec![]), (vec![0, 3], vec![0]), (vec![0, 2], vec![1, 0]), (vec![0, 1], vec![5])]
    {
        assert!(matches!(Pattern::new(offsets, columns, 2), Err(Error::Invalid(_))));
    }
}

#[test]
fn a_cancelled_search_says_so() {
    let runtime = Runtime::new(1).unwrap();
    runtime.progress.cancel();
    assert!(matches!(
        Search::default().among(&skewed(9, 9, 0.5, 0), &runtime),
        Err(Error::Interrupted)
    ));
}
