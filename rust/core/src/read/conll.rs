//! The CoNLL family: CoNLL-U, CoNLL-U Plus, CoNLL-X and CoNLL-2009 differ only in their columns.

use serde::Deserialize;

use super::Piece;
use super::documents::typed;
use super::fields::{TabbedLine, for_each_line};
use crate::annotate::Annotator;
use crate::tagsets::{Short, TagReader, has_notes, noted};
use crate::token::{Link, Sink, Token};
use crate::{Pos, Result, Tag, TagSet};

// Beside UD's labels stand those of TIGER, TüBa-D/Z and the CoNLL shared tasks.
const MODIFIERS: [Short; 7] = Short::each(["amod", "nk", "NK", "attr", "ATTR", "NMOD", "AMOD"]);
const PARTICLES: [Short; 7] =
    Short::each(["compound:prt", "prt", "PRT", "svp", "SVP", "avz", "AVZ"]);
/// What attaches an adjective to a verb or a clause, and so not to the noun after it.
const PREDICATES: [Short; 12] = Short::each([
    "advmod", "xcomp", "ccomp", "advcl", "root", "acomp", "oprd", "ROOT", "PRD", "OPRD", "mo", "pd",
]);
const UNPARSED: [Short; 2] = Short::each(["_", ""]);
const CONJUNCT: Short = Short::of("conj");
const FIRST: Short = Short::of("1");
/// Files that were joined with `cat` have their byte-order marks inside.
const FIRST_AFTER_MARK: Short = Short::of("\u{feff}1");
const AUXILIARY: Short = Short::of("AUX");
/// Two of the columns of CoNLL-U.
const UPOS: usize = 3;
const NOTES: usize = 9;

/// Which columns of a CoNLL file hold what, counted from 0.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct ConllColumns {
    /// The fewest and the most columns that a token has.
    pub width: (usize, usize),
    /// The token's number.
    pub id: Option<usize>,
    /// The word form.
    pub form: usize,
    /// The lemma.
    pub lemma: Option<usize>,
    /// The tag. Without one, the tokens go through the tagger.
    pub tag: Option<usize>,
    /// The set that those tags are of.
    pub tag_set: TagSet,
    /// A universal tag, for the tokens whose own is missing or unknown.
    pub upos: Option<usize>,
    /// The head's number, and the relation to it.
    pub parse: Option<(usize, usize)>,
    /// What `# global.columns` says at the start of the file, if it says anything.
    pub declared: Option<String>,
}

impl ConllColumns {
    /// The ten columns of CoNLL-U and CoNLL-X.
    pub const CONLLU: Self = Self {
        width: (10, 10),
        id: Some(0),
        form: 1,
        lemma: Some(2),
        tag: Some(4),
        tag_set: TagSet::Upos,
        upos: Some(UPOS),
        parse: Some((6, 7)),
        declared: None,
    };
    const CONLLU_NAMES: &str = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC";

