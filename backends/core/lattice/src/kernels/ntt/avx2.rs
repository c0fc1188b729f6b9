//! Transforms on doubles, one stage to a loop. Longer chains of dependent products would leave
//! the multipliers idle, and a tile stays in the first cache, so the extra passes cost little.

use std::arch::x86_64::*;
use std::ops::Range;

use crate::kernels::avx2::Avx2;
use crate::kernels::doubles::{Doubles, Field, ROUNDER, TWO_52, constant, each};
use crate::kernels::{Lanes, prefetch, prefetch_ahead};
use crate::{Modulus, Words};

/// What one [`Doubles`] holds.
type Block = [u64; BLOCK];
const BLOCK: usize = 16;
/// The blocks that go through all their remaining stages together.
const TILE: usize = 64;
/// Doubles hold every integer up to this.
const EXACT: f64 = 2.0 * TWO_52;

/// The tables of one prime and degree.
pub(super) struct Transform {
    modulus: Modulus,
    field: Field,
    /// The bits of each node's centred twiddle. Of each eight in the last level, the even ones
    /// come first.
    nodes: Words,
    /// For each direction, the sum of the gaps of the stages before which all values are reduced.
    reductions: [usize; 2],
}

impl Transform {
    pub(super) fn new(modulus: Modulus, twiddles: &[u64]) -> Self {
        let (degree, field) = (twiddles.len(), Field::new(modulus.value()));
        let mut nodes = Words::zeroed(degree);
        for (at, word) in nodes.iter_mut().enumerate() {
            let sorted = at & !7 | (at & 3) << 1 | at >> 2 & 1;
            let twiddle = twiddles[if at < degree / 2 { at } else { sorted }];
            *word = (modulus.centre(twiddle) as f64).to_bits();
        }
        // A quotient has three roundings, and a twiddle is at most p/2.
        let product = |bound: f64| field.p * (0.5 + 0.76 * bound / TWO_52);
        let gaps = (0..degree.ilog2()).map(|stage| 1 << stage);
        // Forward, the last values go straight to `Avx2::residues`.
        let reductions = [
            plan(field.p, gaps.clone().rev(), TWO_52 - field.p, |bound| {
                bound + product(bound)
            }),
            plan(field.p, gaps, EXACT, |bound| 2.0 * bound),
        ];
        Self {
            modulus,
            field,
            nodes,
            reductions,
        }
    }

    /// Transforms `residues`, or `source` into them. Its words may be signed.
    #[inline(always)]
    pub(super) fn forward(&self, residues: &mut [u64], source: Option<&[u64]>) {
        let (field, (blocks, _)) = (self.field, residues.as_chunks_mut::<BLOCK>());
        let (count, w) = (blocks.len(), self.twiddle(1));
        for (index, (x, y)) in pairs(blocks).enumerate() {
            let entered = [enter(x, source, index), enter(y, source, count / 2 + index)];
            store([x, y], butterfly::<true>(field, entered, w, true));
        }
        let tile = TILE.min(count / 2);
        for start in (0..count).step_by(tile) {
            for length in (1..count.ilog2()).rev().map(|log| 1 << log) {
                self.across::<true>(blocks, start..start + tile, length);
            }
            let tile = &mut blocks[start..][..tile];
            self.within::<true, 8>(tile, start);
            self.within::<true, 4>(tile, start);
            self.within::<true, 2>(tile, start);
            self.within::<true, 1>(tile, start);
            for block in tile {
                Avx2::residues(&field, 0, load(block).transposed()).store(block);
            }
        }
    }

