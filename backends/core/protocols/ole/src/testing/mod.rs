//! What the tests of all three protocols share.

pub mod relay;

use weir_lattice::proof::Witness;
use weir_lattice::{Integer, Ring};
use weir_party::{Error, Outcome, Party, Preset, Result};
use weir_testkit::{Finished, Network};

use crate::columns::integer;
use crate::key_pair::KeyPair;
use crate::polys::Slots;
use crate::{OleKeys, Security};

pub fn keys(bits: u32, count: u64, security: Security) -> OleKeys {
    let (preset, inputs) = (Preset::Default, None);
    OleKeys {
        bits,
        count,
        security,
        preset,
        inputs,
    }
}

/// Asserts α + β = u·v in every row.
pub fn assert_products(parties: &[Finished<Outcome>], keys: &OleKeys) {
    let Outcome {
        modulus, produced, ..
    } = &parties[0].output;
    let modulus: Integer = modulus.as_ref().unwrap().parse().unwrap();
    assert_eq!(modulus.significant_bits(), keys.bits);
    let column = |party: usize, name: &str| -> Vec<Integer> {
        let rows = parties[party].columns[name].chunks(keys.bits.div_ceil(64) as usize);
        rows.map(|words| integer(words).into()).collect()
    };
    let [u, v, alpha, beta] =
        [(0, "x"), (1, "x"), (0, "z"), (1, "z")].map(|(i, name)| column(i, name));
    assert!(*produced >= keys.count && alpha.len() as u64 == *produced);
    for row in 0..alpha.len() {
        let error = u[row].clone() * &v[row] - &alpha[row] - &beta[row];
        assert!(error.is_divisible(&modulus), "row {row}");
    }
    for values in [u, v, alpha, beta] {
        let large = values.iter().filter(|&value| value.clone() * 2 > modulus);
        assert!((0.3..0.7).contains(&(large.count() as f64 / values.len() as f64)));
    }
}

/// Asserts that the honest party blames `cheater` for a proof, with `rows` shares stored by then.
pub fn assert_caught(cheater: usize, rows: u64, run: impl Fn(&Party) -> Result<()> + Sync) {
    let error = verdict(&Network::new(2), cheater, rows, run);
    assert!(error.to_string().contains("failed a proof"), "{error}");
}

/// The error with which the honest party blames `cheater`, with `rows` shares stored by then.
fn verdict(
    network: &Network,
    cheater: usize,
    rows: u64,
    run: impl Fn(&Party) -> Result<()> + Sync,
) -> Error {
    let mut ends = network.try_run(|party| {
        let result = run(party);
        if party.id() != cheater {
            assert_stored(party, rows);
        }
        result
    });
    let error = ends.swap_remove(1 - cheater).unwrap_err();
    assert!(
        matches!(error, Error::Peer { party, .. } if party == cheater),
        "{error}"
    );
    error
}

/// Asserts that exactly `rows` one-word shares have reached the party's store.
fn assert_stored(party: &Party, rows: u64) {
    let shares = party.column("z", 1).unwrap();
    shares.read(0, &mut vec![0; rows as usize]).unwrap();
    assert!(shares.read(rows, &mut [0]).is_err());
}

/// Adds `amount` to one coefficient of `poly`, and to that of its witness's `row`.
pub fn inflate(ring: &Ring, poly: &mut Slots, witness: &mut Witness, row: usize, amount: i32) {
    let (mut small, mut term) = (vec![0_i64; ring.degree()], ring.zero());
    small[5] = amount.into();
    ring.set_integers(
        &mut term,
        bytemuck::cast_slice(&small),
        64,
        weir_lattice::Sign::Centred,
    );
    ring.add(poly, &ring.forward(term));
    witness[row][5] += amount;
}

#[derive(Clone, Copy, Debug)]
pub enum BadKey {
    /// A b of the cheater's choice, for which it knows no short opening.
    Rogue,
    OversizedSecret,
    OversizedError,
}

impl BadKey {
    pub const ALL: [Self; 3] = [Self::Rogue, Self::OversizedSecret, Self::OversizedError];

    pub fn spoil(self, ring: &Ring, key: &mut KeyPair) {
        match self {
            Self::Rogue => ring.negate(&mut key.b),
            Self::OversizedError => inflate(ring, &mut key.b, &mut key.witness, 1, 1 << 30),
            Self::OversizedSecret => {
                let (mut excess, mut witness) = (ring.zero(), key.witness.clone());
                inflate(ring, &mut excess, &mut witness, 0, 1 << 30);
                ring.add(&mut key.s, &excess);
                ring.add_dot(&mut key.b, &[(&key.a, &excess)]);
                key.witness = witness;
            }
        }
    }
}
