//! Property J, and the secrecy of the hidden bits.

use std::collections::HashSet;

use serde_json::json;
use weir_circuit::{Circuit, Schedule};

use super::Points;
use super::hidden_bits::HiddenBits;
use crate::scheme::ROWS;
use crate::session::Session;
use crate::sharing::{Mersenne, Multiplier, Transport};
use crate::tests::keys;

#[test]
fn property_j_holds_with_fewer_points_than_eight_times_the_fan_out() {
    for name in ["and:3000", "adder:64", "multiplier:150"] {
        let circuit = Circuit::load(name).unwrap();
        let schedule = Schedule::new(&circuit, false);
        let reused = Points::reused(&circuit, &schedule);
        let mut fan_outs = vec![0; circuit.wires()];
        circuit
            .gates()
            .iter()
            .flat_map(|gate| gate.input_wires())
            .for_each(|wire| fan_outs[wire] += 1);
        assert!(ROWS * reused.uses().unwrap().len() < 8 * fan_outs.into_iter().max().unwrap());

        for points in [reused, Points::Fresh] {
            let mut met = HashSet::new();
            for (index, gate) in schedule.garbled.iter().enumerate() {
                for (wire, row) in gate
                    .input_wires()
                    .into_iter()
                    .flat_map(|w| (0..ROWS).map(move |row| (w, row)))
                {
                    assert!(
                        met.insert((wire, points.at(index, row))),
                        "{name}: wire {wire}"
                    );
                }
            }
        }
    }
}

#[test]
fn hidden_bits_are_fair_and_external_values_follow_equation_4() {
    for (transport, parties) in [(Transport::Ot, 2), (Transport::Bgw, 3)] {
        let keys = keys(json!({"parties": parties, "circuit": "multiplier:12", "inputs": null}));
        let ended = weir_testkit::run(parties, |party| {
            let session = Session::begin(party, &keys.parse()?, false)?;
            let multipliers = &mut Multiplier::connect(party, transport)?;
            let hidden = HiddenBits::toss(party, &session, multipliers)?;
            let shares = hidden.external_values(party, session.circuit.gates(), multipliers)?;
            let bits = hidden.open(party, 0..session.circuit.wires())?;
            Ok((session.circuit, bits, shares, hidden.0))
        });
        let (circuit, bits, ..) = &ended[0].output;
        let ones = bits.iter().filter(|&&bit| bit).count();
        assert!((bits.len() / 3..2 * bits.len() / 3).contains(&ones));
        for (index, gate) in circuit.gates().iter().enumerate() {
            let [left, right] = gate.input_wires().map(|wire| bits[wire]);
            for row in 0..ROWS {
                let external = gate.apply([left ^ (row > 1), right ^ (row % 2 == 1)])
                    ^ bits[gate.output as usize];
                let sum: i64 = ended
                    .iter()
                    .map(|end| end.output.2[ROWS * index + row])
                    .sum();
                assert_eq!(sum, i64::from(external));
            }
        }
        for (_, _, shares, signs) in ended.iter().map(|end| &end.output) {
            assert!(
                shares.iter().any(|share| share.abs() > 1 << 45),
                "each party's share is masked"
            );
            let inner = &signs[circuit.input_wires()..];
            assert!(
                inner
                    .iter()
                    .all(|sign| ![0, 1, Mersenne::PRIME - 1].contains(sign)),
                "nobody knows a bit"
            );
        }
    }
}
