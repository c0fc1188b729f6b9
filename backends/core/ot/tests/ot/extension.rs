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
        ..Variant::SOFTSPOKEN.checked()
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

#[test]
fn leaf_streams_agree_but_at_the_offset_and_differ_between_links() {
    let run = weir_testkit::run(2, |party| {
        let session = Session::connect(party, Variant::SOFTSPOKEN, 0x5c)?;
        let first_blocks = |leaves: Vec<Prg>| {
            leaves
                .into_iter()
                .map(|mut leaf| leaf.random())
                .collect::<Vec<u128>>()
        };
        let link = |number| {
            Ok(session
                .leaf_streams(1 - party.id(), number, 2)?
                .map(first_blocks))
        };
        (0..2).map(link).collect::<Result<Vec<_>>>()
    });
    let ([whole, _], [_, punctured]) = (&run[0].output[0], &run[1].output[0]);
    let unknown: Vec<_> = (0..32)
        .filter(|&leaf| whole[leaf] != punctured[leaf])
        .collect();
    assert_eq!(unknown, [0xc, 16 + 0x5]);
    assert!(looks_random(bytemuck::cast_slice(
        &[whole.clone(), run[0].output[1][0].clone()].concat()
    )));
}

#[test]
fn ots_of_four_give_the_chosen_pad_and_hide_the_choice_and_the_other_pads() {
    let mut choices: Vec<[u128; 2]> = Prg::from_seed(&[2; 32]).vector(70);
    choices[..40].fill([0; 2]);
    let (network, log) = tapped();
    let run = network.run(|party| {
        let session = SoftSpoken.connect(party, Variant::SOFTSPOKEN.with_four())?;
        let (mut link, mut chosen, mut offered) = (
            session.link(party, 1 - party.id(), 0)?,
            Vec::new(),
            Vec::new(),
        );
        // Both kinds of OT draw on the same trees, and must never share a counter.
        for choices in [&choices[..3], &choices[3..]] {
            link.choose_of_four(party, choices, &mut |_, row| chosen.push(*row))?;
            link.choose(party, &[0; 20], &mut |_, _| {})?;
            link.offer_of_four(party, choices.len(), &mut |_, pads| offered.push(*pads))?;
            link.offer(party, 20, &mut |_, _, _| {})?;
        }
        Ok((chosen, offered))
    });
    let (chosen, offered) = (&run[0].output.0, &run[1].output.1);
    let mut differences = Vec::new();
    for (row, j) in (0..choices.len()).flat_map(|row| (0..128).map(move |j| (row, j))) {
        let [x, y] = choices[row].map(|bits| (bits >> j & 1) as usize);
        let [a, b, c, d] = [0, 1, 2, 3].map(|choice| offered[row][choice][j]);
        assert_eq!(chosen[row][j], [a, b, c, d][x + 2 * y]);
        differences.extend([a ^ b, a ^ c, a ^ d, a ^ b ^ c ^ d]);
    }
    assert!(looks_random(bytemuck::cast_slice(&differences)));
    assert!(looks_random(&log.lock()[2..].concat()));
}

#[test]
fn ots_of_four_need_their_own_passive_variant() {
    let refusal = |variant| {
        let run = weir_testkit::Network::new(2).try_run(|party| {
            let mut link = SoftSpoken
                .connect(party, variant)?
                .link(party, 1 - party.id(), 0)?;
            link.choose_of_four(party, &[[0; 2]], &mut |_, _| {})
        });
        run[0].as_ref().unwrap_err().to_string()
    };
    assert!(refusal(Variant::SOFTSPOKEN).contains("has no 1-out-of-4"));
    assert!(refusal(Variant::SOFTSPOKEN.with_four().checked()).contains("no checks"));
}
