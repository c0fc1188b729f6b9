//! Figure 2: EncCommit against a covert adversary.
//!
//! Each of the c runs holds `count` ciphertexts. It is announced by their hashes, and only the
//! closed run is then sent. Under `preset: paper` a run is announced by its ciphertexts.

use weir_party::{Party, Prg, Result, Seed};
use zeroize::Zeroizing;

use super::{CHANGED, Committed, Encryptor, STRAYED, blame};
use crate::bgv;
use crate::seeds::{CommittedSeeds, digest};
use crate::stream::{check_each, exchange_each};

/// The memory in which a party keeps its runs, to spare it making the closed one again.
const KEPT_BYTES: usize = 128 << 20;

pub fn commit<T, const W: usize>(
    party: &Party,
    encryptor: Encryptor<W>,
    count: usize,
    prg: &mut Prg,
    convert: impl Fn(Committed<W>) -> T,
) -> Result<Vec<T>> {
    let committed = CommittedSeeds::commit(party, encryptor.bgv.parameters.scheme.covert, prg)?;
    let seeds = Zeroizing::new(committed.own().to_vec());
    cut_and_choose(party, encryptor, count, committed, &seeds, convert)
}

/// Steps 2(b) to 7, in which this party follows `seeds`.
pub fn cut_and_choose<T, const W: usize>(
    party: &Party,
    encryptor: Encryptor<W>,
    count: usize,
    mut committed: CommittedSeeds,
    seeds: &[Seed],
    convert: impl Fn(Committed<W>) -> T,
) -> Result<Vec<T>> {
    let (bgv, bytes) = (encryptor.bgv, encryptor.bgv.ciphertext_bytes());
    let whole = bgv.parameters.is_paper();
    let encrypt = |seed: &Seed, index| encryptor.encrypt(&encryptor.witness(seed, index));
    let announce = |ciphertext: &[u8]| match whole {
        true => ciphertext.to_vec(),
        false => digest(ciphertext).to_vec(),
    };

    let mut kept = Vec::new();
    let room = if whole { 0 } else { KEPT_BYTES / bytes } / party.threads();
    let make = |at: usize| {
        let ciphertext = encrypt(&seeds[at / count], at % count);
        let announcement = announce(&ciphertext);
        kept.extend((at < room).then_some(ciphertext));
        Ok(announcement)
    };
    let note = |_, messages: Vec<Vec<u8>>| {
        (messages.iter()).for_each(|message| committed.broadcast.note(party, message));
        Ok(messages)
    };
    let announcement_bytes = if whole { bytes } else { size_of::<Seed>() };
    let announced = exchange_each(party, seeds.len() * count, announcement_bytes, make, note)?;

    let (closed, opened) = committed.open_all_but_one(party)?;
    check_each(party, opened.len() * count, |at| {
        let ((run, seeds), index) = (&opened[at / count], at % count);
        let heard = &announced[run * count + index];
        let cheated = |&peer: &usize| announce(&encrypt(&seeds[peer], index)) != heard[peer];
        let cheater = party.peers().find(cheated);
        blame(cheater, STRAYED)
    })?;

    let finish = |index: usize, messages: &[Vec<u8>]| {
        let unpack = |sender: usize| bgv::unpack(&bgv.fresh, sender, &messages[sender]);
        Ok(convert(Committed {
            message: bgv.switch_message(encryptor.witness(&seeds[closed], index).message),
            ciphertexts: (0..party.parties()).map(unpack).collect::<Result<_>>()?,
        }))
    };
    let announced = &announced[closed * count..][..count];
    if whole {
        return (0..count).map(|at| finish(at, &announced[at])).collect();
    }
    let make = |index: usize| match kept.get_mut(closed * count + index) {
        Some(ciphertext) => Ok(std::mem::take(ciphertext)),
        None => Ok(encrypt(&seeds[closed], index)),
    };
    exchange_each(party, count, bytes, make, |index, messages| {
        let cheated = |&peer: &usize| announce(&messages[peer]) != announced[index][peer];
        blame(party.peers().find(cheated), CHANGED)?;
        finish(index, &messages)
    })
}
