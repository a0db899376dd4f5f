//! What the test files share.
#![allow(dead_code, reason = "each test file uses some of it")]

use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wortfeld::annotate::{Annotator, Lexicon};
use wortfeld::index::{self, Index};
use wortfeld::read::{Format, Source, TextFile};
use wortfeld::{Pattern, Profile, Runtime, Vectors};

/// Every vector path, each on another number of threads.
pub static RUNTIMES: LazyLock<[Runtime; 3]> = LazyLock::new(|| {
    [(1, Vectors::Best), (2, Vectors::Avx2), (3, Vectors::Portable)]
        .map(|(threads, vectors)| Runtime::with_vectors(threads, vectors).unwrap())
});

/// Quick and seeded, unless `PROPTEST_CASES` asks for a longer search.
pub fn cases(cases: u32) -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => config,
        None => ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..config },
    }
}

/// A matrix whose columns range from nearly full to nearly empty.
pub fn skewed(n_rows: usize, n_columns: usize, density: f64, mut seed: u64) -> Pattern {
    let mut unit = || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 11) as f64 / (1u64 << 53) as f64
    };
    let row = |_| {
        Vec::from_iter(
            (0..n_columns as u32).filter(|&c| unit() < density * 8.0 / f64::from(c % 40 + 4)),
        )
    };
    Pattern::from_rows((0..n_rows).map(row), n_columns).unwrap()
}

pub fn source(folder: &Path, bytes: &[u8], format: Format, skip_bad_lines: bool) -> Source {
    std::fs::write(folder.join("corpus"), bytes).unwrap();
    Source { file: TextFile::new(folder.join("corpus")), format, skip_bad_lines }
}

pub fn annotator() -> Annotator {
    let lexicon = Lexicon::from_iter([("Tür", "Tür"), ("nass", "nass"), ("aufhören", "aufhören")]);
    Annotator::new(Profile::of("de"), lexicon)
}

pub fn indexed(source: Source, folder: &Path, runtime: &Runtime) -> wortfeld::Result<Index> {
    let folder = tempfile::tempdir_in(folder).unwrap().keep();
    index::build(&[source], &annotator(), Default::default(), &folder, runtime)?;
    Index::open(folder, runtime)
}
