//! Adjective classes from a CoNLL-U file: `attributes CORPUS`.

use std::collections::{BTreeMap, BTreeSet};

use wortfeld::annotate::{Annotator, Lexicon};
use wortfeld::count::Relation;
use wortfeld::read::{Format, Source, TextFile};
use wortfeld::{Pattern, Profile, Runtime, bicluster};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: attributes CORPUS.conllu")?;
    let runtime = Runtime::new(0)?;
    let source =
        Source { file: TextFile::new(path), format: Format::Conllu, skip_bad_lines: false };
    let annotator = Annotator::new(Profile::of("de"), Lexicon::default());
    let pairs = Relation::Adjacent.count_files(&[source], &annotator, &runtime)?;

    let mut nouns_of = BTreeMap::<&str, BTreeSet<&str>>::new();
    for &(adjective, noun, _) in &pairs.counts {
        let [adjective, noun] = [adjective, noun].map(|word| pairs.lemmas[word as usize].as_str());
        nouns_of.entry(adjective).or_default().insert(noun);
    }
    let nouns = Vec::from_iter(nouns_of.values().flatten().collect::<BTreeSet<_>>());
    let column = |noun| nouns.partition_point(|&other| other < noun) as u32;
    let rows = nouns_of.values().map(|own| own.iter().map(column).collect::<Vec<_>>());
    let clustering =
        bicluster::Settings::default().fit(&Pattern::from_rows(rows, nouns.len())?, &runtime)?;

    let adjectives: Vec<_> = nouns_of.keys().copied().collect();
    for merge in &clustering.rows {
        let words: Vec<_> = merge
            .children
            .iter()
            .filter_map(|&node| adjectives.get(node as usize).copied())
            .collect();
        if words.len() > 1 {
            println!("round {}: {}", merge.round, words.join(" "));
        }
    }
    Ok(())
}
