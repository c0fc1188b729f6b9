//! Input and output values as numbers. A value's first bit is its least significant.

use rug::Integer;
use rug::integer::Order;
use weir_circuit::Circuit;
use weir_party::{Error, Party, Prg, Result};
use zeroize::Zeroizing;

use crate::keys::CircuitKeys;

/// The bits of the values that this process knows. A value that is not given is drawn, and written
/// to the private column `input_<i>` for the verifier, a word to a row.
pub fn own_inputs(
    party: &Party,
    keys: &CircuitKeys,
    circuit: &Circuit,
    stands_for: usize,
) -> Result<Zeroizing<Vec<bool>>> {
    let widths = circuit.input_widths();
    if widths.len() > keys.parties {
        let cause = format!("the circuit takes inputs from {} parties", widths.len());
        return Err(Error::Invalid(cause));
    }
    let mut bits = Zeroizing::new(Vec::with_capacity(circuit.input_wires()));
    for owner in party.id() * stands_for..(party.id() + 1) * stands_for {
        let width = widths.get(owner).copied().unwrap_or(0);
        let given = keys
            .inputs
            .as_ref()
            .and_then(|all| all.get(&owner.to_string()));
        let words = match given {
            Some(text) => parse(text, width).ok_or_else(|| {
                Error::Invalid(format!(
                    "party {owner}'s input is no number of {width} bits"
                ))
            })?,
            None if width == 0 => continue,
            None => draw(party, owner, width)?,
        };
        bits.extend((0..width).map(|bit| words[bit / 64] >> (bit % 64) & 1 == 1));
    }
    Ok(bits)
}

fn parse(text: &str, width: usize) -> Option<Zeroizing<Vec<u64>>> {
    let text = text.trim().to_ascii_lowercase();
    let prefixed = |(prefix, radix)| Some((text.strip_prefix(prefix)?, radix));
    let with_prefix = [("0x", 16), ("0b", 2)].into_iter().find_map(prefixed);
    let (digits, radix) = with_prefix.unwrap_or((&text, 10));
    let value = Integer::from_str_radix(digits, radix).ok()?;
    (value >= 0 && value.significant_bits() as usize <= width).then(|| {
        let mut words = Zeroizing::new(vec![0; width.div_ceil(64)]);
        value.write_digits(&mut words, Order::Lsf);
        words
    })
}

fn draw(party: &Party, owner: usize, width: usize) -> Result<Zeroizing<Vec<u64>>> {
    let mut words = Zeroizing::new(vec![0; width.div_ceil(64)]);
    weir_lattice::sample::wide(&mut Prg::from_os(), width as u32, &mut words);
    let column = party.column(&format!("input_{owner}"), 1)?;
    column.write(0, &words)?;
    Ok(words)
}

pub fn to_hex(bits: &[bool]) -> String {
    format!("{:#x}", Integer::from_digits(&pack(bits), Order::Lsf))
}

/// Eight bits to a byte.
pub fn pack(bits: &[bool]) -> Vec<u8> {
    let byte = |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
    bits.chunks(8).map(byte).collect()
}

/// Takes `count` bits that `peer` sent with [`pack`].
pub fn receive_bits(party: &Party, peer: usize, count: usize) -> Result<Vec<bool>> {
    Ok(unpack(&party.receive(peer, count.div_ceil(8))?, count))
}

/// The first `count` bits of what [`pack`] gave.
pub fn unpack(bytes: &[u8], count: usize) -> Vec<bool> {
    let bit = |index: usize| bytes[index / 8] >> (index % 8) & 1 == 1;
    (0..count).map(bit).collect()
}

pub fn random_bits(prg: &mut Prg, count: usize) -> Zeroizing<Vec<bool>> {
    let bytes = Zeroizing::new(prg.vector::<u8>(count));
    Zeroizing::new(bytes.iter().map(|byte| byte & 1 == 1).collect())
}
