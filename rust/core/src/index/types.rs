//! A type as one line of text, which is both its key and its saved form.

use std::fmt::Write;

use crate::Tag;

/// A distinct token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type<'a> {
    /// As it stands in the text.
    pub form: &'a str,
    /// Normalised; for a verb whose particle is separated, with that particle.
    pub lemma: &'a str,
    /// Its role.
    pub tag: Tag,
    /// For an adjective that a parse attaches to a noun, the distance in tokens; else 0.
    pub head_offset: i16,
}

impl<'a> Type<'a> {
    /// Appends `form TAB lemma TAB tag`, and the offset unless it is 0.
    pub(super) fn write(&self, line: &mut String) {
        line.extend([self.form, "\t", self.lemma, "\t"]);
        line.push(char::from(self.tag as u8));
        if self.head_offset != 0 {
            let _ = write!(line, "{}", self.head_offset);
        }
    }

    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let mut tabs = memchr::memchr_iter(b'\t', line.as_bytes());
        let (first, second) = (tabs.next()?, tabs.next()?);
        Self::of_columns(&line[..first], &line[first + 1..second], &line[second + 1..])
    }

    /// `role` is the tag's letter, and then any offset.
    #[inline]
    pub(super) fn of_columns(form: &'a str, lemma: &'a str, role: &str) -> Option<Self> {
        let tag = Tag::from_code(*role.as_bytes().first()?)?;
        let head_offset = if role.len() == 1 { 0 } else { role[1..].parse().ok()? };
        Some(Self { form, lemma, tag, head_offset })
    }
}
