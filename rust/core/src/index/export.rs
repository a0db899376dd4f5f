//! An index as CoNLL-U, which reads back as the same tokens.

use std::fmt::Write;
use std::ops::Range;

use super::{Index, PARAGRAPH_END};
use crate::Result;
use crate::tagsets::universal;

/// About as many tokens are written at a time.
const BATCH_TOKENS: usize = 1 << 16;

impl Index {
    /// The first sentences of a span of the text, and where the rest of it starts.
    pub fn conllu(&self, span: Range<usize>) -> Result<(String, usize)> {
        let mut length = BATCH_TOKENS;
        let ids = loop {
            let ids = self.tokens(span.start..span.end.min(span.start + length))?;
            match ids.iter().rposition(|&id| id <= PARAGRAPH_END) {
                _ if ids.len() == span.len() => break ids,
                Some(last) => break &ids[..=last],
                None => length *= 2,
            }
        };
        let mut opens =
            span.start == 0 || self.tokens(span.start - 1..span.start)? == [PARAGRAPH_END];
        let mut text = String::with_capacity(48 * ids.len());
        for sentence in ids.split_inclusive(|&id| id <= PARAGRAPH_END) {
            let (&end, words) = sentence.split_last().expect("no part is empty");
            if !words.is_empty() {
                text.push_str(if opens { "# newpar\n" } else { "" });
                self.write_sentence(words, &mut text);
            }
            opens = end == PARAGRAPH_END;
        }
        Ok((text, span.start + ids.len()))
    }

    fn write_sentence(&self, ids: &[u32], text: &mut String) {
        let types: Vec<_> = ids.iter().map(|&id| self.type_of(id)).collect();
        text.push_str("# text =");
        text.extend(types.iter().flat_map(|token| [" ", token.form]));
        for (number, token) in (1..).zip(types) {
            let (upos, role) = universal(token.tag);
            let _ = write!(text, "\n{number}\t");
            text.extend([token.form, "\t", token.lemma, "\t", upos, "\t_\t_\t"]);
            match token.head_offset {
                0 => text.push_str("_\t_"),
                offset => _ = write!(text, "{}\tamod", number + i64::from(offset)),
            }
            text.extend(["\t_\t", role]);
        }
        text.push_str("\n\n");
    }
}
