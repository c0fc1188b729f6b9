//! Figure 2: EncCommit against a covert adversary.
//!
//! Each of the c runs holds `count` ciphertexts. It is announced by their hashes, and only the
//! closed run is then sent. Under `preset: paper` a run is announced by its ciphertexts.

use std::sync::OnceLock;

use weir_party::{Party, Prg, Result, Seed};
use zeroize::Zeroizing;

use super::{CHANGED, Committed, Encryptor, STRAYED, blame};
use crate::bgv;
use crate::seeds::{CommittedSeeds, digest};
use crate::stream::{check_each, exchange_on_threads};

/// The memory in which a party keeps its runs, to spare it making the closed one again.
const KEPT_BYTES: usize = 128 << 20;

pub fn commit<T: Send, const W: usize>(
    party: &Party,
    encryptor: Encryptor<W>,
    count: usize,
    prg: &mut Prg,
    convert: impl Fn(Committed<W>) -> T + Sync,
) -> Result<Vec<T>> {
    let committed = CommittedSeeds::commit(party, encryptor.bgv.parameters.scheme.covert, prg)?;
    let seeds = Zeroizing::new(committed.own().to_vec());
    cut_and_choose(party, encryptor, count, committed, &seeds, convert)
}

/// Steps 2(b) to 7, in which this party follows `seeds`.
pub fn cut_and_choose<T: Send, const W: usize>(
    party: &Party,
    encryptor: Encryptor<W>,
    count: usize,
    mut committed: CommittedSeeds,
    seeds: &[Seed],
    convert: impl Fn(Committed<W>) -> T + Sync,
) -> Result<Vec<T>> {
    let (bgv, bytes) = (encryptor.bgv, encryptor.bgv.ciphertext_bytes());
    let whole = bgv.parameters.is_paper();
    let encrypt = |seed: &Seed, index| encryptor.encrypt(&encryptor.witness(seed, index));
    let announce = |ciphertext: &[u8]| match whole {
        true => ciphertext.to_vec(),
        false => digest(ciphertext).to_vec(),
    };

    let (total, peers) = (seeds.len() * count, party.peers());
    let kept = vec![
        OnceLock::new();
        if whole {
            0
        } else {
            total.min(KEPT_BYTES / bytes)
        }
    ];
    let make = |at: usize| {
        let ciphertext = encrypt(&seeds[at / count], at % count);
        Ok(match kept.get(at) {
            Some(slot) => announce(slot.get_or_init(|| ciphertext)),
            None => announce(&ciphertext),
        })
    };
    let announcement_bytes = if whole { bytes } else { size_of::<Seed>() };
    let announced = exchange_on_threads(party, total, announcement_bytes, make, |_, all| Ok(all))?;
    for message in announced.iter().flatten() {
        committed.broadcast.note(party, message);
    }

    let (closed, opened) = committed.open_all_but_one(party)?;
    check_each(party, opened.len() * count, |at| {
        let ((run, seeds), index) = (&opened[at / count], at % count);
        let heard = &announced[run * count + index];
        let cheated = |&peer: &usize| announce(&encrypt(&seeds[peer], index)) != heard[peer];
        blame(peers.clone().find(cheated), STRAYED)
    })?;

    let finish = |index: usize, messages: &[Vec<u8>]| {
        let unpack = |sender: usize| bgv::unpack(&bgv.fresh, sender, &messages[sender]);
        Ok(convert(Committed {
            message: bgv.switch_message(encryptor.witness(&seeds[closed], index).message),
            ciphertexts: (0..messages.len()).map(unpack).collect::<Result<_>>()?,
        }))
    };
    let announced = &announced[closed * count..][..count];
    if whole {
        return (0..count).map(|at| finish(at, &announced[at])).collect();
    }
    let make = |index: usize| {
        let kept = kept.get(closed * count + index).and_then(OnceLock::get);
        Ok(kept.map_or_else(|| encrypt(&seeds[closed], index), Vec::clone))
    };
    exchange_on_threads(party, count, bytes, make, |index, messages| {
        let cheated = |&peer: &usize| announce(&messages[peer]) != announced[index][peer];
        blame(peers.clone().find(cheated), CHANGED)?;
        finish(index, &messages)
    })
}
