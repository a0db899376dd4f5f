//! CoNLL-U and CoNLL-X, which agree in the columns that are read here.

use super::fields::{Fields, for_each_line};
use super::{Format, Piece};
use crate::tagsets::Short;
use crate::token::{Link, Sink, Token};
use crate::{Language, Result, Tag};

const N_FIELDS: usize = 10;
const ID: usize = 0;
const FORM: usize = 1;
const LEMMA: usize = 2;
const UPOS: usize = 3;
const XPOS: usize = 4;
const HEAD: usize = 6;
const DEPREL: usize = 7;

// Beside UD's labels stand TIGER's and TüBa-D/Z's, which German parsers write.
const MODIFIERS: [Short; 5] =
    [Short::of("amod"), Short::of("nk"), Short::of("NK"), Short::of("attr"), Short::of("ATTR")];
const PARTICLES: [Short; 6] = [
    Short::of("compound:prt"),
    Short::of("prt"),
    Short::of("svp"),
    Short::of("SVP"),
    Short::of("avz"),
    Short::of("AVZ"),
];
const UNPARSED: [Short; 2] = [Short::of("_"), Short::of("")];
const FIRST: Short = Short::of("1");
/// Files that were joined with `cat` have their byte-order marks inside.
const FIRST_AFTER_MARK: Short = Short::of("\u{feff}1");
const AUXILIARY: Short = Short::of("AUX");

pub(super) fn read(piece: &Piece, language: Language, sink: &mut impl Sink) -> Result<()> {
    let mut sentence = Sentence::default();
    let most =
        if matches!(piece.source.format, Format::ConlluPlus) { usize::MAX } else { N_FIELDS };
    for_each_line(piece, |fields| {
        let mut id = fields.short(ID);
        if id == FIRST_AFTER_MARK {
            id = FIRST;
        }
        if (N_FIELDS..=most).contains(&fields.len()) && id.starts_with_digit() {
            // Ranges (1-2) and empty nodes (3.1) are not words of the sentence.
            if id.is_plain_id() {
                if id == FIRST {
                    sentence.flush(sink);
                }
                match piece.admits(fields.get(FORM), fields.line)? {
                    true => sentence.tokens.push(token(&fields, language)),
                    false => sentence.push_gap(),
                }
            }
        } else if fields.is_blank() {
            sentence.flush(sink);
        } else if let Some(comment) = fields.whole().strip_prefix('#').map(str::trim_ascii_start) {
            if comment.starts_with("newpar") || comment.starts_with("newdoc") {
                sentence.flush(sink);
                sink.end_paragraph();
            }
        } else {
            let cause = format!(
                "a CoNLL line has {N_FIELDS} tab-separated fields and starts with a number; \
                 this one has {}",
                fields.len()
            );
            piece.bad_line(fields.line, &cause)?;
            sentence.push_gap();
        }
        Ok(())
    })?;
    sentence.flush(sink);
    Ok(())
}

#[inline(always)]
fn token<'a>(fields: &Fields<'a, '_>, language: Language) -> Token<'a> {
    let form = fields.get(FORM);
    let tag = match Tag::from_short(fields.short(XPOS), form, language) {
        None => Tag::from_short(fields.short(UPOS), form, language).unwrap_or(Tag::Other),
        Some(tag) => tag,
    };
    // Penn tags do not tell auxiliaries from full verbs.
    let is_auxiliary =
        matches!(tag, Tag::Finite | Tag::NonFinite) & (fields.short(UPOS) == AUXILIARY);
    let tag = if is_auxiliary { Tag::Auxiliary } else { tag };
    Token { form, lemma: fields.get(LEMMA), tag, link: link(fields, tag) }
}

#[inline(always)]
fn link(fields: &Fields, tag: Tag) -> Link {
    let relation = fields.short(DEPREL);
    let head = || fields.get(HEAD).parse::<u32>().ok()?.checked_sub(1);
    if (tag == Tag::Attributive) | (tag == Tag::Predicative) && relation.is_among(&MODIFIERS) {
        head().map_or(Link::Other, Link::Modifies)
    } else if relation.is_among(&PARTICLES) && is_particle(fields.get(DEPREL)) {
        head().map_or(Link::Other, Link::ParticleOf)
    } else if UNPARSED.contains(&relation) {
        Link::Unparsed
    } else {
        Link::Other
    }
}

/// Its first bytes alone do not tell `compound:prt` from `compound`.
fn is_particle(relation: &str) -> bool {
    relation.strip_prefix("compound").is_none_or(|subtype| subtype == ":prt")
}

#[derive(Default)]
struct Sentence<'a> {
    tokens: Vec<Token<'a>>,
    has_gap: bool,
}

impl Sentence<'_> {
    fn push_gap(&mut self) {
        self.tokens.push(Token::GAP);
        self.has_gap = true;
    }

    fn flush(&mut self, sink: &mut impl Sink) {
        if std::mem::take(&mut self.has_gap) {
            // A skipped line may have been a word or not, so heads no longer point reliably.
            self.tokens.iter_mut().for_each(|token| token.link = Link::Unparsed);
        }
        sink.take(&mut self.tokens);
    }
}
