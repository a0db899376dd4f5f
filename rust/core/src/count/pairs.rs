//! Counting pairs straight from corpus files.

use foldhash::HashMap;
use rayon::prelude::*;

use super::Relation;
use super::relations::Text;
use crate::annotate::{Annotator, Era};
use crate::interner::{Counter, Interner};
use crate::read::{self, Format, Piece, Source};
use crate::token::{Link, Sink, Token};
use crate::{Pos, Profile, Result, Runtime, Tag};

/// Pairs as `(first, second, count)`, in no particular order. A pair may be listed repeatedly.
pub type WordPairs = Vec<(u32, u32, u64)>;

/// Pair counts, with the words that they refer to.
#[derive(Debug, Default)]
pub struct Pairs {
    /// Lemmas, which may repeat.
    pub lemmas: Vec<String>,
    /// The pairs, as indexes into `lemmas`.
    pub counts: WordPairs,
    /// Malformed lines that were left out.
    pub skipped_lines: u64,
}

impl Relation {
    /// Counts pairs of lemmas in corpus files, without building an index.
    ///
    /// Only an index joins a separated particle to its verb.
    pub fn count_files(
        self,
        sources: &[Source],
        annotator: &Annotator,
        runtime: &Runtime,
    ) -> Result<Pairs> {
        let mut tallies: Vec<_> =
            (0..runtime.threads()).map(|_| Tally::new(self, annotator.language())).collect();
        let count = |tally: &mut Tally, piece: &Piece| tally.read(piece, annotator);
        let skipped_lines = read::in_parallel(sources, &mut tallies, runtime, count)?;
        let mut pairs = Pairs { skipped_lines, ..Pairs::default() };
        let mut views = Counter::default();
        for tally in tallies {
            tally.views.iter().for_each(|(key, count)| _ = views.add(key, count));
            let first = pairs.lemmas.len() as u32;
            let lemmas = (0..tally.tokens.strings.len() as u32).into_par_iter().map(|id| {
                let (key, era) = Era::unmarked(tally.tokens.strings.get(id));
                let (form, lemma) = key[1..].split_once('\t').expect("written by `Tally::token`");
                annotator.settle_lemma(
                    form,
                    lemma,
                    Tag::from_code(key.as_bytes()[0]).unwrap_or(Tag::Other),
                    era,
                )
            });
            runtime.install(|| pairs.lemmas.par_extend(lemmas));
            pairs
                .counts
                .extend(tally.counts.into_iter().map(|((a, b), n)| (first + a, first + b, n)));
        }
        if !views.counts.is_empty() {
            add_ngrams(&views, annotator, &mut pairs, runtime)?;
        }
        Ok(pairs)
    }
}

/// One thread's counts, of tokens as the corpus gives them.
struct Tally {
    relation: Relation,
    language: &'static Profile,
    tokens: Interner,
    counts: HashMap<(u32, u32), u64>,
    /// From n-grams: `adjective TAB noun TAB view`.
    views: Counter,
    key: String,
    era: Era,
}

const TAGGED_VIEW: &str = "T";

impl Tally {
    fn new(relation: Relation, language: &'static Profile) -> Self {
        let (tokens, counts, views, key, era) = Default::default();
        Self { relation, language, tokens, counts, views, key, era }
    }

    fn read(&mut self, piece: &Piece, annotator: &Annotator) -> Result<()> {
        let Format::Ngrams(ngrams) = &piece.source.format else {
            return piece.sentences(annotator, self);
        };
        ngrams.read(piece, annotator.language(), |adjective, noun, view, count| {
            let kind = if view.tagged {
                TAGGED_VIEW
            } else if view.after_article {
                "A"
            } else {
                "B"
            };
            self.key.clear();
            self.key.extend([adjective, "\t", noun, "\t", kind]);
            self.key.push(char::from(b'0' + view.length.min(9) as u8));
            self.views.add(&self.key, count);
        })
    }

    fn token(&mut self, token: &Token) -> u32 {
        self.key.clear();
        self.key.push(char::from(token.tag as u8));
        self.key.extend([token.form, "\t", token.lemma, self.era.mark()]);
        self.tokens.intern(&self.key)
    }
}

impl Sink for Tally {
    fn begin(&mut self, era: Era, _: usize) {
        self.era = era;
    }

    #[inline]
    fn sentence(&mut self, tokens: &[Token]) {
        let head = |at: usize| match tokens[at].link {
            Link::Modifies(head) => Some(head as usize),
            _ => None,
        };
        self.relation.find(
            self.language,
            0..tokens.len(),
            Text {
                length: tokens.len(),
                tag: |at: usize| tokens[at].tag,
                form: |at: usize| tokens[at].form,
                head,
            },
            |a, b| {
                let pair = (self.token(&tokens[a]), self.token(&tokens[b]));
                *self.counts.entry(pair).or_default() += 1;
            },
        );
    }
}

/// Lemmatises the pairs of n-grams, and gives each the count of its largest view.
fn add_ngrams(
    views: &Counter,
    annotator: &Annotator,
    pairs: &mut Pairs,
    runtime: &Runtime,
) -> Result<()> {
    let (mut adjectives, mut nouns) = (Interner::default(), Interner::default());
    let mut largest = HashMap::<_, [u64; 2]>::default();
    for (key, count) in views.iter() {
        let mut parts = key.split('\t');
        let mut part = || parts.next().expect("written by `Tally::read`");
        let best = largest.entry((adjectives.intern(part()), nouns.intern(part()))).or_default();
        let best = &mut best[usize::from(part().starts_with(TAGGED_VIEW))];
        *best = count.max(*best);
    }
    // Each form's lemma, and whether the tagger agrees that it can have this role.
    let mut lemmatise = |forms: &Interner, role: Tag| -> Result<(u32, Vec<bool>)> {
        let fits = |tag: Tag| tag == role || (tag.pos(), role.pos()) == (Pos::Noun, Pos::Noun);
        let batch = |forms: &[&str]| {
            let tagging = annotator.tagging(Era::Unknown)?;
            let lemmas = tagging.meet(forms).into_iter().map(|met| met.lemma_as(fits));
            let settle = |(form, lemma): (&&str, Option<&str>)| {
                let settled = annotator.settle_lemma(form, lemma.unwrap_or(""), role, Era::Unknown);
                (settled, lemma.is_some())
            };
            runtime.progress.check().map(|()| Vec::from_iter(forms.iter().zip(lemmas).map(settle)))
        };
        let forms: Vec<_> = forms.strings.iter().collect();
        let batches: Vec<_> =
            runtime.install(|| forms.par_chunks(1024).map(batch).collect::<Result<_>>())?;
        let first = pairs.lemmas.len() as u32;
        let (lemmas, plausible): (Vec<_>, _) = batches.into_iter().flatten().unzip();
        pairs.lemmas.extend(lemmas);
        Ok((first, plausible))
    };
    let (first_adjective, is_adjective) = lemmatise(&adjectives, Tag::Attributive)?;
    let (first_noun, is_noun) = lemmatise(&nouns, Tag::Noun)?;
    for ((adjective, noun), [untagged, tagged]) in largest {
        let plausible = is_adjective[adjective as usize] && is_noun[noun as usize];
        let count = tagged.max(if plausible { untagged } else { 0 });
        pairs.counts.extend((count > 0).then_some((
            first_adjective + adjective,
            first_noun + noun,
            count,
        )));
    }
    Ok(())
}