    /// Undoes [`Self::forward`], times N·`scale`.
    #[inline(always)]
    pub(super) fn inverse(&self, residues: &mut [u64], source: Option<&[u64]>, scale: u64) {
        let (field, (blocks, _)) = (self.field, residues.as_chunks_mut::<BLOCK>());
        let count = blocks.len();
        let tile = TILE.min(count / 2);
        for start in (0..count).step_by(tile) {
            let own = &mut blocks[start..][..tile];
            for (index, block) in own.iter_mut().enumerate() {
                // The mirrored nodes have their lanes in reverse.
                let reversed = enter(block, source, start + index).reversed();
                Avx2::bits_of(reversed.transposed()).store(block);
            }
            self.within::<false, 1>(own, start);
            self.within::<false, 2>(own, start);
            self.within::<false, 4>(own, start);
            self.within::<false, 8>(own, start);
            for length in (1..count.ilog2()).map(|log| 1 << log) {
                self.across::<false>(blocks, start..start + tile, length);
            }
        }
        self.reduce_before::<false>(count * BLOCK / 2, blocks);
        let root = f64::from_bits(self.nodes[1]) as i64 + self.modulus.value() as i64;
        let scales = [scale, self.modulus.multiply(scale, root as u64)];
        let [sum, difference] = scales.map(|scale| self.modulus.centre(scale) as f64);
        for (x, y) in pairs(blocks) {
            let (a, b) = (load(x), load(y));
            Avx2::residues(&field, 0, multiply(field, a + b, constant(sum), true)).store(x);
            Avx2::residues(
                &field,
                0,
                multiply(field, b - a, constant(difference), true),
            )
            .store(y);
        }
    }

    /// The stage whose nodes span `length` blocks. A node longer than the `tile` splits with its
    /// first tile, and merges with its last.
    #[inline(always)]
    fn across<const FORWARD: bool>(&self, blocks: &mut [Block], tile: Range<usize>, length: usize) {
        let edge = if FORWARD { tile.start } else { tile.end };
        if edge & (length - 1) != 0 {
            return;
        }
        let (field, count, log) = (self.field, blocks.len(), length.ilog2());
        let start = tile.start >> log << log;
        let span = &mut blocks[start..][..length.max(tile.len())];
        self.reduce_before::<FORWARD>(length * BLOCK / 2, span);
        let node = |index: usize| {
            let at = (start >> log) + index;
            self.twiddle(if FORWARD {
                (count >> log) + at
            } else {
                2 * (count >> log) - 1 - at
            })
        };
        if length == 2 {
            for (index, [x, y]) in span.as_chunks_mut().0.iter_mut().enumerate() {
                let values = butterfly::<FORWARD>(field, [load(x), load(y)], node(index), false);
                store([x, y], values);
            }
            return;
        }
        for (index, own) in span.chunks_exact_mut(length).enumerate() {
            let w = node(index);
            for (x, y) in pairs(own) {
                let values = butterfly::<FORWARD>(field, [load(x), load(y)], w, true);
                store([x, y], values);
            }
        }
    }

    /// The stage whose pairs are `GAP` apart, two blocks at a time. For the last two stages a
    /// block is transposed, so that pairs always lie in different registers.
    #[inline(always)]
    fn within<const FORWARD: bool, const GAP: usize>(&self, tile: &mut [Block], start: usize) {
        self.reduce_before::<FORWARD>(GAP, tile);
        let (field, level, each) = (self.field, self.nodes.len() / (2 * GAP), BLOCK / GAP);
        let (skipped, used) = (start / 2 * each, tile.len() / 2 * each);
        let first = if FORWARD {
            level + skipped
        } else {
            2 * level - skipped - used
        };
        let next_tile = 8 * used as isize;
        let mut twiddles = self.nodes[first..][..used].chunks_exact(each);
        for [a, b] in tile.as_chunks_mut().0 {
            let own = if FORWARD {
                twiddles.next()
            } else {
                twiddles.next_back()
            };
            let Some(own) = own else { break };
            prefetch(own, if FORWARD { next_tile } else { -next_tile });
            if GAP == 8 {
                prefetch(a, size_of::<[Block; TILE]>() as isize);
                prefetch(b, size_of::<[Block; TILE]>() as isize);
            }
            let w = Doubles(each!(i => match GAP {
                8 | 4 => _mm256_set1_pd(f64::from_bits(own[i * 4 / GAP])),
                _ => _mm256_loadu_pd(own[i / GAP * 4..][..4].as_ptr().cast()),
            }));
            let mut both = [load(a), load(b)];
            if FORWARD && GAP == 2 {
                both = [both[0].transposed(), both[1].transposed()];
            }
            let w = if FORWARD { w } else { w.reversed() };
            both = butterfly::<FORWARD>(field, regroup::<GAP>(both, true), w, false);
            both = regroup::<GAP>(both, false);
            if !FORWARD && GAP == 2 {
                both = [
                    both[0].transposed().reversed(),
                    both[1].transposed().reversed(),
                ];
            }
            store([a, b], both);
        }
    }

