//! What a table must not show.

use serde_json::json;

use super::*;
use crate::scheme::ROWS;
use crate::tests::{OT, keys};

#[test]
fn pads_take_both_keys_at_once_and_differ_from_block_to_block() {
    for (transport, parties) in [(None, 2), (Some(OT), 2), (Some(Transport::Bgw), 3)] {
        // The first two gates read the same two wires.
        let keys = keys(json!({"parties": parties, "circuit": "and:300"}));
        let ended = weir_testkit::run(parties, |party| {
            let session = Session::begin(party, &keys.parse()?, true)?;
            let aes = Aes::new(parties, &session.seed);
            match transport {
                Some(transport) => aes.garble(party, &session, transport),
                None => aes.deal(party, &session),
            }
        });
        let offset = |party: usize| {
            let labels = &ended[party].output.wires.input_labels;
            labels[0] ^ labels[1]
        };
        let offsets: Vec<Block> = (0..parties).map(offset).collect();
        assert!(offsets.iter().all(|offset| offset.count_ones() > 20));

        // Were pads to cancel, over rows, parties or gates, such sums would be made of offsets.
        let is_offsets = |block: Block| {
            let sum = |subset: usize| {
                (0..parties).fold(0, |sum, j| sum ^ times(subset >> j & 1 == 1, offsets[j]))
            };
            (0..1 << parties).any(|subset| sum(subset) == block)
        };
        let garbling = &ended[0].output;
        let block = |gate: usize, row: usize, owner: usize| {
            garbling.table[(ROWS * gate + row) * parties + owner]
        };
        assert!(!is_offsets(
            (0..ROWS).fold(0, |sum, row| sum ^ block(0, row, 0))
        ));
        for row in 1..ROWS {
            let difference = |gate, owner| block(gate, 0, owner) ^ block(gate, row, owner);
            assert!(!is_offsets(difference(0, 0)));
            assert!(!is_offsets(difference(0, 0) ^ difference(0, 1)));
            assert!(!is_offsets(difference(0, 0) ^ difference(1, 0)));
        }
        assert!(!is_offsets(block(0, 1, 0) ^ block(0, 2, 0)));

        let hidden_ones = garbling
            .wires
            .output_masks
            .iter()
            .filter(|&&mask| mask)
            .count();
        assert!(
            (24..=104).contains(&hidden_ones),
            "inner wires have hidden bits"
        );
    }
}

#[test]
fn doubling_reduces_by_the_field_polynomial() {
    assert_eq!(
        [pad_key(1 << 127, 0), pad_key(0, 1 << 127), pad_key(1, 1)],
        [0x87, 0x10e, 6]
    );
}
