//! The kernels without Python, on a small and a large matrix: `cargo bench --package wortfeld`.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use wortfeld::{Matrix, Result, Runtime, bicluster, jaccard, lda, lsc};

fn time<T>(name: &str, work: impl Fn() -> Result<T>) -> Result<()> {
    let once = || {
        let start = Instant::now();
        work().map(|_| start.elapsed())
    };
    println!("  {name:28} {:.2?}", once()?.min(once()?).min(once()?));
    Ok(())
}

fn main() -> Result<()> {
    let runtime = Runtime::new(0)?;
    for (rows, columns, density) in [(200, 200, 0.2), (8000, 6000, 0.03)] {
        let ones = common::skewed(rows, columns, density, 0);
        let counts = Matrix::new(ones.clone(), vec![1; ones.n_entries()])?;
        let weights = Matrix::new(ones.clone(), vec![1.0; ones.n_entries()])?;
        let topics = lda::Settings { sweeps: 50, ..lda::Settings::with_topics(15) };
        println!("{rows} x {columns}, {} ones", ones.n_entries());
        time("nearest partners", || jaccard::Search::default().among(&ones, &runtime))?;
        time("bidirectional clustering", || bicluster::Settings::default().fit(&ones, &runtime))?;
        time("LDA, 50 sweeps", || topics.fit(&counts, &runtime))?;
        time("LSC, up to 50 iterations", || lsc::Settings::default().fit(&weights, &runtime))?;
    }
    Ok(())
}
