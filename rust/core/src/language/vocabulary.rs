//! What a large corpus has shown of a language's words: their gender, plurals and frequency, and
//! how readily they form compounds. `annotate::learn` writes it.

use std::fmt::Write;

use super::Profile;
use super::letters::Letters;
use crate::interner::{Interner, Strings};
use crate::{Error, Result};

/// Longer words are mostly compounds, whose joints the model of letters must not learn.
const SIMPLE_LETTERS: usize = 7;

/// What a word was counted as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    /// A noun in the singular, of the profile's class with this number.
    Singular(u8),
    /// A noun's nominative plural.
    Plural,
    /// A noun, where the language has no classes.
    Noun,
    Name,
    Adjective,
    /// A word that does not inflect.
    Other,
    /// A verb, where it is not parted from a particle.
    Verb,
    /// Those of its uses in which something stands between it and its particle: *aufzuhören*.
    Infixed,
    /// Those that directly follow a phrase which its particle could close: *von etwas ausgehen*.
    Enclosing,
    /// The distinct compounds that begin with these letters, in lower case.
    First,
    /// The distinct compounds that have this head.
    Last,
}

const KINDS: [(Kind, &str); 10] = [
    (Kind::Other, "other"),
    (Kind::Plural, "plural"),
    (Kind::Noun, "noun"),
    (Kind::Name, "name"),
    (Kind::Adjective, "adjective"),
    (Kind::Verb, "verb"),
    (Kind::Infixed, "infixed"),
    (Kind::Enclosing, "enclosing"),
    (Kind::First, "first"),
    (Kind::Last, "last"),
];

impl Kind {
    fn all(language: &Profile) -> impl Iterator<Item = (Self, &str)> {
        let classes = language.nouns.iter().flat_map(|nouns| (0..).zip(&nouns.classes));
        KINDS
            .into_iter()
            .chain(classes.map(|(number, class)| (Self::Singular(number), &*class.name)))
    }
}

/// A line of the table: a word, its kind, its count, and a lemma that is not the word.
pub(crate) type Line = (String, Kind, f32, Option<String>);

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub kind: Kind,
    pub count: f32,
    lemma: u32,
}

/// Words with their counts. An empty one knows no word.
#[derive(Default)]
pub struct Vocabulary {
    words: Interner,
    /// Where each word's entries start, and where the last ones end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    /// For each lemma, the uses of its plurals.
    plurals: Vec<f32>,
    pub(crate) letters: Letters,
    /// The distinct compounds that were counted.
    pub(crate) compounds: f32,
    /// All that was counted, which is about the size of the corpus.
    pub(crate) tokens: f32,
}

impl Vocabulary {
    /// From lines of a word, its kind and its count, and then any lemma of its own.
    pub fn parse(table: &str, language: &Profile) -> Result<Self> {
        let kinds: Vec<_> = Kind::all(language).collect();
        let mut ends = memchr::memchr2_iter(b'\t', b'\n', table.as_bytes()).chain([table.len()]);
        let mut start = 0;
        // With each cell comes whether its line goes on.
        let mut cell = || {
            let end = ends.next()?;
            let text = &table[std::mem::replace(&mut start, end + 1)..end];
            Some((text, table.as_bytes().get(end) == Some(&b'\t')))
        };
        let mut lines = Vec::with_capacity(table.len() / 20);
        while let Some((word, goes_on)) = cell().filter(|&cell| cell != ("", false)) {
            let mut rest = || {
                let (name, _) = cell().filter(|&(_, has_count)| goes_on && has_count)?;
                let (count, has_lemma) = cell()?;
                let (kind, _) = kinds.iter().find(|kind| kind.1 == name)?;
                let lemma = if has_lemma { Some(cell()?.0) } else { None };
                Some((word, *kind, count.parse().ok()?, lemma))
            };
            lines.push(rest().ok_or_else(malformed)?);
        }
        if cell().is_some() { Err(malformed()) } else { Ok(Self::new(lines)) }
    }

