//! Boolean triples from random OTs (Asharov, Lindell, Schneider and Zohner, CCS 2013).
//!
//! A sender's pads x₀ and x₁ define b = x₀ ⊕ x₁. A receiver that chose a holds x₀ ⊕ a·b.

use serde::Deserialize;
use weir_ot::{OtEngine, ROW, Variant};
use weir_party::{Outcome, Party, Phase, Prg, Result};

/// Rows of 128 OTs in a batch.
const BATCH_ROWS: usize = 512;
const BATCH: usize = BATCH_ROWS * ROW;

#[derive(Deserialize)]
pub struct Keys {
    pub count: u64,
}

pub fn run(party: &Party, keys: &Keys, engine: &dyn OtEngine) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    let session = engine.connect(party, engine.variant(Variant::SOFTSPOKEN))?;
    let mut link = session.link(party, 1 - party.id(), 0)?;

    party.begin(Phase::Offline)?;
    let (mut prg, produced) = (Prg::from_os(), keys.count.next_multiple_of(BATCH as u64));
    for first_row in (0..produced).step_by(BATCH) {
        let [mut a, mut b, mut c] = [(); 3].map(|()| vec![0; BATCH]);
        let choices: Vec<u128> = prg.vector(BATCH_ROWS);
        link.choose(party, &choices, &mut |row, chosen| {
            for (ot, i) in (0..ROW).zip(row * ROW..) {
                a[i] = lowest_bit(choices[row] >> ot);
                c[i] = lowest_bit(chosen[ot]);
            }
        })?;
        link.offer(party, BATCH_ROWS, &mut |row, zeros, ones| {
            for (ot, i) in (0..ROW).zip(row * ROW..) {
                b[i] = lowest_bit(zeros[ot] ^ ones[ot]);
                c[i] ^= lowest_bit(zeros[ot]) ^ (a[i] & b[i]);
            }
        })?;
        for (name, shares) in [("a", a), ("b", b), ("c", c)] {
            party.column(name, 1)?.write(first_row, &shares)?;
        }
    }
    Ok(Outcome {
        produced,
        modulus: Some("2".into()),
        security_bits: 128,
        ..Outcome::default()
    })
}

fn lowest_bit(string: u128) -> u64 {
    string as u64 & 1
}

#[test]
fn c_is_a_and_b() {
    let keys = Keys { count: 1 };
    let parties = weir_testkit::run(2, |party| run(party, &keys, &weir_ot::SoftSpoken));
    let open = |name: &str, i: usize| parties[0].columns[name][i] ^ parties[1].columns[name][i];
    assert!((0..BATCH).all(|i| open("a", i) & open("b", i) == open("c", i)));
    assert!((0..BATCH).any(|i| open("c", i) == 1));
}
