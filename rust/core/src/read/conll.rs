//! CoNLL-U and CoNLL-X, which agree in the columns that are read here.

use super::Piece;
use super::fields::{Fields, for_each_line};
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
const AUXILIARY: Short = Short::of("AUX");

pub(super) fn read(piece: &Piece, language: Language, sink: &mut impl Sink) -> Result<()> {
    let mut sentence = Vec::new();
    for_each_line(piece, |fields| {
        let id = fields.get(ID).as_bytes();
        if fields.len() == N_FIELDS && id.first().is_some_and(u8::is_ascii_digit) {
            // Ranges (1-2) and empty nodes (3.1) are not words of the sentence.
            if id.iter().all(u8::is_ascii_digit) {
                if id == b"1" {
                    flush(&mut sentence, sink);
                }
                let admitted = piece.admits(fields.get(FORM), fields.line)?;
                sentence.push(if admitted { token(&fields, language) } else { Token::GAP });
            }
        } else if fields.is_blank() {
            flush(&mut sentence, sink);
        } else if let Some(comment) = fields.whole().strip_prefix('#').map(str::trim_ascii_start) {
            if comment.starts_with("newpar") || comment.starts_with("newdoc") {
                flush(&mut sentence, sink);
                sink.end_paragraph();
            }
        } else {
            let cause = format!(
                "a CoNLL line has {N_FIELDS} tab-separated fields and starts with a number; \
                 this one has {}",
                fields.len()
            );
            piece.bad_line(fields.line, &cause)?;
            sentence.push(Token::GAP);
        }
        Ok(())
    })?;
    flush(&mut sentence, sink);
    Ok(())
}

#[inline(always)]
fn token<'a>(fields: &Fields<'a, '_>, language: Language) -> Token<'a> {
    let (form, relation) = (fields.get(FORM), fields.short(DEPREL));
    let tag = |column| Tag::from_short(fields.short(column), form, language);
    let head = || fields.get(HEAD).parse::<u32>().ok()?.checked_sub(1);
    let is_one_of =
        |names: &[Short]| names.iter().fold(false, |found, &name| found | (name == relation));
    let link = if is_one_of(&MODIFIERS) {
        head().map_or(Link::Other, Link::Modifies)
    } else if is_one_of(&PARTICLES) && is_particle(fields.get(DEPREL)) {
        head().map_or(Link::Other, Link::ParticleOf)
    } else if is_one_of(&UNPARSED) {
        Link::Unparsed
    } else {
        Link::Other
    };
    let tag = match tag(XPOS).or_else(|| tag(UPOS)).unwrap_or(Tag::Other) {
        // Penn tags do not tell auxiliaries from full verbs.
        tag if matches!(tag, Tag::Finite | Tag::NonFinite) & (fields.short(UPOS) == AUXILIARY) => {
            Tag::Auxiliary
        }
        tag => tag,
    };
    Token { form, lemma: fields.get(LEMMA), tag, link }
}

/// Its first bytes alone do not tell `compound:prt` from `compound`.
fn is_particle(relation: &str) -> bool {
    relation.strip_prefix("compound").is_none_or(|subtype| subtype == ":prt")
}

fn flush(sentence: &mut Vec<Token>, sink: &mut impl Sink) {
    if sentence.iter().any(|token| token.form == Token::GAP.form) {
        // A skipped line may have been a word or not, so heads no longer point reliably.
        sentence.iter_mut().for_each(|token| token.link = Link::Unparsed);
    }
    sink.take(sentence);
}
