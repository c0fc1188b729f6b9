//! The record of spent tuples, when a run ends early.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tempfile::TempDir;
use weir_online::{Amounts, Kind, run};
use weir_testkit::Network;

use crate::dealer::{Columns, Dealer, FIELD};

/// Two parties' folders.
pub struct Store(TempDir);

impl Store {
    /// With 100 triples and 10 masks each.
    fn new() -> Self {
        let amounts = [
            (Kind::Triples, 100),
            (Kind::Masks(0), 10),
            (Kind::Masks(1), 10),
        ];
        Self::dealt(&FIELD, &amounts.into(), |_| {})
    }

    /// `alter` gets each party's columns before they are written.
    pub fn dealt(dealer: &Dealer, amounts: &Amounts, alter: impl Fn(&mut Columns)) -> Self {
        let store = Self(TempDir::new().expect("a folder"));
        let (mut columns, width) = dealer.deal(2, amounts).expect("a domain");
        columns.iter_mut().for_each(alter);
        for (party, columns) in columns.iter().enumerate() {
            std::fs::create_dir(store.folder(party)).expect("a folder");
            for (name, words) in columns {
                let header = format!(
                    "{{'descr': '<u8', 'fortran_order': False, 'shape': ({}, {width})}}",
                    words.len() / width
                );
                let header = format!("{header:<117}\n");
                let file = [
                    b"\x93NUMPY\x01\x00\x76\x00",
                    header.as_bytes(),
                    bytemuck::cast_slice(words),
                ];
                std::fs::write(
                    store.folder(party).join(format!("{name}.npy")),
                    file.concat(),
                )
                .expect("room");
            }
        }
        store
    }

    pub fn folder(&self, party: usize) -> PathBuf {
        self.0.path().join(party.to_string())
    }

    pub fn record(&self, party: usize) -> Value {
        let text = std::fs::read(self.folder(party).join("spent.json")).unwrap_or(b"null".into());
        serde_json::from_slice(&text).expect("a whole record")
    }

    /// Spends six triples. Party i calls its tuples `names[i]`.
    fn spend(&self, network: &Network, names: [&str; 2]) -> Result<(), String> {
        let ended = network.try_run(|party| {
            let stored = json!({
                "folder": self.folder(party.id()), "name": names[party.id()], "security_bits": 128,
                "modulus": FIELD.outcome().modulus, "mac_modulus": FIELD.outcome().modulus,
            });
            run(
                party,
                &FIELD.keys(json!({"preprocessing": stored, "width": 3})),
                &FIELD,
            )
        });
        ended[0].as_ref().map(drop).map_err(ToString::to_string)
    }
}

const SAME: [&str; 2] = ["run", "run"];
/// A party's messages: two to agree on rows, its input, two rounds of products, then the check.
const FIRST_PRODUCTS: usize = 3;
const CHECK: usize = 5;

/// Party 1 garbles its message number `index`, and party 0 breaks off there.
fn breaking_off(index: usize) -> Network {
    Network::new(2).tamper(move |at, message| {
        if (at.from, at.index) == (1, index) {
            message.clear();
        }
    })
}

#[test]
fn the_record_is_written_before_each_message_that_depends_on_it() {
    let (store, seen) = (Arc::new(Store::new()), Arc::new(Mutex::new(Vec::new())));
    let (watched, records) = (store.clone(), seen.clone());
    let network = Network::new(2).tamper(move |at, _| {
        // Party 0 cannot go on until this message of its peer has arrived.
        if at.from == 1 {
            records.lock().expect("no panic").push(watched.record(0));
        }
    });
    assert_eq!(store.spend(&network, SAME), Ok(()));
    let seen = seen.lock().expect("no panic");
    assert_eq!(seen[FIRST_PRODUCTS]["used"]["triples"], 6);
    assert!(seen[FIRST_PRODUCTS]["retired"].is_null());
    assert!(
        seen[CHECK + 1..]
            .iter()
            .all(|record| record["retired"].is_string())
    );
    assert!(store.record(0)["retired"].is_null());
}

#[test]
fn a_run_that_breaks_off_before_a_check_loses_its_own_tuples_alone() {
    let store = Store::new();
    assert!(store.spend(&breaking_off(FIRST_PRODUCTS), SAME).is_err());
    assert_eq!(store.spend(&Network::new(2), SAME), Ok(()));
    assert_eq!(
        store.record(0)["used"],
        json!({"triples": 12, "masks_0": 2, "masks_1": 2})
    );
}

#[test]
fn an_interrupted_check_retires_every_tuple() {
    // In the first check's coin and its opening, at the output, and in the last message of all.
    for index in [CHECK, CHECK + 5, CHECK + 6, CHECK + 12] {
        let store = Store::new();
        assert!(store.spend(&breaking_off(index), SAME).is_err());
        assert!(
            store
                .spend(&Network::new(2), SAME)
                .unwrap_err()
                .contains("retired")
        );
    }
}

#[test]
fn tuples_of_different_runs_are_not_mixed() {
    let store = Store::new();
    let refusal = store
        .spend(&Network::new(2), ["run", "another"])
        .unwrap_err();
    assert!(refusal.contains("other stored tuples"));
    assert!(store.record(0).is_null());
}
