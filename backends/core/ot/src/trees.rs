//! All-but-one OT from punctured trees of seeds (Roy, Crypto 2022).
//!
//! Each group of k base OTs gives one tree of 2^k leaves. The extension's receiver knows them all.
//! Its sender lacks the leaf that k bits of its offset Δ name, and keeps leaf x at index x ⊕ Δ, so
//! that no index or branch depends on Δ.

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use weir_party::{Error, Result};
use zeroize::Zeroizing;

use crate::Variant;
use crate::kernels::Leaf;

/// Two blocks, so that no collision can be found.
type Tag = [u128; 2];

/// Blocks in a tree's proof: the sum of its leaves' tags, and their hash.
const PROOF_BLOCKS: usize = 4;

fn blocks_per_tree(variant: Variant) -> usize {
    2 * (variant.field_bits - 1) + if variant.active { PROOF_BLOCKS } else { 0 }
}

/// The length of the message that [`grow`] makes.
pub(crate) fn message_bytes(variant: Variant) -> usize {
    variant.columns() / variant.field_bits * blocks_per_tree(variant) * 16
}

/// An inner node's children, or a leaf's key and tag.
fn expand(seed: u128) -> [u128; 4] {
    let mut blocks = [0; 4];
    let mut hasher = blake3::Hasher::new_keyed(b"weir SoftSpoken tree of seeds v1");
    hasher
        .update(&seed.to_le_bytes())
        .finalize_xof()
        .fill(bytemuck::bytes_of_mut(&mut blocks));
    blocks
}

/// All left children, then all right children: each level adds the top bit of the index.
fn children(nodes: &[u128]) -> Zeroizing<Vec<u128>> {
    let pairs = Zeroizing::new(nodes.iter().map(|&node| expand(node)).collect::<Vec<_>>());
    let side = |side: usize| pairs.iter().map(move |pair| pair[side]);
    Zeroizing::new(side(0).chain(side(1)).collect())
}

fn keys_and_tags(leaves: &[u128]) -> (Vec<Leaf>, Vec<Tag>) {
    let parts = leaves.iter().map(|&leaf| expand(leaf));
    parts
        .map(|[key, _, low, high]| (Leaf::new(key), [low, high]))
        .unzip()
}

fn sum(blocks: &[u128]) -> u128 {
    blocks.iter().fold(0, |sum, block| sum ^ block)
}

fn sum_tags(start: Tag, tags: &[Tag]) -> Tag {
    tags.iter()
        .fold(start, |sum, tag| [sum[0] ^ tag[0], sum[1] ^ tag[1]])
}

fn hash_tags(tags: &[Tag]) -> Tag {
    bytemuck::cast(blake3::derive_key(
        "weir SoftSpoken tags",
        bytemuck::cast_slice(tags),
    ))
}

/// Exchanges the two halves of `blocks` if `swap` is set.
fn swap_halves(blocks: &mut [u128], swap: Choice) {
    let (left, right) = blocks.split_at_mut(blocks.len() / 2);
    for (left, right) in left.iter_mut().zip(right) {
        u128::conditional_swap(left, right, swap);
    }
}

/// The leaf that a tree lacks, in the low `levels` bits.
pub(crate) fn missing_leaf(delta: &[u64], levels: usize, tree: usize) -> u8 {
    (delta[tree * levels / 64] >> (tree * levels % 64)) as u8
}

/// Moves what each leaf of a punctured tree has in `blocks` from index x ⊕ `missing` to x.
pub(crate) fn restore_order(blocks: &mut [u128], levels: usize, missing: u8) {
    for level in 0..levels {
        for subtrees in blocks.chunks_mut(blocks.len() >> (levels - 1 - level)) {
            swap_halves(subtrees, Choice::from(missing >> level & 1));
        }
    }
}

