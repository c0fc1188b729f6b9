use std::collections::HashSet;

use weir_ot::{OtEngine, Row, Session, SoftSpoken, Variant};
use weir_party::{Party, Prg, Result};

use crate::{looks_random, tapped};

const VARIANTS: [Variant; 5] = [
    Variant::IKNP,
    Variant::IKNP.checked(),
    Variant::SOFTSPOKEN,
    Variant::SOFTSPOKEN.checked(),
    Variant {
        field_bits: 8,
        active: true,
    },
];

#[derive(Debug, Default)]
pub struct Pads {
    chosen: Vec<Row>,
    offered: Vec<[Row; 2]>,
}

/// Each batch runs on two links, with all batches of a link in flight at once.
pub fn random_ots(party: &Party, variant: Variant, batches: &[&[u128]]) -> Result<Pads> {
    let (session, mut pads) = (SoftSpoken.connect(party, variant)?, Pads::default());
    for number in 0..2 {
        let mut link = session.link(party, 1 - party.id(), number)?;
        for choices in batches {
            link.choose(party, choices, &mut |_, row| pads.chosen.push(*row))?;
        }
        for choices in batches {
            link.offer(party, choices.len(), &mut |_, zeros, ones| {
                pads.offered.push([*zeros, *ones])
            })?;
        }
    }
    Ok(pads)
}

#[test]
fn random_ots_give_the_chosen_pad_and_no_common_offset() {
    let choices: Vec<u128> = Prg::from_seed(&[1; 32]).vector(1 + 16 + 127 + 130);
    let batches = [
        &choices[..1],
        &choices[1..17],
        &[],
        &choices[17..144],
        &choices[144..],
    ];
    for variant in VARIANTS {
        let run = weir_testkit::run(2, |party| random_ots(party, variant, &batches));
        let (chosen, offered) = (&run[0].output.chosen, &run[1].output.offered);
        assert_eq!(
            (chosen.len(), offered.len()),
            (2 * choices.len(), 2 * choices.len())
        );
        let mut offsets = HashSet::new();
        for ((chosen, pair), choices) in chosen.iter().zip(offered).zip(choices.iter().cycle()) {
            for j in 0..128 {
                assert_eq!(
                    chosen[j],
                    pair[(choices >> j & 1) as usize][j],
                    "{variant:?}"
                );
                // Without the hash, every pair would differ by the sender's offset.
                assert!(offsets.insert(pair[0][j] ^ pair[1][j]), "{variant:?}");
            }
        }
    }
}

#[test]
fn messages_hide_constant_choices() {
    for variant in VARIANTS {
        let (network, log) = tapped();
        network.run(|party| random_ots(party, variant, &[&[0; 130], &[0; 20]]));
        // Past the base OTs: the trees' masked sums, corrections, and the checks' masked hashes.
        let sent = log.lock()[2..].concat();
        assert!(looks_random(&sent), "{variant:?}");
    }
}

#[test]
fn correlated_ots_differ_by_one_offset_towards_every_peer() {
    let delta = |party: usize| Prg::from_seed(&[party as u8; 32]).random::<u128>();
    let choices: Vec<u128> = Prg::from_seed(&[9; 32]).vector(21);
    let run = weir_testkit::run(3, |party| {
        let session = Session::connect(party, Variant::SOFTSPOKEN, delta(party.id()))?;
        let mut rows = vec![[Vec::new(), Vec::new()]; 3];
        for peer in party.peers() {
            let (mut link, [chosen, offered]) = (session.extension(peer, 0)?, &mut rows[peer]);
            link.choose_correlated(party, &choices, &mut |_, row| chosen.extend(*row))?;
            link.offer_correlated(party, choices.len(), &mut |_, row| offered.extend(*row))?;
            assert!(session.extension(peer, 0).is_err());
        }
        Ok(rows)
    });
    for (sender, receiver) in [(0, 1), (0, 2), (2, 0), (2, 1)] {
        let (t, q) = (
            &run[receiver].output[sender][0],
            &run[sender].output[receiver][1],
        );
        let offset = delta(sender);
        assert!((0..21 * 128).all(|j| t[j] ^ q[j] == (choices[j / 128] >> (j % 128) & 1) * offset));
    }
}
