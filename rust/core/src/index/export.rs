//! An index as CoNLL-U, which reads back as the same tokens.

use std::fmt::Write;
use std::ops::Range;

use super::{Index, PARAGRAPH_END, SENTENCE_END};
use crate::Result;
use crate::tagsets::universal;

/// About as many tokens are written at a time.
const BATCH_TOKENS: usize = 1 << 16;

impl Index {
    /// The first sentences of a span of the text, and where the rest of it starts.
    pub fn conllu(&self, span: Range<usize>) -> Result<(String, usize)> {
        let (mut text, mut at) = (String::new(), span.start);
        let mut opens = at == 0 || self.tokens(at - 1..at)? == [PARAGRAPH_END];
        let mut sentence = Vec::new();
        while at < span.end && (at < span.start + BATCH_TOKENS || !sentence.is_empty()) {
            let id = self.tokens(at..at + 1)?[0];
            at += 1;
            if id > PARAGRAPH_END {
                sentence.push(id);
            } else if !sentence.is_empty() {
                text.push_str(if opens { "# newpar\n" } else { "" });
                self.write_sentence(&sentence, &mut text);
                sentence.clear();
            }
            opens = id == PARAGRAPH_END || (opens && id != SENTENCE_END);
        }
        Ok((text, at))
    }

    fn write_sentence(&self, ids: &[u32], text: &mut String) {
        let types: Vec<_> = ids.iter().map(|&id| self.type_of(id)).collect();
        text.push_str("# text =");
        text.extend(types.iter().flat_map(|token| [" ", token.form]));
        for (number, token) in (1..).zip(types) {
            let (upos, role) = universal(token.tag);
            let _ = write!(text, "\n{number}\t{}\t{}\t{upos}\t_\t_\t", token.form, token.lemma);
            let _ = match token.head_offset {
                0 => write!(text, "_\t_\t_\t{role}"),
                offset => write!(text, "{}\tamod\t_\t{role}", number + i64::from(offset)),
            };
        }
        text.push_str("\n\n");
    }
}
