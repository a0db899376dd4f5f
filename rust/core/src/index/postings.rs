//! For each type, the pages of the text that it stands on.
//!
//! `postings.bin` begins with a `u64` for each type and one more, which say where in the rest its
//! list lies. A list has the distances between its pages, seven bits to a byte. Pages take a seventh
//! of the room that positions would, and searching one takes no longer than fetching it.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::pages::PAGE_BYTES;
use super::{Index, damaged};
use crate::Result;
use crate::varint;

pub(super) const POSTINGS_FILE: &str = "postings.bin";
pub(super) const PAGE_TOKENS: usize = PAGE_BYTES / 4;

/// How many tokens ahead a type's list is fetched.
const LOOK_AHEAD: usize = 16;

pub(super) struct PostingsWriter {
    lists: Vec<List>,
    position: usize,
}

#[derive(Clone, Default)]
struct List {
    /// The number of its last page plus one.
    last: u32,
    distances: Vec<u8>,
}

impl PostingsWriter {
    pub fn new(n_types: usize) -> Self {
        Self { lists: vec![List::default(); n_types], position: 0 }
    }

    /// For the next ids of the text.
    pub fn add(&mut self, ids: &[u32]) {
        for (at, &id) in ids.iter().enumerate() {
            let ahead = |steps: usize| ids.get(at + steps).map_or(0, |&id| id as usize);
            prefetch_index(&self.lists, ahead(2 * LOOK_AHEAD));
            let soon = &self.lists[ahead(LOOK_AHEAD)].distances;
            prefetch_index(soon, soon.len());
            let page = ((self.position + at) / PAGE_TOKENS + 1) as u32;
            let list = &mut self.lists[id as usize];
            let distance = page - std::mem::replace(&mut list.last, page);
            if distance > 0 {
                varint::write(distance, &mut list.distances);
            }
        }
        self.position += ids.len();
    }

    pub fn write(self, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let lists = || self.lists.iter().map(|list| &list.distances[..]);
        let starts = crate::sparse::running_totals(lists().map(<[u8]>::len));
        write(bytemuck::cast_slice(&Vec::from_iter(starts.into_iter().map(|at| at as u64))))?;
        lists().try_for_each(write)
    }
}

impl Index {
    /// The stretches of the text that hold any of these types, ascending; `None` for format 1.
    pub(super) fn pages_with(
        &self,
        types: impl Iterator<Item = u32>,
    ) -> Result<Option<Vec<Range<usize>>>> {
        let Some(postings) = &self.files.postings else { return Ok(None) };
        let mut is_wanted = vec![false; self.n_tokens().div_ceil(PAGE_TOKENS)];
        let mut mark = |id: usize| {
            let (ends, _) = postings.get(8 * id..8 * id + 16, |_| true)?.as_chunks::<8>();
            let place = |at: usize| {
                (u64::from_le_bytes(ends[at]) as usize).checked_add(8 * self.n_types() + 8)
            };
            let (mut list, mut page) = (postings.get(place(0)?..place(1)?, |_| true)?, 0usize);
            while !list.is_empty() {
                page += varint::read(&mut list)?;
                *is_wanted.get_mut(page.checked_sub(1)?)? = true;
            }
            Some(())
        };
        for id in types {
            mark(id as usize).ok_or_else(|| damaged(&self.path, POSTINGS_FILE))?;
        }
        let pages = (0..is_wanted.len()).filter(|&page| is_wanted[page]);
        Ok(Some(
            pages
                .map(|page| page * PAGE_TOKENS..self.n_tokens().min((page + 1) * PAGE_TOKENS))
                .collect(),
        ))
    }
}
