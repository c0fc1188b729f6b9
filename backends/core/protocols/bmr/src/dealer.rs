//! How party 0, as the dealer, hands out a garbled circuit. It knows every secret.

use weir_party::{Party, Result};
use zeroize::Zeroizing;

use crate::scheme::{Block, Scheme, WireSecrets};
use crate::session::Session;
use crate::table::{receive_blocks, receive_rows, send_blocks};
use crate::values::{pack, receive_bits};

pub const DEALER: usize = 0;

/// Gates in a batch, so that the others hear from the dealer often.
pub fn batch_gates(scheme: &impl Scheme) -> usize {
    let layout = scheme.layout();
    (2_000_000 / layout.gate_nanos)
        .clamp(8, 4096)
        .next_multiple_of(8)
}

/// Sends the dealer's `rows` to all, or takes them.
pub fn hand_out_rows(party: &Party, scheme: &impl Scheme, rows: &mut [Block]) -> Result<()> {
    match party.id() {
        DEALER => party
            .peers()
            .try_for_each(|peer| send_blocks(party, peer, rows)),
        _ => receive_rows(party, DEALER, scheme, rows),
    }
}

/// As the dealer, who has the hidden bits `masks` of all wires: sends each process its secrets.
pub fn send_wires(
    party: &Party,
    session: &Session,
    masks: &[bool],
    mut labels_of: impl FnMut(usize) -> Zeroizing<Vec<Block>>,
) -> Result<WireSecrets> {
    let mut secrets_of = |process| WireSecrets {
        input_labels: labels_of(process),
        input_masks: Zeroizing::new(session.wires_of(process).map(|wire| masks[wire]).collect()),
        output_masks: (session.circuit.output_wires().map(|wire| masks[wire])).collect(),
    };
    for peer in party.peers() {
        let secrets = secrets_of(peer);
        send_blocks(party, peer, &secrets.input_labels)?;
        party.send(peer, &pack(&secrets.input_masks))?;
        party.send(peer, &pack(&secrets.output_masks))?;
    }
    Ok(secrets_of(DEALER))
}

/// Takes this party's secrets, with individual labels of `width` blocks.
pub fn receive_wires(party: &Party, session: &Session, width: usize) -> Result<WireSecrets> {
    let mut input_labels = Zeroizing::new(vec![0; 2 * width * session.circuit.input_wires()]);
    receive_blocks(party, DEALER, &mut input_labels)?;
    Ok(WireSecrets {
        input_labels,
        input_masks: receive_bits(party, DEALER, session.wires_of(party.id()).count())?.into(),
        output_masks: receive_bits(party, DEALER, session.circuit.output_wires().count())?,
    })
}
