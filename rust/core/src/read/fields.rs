//! Tab-separated lines, found 64 bytes at a time.

use fearless_simd::{dispatch, prelude::*, u8x64};

use super::Piece;
use crate::Result;
use crate::tagsets::Short;

/// One line. Fields are cut out only when asked for.
pub(super) struct TabbedLine<'a, 'b> {
    text: &'a str,
    /// Where each field starts, and where the next line does.
    starts: &'b [u32],
    /// Counted from the start of the piece.
    pub line: usize,
}

impl<'a> TabbedLine<'a, '_> {
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn get(&self, field: usize) -> &'a str {
        let span = self.starts[field] as usize..self.starts[field + 1] as usize - 1;
        // SAFETY: `separators` lists, in ascending order, 0 and the places after ASCII bytes of
        // this text. The span runs from one of them to the next such byte, so it is within the
        // text and splits no character.
        unsafe { self.text.get_unchecked(span) }
    }

    /// A field's first bytes, in one load wherever eight are left in the text.
    #[inline(always)]
    pub fn short(&self, field: usize) -> Short {
        let (start, next) = (self.starts[field], self.starts[field + 1]);
        let Some(bytes) = self.text.as_bytes()[start as usize..].first_chunk() else {
            return Short::of(self.get(field));
        };
        let beyond = u64::MAX.checked_shl(8 * (next - 1 - start)).unwrap_or(0);
        Short(u64::from_le_bytes(*bytes) & !beyond)
    }

    /// The line, without the byte-order mark of a file that was joined to the one before.
    #[inline]
    pub fn whole(&self) -> &'a str {
        let line = &self.text[self.starts[0] as usize..self.starts[self.len()] as usize - 1];
        line.strip_prefix('\u{feff}').unwrap_or(line)
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        self.whole().trim_ascii_start().is_empty()
    }
}

#[inline]
pub(super) fn for_each_line<'a>(
    piece: &Piece<'a>,
    mut visit: impl FnMut(TabbedLine<'a, '_>) -> Result<()>,
) -> Result<()> {
    let text = piece.text;
    let (starts, lines) = dispatch!(piece.runtime.level, simd => separators(simd, text.as_bytes()));
    let mut first = 0;
    for (line, last) in lines.into_iter().enumerate() {
        visit(TabbedLine { text, starts: &starts[first..=last as usize], line })?;
        first = last as usize;
    }
    Ok(())
}

/// Where the fields start, and which of those starts follow a line's end.
#[inline(always)]
fn separators<S: Simd>(simd: S, bytes: &[u8]) -> (Vec<u32>, Vec<u32>) {
    let (blocks, tail) = bytes.as_chunks::<64>();
    let mut padded_tail = [0; 64];
    padded_tail[..tail.len()].copy_from_slice(tail);
    let mut starts = Vec::with_capacity(bytes.len() / 4);
    let mut lines = Vec::with_capacity(bytes.len() / 12);
    starts.push(0);
    for (offset, block) in (1..).step_by(64).zip(blocks.iter().chain([&padded_tail])) {
        let block = u8x64::load_array_ref(simd, block);
        let is_line_end = block.simd_eq(b'\n');
        let is_end = is_line_end | block.simd_eq(b'\t');
        let (ends, mut line_ends) = (is_end.to_bitmask(), is_line_end.to_bitmask());
        let known = starts.len() as u32;
        append::<4>(&mut lines, line_ends.count_ones(), |_| {
            std::array::from_fn(|_| {
                let before = line_ends.wrapping_sub(1) & !line_ends;
                line_ends &= line_ends.wrapping_sub(1);
                known + (ends & before).count_ones()
            })
        });
        let places = u8x64::from_fn(simd, |at| at as u8).compress(is_end);
        let (places, _) = places.as_slice().as_chunks::<16>();
        append(&mut starts, ends.count_ones(), |at| places[at].map(|at| offset + u32::from(at)));
    }
    (starts, lines)
}

/// Appends `count` numbers, `N` at a time. Dropping a surplus is cheaper than mispredicting.
#[inline(always)]
fn append<const N: usize>(
    list: &mut Vec<u32>,
    count: u32,
    mut batch: impl FnMut(usize) -> [u32; N],
) {
    let length = list.len() + count as usize;
    list.extend(batch(0));
    for number in 1..(count as usize).div_ceil(N) {
        list.extend(batch(number));
    }
    list.truncate(length);
}
