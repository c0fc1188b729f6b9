//! The hidden bits λ, and the external values that follow from them, on shares.
//!
//! A bit b is held as the sign (−1)^b modulo 2^61 − 1, where XOR is a product.

use weir_circuit::Gate;
use weir_party::{Party, Prg, Result};
use zeroize::Zeroizing;

use crate::scheme::{ROWS, externals_of};
use crate::session::Session;
use crate::sharing::{Field, Mersenne, Multiplier, batch_size};
use crate::table::in_batches;
use crate::values::random_bits;

/// The width of the masks that turn a shared bit into shares over the integers.
const MASK_BITS: u32 = 48;
/// No integer share of an external value is wider: the masks of 64 parties, and the bit.
pub const EXTERNAL_SHARE_BITS: u32 = MASK_BITS + 7;
/// What one product makes a party send to a peer, at most.
const PRODUCT_BYTES: usize = 64 * 12 + 8;

/// This party's share of every wire's hidden bit.
pub struct HiddenBits(pub(super) Zeroizing<Vec<u64>>);

fn sign(bit: bool) -> i64 {
    1 - 2 * i64::from(bit)
}

impl HiddenBits {
    /// Step 1b of Figures 4 and 7. For a shared random r, all open r², and r/√(r²) is a random sign.
    /// The owner of an input wire is to learn its bit, and so simply draws it.
    pub fn toss(party: &Party, session: &Session, multipliers: &mut [Multiplier]) -> Result<Self> {
        let mut signs = Zeroizing::new(vec![0; session.circuit.wires()]);
        let (inputs, inner) = signs.split_at_mut(session.circuit.input_wires());
        let own = random_bits(&mut Prg::from_os(), inputs.len());
        for wire in session.wires_of(party.id()) {
            inputs[wire] = Mersenne.number(sign(own[wire]));
        }
        let batch = batch_size(party, PRODUCT_BYTES);
        in_batches(
            party,
            inner,
            1,
            multipliers,
            batch,
            |party, multiplier, _, signs| {
                let (roots, squares) = loop {
                    let roots = Zeroizing::new(Mersenne.random(&mut Prg::from_os(), signs.len()));
                    let mut squares = multiplier.words(party, &roots, &roots)?;
                    Mersenne.open(party, &mut squares)?;
                    // Zero has no sign.
                    if !squares.contains(&0) {
                        break (roots, squares);
                    }
                };
                for ((sign, root), square) in signs.iter_mut().zip(roots.iter()).zip(squares) {
                    *sign =
                        Mersenne.product(root, &Mersenne::power(square, (Mersenne::PRIME - 3) / 4));
                }
                Ok(())
            },
        )?;
        Ok(Self(signs))
    }

    /// The bits of this party's own input wires.
    pub fn own(&self, wires: impl Iterator<Item = usize>) -> Zeroizing<Vec<bool>> {
        Zeroizing::new(wires.map(|wire| self.0[wire] != 1).collect())
    }

    /// Step 3 of Figures 4 and 7: opens the bits of `wires` to all.
    pub fn open(&self, party: &Party, wires: impl Iterator<Item = usize>) -> Result<Vec<bool>> {
        let mut signs: Vec<u64> = wires.map(|wire| self.0[wire]).collect();
        Mersenne.open(party, &mut signs)?;
        Ok(signs.into_iter().map(|sign| sign != 1).collect())
    }

    /// Equation 4 for every row of every gate, as additive shares over the integers.
    pub fn external_values(
        &self,
        party: &Party,
        gates: &[Gate],
        multipliers: &mut [Multiplier],
    ) -> Result<Zeroizing<Vec<i64>>> {
        let mut shares = Zeroizing::new(vec![0; ROWS * gates.len()]);
        let batch = batch_size(party, 3 * PRODUCT_BYTES);
        in_batches(
            party,
            &mut shares,
            ROWS,
            multipliers,
            batch,
            |party, multiplier, own, shares| {
                let externals = self.externals_in_field(party, multiplier, &gates[own])?;
                to_integers(party, externals, shares)
            },
        )?;
        Ok(shares)
    }

    /// As a sign, any gate's output is a combination of 1, v, u and uv, the signs of its inputs.
    fn externals_in_field(
        &self,
        party: &Party,
        multiplier: &mut Multiplier,
        gates: &[Gate],
    ) -> Result<Vec<u64>> {
        let signs = |wire_of: fn(&Gate) -> u32| -> Vec<u64> {
            gates
                .iter()
                .map(|gate| self.0[wire_of(gate) as usize])
                .collect()
        };
        let (u, v, w) = (
            signs(|g| g.inputs[0].wire),
            signs(|g| g.inputs[1].wire),
            signs(|g| g.output),
        );
        let with_w = multiplier.words(party, &[&v[..], &u].concat(), &[&w[..], &w].concat())?;
        let (vw, uw) = with_w.split_at(gates.len());
        let uvw = multiplier.words(party, &u, vw)?;

        let eighth = Mersenne.invert(&8);
        let mut externals = Vec::with_capacity(ROWS * gates.len());
        for (index, gate) in gates.iter().enumerate() {
            for row in 0..ROWS {
                // e = (1 − sign)/2, and each weight is four times too large.
                let mut sum = [if party.id() == 0 { 4 } else { 0 }];
                for (monomial, term) in [w[index], vw[index], uw[index], uvw[index]]
                    .into_iter()
                    .enumerate()
                {
                    let weight = |masks: usize| {
                        let value = gate.apply(externals_of(masks ^ row));
                        sign(value) * sign((masks & monomial).count_ones() == 1)
                    };
                    let weight: i64 = (0..ROWS).map(weight).sum();
                    Mersenne.add_multiple(&mut sum, &Mersenne.number(-weight), &[term]);
                }
                externals.push(Mersenne.product(&sum[0], &eighth));
            }
        }
        Ok(externals)
    }
}

/// All open the bit plus a wide mask of each party. The sum does not wrap, so the masks, negated,
/// and the sum itself add up to the bit over the integers.
fn to_integers(party: &Party, mut bits: Vec<u64>, shares: &mut [i64]) -> Result<()> {
    let mut masks = Zeroizing::new(vec![0; bits.len()]);
    weir_lattice::sample::wide(&mut Prg::from_os(), MASK_BITS, &mut masks);
    Mersenne.add(&mut bits, &masks);
    Mersenne.open(party, &mut bits)?;
    for ((share, &mask), sum) in shares.iter_mut().zip(masks.iter()).zip(bits) {
        let public = if party.id() == 0 {
            sum % (1 << EXTERNAL_SHARE_BITS)
        } else {
            0
        };
        *share = public as i64 - mask as i64;
    }
    Ok(())
}
