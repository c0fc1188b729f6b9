//! Property J, the rows of a table, and the secrecy of the hidden bits.

use std::collections::HashSet;

use serde_json::json;
use weir_circuit::{Circuit, Schedule};
use weir_lattice::NativeRing;
use weir_party::{Keys, Result};

use super::hidden_bits::HiddenBits;
use super::{Homomorphic, KeyHomomorphicPrf, Points};
use crate::ddh::Ddh;
use crate::rlwe::{Parameters, Rlwe};
use crate::scheme::{Block, Query, ROWS, Scheme, externals_of};
use crate::session::Session;
use crate::sharing::{Mersenne, Multiplier, Transport};
use crate::tests::{OT, PAPER_OT, keys};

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
    for (transport, parties) in [(OT, 2), (Transport::Bgw, 3)] {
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

/// Opens all rows of two gates on the same wires, with the keys of every party.
fn check_rows<P: KeyHomomorphicPrf + Send>(
    make: impl Fn(&Keys, &Session, &Points) -> Result<P> + Sync,
) {
    for (offline, transport) in [
        ("dealer", None),
        ("ot", Some(OT)),
        ("ot", Some(PAPER_OT)),
        ("bgw", Some(Transport::Bgw)),
    ] {
        let keys = keys(json!({"parties": 3, "circuit": "and:2", "offline": offline}));
        let ended = weir_testkit::run(3, |party| {
            let session = Session::begin(party, &keys.parse()?, false)?;
            let points = Points::reused(&session.circuit, &session.schedule);
            let prf = make(&keys, &session, &points)?;
            let scheme = Homomorphic { prf, points };
            let garbling = match transport {
                Some(transport) => scheme.garble(party, &session, transport)?,
                None => scheme.deal(party, &session)?,
            };
            Ok((scheme, garbling))
        });
        let (scheme, garbling) = &ended[0].output;
        let (layout, prf) = (scheme.layout(), &scheme.prf);
        // Row `index` of both gates' eight, at this point, under the keys of the first `parties`.
        let open = |index: usize, point: usize, parties: usize| {
            let joint = [0, 1].map(|wire| {
                let at = (2 * wire + usize::from(externals_of(index % ROWS)[wire])) * layout.label;
                let mut sum = vec![0; layout.label];
                for end in &ended[..parties] {
                    prf.add_label(
                        &mut sum,
                        &end.output.1.wires.input_labels[at..][..layout.label],
                    );
                }
                sum
            });
            let (labels, mut label) = ([&joint[0][..], &joint[1]], vec![0; layout.label]);
            let row = &garbling.table[index * layout.row..][..layout.row];
            prf.decrypt(&[Query { point, labels }], &[row], &mut label);
            label
        };
        let labels: Vec<Vec<Block>> = (0..2 * ROWS).map(|index| open(index, index, 3)).collect();
        for gate in labels.chunks(ROWS) {
            let copies = |label| gate.iter().filter(|&other| other == label).count();
            let mut copies: Vec<usize> = gate.iter().map(copies).collect();
            copies.sort_unstable();
            assert_eq!(copies, [1, 3, 3, 3], "{offline}: an AND gate");
        }
        let keys = labels.iter().map(|label| label[0] >> 1);
        assert_eq!(
            HashSet::<_>::from_iter(keys).len(),
            4,
            "{offline}: two fresh keys a wire"
        );
        for (index, label) in labels.iter().enumerate() {
            assert_ne!(
                open(index, index, 2),
                *label,
                "{offline}: every party's key counts"
            );
            assert_ne!(
                open(index, index ^ ROWS, 3),
                *label,
                "{offline}: Property J"
            );
        }
    }
}

#[test]
fn a_row_opens_under_all_parties_keys_and_at_its_own_point_alone() {
    check_rows(|keys, session, points| Ddh::new(&keys.parse()?, &session.seed, points));
    check_rows(|keys, session, points| {
        Rlwe::new(
            Parameters::derive(&keys.parse()?, 2)?,
            &NativeRing,
            &session.seed,
            points,
        )
    });
}
