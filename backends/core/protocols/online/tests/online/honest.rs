//! Right outputs, the rounds and bytes that they take, and what the messages show.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use weir_online::{Algebra, Needs, Program, Session, Sharing, run, spend};
use weir_party::{Outcome, Party, Phase, Result};
use weir_testkit::{Finished, Network};

use crate::dealer::{Dealer, FIELD, PASSIVE, RING, reactive_circuit};

fn finish(network: &Network, dealer: Dealer, keys: Value) -> Vec<Finished<Outcome>> {
    let keys = dealer.keys(keys);
    network.run(|party| run(party, &keys, &dealer))
}

fn outputs(finished: &Finished<Outcome>) -> Vec<u128> {
    let parse = |text: &String| u128::from_str_radix(&text[2..], 16).expect("hexadecimal");
    finished.output.outputs.iter().map(parse).collect()
}

fn inputs(finished: &Finished<Outcome>, words: usize) -> Vec<u128> {
    let join = |row: &[u64]| {
        row.iter()
            .rev()
            .fold(0, |high, &low| high << 64 | u128::from(low))
    };
    finished.columns["input"].chunks(words).map(join).collect()
}

/// Slow arithmetic modulo `largest` + 1, which may be 2^128.
struct Clear(u128);

impl Clear {
    fn add(&self, x: u128, y: u128) -> u128 {
        match x > self.0 - y {
            true => x - (self.0 - y) - 1,
            false => x + y,
        }
    }

    fn mul(&self, x: u128, y: u128) -> u128 {
        let term = |bit: u32| if y >> bit & 1 == 1 { self.reduce(x) } else { 0 };
        (0..128)
            .rev()
            .fold(0, |sum, bit| self.add(self.add(sum, sum), term(bit)))
    }

    fn reduce(&self, x: u128) -> u128 {
        if x > self.0 { x - self.0 - 1 } else { x }
    }
}

#[test]
fn every_domain_computes_reactively_under_both_ways_of_opening() {
    let dealers = [
        (Sharing::Field, [32, 64, 128]),
        (Sharing::Ring, [1, 64, 128]),
        (Sharing::Passive, [1, 13, 64]),
    ];
    for (sharing, widths) in dealers {
        for (bits, (parties, opening)) in
            widths
                .into_iter()
                .zip([(4, "nominated"), (2, "all"), (3, "all")])
        {
            let dealer = Dealer::new(sharing, bits);
            let keys = json!({"workload": reactive_circuit(), "opening": opening});
            let ended = finish(&Network::new(parties), dealer, keys);
            let clear = Clear(dealer.largest());
            let [x, y] =
                [0, 1].map(|owner| clear.reduce(inputs(&ended[owner], bits.div_ceil(64))[0]));
            let first = clear.add(clear.mul(x, y), clear.mul(x, x));
            let second = clear.mul(clear.add(first, y), clear.mul(x, y));
            assert!(
                ended.iter().all(|it| outputs(it) == [first, second]),
                "{dealer:?}"
            );
        }
    }
}

#[test]
fn threads_split_long_vectors_and_fold_their_openings() {
    const TERMS: usize = 140_000;
    let circuit = json!({"circuit": [
        {"input": [0, TERMS]}, {"input": [1, TERMS]}, {"mul": [0, 1]}, {"sum": 2}, {"output": 3},
    ]});
    for (threads, workload) in [(1, json!("inner-product")), (3, circuit)] {
        let keys = json!({"workload": workload, "count": TERMS, "width": 5000});
        let ended = finish(&Network::new(2).threads(threads), RING, keys);
        let terms = inputs(&ended[0], 1).into_iter().zip(inputs(&ended[1], 1));
        let expected = terms.fold(0, |sum: u128, (x, y)| sum.wrapping_add(x * y)) as u64;
        assert_eq!(outputs(&ended[1]), [expected.into()]);
    }
}

#[test]
fn comparisons_are_right_at_every_shape_of_tree() {
    for (bits, value_bits) in [(64, 1), (64, 2), (64, 3), (64, 7), (64, 22), (128, 86)] {
        let keys =
            json!({"workload": "comparison", "count": 41, "width": 9, "value_bits": value_bits});
        let ended = finish(
            &Network::new(2).threads(2),
            Dealer::new(Sharing::Field, bits),
            keys,
        );
        let [x, y] = [0, 1].map(|owner| inputs(&ended[owner], usize::div_ceil(value_bits, 64)));
        let expected: Vec<u128> = x.iter().zip(y).map(|(&x, y)| (x < y).into()).collect();
        assert_eq!(outputs(&ended[0]), expected, "{value_bits} bits");
    }
}

#[test]
fn a_comparison_is_refused_without_room_for_its_mask() {
    for (dealer, cause) in [(FIELD, "too narrow to mask"), (RING, "spends shared bits")] {
        let keys = dealer.keys(json!({"workload": "comparison", "value_bits": 23}));
        for ended in Network::new(2).try_run(|party| run(party, &keys, &dealer)) {
            assert!(ended.unwrap_err().to_string().contains(cause));
        }
    }
}

