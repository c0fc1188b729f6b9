//! Unbounded fan-in multiplication.
//!
//! A row is M²·Π m_i, where M is shared by addition and party i knows m_i. Each party learns a t_i
//! alone, with Π t_i = M. Then the m_i·t_i² are uniform but for their product, and may be opened.
//!
//! One honest party's t_i is enough to hide M. So with an honest majority only the first ⌈n/2⌉
//! parties have one, and the others' is 1.

use rug::Integer;
use weir_party::{Party, Prg, Result};

use crate::sharing::{BigPrime, Bounds, Field, Holders, Multiplier, Products, Rounds};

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
    let [numerators, denominators] = match multiplier.rounds() {
        Rounds::Constant => by_chain(party, multiplier, field, shares, share_bits)?,
        Rounds::Growing => by_tree(party, multiplier, field, &shares, share_bits)?,
    };
    let fraction = |(numerator, denominator)| Fraction {
        numerator,
        denominator,
    };
    let pairs = numerators.into_iter().zip(denominators);
    Ok(pairs.map(fraction).collect())
}

/// Each party but the first draws z_i = 1/t_i. A tree gives shares of Π z_i, with one product
/// between any two of them, and party 0 is sent t_0 = M·Π z_i.
fn by_tree(
    party: &Party,
    multiplier: &mut Multiplier,
    field: &BigPrime,
    shares: &[Integer],
    share_bits: u32,
) -> Result<[Vec<Integer>; 2]> {
    let (own, parties, count) = (party.id(), party.parties(), shares.len());
    let zeros = vec![Integer::new(); count];
    let mut multiply = |left: &[Integer], right: &[Integer], vector_bits, holders: Holders| {
        let bounds = Bounds {
            scalar_bits: field.bits(),
            vector_bits,
        };
        let products = Products::pairwise(left, right);
        let shares = multiplier.integers(party, field, &products, bounds, &holders)?;
        Result::<_>::Ok(Vec::from_iter(
            shares.into_iter().map(|it| field.reduced(it)),
        ))
    };

    let drawn = match own {
        0 => zeros.clone(),
        _ => field.random(&mut Prg::from_os(), count),
    };
    let mut product = drawn.clone();
    let halves = std::iter::successors(Some(1), |half| Some(2 * half));
    for half in halves.take_while(|&half| own > 0 && half < parties - 1) {
        let first = own - (own - 1) % (2 * half);
        let (middle, end) = (first + half, parties.min(first + 2 * half));
        if middle < end {
            let (left, right) = if own < middle {
                (&product, &zeros)
            } else {
                (&zeros, &product)
            };
            product = multiply(left, right, field.bits(), [first..middle, middle..end])?;
        }
    }

    let mut blinded = multiply(&product, shares, share_bits, [1..parties, 0..parties])?;
    if own > 0 {
        party.send(0, &field.encode(&blinded))?;
        return Ok([ones(count), drawn]);
    }
    field.collect(party, &mut blinded)?;
    Ok([blinded, ones(count)])
}

/// In constant rounds, after Bar-Ilan and Beaver. The parties share random r_0, …, r_{n−2}, and
/// set r_{n−1} = M, where n counts those with a t_i. Party i learns t_i = r_i / r_{i−1}.
fn by_chain(
    party: &Party,
    multiplier: &mut Multiplier,
    field: &BigPrime,
    shares: Vec<Integer>,
    share_bits: u32,
) -> Result<[Vec<Integer>; 2]> {
    let (own, count, mut prg) = (party.id(), shares.len(), Prg::from_os());
    let holders = multiplier.most_corrupt(party) + 1;
    let (links, all) = (holders - 2, 0..party.parties());
    let mut chain = field.random(&mut prg, links * count);
    chain.extend(shares);
    let bounds = Bounds {
        scalar_bits: field.bits(),
        vector_bits: share_bits.max(if links == 0 { 0 } else { field.bits() }),
    };

    // Party 0 is to learn r_0, so it draws z = 1/r_0 itself. Then t_1 = z·r_1.
    let z = match own {
        0 => field.random(&mut prg, count),
        _ => vec![Integer::new(); count],
    };
    let first = Products::pairwise(&z, &chain[..count]);
    let mut parts =
        vec![multiplier.integers(party, field, &first, bounds, &[0..1, all.clone()])?];

    // From party 2 on, a shared random s_i hides all but the ratio of s_i·r_i and s_i·r_{i−1}.
    if links > 0 {
        let blinds = field.random(&mut prg, links * count);
        let twice = blinds.chunks(count).flat_map(|link| [link, link].concat());
        let products = Products {
            scalars: &Vec::from_iter(twice),
            vectors: &chain,
            width: 1,
            vector_of: &|index| index - index / (2 * count) * count,
        };
        let blinded = multiplier.integers(party, field, &products, bounds, &[all.clone(), all])?;
        parts.extend(blinded.chunks(2 * count).map(<[_]>::to_vec));
    }

    for peer in party.peers().filter(|peer| (1..holders).contains(peer)) {
        party.send(peer, &field.encode(&parts[peer - 1]))?;
    }
    if own == 0 {
        return Ok([ones(count), z]);
    }
    if own >= holders {
        return Ok([ones(count), ones(count)]);
    }
    let mut opened = parts.swap_remove(own - 1);
    field.collect(party, &mut opened)?;
    let numerators = opened.split_off(opened.len() - count);
    Ok([numerators, if own == 1 { ones(count) } else { opened }])
}

fn ones(count: usize) -> Vec<Integer> {
    vec![Integer::from(1); count]
}
