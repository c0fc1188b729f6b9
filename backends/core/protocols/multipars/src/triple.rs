//! Triple (Figure 4): authenticated triples without sacrificing.

use weir_cyclotomic::{Wide, threads};
use weir_party::{Party, Result};

use crate::auth::auth;
use crate::check::{check_macs, wide_mask};
use crate::setup::Session;
use crate::shared::{Shared, Triples, product};
use crate::truncate::truncate;
use crate::vole::{self, Factor};

/// One instance for each of `factors`, which hold the \[a\]ᵢ of step 1. The instances share their
/// proofs, their checks and their rounds.
pub fn triple(party: &Party, session: &Session, factors: Vec<Factor>) -> Result<Vec<Triples>> {
    let (wide, mask) = wide_triples(party, session, factors)?;
    checked_truncation(party, session, wide, &mask)
}

/// Steps 1 to 7. Also returns a spare mask of k + s bits.
pub fn wide_triples(
    party: &Party,
    session: &Session,
    factors: Vec<Factor>,
) -> Result<(Vec<Triples>, Shared)> {
    let parameters = &session.tables.parameters;
    let (widths, capacity) = (parameters.widths, parameters.slots.capacity());

    // Steps 1 and 2. The masks follow b.
    let authenticated = auth(party, session, factors.len(), |pieces| pieces.sum())?;
    let mask = wide_mask(&authenticated[0], capacity, widths);
    let spare = authenticated[0].slice(capacity + 3..capacity + 4);
    let b: Vec<Shared> = (authenticated.into_iter())
        .map(|shared| shared.slice(0..capacity))
        .collect();

    // Step 3.
    let ciphertexts = vole::send_factors(party, session, &factors)?;
    let a: Vec<Wide> = (factors.into_iter())
        .map(|factor| factor.values.shifted_up(widths.tweak))
        .collect();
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

/// Step 8. Truncation's own check misses a lie about the top revealed bit in one run of four, and
/// that leaves wrong MACs on a and c. So those are checked again.
pub fn checked_truncation(
    party: &Party,
    session: &Session,
    wide: Vec<Triples>,
    mask: &Shared,
) -> Result<Vec<Triples>> {
    let triples = truncate(party, session, wide)?;
    let shares: Vec<_> = triples.iter().flat_map(|t| [&t.a, &t.c]).collect();
    check_macs(party, session, &shares, mask)?;
    Ok(triples)
}
