//! Triple (Figure 4): authenticated triples without sacrificing.

use weir_cyclotomic::{Wide, threads};
use weir_party::{Party, Result};

use crate::auth::auth;
use crate::check::{check_every_bit, check_macs, wide_mask};
use crate::parameters::CHECK_MASKS;
use crate::setup::Session;
use crate::shared::{Shared, Triples, product};
use crate::truncate::truncate;
use crate::vole::{self, Factor};

/// One instance for each of `factors`, which hold the \[a\]ᵢ of step 1. The instances share their
/// proofs, their checks and their rounds.
pub fn triple(party: &Party, session: &Session, factors: Vec<Factor>) -> Result<Vec<Triples>> {
    let (wide, masks) = wide_triples(party, session, factors)?;
    checked_truncation(party, session, wide, &masks)
}

/// Steps 1 to 7. Also returns s spare masks of k + s bits.
pub fn wide_triples(
    party: &Party,
    session: &Session,
    factors: Vec<Factor>,
) -> Result<(Vec<Triples>, Shared)> {
    let widths = session.tables.parameters.widths;

    // The first message of step 3, which does not depend on b. Its proofs take much memory.
    let ciphertexts = vole::send_factors(party, session, &factors)?;
    let a: Vec<Wide> = (factors.into_iter())
        .map(|factor| factor.values.shifted_up(widths.tweak))
        .collect();

    // Steps 1 and 2.
    let count = CHECK_MASKS + widths.key as usize;
    let (b, masks) = b_and_masks(party, session, a.len(), count)?;
    let (mask, spare) = (
        wide_mask(&masks, 0, widths),
        masks.slice(CHECK_MASKS..count),
    );

    // Step 3.
    let pairwise = vole::multiply(party, session, ciphertexts, &b)?;

    // Step 4.
    let products = threads::map(party, a.len(), |i| {
        let own = [&*session.mac_key, &b[i].value, &b[i].mac];
        let mut sums = own.map(|factor| product(&a[i], factor));
        (sums.iter_mut().zip(&pairwise[i])).for_each(|(sum, pairwise)| sum.add(pairwise));
        Ok(sums)
    })?;
    drop(pairwise);
    let assemble = |((a, b), [mac_a, value, mac]): ((Wide, Shared), [Wide; 3])| Triples {
        a: Shared {
            value: a,
            mac: mac_a,
        },
        b,
        c: Shared { value, mac },
    };
    let wide: Vec<Triples> = a.into_iter().zip(b).zip(products).map(assemble).collect();

    // Steps 5 to 7.
    let shares: Vec<_> = wide.iter().flat_map(Triples::parts).collect();
    check_macs(party, session, &shares, &mask)?;
    Ok((wide, spare.map(|shares| shares.resized(widths.share()))))
}

/// Authenticates b for each instance, and at least `count` masks. Those fill the room after each b,
/// and one more vector if that is too little.
fn b_and_masks(
    party: &Party,
    session: &Session,
    instances: usize,
    count: usize,
) -> Result<(Vec<Shared>, Shared)> {
    let capacity = session.tables.packing.capacity();
    let len = session.tables.auth.parameters().dimension();
    let extra = usize::from(instances * (len - capacity) < count);
    let vectors = auth(party, session, instances + extra, |pieces| pieces.sum())?;
    let (mut b, mut masks) = (Vec::new(), vectors[0].slice(0..0));
    for (index, vector) in vectors.into_iter().enumerate() {
        if index < instances {
            b.push(vector.slice(0..capacity));
            masks = masks.followed_by(&vector.slice(capacity..len));
        } else {
            masks = masks.followed_by(&vector);
        }
    }
    Ok((b, masks))
}

/// Step 8. Truncation's own check misses a lie about the top revealed bit in one run of four. That
/// leaves MACs that fit a + ½, and a product to match. So a and c are checked again, in every bit.
pub fn checked_truncation(
    party: &Party,
    session: &Session,
    wide: Vec<Triples>,
    masks: &Shared,
) -> Result<Vec<Triples>> {
    let triples = truncate(party, session, wide)?;
    let shares: Vec<_> = triples.iter().flat_map(|t| [&t.a, &t.c]).collect();
    check_every_bit(party, session, &shares, masks)?;
    Ok(triples)
}