#[test]
fn independent_products_share_a_round() {
    let cost = |parties, threads, keys: Value| {
        let ended = finish(&Network::new(parties).threads(threads), PASSIVE, keys);
        let bytes = ended
            .iter()
            .map(|it| it.figures.phases[&Phase::Online].bytes);
        let rounds = ended.iter().map(|it| it.figures.rounds).max();
        (rounds.expect("a party"), bytes.sum::<u64>())
    };
    // One round for the inputs, and one for the output.
    assert_eq!(cost(2, 1, json!({"count": 200, "width": 1})).0, 202);
    assert_eq!(cost(2, 1, json!({"count": 200, "width": 50})).0, 6);
    assert_eq!(cost(2, 4, json!({"count": 200, "width": 50})).0, 3);
    // The circuit's digest, the inputs, x·y beside x², an output, a product and an output.
    assert_eq!(cost(2, 1, json!({"workload": reactive_circuit()})).0, 6);
    let wide = |opening| {
        cost(
            8,
            1,
            json!({"count": 1000, "width": 1000, "opening": opening}),
        )
        .1
    };
    assert_eq!(
        [wide("all") / 16_000, wide("nominated") / 16_000],
        [8 * 7, 2 * 7]
    );
}

/// Reveals party 0's input 5 times 2^63, plus party 1's input 5. Modulo 2^64 that hides a carry.
struct Carry;

impl Program for Carry {
    fn needs(&self, _: &Party, _: Sharing) -> Result<Needs> {
        let (inputs, outputs) = (vec![1, 1], 1);
        Ok(Needs {
            inputs,
            outputs,
            ..Needs::default()
        })
    }

    fn run<D: Algebra>(&self, session: &mut Session<D>) -> Result<Vec<u128>> {
        let domain = &session.machine.context.domain;
        let shares = session.machine.input(&[1, 1], &[domain.integer(5)])?;
        session.output(&[domain.add_shares(domain.times(shares[0][0], 1 << 63), shares[1][0])])
    }
}

/// Every message of a run of `protocol`, by sender.
fn transcript(protocol: impl Fn(&Party) -> Result<Outcome> + Sync) -> [Vec<Vec<u8>>; 2] {
    let messages = Arc::new(Mutex::new([Vec::new(), Vec::new()]));
    let seen = messages.clone();
    Network::new(2)
        .tamper(move |to, message| seen.lock().expect("no panic")[to.from].push(message.clone()))
        .run(protocol);
    messages.lock().expect("no panic").clone()
}

/// The sums of the messages of `bytes` bytes that the two parties sent at the same step.
fn opened([first, second]: &[Vec<Vec<u8>>; 2], bytes: usize) -> Vec<u128> {
    let pairs = first
        .iter()
        .zip(second)
        .filter(|pair| pair.0.len() == bytes);
    let sum = |(x, y): (&Vec<u8>, &Vec<u8>)| number(x).wrapping_add(number(y));
    pairs.map(sum).collect()
}

fn number(bytes: &[u8]) -> u128 {
    bytes
        .iter()
        .rev()
        .fold(0, |high, &low| high << 8 | u128::from(low))
}

#[test]
fn inputs_and_the_upper_bits_of_outputs_are_masked() {
    let messages = transcript(|party| spend(party, &RING.keys(json!({})), &RING, &Carry));
    assert!(number(&messages[0][0]) >> 64 > 0);
    let is_output = |sum: &u128| *sum as u64 == (1 << 63) + 5;
    let output = opened(&messages, 16).into_iter().find(is_output);
    assert_ne!(output.expect("the output") >> 64, 2);

    let passive = || transcript(|party| spend(party, &PASSIVE.keys(json!({})), &PASSIVE, &Carry));
    let (messages, again) = (passive(), passive());
    assert_ne!(number(&messages[1][1]), 5);
    assert_ne!(messages[0][0], again[0][0], "each input has a fresh seed");
}

#[test]
fn no_tuple_masks_two_values_and_no_key_share_is_sent() {
    // Every δ is the same factor less a b, so a triple that served twice would show.
    let keys = FIELD.keys(json!({"count": 5000, "width": 1}));
    let messages = transcript(|party| run(party, &keys, &FIELD));
    let deltas = messages[0]
        .iter()
        .filter(|it| it.len() == 16)
        .map(|it| &it[8..]);
    assert_eq!(deltas.collect::<HashSet<_>>().len(), 5000);
    let key = FIELD.deal(2, &[].into()).expect("a field").0[0]["mac_key"][0].to_le_bytes();
    assert!(
        !messages[0]
            .iter()
            .any(|it| it.windows(8).any(|word| word == key))
    );
}

#[test]
fn a_comparison_opens_its_difference_under_forty_more_bits() {
    let keys =
        FIELD.keys(json!({"workload": "comparison", "count": 51, "width": 51, "value_bits": 8}));
    let [first, second] = transcript(|party| run(party, &keys, &FIELD));
    let sums = first[1].chunks(8).zip(second[1].chunks(8));
    let widest = sums
        .map(|(x, y)| (number(x) + number(y)) % (FIELD.largest() + 1))
        .max();
    assert_eq!(widest.expect("openings").ilog2() + 1, 8 + 1 + 40);
}

struct Greedy;

impl Program for Greedy {
    fn needs(&self, _: &Party, _: Sharing) -> Result<Needs> {
        Ok(Needs {
            products: 2,
            ..Needs::default()
        })
    }

    fn run<D: Algebra>(&self, session: &mut Session<D>) -> Result<Vec<u128>> {
        let zeros = [Default::default(); 3];
        session.machine.multiply(&mut zeros.clone(), &zeros)?;
        Ok(Vec::new())
    }
}

#[test]
fn running_out_says_how_much_was_needed() {
    for ended in
        Network::new(2).try_run(|party| spend(party, &RING.keys(json!({})), &RING, &Greedy))
    {
        assert!(
            ended
                .unwrap_err()
                .to_string()
                .contains("needs 3 triples, and 2 are left")
        );
    }
}
