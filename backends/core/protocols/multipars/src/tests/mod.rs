//! Whole runs in a toy ring, which has no security.

mod cheaters;
mod honest;
mod privacy;

use weir_cyclotomic::packing::Slots;
use weir_lattice::{Integer, NativeRing};
use weir_party::{Outcome, Party, Result};
use weir_testkit::Finished;

use crate::Keys;
use crate::parameters::Parameters;
use crate::setup::{Secrets, Session, Tables};

/// 16 slots of degree 16 hold 128 values, and δ = 4.
const TOY_INDEX: usize = 257;

fn toy_keys() -> Keys {
    Keys {
        bits: 48,
        mac_bits: 46,
        count: 200,
        ..Keys::default()
    }
}

fn toy_tables(keys: &Keys) -> Tables {
    let parameters = Parameters::derive(keys, Slots::of(TOY_INDEX).unwrap(), 2, |_| true);
    Tables::new(&NativeRing, parameters.unwrap()).unwrap()
}

fn honest_session<'a>(party: &Party, tables: &'a Tables) -> Result<Session<'a>> {
    Session::establish(party, tables, Secrets::sample(tables))
}

fn honest_run(party: &Party, keys: &Keys, tables: &Tables) -> Result<Outcome> {
    crate::preprocess(party, keys, &honest_session(party, tables)?)
}

/// Checks every relation among the parties' columns.
fn assert_right(keys: &Keys, parties: &[Finished<Outcome>]) {
    let bits = keys.bits + keys.mac_bits;
    let column = |party: &Finished<Outcome>, name: &str| -> Vec<Integer> {
        let rows = party.columns[name].chunks(bits.div_ceil(64) as usize);
        let integer = |row: &[u64]| {
            row.iter()
                .rfold(Integer::new(), |x, &word| (x << 64) + word)
        };
        rows.map(integer).collect()
    };
    let sum = |name: &str| -> Vec<Integer> {
        let shares: Vec<_> = parties.iter().map(|party| column(party, name)).collect();
        let row = |i: usize| {
            shares
                .iter()
                .map(|s| &s[i])
                .sum::<Integer>()
                .keep_bits(bits)
        };
        (0..shares[0].len()).map(row).collect()
    };
    let key = sum("mac_key").remove(0);
    let authenticated = |name: &str| {
        let values = sum(name);
        let macs = values.iter().map(|x| (x.clone() * &key).keep_bits(bits));
        assert!(macs.eq(sum(&format!("mac_{name}"))), "wrong MACs on {name}");
        values
    };

    let [a, b, c] = ["a", "b", "c"].map(authenticated);
    assert_eq!(c.len() as u64, parties[0].output.produced);
    assert!(c.len() as u64 >= keys.count);
    for ((a, b), c) in a.into_iter().zip(b).zip(c) {
        assert!((a * b - c).is_divisible_2pow(keys.bits));
    }
    for (owner, party) in parties.iter().enumerate().filter(|_| keys.input_masks > 0) {
        let masks = authenticated(&format!("mask_{owner}"));
        assert_eq!(masks.len() as u64, keys.input_masks);
        assert_eq!(masks, column(party, "own_mask"));
        assert_ne!(masks, column(party, &format!("mask_{owner}")));
    }
}