    /// With `IS_CONLLU` the compiler knows the columns, and the commonest format is read fastest.
    pub(super) fn read<const IS_CONLLU: bool>(
        &self,
        piece: &Piece,
        annotator: &Annotator,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let (head, relation) = self.parse.unzip();
        let used = [self.id, Some(self.form), self.lemma, self.tag, self.upos, head, relation];
        let widths =
            self.width.0.max(used.into_iter().flatten().max().unwrap_or(0) + 1)..=self.width.1;
        let (mut sentence, mut tags) = (Sentence::default(), TagReader::new(self.tag_set));
        let is_own = has_notes(piece.text);
        for_each_line(piece, |fields| {
            let columns = if IS_CONLLU { const { &Self::CONLLU } } else { self };
            let id = if widths.contains(&fields.len()) { columns.id(&fields) } else { None };
            if let Some(id) = id {
                // Ranges (1-2) and empty nodes (3.1) are not words of the sentence.
                if id.is_plain_id() {
                    if id == FIRST {
                        sentence.flush(sink);
                    }
                    if piece.admits(fields.get(columns.form), fields.line)?
                        && (!is_own || columns.has_known_tag(&fields, piece)?)
                    {
                        let mut token =
                            columns.token(&fields, &sentence.tokens, &mut tags, annotator);
                        // Its particles have been settled, and are not looked for again.
                        if is_own && token.link == Link::Unparsed {
                            token.link = Link::Other;
                        }
                        sentence.tokens.push(token);
                    } else {
                        sentence.push_gap();
                    }
                }
            } else if fields.is_blank() {
                sentence.flush(sink);
            } else if let Some(comment) = fields.whole().strip_prefix('#') {
                self.comment(comment.trim_ascii_start(), &mut sentence, sink)
                    .map_err(|cause| piece.error(fields.line, cause))?;
            } else {
                let cause = format!(
                    "a token's line has {} tab-separated fields{}; this one has {}",
                    widths.start(),
                    if self.id == Some(0) { " and starts with a number" } else { "" },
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

    /// `None` if this line is no token.
    #[inline(always)]
    fn id(&self, fields: &TabbedLine) -> Option<Short> {
        match self.id.map(|id| fields.short(id)) {
            Some(FIRST_AFTER_MARK) => Some(FIRST),
            Some(id) => id.starts_with_digit().then_some(id),
            None => (!fields.is_blank() && !fields.whole().starts_with("# ")).then_some(Short(0)),
        }
    }

    /// In a file that a user has corrected, any other is a slip, and its line counts as bad.
    fn has_known_tag(&self, fields: &TabbedLine, piece: &Piece) -> Result<bool> {
        let Some(at) = self.upos.filter(|&at| fields.short(at).role().is_none()) else {
            return Ok(true);
        };
        let cause = format!("{} is no universal tag, as NOUN or X is", fields.get(at));
        piece.bad_line(fields.line, &cause).map(|()| false)
    }

    /// Beside UD's comments, KorAP's `text_id` opens a document, and `meta::` gives it a field.
    fn comment(
        &self,
        comment: &str,
        sentence: &mut Sentence,
        sink: &mut impl Sink,
    ) -> std::result::Result<(), &'static str> {
        let value = || comment.split_once('=').map(|(_, value)| value.trim());
        if comment.starts_with("newpar") {
            sentence.flush(sink);
            sink.end_paragraph();
        } else if let Some(rest) =
            comment.strip_prefix("newdoc").or(comment.strip_prefix("text_id"))
        {
            let id = || Vec::from_iter(value().map(|id| ("id".into(), typed(id))));
            sentence.flush(sink);
            sink.document(serde_json::from_str(rest).unwrap_or_else(|_| id()), false);
        } else if let Some((name, value)) =
            comment.strip_prefix("meta::").and_then(|rest| rest.split_once('='))
        {
            sink.field(name.trim(), typed(value.trim()));
        } else if comment.starts_with("global.columns") {
            let expected = self.declared.as_deref().unwrap_or(Self::CONLLU_NAMES).split(' ');
            if !value().unwrap_or("").split_whitespace().eq(expected) {
                return Err("the columns change here; keep each layout in a file of its own");
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn token<'a>(
        &self,
        fields: &TabbedLine<'a, '_>,
        before: &[Token],
        tags: &mut TagReader<'a>,
        annotator: &Annotator,
    ) -> Token<'a> {
        let (form, lemma) = (fields.get(self.form), self.lemma.map_or("", |at| fields.get(at)));
        let upos = self.upos.map_or(Short::NOTHING, |at| fields.short(at));
        if fields.len() == Self::CONLLU.width.1
            && fields.short(NOTES).0.to_le_bytes().starts_with(b"Role=")
            && let Some(tag) = noted(fields.get(UPOS), fields.get(NOTES))
        {
            return Token { link: self.link(fields, tag), ..Token::new(form, lemma, tag) };
        }
        let role = self.tag.and_then(|at| tags.role(fields.short(at), || fields.get(at)));
        let is_attributive = || {
            self.attribution(fields, before)
                .unwrap_or_else(|| annotator.looks_attributive(form, lemma))
        };
        let tag =
            role.or_else(|| upos.role()).map_or(Tag::Other, |role| role.tag(form, is_attributive));
        // Penn tags do not tell auxiliaries from full verbs.
        let is_auxiliary = matches!(tag, Tag::Finite | Tag::NonFinite) & (upos == AUXILIARY);
        let tag = if is_auxiliary { Tag::Auxiliary } else { tag };
        Token { form, lemma, tag, link: self.link(fields, tag), reading: None }
    }

    /// Whether an adjective is attributive, if the parse says so.
    fn attribution(&self, fields: &TabbedLine, before: &[Token]) -> Option<bool> {
        let (head, relation) = self.parse?;
        match fields.short(relation) {
            CONJUNCT => {
                let first = before.get(position(fields.get(head))? as usize)?.tag;
                (first.pos() == Pos::Adjective).then_some(first == Tag::Attributive)
            }
            relation if is_modifier(relation) => Some(true),
            relation => relation.is_among(&PREDICATES).then_some(false),
        }
    }

    #[inline(always)]
    fn link(&self, fields: &TabbedLine, tag: Tag) -> Link {
        let Some((head, column)) = self.parse else { return Link::Unparsed };
        let (relation, head) = (fields.short(column), || position(fields.get(head)));
        let may_be_adjective =
            (tag == Tag::Attributive) | (tag == Tag::Predicative) | self.tag.is_none();
        if may_be_adjective && is_modifier(relation) {
            head().map_or(Link::Other, Link::Modifies)
        } else if relation.is_among(&PARTICLES) && is_particle(fields.get(column)) {
            head().map_or(Link::Other, Link::ParticleOf)
        } else if UNPARSED.contains(&relation) {
            Link::Unparsed
        } else {
            Link::Other
        }
    }
}

fn position(head: &str) -> Option<u32> {
    head.parse::<u32>().ok()?.checked_sub(1)
}

/// UD's relations may have a subtype, as in `amod:att`.
#[inline(always)]
fn is_modifier(relation: Short) -> bool {
    relation.is_among(&MODIFIERS) | relation.0.to_le_bytes().starts_with(b"amod:")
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
