//! The correlation-robust hashes of Guo, Katz, Wang and Yu.

use std::hint::black_box;

use super::{Cipher, Kernel, Vector};
use crate::{ROW, Row};

/// Registers in flight, to hide the latency of a round.
const WAYS: usize = 8;

/// With x = `row[j]` ⊕ `offset`, `out[j]` becomes π(x) ⊕ x: correlation robust on random rows.
///
/// With a `tweak`, a multiple of 128, it becomes π(π(x) ⊕ (tweak + j)) ⊕ π(x): even on chosen rows.
pub(crate) struct Hash<'a> {
    pub cipher: &'a Cipher,
    pub row: &'a Row,
    /// Behind a reference: a vector load would stall on two words that were just stored.
    pub offset: &'a u128,
    pub tweak: Option<u128>,
    pub out: &'a mut Row,
}

static INDICES: Row = {
    let mut indices = [0; ROW];
    let mut index = 0;
    while index < ROW {
        indices[index] = index as u128;
        index += 1;
    }
    indices
};

impl Kernel for Hash<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self {
            cipher, row, out, ..
        } = self;
        let (offset, last_key) = (V::splat(self.offset), V::splat(cipher.key(10)));
        let places = || (0..ROW / (WAYS * V::BLOCKS)).map(|step| step * WAYS * V::BLOCKS);
        // What is fed forward is loaded again, and joins the last round key. Kept in registers
        // beside the states, it would push those out.
        let Some(tweak) = &self.tweak else {
            let again = black_box(row);
            for at in places() {
                let states = nine_rounds(cipher, offset, load(row, at));
                finish(states, add(load(again, at), offset.xor(last_key)), out, at);
            }
            return;
        };
        for at in places() {
            finish(
                nine_rounds(cipher, offset, load(row, at)),
                [last_key; WAYS],
                out,
                at,
            );
        }
        for at in places() {
            let mut blocks = load::<V>(out, at);
            for (block, index) in blocks.iter_mut().zip(load(&INDICES, at)) {
                *block = block.xor(index);
            }
            let states = nine_rounds(cipher, V::splat(tweak), blocks);
            finish(states, add(load(black_box(&*out), at), last_key), out, at);
        }
    }
}

#[inline(always)]
fn load<V: Vector>(row: &Row, at: usize) -> [V; WAYS] {
    let mut blocks = [V::splat(&0); WAYS];
    for (way, block) in blocks.iter_mut().enumerate() {
        *block = V::load(&row[at + way * V::BLOCKS..]);
    }
    blocks
}

#[inline(always)]
fn add<V: Vector>(mut blocks: [V; WAYS], term: V) -> [V; WAYS] {
    for block in &mut blocks {
        *block = block.xor(term);
    }
    blocks
}

#[inline(always)]
fn nine_rounds<V: Vector>(cipher: &Cipher, offset: V, blocks: [V; WAYS]) -> [V; WAYS] {
    cipher.rounds(1..10, add(blocks, offset.xor(V::splat(cipher.key(0)))))
}

#[inline(always)]
fn finish<V: Vector>(states: [V; WAYS], keys: [V; WAYS], out: &mut Row, at: usize) {
    for way in 0..WAYS {
        let block = states[way].aes_last_round(keys[way]);
        block.store(&mut out[at + way * V::BLOCKS..]);
    }
}
