//! Unbounded fan-in multiplication in a constant number of rounds, after Bar-Ilan and Beaver.
//!
//! A row is M²·Π m_i, where M is shared by addition and party i knows m_i. The parties share random
//! r_0, …, r_{n−2}, and set r_{n−1} = M. Party i learns t_i = r_i / r_{i−1} alone, so Π t_i = M.
//! Then the m_i·t_i² are uniform but for their product, and may be opened.

use rug::Integer;
use weir_party::{Party, Prg, Result};

use crate::sharing::{BigPrime, Bounds, Field, Multiplier, Products};

/// A party's t_i, before the division.
pub struct Fraction {
    pub numerator: Integer,
    pub denominator: Integer,
}

/// This party's factor t_i of each value, from its additive `shares` of at most `share_bits` bits.
pub fn to_factors(
    party: &Party,
    multiplier: &mut Multiplier,
    field: &BigPrime,
    shares: Vec<Integer>,
    share_bits: u32,
) -> Result<Vec<Fraction>> {
    let (own, count, mut prg) = (party.id(), shares.len(), Prg::from_os());
    let links = party.parties() - 2;
    let mut chain = field.random(&mut prg, links * count);
    chain.extend(shares);
    let widest = if links == 0 {
        share_bits
    } else {
        share_bits.max(field.bits())
    };

    // Party 0 is to learn r_0, so it draws z = 1/r_0 itself. Then t_1 = z·r_1.
    let z = if own == 0 {
        field.random(&mut prg, count)
    } else {
        vec![Integer::new(); count]
    };
    let (first, bounds) = (
        &chain[..count],
        Bounds {
            scalar_bits: field.bits(),
            vector_bits: widest,
            holder: Some(0),
        },
    );
    let mut parts =
        vec![multiplier.integers(party, field, &Products::pairwise(&z, first), bounds)?];

    // From party 2 on, a shared random s_i hides all but the ratio of s_i·r_i and s_i·r_{i−1}.
    if links > 0 {
        let blinds = field.random(&mut prg, links * count);
        let scalars: Vec<Integer> = blinds
            .chunks(count)
            .flat_map(|link| [link, link].concat())
            .collect();
        let products = Products {
            scalars: &scalars,
            vectors: &chain,
            width: 1,
            vector_of: &|index| index - index / (2 * count) * count,
        };
        let blinded = multiplier.integers(
            party,
            field,
            &products,
            Bounds {
                holder: None,
                ..bounds
            },
        )?;
        parts.extend(blinded.chunks(2 * count).map(<[_]>::to_vec));
    }

    for peer in party.peers().filter(|&peer| peer > 0) {
        party.send(peer, &field.encode(&parts[peer - 1]))?;
    }
    let ones = || vec![Integer::from(1); count];
    let (denominators, numerators) = match own {
        0 => (z, ones()),
        _ => {
            let mut opened = parts.swap_remove(own - 1);
            field.collect(party, &mut opened)?;
            let numerators = opened.split_off(opened.len() - count);
            (if own == 1 { ones() } else { opened }, numerators)
        }
    };
    let fraction = |(numerator, denominator)| Fraction {
        numerator,
        denominator,
    };
    Ok(numerators
        .into_iter()
        .zip(denominators)
        .map(fraction)
        .collect())
}
