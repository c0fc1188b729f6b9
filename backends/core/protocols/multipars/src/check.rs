//! The batched MAC check: steps 5 to 7 of Figure 4, ending in SingleCheck (Figure 6).

use weir_cyclotomic::{Wide, threads};
use weir_party::{Party, Prg, Result, broadcast, toss_coin};
use weir_shares::{Domain, PowerOfTwo, single_check};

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

/// Aborts unless all of `shares` are authenticated. `mask` is one uniform value of their width.
pub fn check_macs(
    party: &Party,
    session: &Session,
    shares: &[&Shared],
    mask: &Shared,
) -> Result<()> {
    let (coin, key_bits) = (toss_coin(party)?, session.mac_key.bits());
    let combinations = threads::map(party, shares.len(), |index| {
        let mut coins = Prg::derive(&coin, "mac check", index as u64);
        let weights = Wide::random(&mut coins, shares[index].value.len(), key_bits);
        Ok(shares[index].map(|shares| product(shares, &weights).total()))
    })?;
    let mut y = mask.clone();
    combinations.iter().for_each(|part| y.add(part));

    let domain = PowerOfTwo::<WORDS>::new(y.value.bits() as usize);
    let element = |single: &Wide| domain.read_words(&single.to_words());
    let mut opened = [Default::default()];
    let messages = broadcast(party, &domain.encode([element(&y.value)]))?;
    for (sender, message) in messages.iter().enumerate() {
        domain.add_message(sender, message, &mut opened)?;
    }
    let key = element(&session.mac_key);
    single_check(party, &domain, key, opened[0], element(&y.mac))
}
