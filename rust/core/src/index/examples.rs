//! A sentence as it is shown to a reader.

use std::ops::Range;

use super::{Index, PARAGRAPH_END};

/// An example of this many tokens is preferred to a longer or shorter one.
const READABLE_LENGTHS: Range<usize> = 6..28;
pub(super) const MAX_EXAMPLE_TOKENS: usize = 80;

/// A sentence that holds a phrase.
#[derive(Clone, Debug, PartialEq)]
pub struct Example<'a> {
    /// The file that it is from.
    pub source: &'a str,
    /// Its tokens.
    pub forms: Vec<&'a str>,
    /// Those that matched.
    pub focus: Range<usize>,
}

impl Example<'_> {
    /// What stands before the focus, the focus, and the rest, with no space before a comma.
    pub fn text(&self) -> [String; 3] {
        let mut parts: [String; 3] = Default::default();
        for (at, form) in self.forms.iter().enumerate() {
            let part = usize::from(at >= self.focus.start) + usize::from(at >= self.focus.end);
            let clings = form.starts_with(['.', ',', ';', ':', '!', '?', ')', ']', '«'])
                || matches!(*form, "'s" | "’s");
            if at > 0 && !clings && !self.forms[at - 1].ends_with(['(', '[', '„', '»']) {
                parts[part - usize::from(at == self.focus.start)].push(' ');
            }
            parts[part].push_str(form);
        }
        parts
    }
}

/// Sentences of awkward length come last.
pub(crate) fn example_rank(tokens: usize) -> bool {
    !READABLE_LENGTHS.contains(&tokens)
}

/// `None` if it is too long for an example.
pub(crate) fn sentence_around(tokens: &[u32], at: usize) -> Option<Range<usize>> {
    let is_word = |id: &&u32| **id > PARAGRAPH_END;
    let before = tokens[..at].iter().rev().take(MAX_EXAMPLE_TOKENS + 1).take_while(is_word).count();
    let after = tokens[at..].iter().take(MAX_EXAMPLE_TOKENS + 1).take_while(is_word).count();
    (before + after <= MAX_EXAMPLE_TOKENS).then_some(at - before..at + after)
}

impl Index {
    /// `position` is any in the sentence.
    pub(crate) fn example(
        &self,
        position: usize,
        sentence: &[u32],
        focus: Range<usize>,
    ) -> Example<'_> {
        let source = self.source_ends.partition_point(|&end| end <= position);
        let forms = sentence.iter().map(|&id| self.type_of(id).form).collect();
        Example { source: &self.manifest.sources[source].name, forms, focus }
    }
}
