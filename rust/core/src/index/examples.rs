//! A sentence as it is shown to a reader.

use std::ops::Range;

use super::{Index, PARAGRAPH_END};

/// An example of this many tokens is preferred to a longer or shorter one.
const READABLE_LENGTHS: Range<usize> = 6..28;
const CLITICS: [&str; 6] = ["s", "d", "m", "ll", "re", "ve"];
pub(super) const MAX_EXAMPLE_TOKENS: usize = 80;

/// A sentence that holds a phrase.
#[derive(Clone, Debug, PartialEq)]
pub struct Example<'a> {
    /// The file that it is from.
    pub source: &'a str,
    /// A position of the text that lies in it.
    pub position: usize,
    /// Its tokens.
    pub forms: Vec<&'a str>,
    /// Those that matched.
    pub focus: Range<usize>,
}

impl Example<'_> {
    /// What stands before the focus, the focus, and the rest, with no space before a comma.
    pub fn text(&self) -> [String; 3] {
        let mut parts: [String; 3] = Default::default();
        let mut has_opened = true;
        for (at, form) in self.forms.iter().enumerate() {
            let part = usize::from(at >= self.focus.start) + usize::from(at >= self.focus.end);
            let opens = self.opens(at);
            let clings = form.starts_with(['.', ',', ';', ':', '!', '?'])
                || opens == Some(false)
                || matches!(*form, "/" | "n't" | "n’t")
                || form.strip_prefix(['\'', '’']).is_some_and(|rest| CLITICS.contains(&rest));
            if !clings && !has_opened {
                parts[part - usize::from(at == self.focus.start)].push(' ');
            }
            has_opened = opens == Some(true) || *form == "/";
            parts[part].push_str(form);
        }
        parts
    }

    /// For a bracket or a quotation mark, whether it opens or closes.
    fn opens(&self, at: usize) -> Option<bool> {
        let (before, after) = (&self.forms[..at], &self.forms[at + 1..]);
        match self.forms[at] {
            "(" | "[" | "„" | "‚" => Some(true),
            ")" | "]" | "”" => Some(false),
            "«" | "‹" => Some(self.quotes_outwards()),
            "»" | "›" => Some(!self.quotes_outwards()),
            // It closes a German quotation, and opens an English one.
            "“" => Some(at == 0 || after.contains(&"”")),
            "‘" => Some(!before.contains(&"‚")),
            "\"" => {
                let is_inside = before.iter().filter(|&&form| form == "\"").count() % 2 == 1;
                Some(
                    !is_inside
                        && after
                            .first()
                            .is_some_and(|next| next.starts_with(char::is_alphanumeric)),
                )
            }
            _ => None,
        }
    }

    /// Whether it is *«so»*, as in Switzerland and France, and not *»so«*.
    ///
    /// A sentence may begin inside a quotation, as *so,« sagte er, »und* does, so this needs proof.
    fn quotes_outwards(&self) -> bool {
        let forms = &self.forms[..];
        let mut marks = (0..forms.len()).filter(|&at| matches!(forms[at], "«" | "»"));
        let Some(first) = marks.next() else { return false };
        let is_word = |form: &&str| form.starts_with(char::is_alphanumeric);
        let (before, after) = (forms[..first].last(), forms.get(first + 1));
        if forms[first] == "»" {
            return matches!(after, Some(&"," | &"."));
        }
        let ends_quotation = |form: &&str| is_word(form) || matches!(*form, "." | "!" | "?" | "›");
        let is_closed =
            marks.next().is_some_and(|at| forms[at] == "»" && ends_quotation(&forms[at - 1]));
        after.is_some_and(is_word)
            && (before == Some(&":") || is_closed && before.is_none_or(is_word))
    }
}

/// Such sentences are the last to be chosen.
pub(crate) fn is_awkward_length(tokens: usize) -> bool {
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
        Example { source: &self.manifest.sources[source].name, position, forms, focus }
    }
}
