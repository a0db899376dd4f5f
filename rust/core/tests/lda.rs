mod common;

use std::collections::BTreeMap;

use common::{RUNTIMES, skewed};
use wortfeld::{Matrix, Pattern, lda::Settings};

/// Each token is a word of its own but for the first and the last, so that the word counts of a
/// sample show nearly all its topics.
const TOKENS: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 2), (1, 0)];
const WORDS: usize = 3;

/// The posterior of each table of word counts, by enumerating all assignments.
fn exact_posterior(Settings { topics, alpha, beta, .. }: Settings) -> BTreeMap<Vec<u8>, f64> {
    let (alpha, beta) = (f64::from(alpha), f64::from(beta));
    let mut posterior = BTreeMap::new();
    for assignment in 0..topics.pow(TOKENS.len() as u32) {
        let (mut documents, mut words) = (vec![0u8; 2 * topics], vec![0u8; WORDS * topics]);
        let mut probability = 1.0;
        for (place, (document, word)) in (0..).zip(TOKENS) {
            let topic = assignment / topics.pow(place) % topics;
            let total: u8 = (0..WORDS).map(|other| words[other * topics + topic]).sum();
            let (in_document, in_word) =
                (&mut documents[document * topics + topic], &mut words[word * topics + topic]);
            probability *= (f64::from(*in_document) + alpha) * (f64::from(*in_word) + beta)
                / (f64::from(total) + WORDS as f64 * beta);
            (*in_document, *in_word) = (*in_document + 1, *in_word + 1);
        }
        *posterior.entry(shape(&words, topics)).or_insert(0.0) += probability;
    }
    let total: f64 = posterior.values().sum();
    posterior.into_iter().map(|(shape, probability)| (shape, probability / total)).collect()
}

/// The word counts of each topic that has any, whatever the topic's number.
fn shape(words: &[u8], topics: usize) -> Vec<u8> {
    let column = |topic| std::array::from_fn::<_, WORDS, _>(|word| words[word * topics + topic]);
    let mut columns: Vec<_> =
        (0..topics).map(column).filter(|column| *column != [0; WORDS]).collect();
    columns.sort_unstable();
    columns.concat()
}

#[test]
fn samples_follow_the_exact_posterior() {
    const SAMPLES: u64 = 6000;
    let counts =
        Matrix::new(Pattern::from_rows([[0, 1], [0, 2]], WORDS).unwrap(), vec![1; 4]).unwrap();
    // Within one vector, and across two.
    for (topics, alpha) in [(4, 0.4), (18, 0.05)] {
        let settings = Settings { topics, alpha, beta: 0.3, sweeps: 30, seed: 0 };
        let (mut seen, mut by_topic) = (BTreeMap::new(), vec![0.0; topics]);
        for seed in 0..SAMPLES {
            let words =
                Settings { seed, ..settings }.fit(&counts, &RUNTIMES[0]).unwrap().word_counts();
            (0..topics).for_each(|topic| by_topic[topic] += f64::from(words[topics + topic]));
            *seen
                .entry(shape(&Vec::from_iter(words.iter().map(|&n| n as u8)), topics))
                .or_insert(0.0) += 1.0;
        }
        let chi_square = |seen: f64, share: f64| {
            (seen - share * SAMPLES as f64).powi(2) / (share * SAMPLES as f64)
        };
        let exact = exact_posterior(settings);
        let misfit: f64 =
            exact.iter().map(|(shape, &p)| chi_square(*seen.get(shape).unwrap_or(&0.0), p)).sum();
        let imbalance: f64 = by_topic.iter().map(|&n| chi_square(n, 1.0 / topics as f64)).sum();
        // The 99.9% quantiles for 10 and for 17 degrees of freedom.
        assert_eq!(exact.len(), 11);
        assert!(misfit < 29.6 && imbalance < 40.8, "K = {topics}: {misfit}, {imbalance}");
    }
}

#[test]
fn one_seed_gives_one_result_on_a_grid_of_blocks() {
    let pattern = skewed(600, 400, 0.6, 3);
    assert!(pattern.n_entries() > 70_000);
    let counts = Matrix::new(pattern.clone(), vec![1; pattern.n_entries()]).unwrap();
    for topics in [15, 40] {
        let fit = |seed, runtime| {
            Settings { sweeps: 3, seed, ..Settings::with_topics(topics) }
                .fit(&counts, runtime)
                .unwrap()
        };
        let first = fit(7, &RUNTIMES[0]).word_counts();
        assert_eq!(first.iter().sum::<f32>(), pattern.n_entries() as f32);
        assert!(RUNTIMES.iter().all(|runtime| fit(7, runtime).word_counts() == first));
        assert_ne!(fit(8, &RUNTIMES[0]).word_counts(), first);
    }
}
