use weir_lattice::NativeRing;

use super::*;
use crate::Planes;
use crate::convolution::{Convolution, Quotient};
use crate::residues::Joiner;

/// The product modulo Φ_m and 2^bits.
fn ring_product(left: &Wide, right: &Wide) -> Wide {
    let quotient = Quotient::Cyclotomic(left.len() + 1);
    let bits = 2 * left.bits() + 100;
    let primes = weir_lattice::primes::spanning(bits, quotient.prime_step(), &[]).unwrap();
    let ring = Convolution::new(&NativeRing, quotient, &primes).unwrap();
    let joiner = Joiner::new(&ring.moduli, &1.into(), left.bits()).unwrap();
    let [mut a, b] = [left, right].map(|factor| ring.spectra(&ring.split(factor, primes.len())));
    let mut product = Planes::unwritten(primes.len(), left.len());
    for (j, channel) in ring.channels.iter().enumerate() {
        channel.limb.multiply(a.plane_mut(j), b.plane(j));
        channel.inverse(a.plane_mut(j), joiner.scales[j], product.plane_mut(j));
    }
    joiner.join(&product, left.bits())
}

#[test]
fn ring_products_match_the_schoolbook() {
    let mut prg = Prg::from_seed(&[1; 32]);
    for index in [7, 23, 73, 127, 257, 4099] {
        let [a, b] = [(); 2].map(|()| Wide::random(&mut prg, index - 1, 64));
        let mut cyclic = vec![0u64; index];
        for (i, x) in a.to_words().into_iter().enumerate() {
            for (j, y) in b.to_words().into_iter().enumerate() {
                let sum = &mut cyclic[(i + j + 2) % index];
                *sum = sum.wrapping_add(x.wrapping_mul(y));
            }
        }
        let expected: Vec<_> = cyclic[1..]
            .iter()
            .map(|c| c.wrapping_sub(cyclic[0]))
            .collect();
        assert_eq!(ring_product(&a, &b).to_words(), expected, "m = {index}");
    }
}

#[test]
fn the_papers_ring_has_its_slots() {
    let slots = Slots::of(43691).unwrap();
    assert_eq!(
        (slots.degree, slots.tweak_bits(), slots.capacity()),
        (34, 15, 21845)
    );
}

#[test]
fn masked_products_unpack_to_shares_of_the_products() {
    let mut prg = Prg::from_seed(&[2; 32]);
    for (index, value_bits) in [(31, 8), (127, 70), (257, 200), (8191, 16), (65537, 64)] {
        let slots = Slots::of(index).unwrap();
        let tweaks = 2 * slots.tweak_bits();
        let bits = value_bits + tweaks;
        let packing = Packing::new(&NativeRing, slots, [bits + 9, bits, tweaks]).unwrap();
        let [a, b] = [(); 2].map(|()| Wide::random(&mut prg, slots.capacity(), value_bits));
        let mask = packing.mask(&mut prg, bits);
        let mut masked = ring_product(&packing.pack_low_bits(&a, bits), &packing.pack(&b));
        masked.subtract(&mask);
        let mut sum = packing.unpack(&masked).unwrap();
        sum.add(&packing.unpack(&mask).unwrap());
        assert!(
            sum == Wide::sum_of_products(&[(&a, &b)], value_bits),
            "m = {index}"
        );
    }
}

#[test]
fn masks_of_the_same_values_differ_and_unpack_to_them() {
    let slots = Slots::of(257).unwrap();
    let packing = Packing::new(&NativeRing, slots, [40, 40, 8]).unwrap();
    let mut prg = Prg::from_seed(&[5; 32]);
    let values = Wide::random(&mut prg, slots.capacity(), 32);
    let masks = [(); 2].map(|()| packing.mask_of(&mut prg, &values));
    assert!(masks[0] != masks[1]);
    assert!(
        masks
            .iter()
            .all(|mask| packing.unpack(mask).unwrap() == values)
    );
}

#[test]
fn a_plaintext_outside_the_fibres_is_refused() {
    let packing = Packing::new(&NativeRing, Slots::of(257).unwrap(), [40, 40, 4]).unwrap();
    let plaintext = Wide::random(&mut Prg::from_seed(&[3; 32]), 256, 40);
    assert!(packing.unpack(&plaintext).is_none());
}

/// With one bit of tweak the valid plaintexts modulo 2 are a vector space: in each slot, those
/// that vanish at 0 and 1. A mask that missed part of it would leave some of a product showing.
#[test]
fn masks_span_every_fibre() {
    let slots = Slots::of(127).unwrap();
    let packing = Packing::new(&NativeRing, slots, [20, 20, 1]).unwrap();
    let mut prg = Prg::from_seed(&[4; 32]);
    let mut basis: Vec<u128> = Vec::new();
    for _ in 0..200 {
        let low = packing.mask(&mut prg, 20).resized(1).to_words();
        let vector = low.iter().fold(0, |bits, &bit| bits << 1 | u128::from(bit));
        let reduced = basis.iter().fold(vector, |v, known| v.min(v ^ known));
        basis.extend((reduced != 0).then_some(reduced));
    }
    assert_eq!(basis.len(), slots.count() * (slots.degree - 2));
}
