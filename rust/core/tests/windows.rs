mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{RUNTIMES, cases, indexed, source};
use proptest::prelude::*;
use wortfeld::Pos;
use wortfeld::count::{Nearby, Windows};
use wortfeld::index::{Phrase, Share};
use wortfeld::read::{Columns, Format};

const LINES: [&str; 8] =
    ["a\tNN", "b\tNN", "c\tVVFIN", "d\tADJA", "der\tART", ",\t$,", "</s>", "</p>"];

/// Each content word's neighbours, by walking along its paragraph or sentence.
fn plain_counts(
    lines: &[&str],
    sizes: &[usize],
    within_sentence: bool,
) -> BTreeMap<(String, String), f64> {
    let mut counts = BTreeMap::new();
    for stretch in lines.split(|&line| line == "</p>" || (within_sentence && line == "</s>")) {
        let forms = stretch.iter().filter_map(|line| Some(line.split_once('\t')?.0.to_uppercase()));
        let words: Vec<_> = forms.filter(|form| form != ",").collect();
        for (at, target) in words.iter().enumerate().filter(|(_, word)| *word != "DER") {
            for (other, feature) in
                words.iter().enumerate().filter(|(other, word)| *other != at && *word != "DER")
            {
                for _ in sizes.iter().filter(|&&size| at.abs_diff(other) <= size) {
                    *counts.entry((target.clone(), feature.clone())).or_default() += 1.0;
                }
            }
        }
    }
    counts
}

/// The lines without each paragraph, and each sentence of eight tokens, that has stood before.
fn without_repeats<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let (mut seen, mut kept) = (BTreeSet::new(), Vec::new());
    for paragraph in lines.split(|&line| line == "</p>") {
        let sentences: Vec<_> =
            paragraph.split(|&line| line == "</s>").filter(|s| !s.is_empty()).collect();
        let is_new = seen.insert(sentences.clone());
        for &sentence in &sentences {
            let is_new_too =
                sentences.len() == 1 || sentence.len() < 8 || seen.insert(vec![sentence]);
            kept.extend(if is_new && is_new_too { sentence } else { &["</p>"] });
            kept.push("</s>");
        }
        kept.push("</p>");
    }
    kept
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn counts_and_marginals_match_the_twin(
        lines in prop::collection::vec(prop::sample::select(&LINES[..]), 0..120),
        sizes in prop::collection::vec(1..7usize, 1..3),
        within_sentence: bool, once: bool, repeated in 0..60usize, shares in 1..5usize, path in 0..3usize,
    ) {
        let lines = [&lines[..], &lines[..repeated.min(lines.len())]].concat();
        let (folder, runtime) = (tempfile::tempdir().unwrap(), &RUNTIMES[path]);
        let format = Format::Vertical(Columns { form: 0, tag: Some(1), tag_set: Default::default(), lemma: None, marks_sentences: true });
        let corpus = source(folder.path(), lines.join("\n").as_bytes(), format, false);
        let index = indexed(corpus, folder.path(), runtime).unwrap();
        let is_content = |&word: &u32| !matches!(index.word_pos()[word as usize], Pos::Other | Pos::Punctuation);
        let words: Vec<_> = (0..index.word_pos().len() as u32).filter(is_content).collect();
        let name = |at: usize| index.lemma(words[at]).to_uppercase();
        let expected = plain_counts(&if once { without_repeats(&lines) } else { lines }, &sizes, within_sentence);
        let windows = Windows { sizes, within_sentence, features: words.clone(), words: words.clone(), once, ..Windows::default() };

        let (mut found, mut totals) = (BTreeMap::new(), vec![0.0; words.len()]);
        for number in 0..shares {
            let part = windows.count(&index, Share { number, of: shares }, runtime).unwrap();
            for (row, total) in totals.iter_mut().enumerate() {
                *total += part.feature_totals[row] as f64;
                for (column, count) in part.counts.entries(row) {
                    *found.entry((name(row), name(column as usize))).or_default() += count;
                }
            }
        }
        prop_assert_eq!(&found, &expected);
        for (column, total) in totals.into_iter().enumerate() {
            let in_column = expected.iter().filter(|((_, feature), _)| *feature == name(column));
            prop_assert_eq!(total, in_column.map(|(_, count)| count).sum::<f64>());
        }

        // Counting at the hits gives what a pass gives, for words and for phrases.
        let types_of = |word: u32| (0..).zip(index.type_words()).filter(move |own| *own.1 == word).map(|own| own.0);
        let any = Vec::from_iter(2..index.n_types() as u32);
        let phrases = words.iter().map(|&word| Vec::from_iter(types_of(word))).flat_map(|own| {
            [Phrase { slots: vec![own.clone()], focus: 0..1 }, Phrase { slots: vec![any.clone(), own], focus: 0..2 }]
        });
        let windows = Windows { words: Vec::new(), phrases: phrases.collect(), folds: shares, ..windows };
        let columns = Vec::from_iter((0..).zip(&words).flat_map(|(column, &word)| types_of(word).map(move |id| (id, column))));
        let repeats = if once { index.repeated_contexts(runtime).unwrap() } else { &[] };
        let known = Nearby { columns: &columns, n_columns: words.len(), repeats, documents: None };
        let (passing, visiting) = (windows.count(&index, Share::WHOLE, runtime).unwrap(), windows.count_nearby(&index, known, runtime).unwrap());
        prop_assert_eq!(visiting.frequencies, passing.frequencies);
        prop_assert_eq!(visiting.counts.into_parts(), passing.counts.into_parts());
    }
}
