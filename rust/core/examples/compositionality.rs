//! How alike a compound and a constituent are in a CoNLL-U file, as a whole and in each latent
//! class: `compositionality CORPUS COMPOUND CONSTITUENT`.

use wortfeld::annotate::{Annotator, Lexicon};
use wortfeld::count::{WindowCounts, Windows};
use wortfeld::index::{self, Index, Share};
use wortfeld::read::{Format, Source, TextFile};
use wortfeld::{Matrix, Pos, Profile, Runtime, lsc};

const CLASSES: usize = 4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [path, compound, constituent] =
        <[String; 3]>::try_from(Vec::from_iter(std::env::args().skip(1)))
            .map_err(|_| "usage: compositionality CORPUS.conllu COMPOUND CONSTITUENT")?;
    let (runtime, folder) = (Runtime::new(0)?, tempfile::tempdir()?);
    let source =
        Source { file: TextFile::new(path), format: Format::Conllu, skip_bad_lines: false };
    let annotator = Annotator::new(Profile::of("de"), Lexicon::default());
    index::build(&[source], &annotator, Default::default(), folder.path(), &runtime)?;
    let index = Index::open(folder.path(), &runtime)?;

    let is_noun = |&word: &u32| index.word_pos()[word as usize] == Pos::Noun;
    let nouns: Vec<_> = (0..index.word_pos().len() as u32).filter(is_noun).collect();
    let row_of = |lemma: &str| {
        nouns
            .iter()
            .position(|&word| index.lemma(word) == lemma)
            .ok_or(format!("{lemma} does not occur"))
    };
    let rows = [row_of(&compound)?, row_of(&constituent)?];
    let (features, words) = (nouns.clone(), nouns.clone());
    let windows = Windows { features, words, ..Windows::default() };
    let weights = local_mutual_information(&windows.count(&index, Share::WHOLE, &runtime)?)?;
    println!("window: {:.3}", cosine(&weights, rows, |_| true));

    let model = lsc::Settings { classes: CLASSES, ..Default::default() }.fit(&weights, &runtime)?;
    let threshold = 0.01 / nouns.len() as f32;
    for class in (0..CLASSES)
        .filter(|class| rows.iter().all(|row| model.rows[row * CLASSES + class] > threshold))
    {
        let in_class = |feature: u32| model.columns[feature as usize * CLASSES + class] > threshold;
        println!("class {class}: {:.3}", cosine(&weights, rows, in_class));
    }
    Ok(())
}

fn local_mutual_information(
    WindowCounts { counts, feature_totals, .. }: &WindowCounts,
) -> wortfeld::Result<Matrix> {
    let total = feature_totals.iter().sum::<u64>() as f64;
    let of_row = |row| {
        let share = counts.row(row).1.iter().sum::<f64>() / total;
        counts.entries(row).map(move |(feature, n)| {
            (n * (n / (share * feature_totals[feature as usize] as f64)).ln()).max(0.0)
        })
    };
    Matrix::new(counts.pattern().clone(), (0..counts.pattern().n_rows()).flat_map(of_row).collect())
}

fn cosine(weights: &Matrix, [a, b]: [usize; 2], counts: impl Fn(u32) -> bool) -> f64 {
    let dot = |first: usize, second: usize| {
        let (features, values) = weights.row(second);
        let shared = weights.entries(first).filter(|&(feature, _)| counts(feature));
        shared
            .filter_map(|(feature, value)| {
                Some(value * values[features.binary_search(&feature).ok()?])
            })
            .sum::<f64>()
    };
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}
