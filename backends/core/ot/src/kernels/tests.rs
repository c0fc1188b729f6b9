//! Every path against the definition of each kernel.

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use weir_party::blocks::paths;

use super::field::InnerProducts;
use super::transpose::Transpose;
use super::*;
use crate::ROW;

fn aes(key: u128, block: u128) -> u128 {
    let mut block = block.to_le_bytes().into();
    aes::Aes128::new(&key.to_le_bytes().into()).encrypt_block(&mut block);
    u128::from_le_bytes(block.into())
}

fn noise<const N: usize>(seed: usize) -> [u128; N] {
    std::array::from_fn(|index| aes(seed as u128, index as u128))
}

#[test]
fn hashes_match_their_definitions() {
    let ([key, offset], row, tweak) = (noise(1), noise::<ROW>(2), 5 << 70);
    for path in paths() {
        let cipher = &Cipher::new(key);
        let (mut plain, mut tweaked) = ([0; ROW], [0; ROW]);
        path.run(Hash {
            cipher,
            row: &row,
            offset: &offset,
            tweak: None,
            out: &mut plain,
        });
        path.run(Hash {
            cipher,
            row: &row,
            offset: &offset,
            tweak: Some(tweak),
            out: &mut tweaked,
        });
        for j in 0..ROW {
            let once = aes(key, row[j] ^ offset);
            assert_eq!(plain[j], once ^ row[j] ^ offset, "{path:?}");
            assert_eq!(
                tweaked[j],
                aes(key, once ^ (tweak + j as u128)) ^ once,
                "{path:?}"
            );
        }
    }
}

#[test]
fn leaves_are_summed_by_the_bits_of_their_index() {
    const TILES: usize = 5;
    let (keys, position) = (noise::<256>(3), (u32::MAX - 5, (1 << 32) - 2));
    let stream = |key, tile| -> Column {
        let counter = counter_block(position.0, position.1 + tile as u64);
        std::array::from_fn(|row| aes(key, counter + row as u128))
    };
    let plus = |left: Column, right: Column| std::array::from_fn(|row| left[row] ^ right[row]);
    let choices: &Vec<_> = &(0..TILES).map(|tile| Aligned([noise(tile)])).collect();
    let masks = &noise::<128>(4).map(|block| (block & 1).wrapping_neg());
    for (field_bits, trees) in [(1, 3), (2, 2), (4, 2), (8, 1)] {
        let trees: Vec<_> = keys.chunks(1 << field_bits).take(trees).collect();
        let leaves: &Vec<_> = &trees.concat().into_iter().map(Leaf::new).collect();
        let sum = |tile, tree: usize, wanted: usize| {
            let selected = (0..1 << field_bits).filter(|leaf| leaf & wanted == wanted);
            selected.fold([0; TILE], |sum, leaf| {
                plus(sum, stream(trees[tree][leaf], tile))
            })
        };
        let (mut made, mut applied) = (Vec::new(), Vec::new());
        let mut sent = vec![[0_u8; 256]; TILES * trees.len()];
        for (tile, tree) in
            (0..TILES).flat_map(|tile| (0..trees.len()).map(move |tree| (tile, tree)))
        {
            let correction = plus(sum(tile, tree, 0), choices[tile].0[0]);
            for bit in 0..field_bits {
                let (column, mask) = (sum(tile, tree, 1 << bit), masks[tree * field_bits + bit]);
                made.push(column);
                applied.push(plus(column, correction.map(|block| block & mask)));
            }
            sent[tree * TILES + tile] = bytemuck::cast(correction);
        }
        for path in paths() {
            let columns = |corrections: Corrections| -> Vec<Column> {
                let tiles = &mut vec![Aligned([[1; TILE]; 128]); TILES];
                path.run(SumLeaves {
                    leaves,
                    field_bits,
                    position,
                    tiles,
                    first_column: 0,
                    corrections,
                });
                let used = trees.len() * field_bits;
                tiles
                    .iter()
                    .flat_map(|tile| tile.0[..used].to_vec())
                    .collect()
            };
            let message = &mut vec![[0; 256]; sent.len()];
            assert!(
                columns(Corrections::Make { choices, message }) == made,
                "{path}"
            );
            assert!(*message == sent, "{path}");
            assert!(
                columns(Corrections::Apply { masks, message }) == applied,
                "{path}"
            );
        }
    }
}

#[test]
fn transposition_moves_every_bit() {
    let tile: &Tile = &std::array::from_fn(noise);
    let third = std::array::from_fn(|column| noise(200 + column));
    for (path, added) in paths()
        .into_iter()
        .flat_map(|path| [(path, None), (path, Some(&third))])
    {
        let sum = |c: usize, r: usize| tile[c][r] ^ added.map_or(0, |added| added[c % 64][r]);
        let mut band = Band::EMPTY;
        path.run(Transpose {
            tile,
            added,
            first: 8,
            band: &mut band,
        });
        for (r, row) in band.rows.iter().enumerate() {
            let line = |j: usize| (0..128).fold(0, |line, c| line | (sum(c, 8 + r) >> j & 1) << c);
            assert_eq!(*row, std::array::from_fn(line), "{path:?}");
        }
    }
}

#[test]
fn inner_products_are_those_of_the_field() {
    let times = |left: u128, right: u128| {
        let step =
            |sum: u128, bit: u32| sum << 1 ^ ((sum >> 127) * 0x87) ^ ((right >> bit & 1) * left);
        (0..128).rev().fold(0, step)
    };
    let (columns, weights) = ([noise(5), noise(6)], &[noise(7), noise(8)]);
    let terms = columns.as_flattened().iter().zip(weights.as_flattened());
    let expected = terms.fold(0, |sum, (&left, &right)| sum ^ times(left, right));
    for path in paths() {
        let tiles = &columns.map(|column| Aligned([column]));
        assert_eq!(
            path.run(InnerProducts { tiles, weights }),
            [expected],
            "{path:?}"
        );
    }
}
