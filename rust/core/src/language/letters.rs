//! How much a string looks like a simple word: a model of each letter after the two before it.

/// The edge of a word, *a* to *z*, four letters beyond them, and any other.
const SYMBOLS: usize = 32;
/// A context that was seen this often is trusted as much as the shorter one.
const SMOOTHING: f32 = 20.0;
/// The log probability of a letter where no words are known.
const UNTRAINED: f32 = -2.3;

/// Log probabilities, by the two letters before and the letter itself.
#[derive(Default)]
pub(crate) struct Letters(pub(super) Vec<f32>);

fn symbol(letter: char) -> usize {
    match letter {
        'a'..='z' | 'A'..='Z' => letter as usize % SYMBOLS,
        'ä' | 'Ä' => 27,
        'ö' | 'Ö' => 28,
        'ü' | 'Ü' => 29,
        'ß' => 30,
        _ => 31,
    }
}

fn trigrams(word: &str) -> impl Iterator<Item = usize> {
    word.chars().map(symbol).chain([0]).scan(0, |trigram, symbol| {
        *trigram = (*trigram * SYMBOLS + symbol) % SYMBOLS.pow(3);
        Some(*trigram)
    })
}

impl Letters {
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = [1, 2, 3].map(|order| vec![0.0; SYMBOLS.pow(order)]);
        for trigram in words.flat_map(trigrams) {
            for counts in &mut counts {
                let gram = trigram % counts.len();
                counts[gram] += 1.0;
            }
        }
        let mut shares = vec![1.0 / SYMBOLS as f32];
        for counts in counts {
            let totals: Vec<f32> = counts.chunks(SYMBOLS).map(|row| row.iter().sum()).collect();
            let share = |(gram, count): (usize, &f32)| {
                (count + SMOOTHING * shares[gram % shares.len()])
                    / (totals[gram / SYMBOLS] + SMOOTHING)
            };
            shares = counts.iter().enumerate().map(share).collect();
        }
        Self(shares.into_iter().map(libm::logf).collect())
    }

    pub fn probability(&self, word: &str) -> f64 {
        let log: f32 = trigrams(word).map(|at| self.0.get(at).unwrap_or(&UNTRAINED)).sum();
        libm::exp(log.into())
    }
}