/// Every leaf, and the message from which the peer learns all but one of each tree.
pub(crate) fn grow(variant: Variant, base_keys: &[[u128; 2]]) -> (Vec<Leaf>, Vec<u128>) {
    let (mut leaves, mut message) = (Vec::new(), Vec::new());
    for levels in base_keys.chunks(variant.field_bits) {
        let mut nodes = Zeroizing::new(levels[0].to_vec());
        for masks in &levels[1..] {
            nodes = children(&nodes);
            let sides = nodes.chunks(nodes.len() / 2).zip(masks);
            message.extend(sides.map(|(side, mask)| sum(side) ^ mask));
        }
        let (keys, tags) = keys_and_tags(&nodes);
        leaves.extend(keys);
        if variant.active {
            message.extend([sum_tags([0; 2], &tags), hash_tags(&tags)].as_flattened());
        }
    }
    (leaves, message)
}

/// The leaves that `peer` grew, from base OTs whose choices were the complement of `delta`.
/// Index 0 of each tree stands for the unknown leaf, and holds no key of use.
pub(crate) fn puncture(
    variant: Variant,
    peer: usize,
    delta: &[u64],
    base_keys: &[u128],
    message: &[u128],
) -> Result<Vec<Leaf>> {
    let (mut leaves, mut consistent) = (Vec::new(), Choice::from(1));
    for (tree, levels) in base_keys.chunks(variant.field_bits).enumerate() {
        let missing = missing_leaf(delta, variant.field_bits, tree);
        let bit = |level: usize| Choice::from(missing >> level & 1);
        let message = &message[tree * blocks_per_tree(variant)..][..blocks_per_tree(variant)];
        let (sums, proof) = message.split_at(2 * (variant.field_bits - 1));
        let mut nodes = Zeroizing::new(vec![0, levels[0]]);
        for (level, sums) in (1..).zip(sums.chunks(2)) {
            let sibling = nodes.len();
            nodes = children(&nodes);
            swap_halves(&mut nodes, bit(level));
            let masked = u128::conditional_select(&sums[1], &sums[0], bit(level));
            nodes[sibling] = masked ^ levels[level] ^ sum(&nodes[sibling + 1..]);
        }
        let (keys, mut tags) = keys_and_tags(&nodes);
        leaves.extend(keys);
        if let ([tag_sum, digest], _) = proof.as_chunks::<2>() {
            tags[0] = sum_tags(*tag_sum, &tags[1..]);
            restore_order(tags.as_flattened_mut(), variant.field_bits, missing);
            consistent &= hash_tags(&tags).ct_eq(digest);
        }
    }
    match consistent.into() {
        true => Ok(leaves),
        false => Err(Error::peer(
            peer,
            "sent inconsistent trees for the OT extension",
        )),
    }
}

#[cfg(test)]
mod tests {
    use weir_party::Prg;

    use super::*;

    #[test]
    fn one_leaf_of_each_tree_stays_unknown_and_the_rest_need_every_base_ot() {
        let (variant, mut prg) = (Variant::SOFTSPOKEN, Prg::from_seed(&[4; 32]));
        let (pairs, delta): (Vec<[u128; 2]>, u128) = (prg.vector(128), prg.random());
        let (grown, message) = grow(variant, &pairs);
        let mut chosen: Vec<_> = (0..128)
            .map(|bit| pairs[bit][(!delta >> bit & 1) as usize])
            .collect();
        let known = |chosen: &[u128]| -> Vec<bool> {
            let leaves = puncture(
                variant,
                0,
                &bytemuck::cast::<_, [u64; 2]>(delta),
                chosen,
                &message,
            )
            .unwrap();
            let original = |index: usize| &grown[index ^ (delta >> (index / 16 * 4) & 15) as usize];
            (0..512)
                .map(|index| leaves[index].key() == original(index).key())
                .collect()
        };
        assert!(
            known(&chosen)
                .iter()
                .enumerate()
                .all(|(index, &known)| known == (index % 16 != 0))
        );
        chosen[3] ^= 1;
        assert!(!known(&chosen)[8]);
    }
}