    #[inline(always)]
    fn reduce_before<const FORWARD: bool>(&self, gap: usize, blocks: &mut [Block]) {
        if self.reductions[usize::from(!FORWARD)] & gap != 0 {
            let field = self.field;
            for block in blocks {
                Avx2::bits_of(field.reduce(load(block))).store(block);
            }
        }
    }

    #[inline(always)]
    fn twiddle(&self, node: usize) -> Doubles {
        constant(f64::from_bits(self.nodes[node]))
    }
}

/// The stages that must start from reduced values, given how a stage makes their bound `grow`.
/// The last stage must stay below `end`.
fn plan(
    p: f64,
    gaps: impl ExactSizeIterator<Item = usize>,
    end: f64,
    grow: impl Fn(f64) -> f64,
) -> usize {
    let (last, mut bound, mut reductions) = (gaps.len() - 1, p, 0);
    for (stage, gap) in gaps.enumerate() {
        if grow(bound) > if stage == last { end } else { EXACT } {
            (bound, reductions) = (p / 2.0 + 2.0, reductions | gap);
        }
        bound = grow(bound);
    }
    reductions
}

/// Each block of the first half, with its partner in the second.
#[inline(always)]
fn pairs(blocks: &mut [Block]) -> impl Iterator<Item = (&mut Block, &mut Block)> {
    let (low, high) = blocks.split_at_mut(blocks.len() / 2);
    low.iter_mut().zip(high)
}

/// Two blocks as the first and second registers of their pairs if `apart`, and otherwise back.
#[inline(always)]
fn regroup<const GAP: usize>([a, b]: [Doubles; 2], apart: bool) -> [Doubles; 2] {
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (a.0, b.0);
    let [first, second] = match (GAP, apart) {
        (8 | 2, _) => [[a0, a1, b0, b1], [a2, a3, b2, b3]],
        (_, true) => [[a0, a2, b0, b2], [a1, a3, b1, b3]],
        (_, false) => [[a0, b0, a1, b1], [a2, b2, a3, b3]],
    };
    [Doubles(first), Doubles(second)]
}

/// x·w modulo p. If w is `reused`, the loop works out w/p once and the chain is shorter.
#[inline(always)]
fn multiply(field: Field, x: Doubles, w: Doubles, reused: bool) -> Doubles {
    let reciprocal = constant(field.reciprocal);
    let quotient = if reused {
        x * (w * reciprocal)
    } else {
        x * w * reciprocal
    };
    x.times_modulo(w, quotient, field.p)
}

/// x + w·y and x − w·y forward, and x + y and w·(y − x) back.
#[inline(always)]
fn butterfly<const FORWARD: bool>(
    field: Field,
    [x, y]: [Doubles; 2],
    w: Doubles,
    reused: bool,
) -> [Doubles; 2] {
    if FORWARD {
        let product = multiply(field, y, w, reused);
        [x + product, x - product]
    } else {
        [x + y, multiply(field, y - x, w, reused)]
    }
}

/// The signed words of `own`, or of block `index` of the `source`.
#[inline(always)]
fn enter(own: &Block, source: Option<&[u64]>, index: usize) -> Doubles {
    prefetch_ahead(own);
    let words = source.map_or(&own[..], |words| &words[index * BLOCK..]);
    let shifted = Avx2::load(words).add(Avx2::splat(ROUNDER.to_bits()));
    shifted.as_doubles() - constant(ROUNDER)
}

#[inline(always)]
fn load(block: &Block) -> Doubles {
    Avx2::load(block).as_doubles()
}

#[inline(always)]
fn store([a, b]: [&mut Block; 2], [x, y]: [Doubles; 2]) {
    Avx2::bits_of(x).store(a);
    Avx2::bits_of(y).store(b);
}
