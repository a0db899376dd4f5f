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
        let tag = Tag::from_code(*line.as_bytes().get(second + 1)?)?;
        let head_offset = match &line[second + 2..] {
            "" => 0,
            offset => offset.parse().ok()?,
        };
        Some(Self { form: &line[..first], lemma: &line[first + 1..second], tag, head_offset })
    }
}