    pub(crate) fn of(lines: &[Line]) -> Self {
        Self::new(
            lines
                .iter()
                .map(|(word, kind, n, lemma)| (&**word, *kind, *n, lemma.as_deref()))
                .collect(),
        )
    }

    /// The inverse of [`Vocabulary::parse`].
    pub(crate) fn table(mut lines: Vec<Line>, language: &Profile) -> String {
        lines.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        let mut table = String::new();
        for (word, kind, count, lemma) in lines {
            let name =
                Kind::all(language).find(|named| named.0 == kind).map_or("", |named| named.1);
            let _ = write!(table, "{word}\t{name}\t{count:.0}");
            table.extend(lemma.iter().flat_map(|lemma| ["\t", lemma]).chain(["\n"]));
        }
        table
    }

    fn new(mut lines: Vec<(&str, Kind, f32, Option<&str>)>) -> Self {
        lines.sort_by_key(|line| line.0);
        let (mut distinct, mut starts) = (Strings::default(), vec![0]);
        for own in lines.chunk_by(|a, b| a.0 == b.0) {
            distinct.push(own[0].0);
            starts.push(starts[starts.len() - 1] + own.len() as u32);
        }
        let (mut words, mut entries) =
            (Interner::of_distinct(distinct), Vec::with_capacity(lines.len()));
        for (word, own) in (0..).zip(starts.windows(2)) {
            for &(_, kind, count, lemma) in &lines[own[0] as usize..own[1] as usize] {
                let lemma = lemma.map_or(word, |lemma| words.intern(lemma));
                entries.push(Entry { kind, count, lemma });
            }
        }
        starts.resize(words.strings.len() + 1, entries.len() as u32);
        let mut plurals = vec![0.0; words.strings.len()];
        for entry in entries.iter().filter(|entry| entry.kind == Kind::Plural) {
            plurals[entry.lemma as usize] += entry.count;
        }
        let is_lemma =
            |kind| matches!(kind, Kind::Singular(_) | Kind::Noun | Kind::Adjective | Kind::Verb);
        let lemmas = lines.iter().filter(|line| is_lemma(line.1)).map(|line| line.0);
        Self {
            letters: Letters::of(lemmas.filter(|word| word.chars().count() <= SIMPLE_LETTERS)),
            compounds: lines.iter().filter(|line| line.1 == Kind::Last).map(|line| line.2).sum(),
            tokens: lines.iter().map(|line| f64::from(line.2)).sum::<f64>() as f32,
            entries,
            words,
            starts,
            plurals,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn entries(&self, word: &str) -> &[Entry] {
        let span =
            |id: u32| self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize;
        self.words.find(word).map_or(&[], |id| &self.entries[span(id)])
    }

    pub(crate) fn lemma(&self, entry: &Entry) -> &str {
        self.words.strings.get(entry.lemma)
    }

    pub(crate) fn count(&self, word: &str, kind: Kind) -> f32 {
        self.entries(word).iter().find(|entry| entry.kind == kind).map_or(0.0, |entry| entry.count)
    }

    /// The uses of a lemma's plurals.
    pub(crate) fn plurals(&self, lemma: &str) -> f32 {
        self.words.find(lemma).map_or(0.0, |id| self.plurals[id as usize])
    }

    /// The uses of a common noun, in either number.
    pub(crate) fn noun_count(&self, lemma: &str) -> f32 {
        let Some(id) = self.words.find(lemma).map(|id| id as usize) else { return 0.0 };
        let entries = self.entries[self.starts[id] as usize..self.starts[id + 1] as usize].iter();
        let singulars =
            entries.filter(|entry| matches!(entry.kind, Kind::Singular(_) | Kind::Noun));
        singulars.map(|entry| entry.count).sum::<f32>() + self.plurals[id]
    }
}

fn malformed() -> Error {
    Error::Invalid("the table of words is malformed".into())
}
