//! Tab-separated lines, found 64 bytes at a time.

use fearless_simd::{dispatch, prelude::*, u8x64};

use super::Piece;
use crate::Result;
use crate::lanes::set_bits;
use crate::tagsets::Short;

/// One line. Fields are cut out only when asked for.
pub(super) struct Fields<'a, 'b> {
    text: &'a str,
    /// Where each field starts, and where the next line does.
    starts: &'b [u32],
    /// Counted from the start of the piece.
    pub line: usize,
}

impl<'a> Fields<'a, '_> {
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn get(&self, field: usize) -> &'a str {
        &self.text[self.starts[field] as usize..self.starts[field + 1] as usize - 1]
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

    #[inline]
    pub fn whole(&self) -> &'a str {
        &self.text[self.starts[0] as usize..self.starts[self.len()] as usize - 1]
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        self.whole().trim_ascii_start().is_empty()
    }
}

#[inline]
pub(super) fn for_each_line<'a>(
    piece: &Piece<'a>,
    mut visit: impl FnMut(Fields<'a, '_>) -> Result<()>,
) -> Result<()> {
    let text = piece.text;
    let (starts, lines) = dispatch!(piece.runtime.level, simd => separators(simd, text.as_bytes()));
    let mut first = 0;
    for (line, last) in lines.into_iter().enumerate() {
        visit(Fields { text, starts: &starts[first..=last as usize], line })?;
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
        let line_ends = block.simd_eq(b'\n').to_bitmask();
        let mut ends = line_ends | block.simd_eq(b'\t').to_bitmask();
        let known = starts.len();
        for at in set_bits(line_ends) {
            lines.push(known as u32 + (ends & ((1 << at) - 1)).count_ones());
        }
        let found = known + ends.count_ones() as usize;
        // Writing sixteen at a time and dropping the surplus avoids a mispredicted branch a block.
        while ends != 0 {
            starts.extend(std::array::from_fn::<u32, 16, _>(|_| {
                let start = offset + ends.trailing_zeros();
                ends &= ends.wrapping_sub(1);
                start
            }));
        }
        starts.truncate(found);
    }
    (starts, lines)
}
