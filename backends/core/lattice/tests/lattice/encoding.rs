use weir_lattice::{Error, Evaluation, Modulus, sample, wire};

use crate::{prg, ring};

#[test]
fn every_width_and_length_survives_packing() {
    for bits in 1..=Modulus::MAX_BITS {
        for count in [1, 512, 1100] {
            let modulus = Modulus::new(1 << bits).unwrap();
            let (mut residues, mut decoded) = (vec![0; count], vec![0; count]);
            sample::uniform(&mut prg(), modulus, &mut residues);
            let mut bytes = vec![0xff; wire::packed_bytes(modulus, count)];
            assert!(wire::pack(modulus, &residues, &mut bytes).is_empty());
            assert_eq!(wire::unpack(modulus, &bytes, &mut decoded), Ok(&[][..]));
            assert_eq!(decoded, residues);
        }
    }
}

#[test]
fn a_wrong_length_or_residue_is_refused() {
    let ring = ring(45, 2);
    let (mut poly, mut bytes) = (ring.zero::<Evaluation>(), vec![0; ring.packed_bytes()]);
    assert_eq!(bytes.len(), 512 * 90 / 8);
    let short = ring.unpack(&bytes[1..], &mut poly);
    assert!(matches!(short, Err(Error::Length { .. })));
    let prime = ring.primes()[1];
    poly.limb_mut(1)[300] = prime;
    ring.pack(&poly, &mut bytes);
    assert_eq!(ring.unpack(&bytes, &mut poly), Err(Error::Residue(prime)));
}
