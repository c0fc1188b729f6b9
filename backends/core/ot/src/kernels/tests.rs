//! Every path against the definition of each kernel.

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use weir_party::blocks::paths;

use super::field::InnerProducts;
use super::hash::Hash;
use super::leaves::SumLeaves;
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
    let (keys, tile) = (noise::<256>(3), &counter_block(u32::MAX - 5, (1 << 48) - 9));
    let counters: Column = std::array::from_fn(|row| tile + row as u128);
    for (path, bits) in paths()
        .into_iter()
        .flat_map(|path| [1, 2, 4, 8].map(|bits| (path, bits)))
    {
        let leaves: &Vec<_> = &keys[..1 << bits]
            .iter()
            .map(|&key| Leaf::new(key))
            .collect();
        let sum = |wanted: usize| {
            let selected = (0..1 << bits).filter(|leaf| leaf & wanted == wanted);
            counters.map(|counter| {
                selected
                    .clone()
                    .fold(0, |sum, i| sum ^ aes(keys[i], counter))
            })
        };
        let plus = |left: Column, right: &Column| std::array::from_fn(|row| left[row] ^ right[row]);
        let (choices, mut message, mut columns) = (&noise(9), [0; 256], vec![[1; TILE]; bits]);
        let correction = Correction::Make {
            choices,
            message: &mut message,
        };
        path.run(SumLeaves {
            leaves,
            tile,
            columns: &mut columns,
            correction,
        });
        let sent: Column = bytemuck::cast(message);
        assert_eq!(sent, plus(sum(0), choices), "{path:?}");
        assert!(
            (0..bits).all(|bit| columns[bit] == sum(1 << bit)),
            "{path:?}"
        );

        let masks = &[!0, 0, !0, !0, 0, 0, !0, 0][..bits];
        let correction = Correction::Apply {
            masks,
            message: &message,
        };
        path.run(SumLeaves {
            leaves,
            tile,
            columns: &mut columns,
            correction,
        });
        let corrected = |bit: usize| plus(sum(1 << bit), &sent.map(|block| block & masks[bit]));
        assert!(
            (0..bits).all(|bit| columns[bit] == corrected(bit)),
            "{path:?}"
        );
    }
}

#[test]
fn transposition_moves_every_bit() {
    let tile: &Tile = &std::array::from_fn(noise);
    for path in paths() {
        let mut band = Band::EMPTY;
        path.run(Transpose {
            tile,
            first: 8,
            band: &mut band,
        });
        for (r, row) in band.rows.iter().enumerate() {
            let line = |j: usize| (0..128).fold(0, |line, c| line | (tile[c][8 + r] >> j & 1) << c);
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
