//! Counting shared columns for 512 rows at a time, with no popcount instruction.
//!
//! A column is a bitset over the rows. A query's columns are added up by carry-save adders into
//! eight bit planes, which are the binary digits of 512 counters.

use fearless_simd::{prelude::*, u32x16};

use rayon::prelude::*;

use crate::lanes::{LANES, Line};
use crate::{Pattern, Result, Runtime};

const LINES_PER_BLOCK: usize = u32::BITS as usize;
pub(super) const ROWS_PER_BLOCK: usize = LINES_PER_BLOCK * LANES;
/// Columns added in one step.
const STEP: usize = 8;
/// The steps after which an eight-bit counter could overflow.
const STEPS_PER_PASS: usize = u8::MAX as usize / STEP;
/// A column of zeros, which pads a query to whole steps.
pub(super) const BLANK: u32 = 0;

/// The frequent columns of a matrix. Row `16 b + l` of a block is bit `b` of lane `l`.
pub(super) struct Bitsets {
    /// Block by block, one line a slot.
    lines: Vec<Line<u32>>,
    n_slots: usize,
}

impl Bitsets {
    /// Stores each column in its slot, of which there are `n_slots` with `BLANK`. Also returns
    /// what is left: the ones in the columns whose slot is `BLANK`.
    pub fn new(
        rows: &Pattern,
        slots: &[u32],
        n_slots: usize,
        runtime: &Runtime,
    ) -> Result<(Self, Pattern)> {
        let n_blocks = rows.n_rows().div_ceil(ROWS_PER_BLOCK);
        let mut lines = vec![Line::<u32>::default(); n_blocks * n_slots];
        let fill = |(block, lines): (usize, &mut [Line<u32>])| {
            let (mut rest, mut rare) = (Pattern::empty(rows.n_columns()), Vec::new());
            for row in (block * ROWS_PER_BLOCK..rows.n_rows()).take(ROWS_PER_BLOCK) {
                let (lane, bit) = (row % LANES, 1 << (row % ROWS_PER_BLOCK / LANES));
                for &column in rows.row(row) {
                    match slots[column as usize] {
                        BLANK => rare.push(column),
                        slot => lines[slot as usize].0[lane] |= bit,
                    }
                }
                rest.push_row(rare.drain(..));
            }
            rest
        };
        let rest =
            runtime.install(|| lines.par_chunks_mut(n_slots).enumerate().map(fill).collect());
        Ok((Self { lines, n_slots }, Pattern::stack(rest, rows.n_columns(), runtime)?))
    }

    /// Adds to each row's entry in `shared` how many of `slots` hold that row.
    #[inline(always)]
    pub fn count<S: Simd>(&self, simd: S, slots: &mut Vec<u32>, shared: &mut [Line<u32>]) {
        slots.resize(slots.len().next_multiple_of(STEP), BLANK);
        let (steps, _) = slots.as_chunks::<STEP>();
        let (blocks, _) = shared.as_chunks_mut::<LINES_PER_BLOCK>();
        for (columns, shared) in self.lines.chunks_exact(self.n_slots).zip(blocks) {
            for pass in steps.chunks(STEPS_PER_PASS) {
                let counters = planes_to_bytes(add_columns(simd, columns, pass));
                for (bit, bytes) in counters.into_iter().enumerate() {
                    for byte in 0..4 {
                        let line = &mut shared[8 * byte + bit];
                        line.store(line.load(simd) + ((bytes >> (8 * byte as u32)) & 0xff));
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_columns<S: Simd>(simd: S, columns: &[Line<u32>], steps: &[[u32; STEP]]) -> [u32x16<S>; 8] {
    let mut planes = [u32x16::splat(simd, 0); 8];
    for slots in steps {
        let mut twos = [planes[0]; 4];
        for (pair, carry) in twos.iter_mut().enumerate() {
            let first = columns[slots[2 * pair] as usize].load(simd);
            let second = columns[slots[2 * pair + 1] as usize].load(simd);
            *carry = add_to_plane(&mut planes[0], first, second);
        }
        let low_fours = add_to_plane(&mut planes[1], twos[0], twos[1]);
        let high_fours = add_to_plane(&mut planes[1], twos[2], twos[3]);
        let mut carry = add_to_plane(&mut planes[2], low_fours, high_fours);
        for plane in &mut planes[3..] {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }
    planes
}

/// A full adder on every bit; returns the carries.
#[inline(always)]
fn add_to_plane<S: Simd>(plane: &mut u32x16<S>, a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
    let odd = a ^ b;
    let carries = (a & b) | (odd & *plane);
    *plane ^= odd;
    carries
}

/// Transposes each 8 x 8 square of bits: byte `y` of result `k` is the counter of bit `8 y + k`.
#[inline(always)]
fn planes_to_bytes<S: Simd>(mut planes: [u32x16<S>; 8]) -> [u32x16<S>; 8] {
    swap_bits::<S, 1>(&mut planes, 0x5555_5555);
    swap_bits::<S, 2>(&mut planes, 0x3333_3333);
    swap_bits::<S, 4>(&mut planes, 0x0f0f_0f0f);
    planes
}

#[inline(always)]
fn swap_bits<S: Simd, const GAP: usize>(planes: &mut [u32x16<S>; 8], mask: u32) {
    for pair in 0..4 {
        let low = pair / GAP * 2 * GAP + pair % GAP;
        let differing = ((planes[low] >> GAP as u32) ^ planes[low + GAP]) & mask;
        planes[low + GAP] ^= differing;
        planes[low] ^= differing << GAP as u32;
    }
}
