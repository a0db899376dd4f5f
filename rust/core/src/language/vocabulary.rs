//! What a large corpus has shown of a language's words: their gender, plurals and frequency, and
//! how readily they form compounds. `annotate::learn` writes it.

use std::fmt::Write;

use super::Profile;
use super::dictionary::{Dictionary, Records};
use super::letters::Letters;
use crate::varint::{counted, write_counted};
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
    fn code(self) -> u8 {
        match self {
            Self::Singular(class) => KINDS.len() as u8 + class,
            _ => KINDS.iter().take_while(|named| named.0 != self).count() as u8,
        }
    }

    fn from_code(code: u8) -> Self {
        let class = || Self::Singular(code - KINDS.len() as u8);
        KINDS.get(usize::from(code)).map_or_else(class, |named| named.0)
    }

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
pub(crate) struct Entry<'a> {
    pub kind: Kind,
    pub count: f32,
    lemma: &'a [u8],
}

impl<'a> Entry<'a> {
    pub fn lemma(self) -> &'a str {
        str::from_utf8(self.lemma).unwrap_or_default()
    }
}

/// Words with their counts. An empty one knows no word.
#[derive(Default)]
pub struct Vocabulary {
    /// A word's value has the uses of its plurals, and then for each entry its kind, its count
    /// and any lemma of its own.
    words: Dictionary,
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
        let line = |line| {
            let mut cells = str::splitn(line, 4, '\t');
            let (word, name, count) = (cells.next()?, cells.next()?, cells.next()?);
            let (kind, _) = kinds.iter().find(|kind| kind.1 == name)?;
            Some((word, *kind, count.parse().ok()?, cells.next()))
        };
        table.lines().map(line).collect::<Option<_>>().map(Self::new).ok_or_else(malformed)
    }

    /// Bytes that [`Vocabulary::unpack`] loads at once. They hold only for this build of the crate.
    pub fn pack(&self) -> Vec<u8> {
        let mut bytes = [self.compounds, self.tokens].map(f32::to_le_bytes).concat();
        write_counted(bytemuck::cast_slice(&self.letters.0), &mut bytes);
        self.words.pack(&mut bytes);
        bytes
    }

    /// From what [`Vocabulary::pack`] gave.
    pub fn unpack(mut bytes: &[u8]) -> Result<Self> {
        let read = |rest: &mut &[u8]| {
            let (compounds, tokens) = (number(rest)?, number(rest)?);
            let letters = Letters(bytemuck::pod_collect_to_vec(counted(rest)?));
            Some(Self { words: Dictionary::unpack(rest)?, letters, compounds, tokens })
        };
        read(&mut bytes).ok_or_else(malformed)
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
        let mut plurals = foldhash::HashMap::<_, f32>::default();
        for &(word, _, count, lemma) in lines.iter().filter(|line| line.1 == Kind::Plural) {
            *plurals.entry(lemma.unwrap_or(word)).or_default() += count;
        }
        let (mut records, mut value) = (Records::default(), Vec::new());
        for own in lines.chunk_by(|a, b| a.0 == b.0) {
            value.clear();
            value.extend(plurals.remove(own[0].0).unwrap_or(0.0).to_le_bytes());
            for &(_, kind, count, lemma) in own {
                value.push(kind.code());
                value.extend(count.to_le_bytes());
                write_counted(lemma.unwrap_or("").as_bytes(), &mut value);
            }
            records.push(own[0].0.as_bytes(), &value);
        }
        for (lemma, uses) in plurals {
            records.push(lemma.as_bytes(), &uses.to_le_bytes());
        }
        let is_lemma =
            |kind| matches!(kind, Kind::Singular(_) | Kind::Noun | Kind::Adjective | Kind::Verb);
        let lemmas = lines.iter().filter(|line| is_lemma(line.1)).map(|line| line.0);
        Self {
            letters: Letters::of(lemmas.filter(|word| word.chars().count() <= SIMPLE_LETTERS)),
            compounds: lines.iter().filter(|line| line.1 == Kind::Last).map(|line| line.2).sum(),
            tokens: lines.iter().map(|line| f64::from(line.2)).sum::<f64>() as f32,
            words: records.into_dictionary(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The uses of a word's plurals, and its entries.
    #[inline]
    fn record(&self, word: &str) -> (f32, impl Iterator<Item = Entry<'_>> + Clone + use<'_>) {
        let (word, mut rest) = self.words.get(word).unwrap_or_default();
        let plurals = number(&mut rest).unwrap_or(0.0);
        let entry = move || {
            let (kind, count) = (Kind::from_code(*rest.split_off_first()?), number(&mut rest)?);
            let lemma = Some(counted(&mut rest)?).filter(|own| !own.is_empty()).unwrap_or(word);
            Some(Entry { kind, count, lemma })
        };
        (plurals, std::iter::from_fn(entry))
    }

    pub(crate) fn entries(&self, word: &str) -> impl Iterator<Item = Entry<'_>> + Clone + use<'_> {
        self.record(word).1
    }

    pub(crate) fn entry(&self, word: &str, kind: Kind) -> Option<Entry<'_>> {
        self.entries(word).find(|entry| entry.kind == kind)
    }

    pub(crate) fn count(&self, word: &str, kind: Kind) -> f32 {
        self.entry(word, kind).map_or(0.0, |entry| entry.count)
    }

    /// The uses of a lemma's plurals.
    pub(crate) fn plurals(&self, lemma: &str) -> f32 {
        self.record(lemma).0
    }

    /// The uses of a common noun, in either number.
    pub(crate) fn noun_count(&self, lemma: &str) -> f32 {
        let (plurals, entries) = self.record(lemma);
        let singulars =
            entries.filter(|entry| matches!(entry.kind, Kind::Singular(_) | Kind::Noun));
        singulars.map(|entry| entry.count).sum::<f32>() + plurals
    }
}

fn number(bytes: &mut &[u8]) -> Option<f32> {
    Some(f32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?))
}

fn malformed() -> Error {
    Error::Invalid("the table of words is malformed".into())
}
