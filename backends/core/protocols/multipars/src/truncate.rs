//! Trunc (Figure 5): removes the low bits of a, which a selective failure may have revealed.

use weir_cyclotomic::{Wide, threads};
use weir_party::{Error, Party, Prg, Result, broadcast, commit_and_open, toss_coin};

use crate::setup::Session;
use crate::shared::{Shared, Triples, product};

/// From triples modulo 2^(k + 2s + δ) to triples modulo 2^(k + s).
pub fn truncate(party: &Party, session: &Session, wide: Vec<Triples>) -> Result<Vec<Triples>> {
    let widths = session.tables.parameters.widths;
    let low_bits = widths.truncated();

    // Step 1. The δ bits below these are zero.
    let low = |t: &Triples| t.a.value.resized(low_bits).shifted_down(widths.tweak);
    let revealed = open_sums(party, &wide.iter().map(low).collect::<Vec<_>>(), broadcast)?;

    // Step 2: the MAC of â, then ĉ and its MAC.
    let hatted = threads::map(party, wide.len(), |i| {
        let Triples { a, b, c } = &wide[i];
        let sum = revealed[i].shifted_up(widths.tweak).resized(widths.wide());
        let mut hatted = [a.mac.clone(), c.value.clone(), c.mac.clone()];
        for (share, factor) in hatted.iter_mut().zip([&*session.mac_key, &b.value, &b.mac]) {
            share.subtract(&product(&sum, factor));
        }
        Ok(hatted)
    })?;

    // Steps 3 to 5.
    let carries = carries_of_zero(party, &hatted, low_bits)?;

    // Step 6.
    let first = party.id() == 0;
    threads::map(party, wide.len(), |i| {
        let [mac_a, value, mac] = [0, 1, 2].map(|part| {
            let mut share = hatted[i][part].shifted_down(low_bits);
            if first {
                share.add(&carries[3 * i + part]);
            }
            share
        });
        let a = Shared {
            value: wide[i].a.value.shifted_down(low_bits),
            mac: mac_a,
        };
        let b = wide[i].b.map(|shares| shares.resized(widths.share()));
        let c = Shared { value, mac };
        Ok(Triples { a, b, c })
    })
}

/// Aborts unless the low `bits` bits of all `shares` sum to zero, and returns what they carry.
///
/// Figure 5 commits to those bits and opens them. This opens only their sums over 64 random
/// subsets, which all miss a sum that is not zero with probability 2^-64, and the top log N of them.
/// The others of all parties are together less than one carry, so the top ones are rounded up.
fn carries_of_zero(party: &Party, shares: &[[Wide; 3]], bits: u32) -> Result<Vec<Wide>> {
    let (shares, coin) = (shares.as_flattened(), toss_coin(party)?);
    let top_bits = party.parties().next_power_of_two().ilog2();
    let parts = threads::map(party, shares.len(), |index| {
        let low = shares[index].resized(bits);
        let members = Prg::derive(&coin, "truncation", index as u64).vector(low.len());
        Ok((low.shifted_down(bits - top_bits), low.subset_sums(&members)))
    })?;
    let (mut own, subset_sums): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let mut total = Wide::zero(subset_sums[0].len(), bits);
    subset_sums.iter().for_each(|sums| total.add(sums));
    own.push(total);

    let mut sums = open_sums(party, &own, commit_and_open)?;
    if !sums
        .pop()
        .is_some_and(|total| total.resized(bits).is_zero())
    {
        return Err(Error::Abort("the truncation check failed".into()));
    }
    let round_up = |mut sum: Wide| {
        sum.add(&Wide::small(sum.len(), top_bits, |ones| ones.fill(-1)));
        sum.shifted_down(top_bits)
    };
    Ok(sums.into_iter().map(round_up).collect())
}

/// Publishes `own` by `open`, and returns the sums over all parties, as integers.
fn open_sums(
    party: &Party,
    own: &[Wide],
    open: impl Fn(&Party, &[u8]) -> Result<Vec<Vec<u8>>>,
) -> Result<Vec<Wide>> {
    let mut message = Vec::new();
    own.iter().for_each(|vector| vector.encode(&mut message));
    let messages = open(party, &message)?;
    let carry_bits = party.parties().ilog2() + 1;
    let mut sums: Vec<Wide> = own
        .iter()
        .map(|x| x.resized(x.bits() + carry_bits))
        .collect();
    for peer in party.peers() {
        let mut bytes = &messages[peer][..];
        for (sum, own) in sums.iter_mut().zip(own) {
            let term = Wide::decode(own.len(), own.bits(), &mut bytes);
            sum.add(&term.map_err(weir_lattice::Error::sent_by(peer))?);
        }
    }
    Ok(sums)
}
