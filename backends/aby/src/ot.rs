//! The OT engine on ABY's base OTs and IKNP extension.

use std::collections::BTreeMap;

use bytemuck::{cast_slice, cast_slice_mut};
use cxx::UniquePtr;
use weir_ot::{OtEngine, OtLink, OtSession, ROW, Row, Variant};
use weir_party::{Error, Party, Prg, Result};
use zeroize::Zeroizing;

use crate::bridge::{self, Extension, converse, failed};

/// ABY's base OTs give SHA-256 digests.
const BASE_STRING_BYTES: usize = 32;

/// ABY's OT extension, against passive parties.
pub struct AbyOt;

impl OtEngine for AbyOt {
    fn variant(&self, wanted: Variant) -> Variant {
        Variant {
            active: wanted.active,
            ..Variant::IKNP
        }
    }

    fn connect(&self, party: &Party, variant: Variant) -> Result<Box<dyn OtSession>> {
        if variant.active {
            return Err(Error::Unsupported(
                "ABY has no sound OT against active parties".into(),
            ));
        }
        Ok(Box::new(Session::connect(party)?))
    }
}

/// The peers, in an order in which every party is busy at once. ABY talks to one at a time.
pub(crate) fn in_turn(party: &Party) -> impl Iterator<Item = usize> {
    let (id, parties) = (party.id(), party.parties());
    // In turn t, the pairs whose numbers sum to t meet.
    let peers = (0..parties).map(move |turn| (turn + parties - id) % parties);
    peers.filter(move |&peer| peer != id)
}

/// The base OTs with each peer.
pub(crate) struct Session(BTreeMap<usize, BaseOts>);

struct BaseOts {
    pairs: Zeroizing<Vec<u8>>,
    choices: Zeroizing<Vec<u8>>,
    chosen: Zeroizing<Vec<u8>>,
}

impl Session {
    pub fn connect(party: &Party) -> Result<Self> {
        let with_peer = |peer| {
            let mut base = BaseOts {
                pairs: vec![0; 2 * ROW * BASE_STRING_BYTES].into(),
                choices: Prg::from_os().vector(ROW / 8).into(),
                chosen: vec![0; ROW * BASE_STRING_BYTES].into(),
            };
            for sends in [party.id() < peer, party.id() > peer] {
                converse(party, peer, |wire| match sends {
                    true => bridge::send_base(wire, &mut base.pairs),
                    false => bridge::receive_base(wire, &base.choices, &mut base.chosen),
                })?;
            }
            Ok((peer, base))
        };
        in_turn(party)
            .map(with_peer)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// The OTs with `peer` from number `first_ot` on. No number may be used twice in one direction.
    pub fn extension(&self, peer: usize, first_ot: u64) -> Result<UniquePtr<Extension>> {
        let base = &self.0[&peer];
        bridge::new_extension(&base.pairs, &base.choices, &base.chosen, first_ot).map_err(failed)
    }
}

impl OtSession for Session {
    fn link(&self, _: &Party, peer: usize, number: u32) -> Result<Box<dyn OtLink>> {
        let too_many = |_| Error::Unsupported("ABY's engine has at most 2^16 links".into());
        let first_ot = u64::from(u16::try_from(number).map_err(too_many)?) << 48;
        let extension = self.extension(peer, first_ot)?;
        Ok(Box::new(Link { extension, peer }))
    }
}

struct Link {
    extension: UniquePtr<Extension>,
    peer: usize,
}

impl OtLink for Link {
    fn choose(
        &mut self,
        party: &Party,
        choices: &[u128],
        sink: &mut dyn FnMut(usize, &Row),
    ) -> Result<()> {
        let mut pads: Vec<Row> = bytemuck::zeroed_vec(choices.len());
        converse(party, self.peer, |wire| {
            self.extension
                .pin_mut()
                .choose(wire, cast_slice(choices), cast_slice_mut(&mut pads))
        })?;
        for (row, pads) in pads.iter().enumerate() {
            sink(row, pads);
        }
        Ok(())
    }

    fn offer(
        &mut self,
        party: &Party,
        rows: usize,
        sink: &mut dyn FnMut(usize, &Row, &Row),
    ) -> Result<()> {
        let [mut zeros, mut ones]: [Vec<Row>; 2] = [rows; 2].map(bytemuck::zeroed_vec);
        converse(party, self.peer, |wire| {
            self.extension.pin_mut().offer(
                wire,
                cast_slice_mut(&mut zeros),
                cast_slice_mut(&mut ones),
            )
        })?;
        for (row, (zeros, ones)) in zeros.iter().zip(&ones).enumerate() {
            sink(row, zeros, ones);
        }
        Ok(())
    }
}
