//! Seeded tuples for every kind of share, and keys to spend them with.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use weir_online::{Algebra, Amounts, Keys, Kind, Maker, Sharing};
use weir_party::{Outcome, Party, Prg, Result};
use weir_shares::{PowerOfTwo, PrimeField, power_of_two_decimal};

pub type Columns = BTreeMap<String, Vec<u64>>;

#[derive(Clone, Copy, Debug)]
pub struct Dealer {
    pub sharing: Sharing,
    pub bits: usize,
    /// Party 1's first word in this column is off by one.
    pub fault: Option<&'static str>,
}

pub const FIELD: Dealer = Dealer::new(Sharing::Field, 64);
pub const RING: Dealer = Dealer::new(Sharing::Ring, 64);
pub const PASSIVE: Dealer = Dealer::new(Sharing::Passive, 64);

impl Dealer {
    pub const fn new(sharing: Sharing, bits: usize) -> Self {
        let fault = None;
        Self {
            sharing,
            bits,
            fault,
        }
    }

    /// The defaults of `online`, with `changes`.
    pub fn keys(&self, changes: Value) -> Keys {
        let mut keys = json!({
            "bits": self.bits, "preprocessing": "dealer", "workload": "multiply",
            "count": 6, "width": 2, "opening": "all",
        });
        for (name, value) in changes.as_object().expect("an object") {
            keys[name] = value.clone();
        }
        serde_json::from_value(keys).expect("valid keys")
    }

    /// The modulus less one.
    pub fn largest(&self) -> u128 {
        match (self.sharing, self.bits) {
            (Sharing::Field, 128) => PrimeField::<2>::new(128).expect("a prime").prime() - 1,
            (Sharing::Field, bits) => PrimeField::<1>::new(bits).expect("a prime").prime() - 1,
            (_, bits) => u128::MAX >> (128 - bits),
        }
    }

    pub fn outcome(&self) -> Outcome {
        let power = |extra| Some(power_of_two_decimal(self.bits + extra));
        let prime = || Some((self.largest() + 1).to_string());
        let (modulus, mac_modulus) = match self.sharing {
            Sharing::Passive => (power(0), None),
            Sharing::Ring => (power(0), power(64)),
            Sharing::Field => (prime(), prime()),
        };
        Outcome {
            modulus,
            mac_modulus,
            ..Outcome::default()
        }
    }

    /// Each party's columns, and their words to a row.
    pub fn deal(&self, parties: usize, amounts: &Amounts) -> Result<(Vec<Columns>, usize)> {
        let extra = if self.sharing == Sharing::Ring { 64 } else { 0 };
        let bits = self.bits + extra;
        let mut columns = match (self.sharing, bits.div_ceil(64)) {
            (Sharing::Field, 1) => deal(&PrimeField::<1>::new(bits)?, parties, amounts),
            (Sharing::Field, _) => deal(&PrimeField::<2>::new(bits)?, parties, amounts),
            (_, 1) => deal(&PowerOfTwo::<1>::new(bits), parties, amounts),
            (_, 2) => deal(&PowerOfTwo::<2>::new(bits), parties, amounts),
            _ => deal(&PowerOfTwo::<3>::new(bits), parties, amounts),
        };
        if let Some(name) = self.fault {
            columns[1].get_mut(name).expect("a column")[0] ^= 1;
        }
        Ok((columns, bits.div_ceil(64)))
    }
}

fn deal<D: Algebra>(domain: &D, parties: usize, amounts: &Amounts) -> Vec<Columns> {
    let (mut columns, mut prg) = (vec![Columns::new(); parties], Prg::from_seed(&[7; 32]));
    let mut push = |party: usize, name: &str, element| {
        domain.append_words(element, columns[party].entry(name.into()).or_default());
    };
    let keys = domain.challenges(&mut prg, parties);
    let key = keys
        .iter()
        .fold(Default::default(), |sum, &it| domain.add(sum, it));
    (0..parties).for_each(|party| push(party, "mac_key", keys[party]));
    for (&kind, &count) in amounts {
        let names = kind.columns();
        for _ in 0..count {
            let random = domain.challenges(&mut prg, 2);
            let (a, b) = (random[0], random[1]);
            let parts = match kind {
                Kind::Triples => vec![a, b, domain.mul(a, b)],
                Kind::Squares => vec![a, domain.mul(a, a)],
                Kind::Bits => vec![domain.integer(prg.below(2).into())],
                Kind::Masks(owner) => {
                    push(owner, "own_mask", a);
                    vec![a]
                }
            };
            for (name, value) in names.iter().zip(parts) {
                let mac_name = format!("mac_{name}");
                for (name, mut rest) in [(name, value), (&mac_name, domain.mul(key, value))] {
                    for (party, share) in (1..).zip(domain.challenges(&mut prg, parties - 1)) {
                        push(party, name, share);
                        rest = domain.sub(rest, share);
                    }
                    push(0, name, rest);
                }
            }
        }
    }
    columns
}

impl Maker for Dealer {
    fn sharing(&self, _: &str) -> Result<Sharing> {
        Ok(self.sharing)
    }

    /// Makes exactly `amounts`, so a workload that understates its needs fails.
    fn make(&self, party: &Party, _: &str, amounts: &Amounts) -> Result<Outcome> {
        let (columns, words) = self.deal(party.parties(), amounts)?;
        for (name, rows) in &columns[party.id()] {
            party.column(name, words)?.write(0, rows)?;
        }
        Ok(self.outcome())
    }
}

/// Reveals t = x·y + x², and then (t + y)·x·y.
pub fn reactive_circuit() -> Value {
    json!({"circuit": [
        {"input": [0, 1]}, {"input": [1, 1]}, {"mul": [0, 1]}, {"mul": [0, 0]}, {"add": [2, 3]},
        {"output": 4}, {"add": [5, 1]}, {"mul": [6, 2]}, {"output": 7},
    ]})
}
