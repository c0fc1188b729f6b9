//! The batched MAC check: steps 5 to 7 of Figure 4, ending in SingleCheck (Figure 6).

use weir_cyclotomic::{Wide, threads};
use weir_party::{Party, Prg, Result, toss_coin};
use weir_shares::{Domain, PowerOfTwo, Share, check_opened, receive_opening, send_opening};

use crate::parameters::Widths;
use crate::setup::Session;
use crate::shared::{Shared, product};

/// Words of the widest share, k + 2s + δ bits.
const WORDS: usize = 5;

/// r₀ + 2^k·r₁ + 2^2k·r₂, of the three values from position `first`. It is uniform modulo
/// 2^(k + 2s + δ).
pub fn wide_mask(authenticated: &Shared, first: usize, widths: Widths) -> Shared {
    let mut mask = authenticated.slice(first..first + 1);
    for i in 1..3 {
        let r = authenticated.slice(first + i..first + i + 1);
        mask.add(&r.map(|shares| shares.shifted_up(i as u32 * widths.value)));
    }
    mask
}

/// Aborts unless all of `shares` are authenticated, in all but their top s bits. `mask` is one
/// uniform value of their width.
pub fn check_macs(
    party: &Party,
    session: &Session,
    shares: &[&Shared],
    mask: &Shared,
) -> Result<()> {
    check_combinations(party, session, shares, mask, |shared, coins| {
        let weights = Wide::random(coins, shared.value.len(), session.mac_key.bits());
        shared.map(|shares| product(shares, &weights).total())
    })
}

/// The same for the top bits too. One combination loses an error in the top bit to every even
/// weight, so this checks the sum of a random subset for each of `masks`, up to 64.
pub fn check_every_bit(
    party: &Party,
    session: &Session,
    shares: &[&Shared],
    masks: &Shared,
) -> Result<()> {
    check_combinations(party, session, shares, masks, |shared, coins| {
        let members = coins.vector(shared.value.len());
        let sums = shared.map(|shares| shares.subset_sums(&members));
        sums.slice(0..masks.value.len())
    })
}

/// Tosses a coin, adds to `masks` what `combine` makes of each of `shares`, opens that and checks it.
fn check_combinations(
    party: &Party,
    session: &Session,
    shares: &[&Shared],
    masks: &Shared,
    combine: impl Fn(&Shared, &mut Prg) -> Shared + Sync,
) -> Result<()> {
    let coin = toss_coin(party)?;
    let combinations = threads::map(party, shares.len(), |index| {
        let mut coins = Prg::derive(&coin, "mac check", index as u64);
        Ok(combine(shares[index], &mut coins))
    })?;
    let mut y = masks.clone();
    combinations.iter().for_each(|part| y.add(part));

    let domain = &PowerOfTwo::<WORDS>::new(y.value.bits() as usize);
    let element = |wide: &Wide, i| domain.read_words(&wide.slice(i..i + 1).to_words());
    let share = |i| Share {
        value: element(&y.value, i),
        mac: element(&y.mac, i),
    };
    let mut openings: Vec<_> = (0..y.value.len()).map(share).collect();
    send_opening(party, domain, &openings)?;
    receive_opening(party, domain, &mut openings)?;
    check_opened(party, domain, element(&session.mac_key, 0), &openings)
}
