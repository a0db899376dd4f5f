//! The types of an open index: `types.tsv`, mapped, with what every pass asks of each line.

use std::ops::Range;

use memmap2::Mmap;
use rayon::prelude::*;

use super::Type;
use super::finding::initials;
use crate::interner::Strings;
use crate::{Runtime, Tag};

/// About so many bytes are read by a thread at a time.
const BYTES_PER_TASK: usize = 1 << 20;

pub(crate) struct TypeTable {
    /// Valid UTF-8.
    text: Mmap,
    /// Where each line starts, and last where the text ends.
    starts: Vec<usize>,
    pub tags: Vec<Tag>,
    /// For each type, how far away the noun is that it modifies by a parse, or 0.
    pub head_offsets: Vec<i16>,
    /// Of the form and of the lemma, which spare a search the look at most lines.
    pub(super) initials: Vec<[u16; 2]>,
}

impl TypeTable {
    /// `None` if the text is malformed, has another checksum, or the job was cancelled.
    pub(super) fn new(
        text: Mmap,
        is_intact: impl Fn(&[u8]) -> bool + Sync,
        runtime: &Runtime,
    ) -> Option<Self> {
        let parts = whole_lines(&text)?;
        let count = |part: &Range<usize>| memchr::memchr_iter(b'\n', &text[part.clone()]).count();
        let (sizes, is_intact): (Vec<_>, _) = runtime
            .install(|| rayon::join(|| parts.par_iter().map(count).collect(), || is_intact(&text)));
        let n_types = sizes.iter().sum::<usize>();
        let (mut starts, mut tags) = (vec![0; n_types + 1], vec![Tag::Other; n_types]);
        let (mut head_offsets, mut keys) = (vec![0; n_types], vec![[0; 2]; n_types]);
        let mut rest = (&mut starts[1..], &mut tags[..], &mut head_offsets[..], &mut keys[..]);
        let columns = sizes.iter().map(|&size| {
            Some((
                rest.0.split_off_mut(..size)?,
                rest.1.split_off_mut(..size)?,
                rest.2.split_off_mut(..size)?,
                rest.3.split_off_mut(..size)?,
            ))
        });
        let tasks = parts
            .into_iter()
            .zip(columns.collect::<Option<Vec<_>>>().filter(|_| is_intact)?)
            .collect::<Vec<_>>();
        runtime.install(|| {
            tasks.into_par_iter().try_for_each(|(part, (ends, tags, offsets, keys))| {
                runtime.progress.check().ok()?;
                let lines = simdutf8::basic::from_utf8(&text[part.clone()]).ok()?;
                let (mut marks, mut start) =
                    (memchr::memchr2_iter(b'\t', b'\n', lines.as_bytes()), 0);
                for at in 0..ends.len() {
                    let (first, second, end) = (marks.next()?, marks.next()?, marks.next()?);
                    let are_tabs = [first, second, end].map(|mark| lines.as_bytes()[mark] == b'\t');
                    let found = Type::of_columns(
                        &lines[start..first],
                        &lines[first + 1..second],
                        &lines[second + 1..end],
                    );
                    let found = found.filter(|_| are_tabs == [true, true, false])?;
                    start = end + 1;
                    (ends[at], tags[at], offsets[at]) =
                        (part.start + start, found.tag, found.head_offset);
                    keys[at] = [initials(found.form), initials(found.lemma)];
                }
                Some(())
            })
        })?;
        Some(Self { text, starts, tags, head_offsets, initials: keys })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn line(&self, id: u32) -> &str {
        let line = self.starts[id as usize]..self.starts[id as usize + 1] - 1;
        // SAFETY: The text was found to be UTF-8, and is cut at line feeds.
        unsafe { std::str::from_utf8_unchecked(&self.text[line]) }
    }

    pub(super) fn lines(&self) -> Strings {
        (0..self.len() as u32).map(|id| self.line(id)).collect()
    }
}

/// The text in parts that each end a line, unless its last line is unfinished.
fn whole_lines(text: &[u8]) -> Option<Vec<Range<usize>>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let near = (start + BYTES_PER_TASK).min(text.len() - 1);
        let end = near + memchr::memchr(b'\n', &text[near..])? + 1;
        parts.push(std::mem::replace(&mut start, end)..end);
    }
    Some(parts)
}
