//! For each row, whether party 0's ℓ-bit input x is below party 1's y (Catrina and de Hoogh).
//!
//! Bit ℓ of z = 2^ℓ + x − y says that it is not. The parties open z + r for an r of shared bits.
//! Its low ℓ bits, less those of r, are z mod 2^ℓ but for a borrow, which a tree of products finds.

use weir_party::{Error, Party, Result};
use weir_shares::Share;

use super::inputs::Inputs;
use super::{rows_by_thread, stretches};
use crate::{Algebra, Keys, Machine, Needs, Program, Session, Shared, Sharing};

/// Each comparison is an output, and a run reports them all.
const MAX_COUNT: u64 = 1 << 20;
/// Each holds some hundred shares while it is under way.
const MAX_WIDTH: usize = 1 << 14;

pub struct Comparison<'a> {
    keys: &'a Keys,
    /// ℓ.
    bits: usize,
}

impl<'a> Comparison<'a> {
    /// How much wider r is than z.
    pub const MASK_BITS: u32 = 40;

    pub fn new(keys: &'a Keys) -> Result<Self> {
        let bits = keys.value_bits.filter(|bits| (1..=128).contains(bits));
        match bits {
            Some(bits) if keys.count <= MAX_COUNT && keys.width <= MAX_WIDTH => {
                Ok(Self { keys, bits })
            }
            _ => Err(Error::Invalid(
                "a comparison needs `value_bits`, a `count` up to 2^20 and a `width` up to 2^14"
                    .into(),
            )),
        }
    }

    fn random_bits(&self) -> usize {
        self.bits + 1 + Self::MASK_BITS as usize
    }

    fn needs_of(&self, rows: u64) -> Needs {
        // Each of the ℓ − 1 joins takes two products, but the lowest of each level takes one.
        let levels = self.bits.next_power_of_two().ilog2() as usize;
        Needs {
            products: rows * (2 * (self.bits - 1) - levels) as u64,
            bits: rows * self.random_bits() as u64,
            inputs: vec![rows; 2],
            ..Needs::default()
        }
    }

    fn less_than<D: Algebra>(
        &self,
        machine: &mut Machine<D>,
        [x, y]: [Vec<Shared<D>>; 2],
    ) -> Result<Vec<Shared<D>>> {
        let domain = &machine.context.domain;
        let one = machine.constant(domain.integer(1));
        let random = machine.random_bits(x.len() * self.random_bits())?;
        let masks: Vec<_> = random.chunks(self.random_bits()).collect();

        let power = domain.times(one, 1 << self.bits);
        let difference = |(&x, &y)| domain.add_shares(power, domain.sub_shares(x, y));
        let z: Vec<_> = x.iter().zip(&y).map(difference).collect();
        let mask = |(&z, bits): (_, &&[_])| domain.add_shares(z, from_bits(domain, bits));
        let opened = machine.open_masked(&Vec::from_iter(z.iter().zip(&masks).map(mask)))?;
        let low = |element| domain.residue(element) & ((1 << self.bits) - 1);
        let opened: Vec<u128> = opened.into_iter().map(low).collect();

        let borrows = self.borrows(machine, &opened, &masks)?;
        let inverse = inverse_of_power(domain, self.bits);
        let result = |row: usize| {
            let low_mask = from_bits(domain, &masks[row][..self.bits]);
            let rest = domain.sub_shares(domain.times(one, opened[row]), low_mask);
            let top = domain.scale(domain.sub_shares(z[row], rest), inverse);
            domain.sub_shares(domain.add_shares(one, borrows[row]), top)
        };
        Ok((0..z.len()).map(result).collect())
    }

    /// Whether each of `opened` is below the low ℓ bits of its mask, in log ℓ rounds.
    fn borrows<D: Algebra>(
        &self,
        machine: &mut Machine<D>,
        opened: &[u128],
        masks: &[&[Shared<D>]],
    ) -> Result<Vec<Shared<D>>> {
        let (domain, rows) = (&machine.context.domain, opened.len());
        let one = machine.constant(domain.integer(1));
        let leaf = |bit: usize| {
            let of_row = |(opened, mask): (&u128, &&[Shared<D>])| match opened >> bit & 1 {
                0 => (mask[bit], domain.sub_shares(one, mask[bit])),
                _ => (Share::default(), mask[bit]),
            };
            let (below, equal) = opened.iter().zip(masks).map(of_row).unzip();
            Span::<D> { below, equal }
        };
        let mut spans: Vec<_> = (0..self.bits).map(leaf).collect();
        while spans.len() > 1 {
            let (mut left, mut right) = (Vec::new(), Vec::new());
            for (index, pair) in spans.chunks_exact(2).enumerate() {
                // Nothing lies under the lowest span, so its equality is of no use.
                for low in [&pair[0].below, &pair[0].equal]
                    .iter()
                    .take(1 + index.min(1))
                {
                    left.extend_from_slice(low);
                    right.extend_from_slice(&pair[1].equal);
                }
            }
            machine.multiply(&mut left, &right)?;
            let odd = spans.split_off(spans.len() & !1);
            let mut products = left.chunks(rows);
            let join = |(index, pair): (usize, &[Span<D>])| {
                let carried = products.next().unwrap_or_default().iter();
                let add = |(&carried, &high)| domain.add_shares(carried, high);
                let below = carried.zip(&pair[1].below).map(add).collect();
                let equal = (index > 0).then(|| products.next()).flatten();
                let equal = equal.unwrap_or_default().to_vec();
                Span { below, equal }
            };
            spans = spans.chunks(2).enumerate().map(join).chain(odd).collect();
        }
        Ok(spans.swap_remove(0).below)
    }
}

/// For each row, how the opened value compares with its mask on a span of bits.
struct Span<D: Algebra> {
    below: Vec<Shared<D>>,
    equal: Vec<Shared<D>>,
}

fn from_bits<D: Algebra>(domain: &D, bits: &[Shared<D>]) -> Shared<D> {
    let append = |high, &bit| domain.add_shares(domain.add_shares(high, high), bit);
    bits.iter().rev().fold(Share::default(), append)
}

/// 2^−`bits` modulo the prime.
fn inverse_of_power<D: Algebra>(domain: &D, bits: usize) -> D::Element {
    let one = domain.integer(1);
    let half = domain.integer(domain.residue(domain.sub(Default::default(), one)) / 2 + 1);
    (0..bits).fold(one, |inverse, _| domain.mul(inverse, half))
}

impl Program for Comparison<'_> {
    fn needs(&self, _: &Party, sharing: Sharing) -> Result<Needs> {
        if sharing != Sharing::Field {
            let cause = "a comparison spends shared bits, which exist modulo a prime alone";
            return Err(Error::Unsupported(cause.into()));
        }
        // z + r must stay below the prime, which is a little under 2^bits.
        if self.random_bits() >= self.keys.bits {
            return Err(Error::Unsupported(format!(
                "a field of {} bits is too narrow to mask values of {}: that takes {} bits",
                self.keys.bits,
                self.bits,
                self.random_bits() + 1
            )));
        }
        Ok(Needs {
            outputs: self.keys.count,
            ..self.needs_of(self.keys.count)
        })
    }

    fn run<D: Algebra>(&self, session: &mut Session<D>) -> Result<Vec<u128>> {
        let (keys, party) = (self.keys, session.machine.party);
        let inputs = Inputs::open(party, keys, &[keys.count; 2], self.bits)?;
        let rows = rows_by_thread(party, keys.count);
        let needs = Vec::from_iter(rows.iter().map(|it| self.needs_of(it.end - it.start)));
        let results = session.fork(&needs, |thread, machine| {
            let mut results = Vec::new();
            for rows in stretches(&rows[thread], keys.width) {
                let pairs = inputs.share_pair(machine, rows)?;
                results.extend(self.less_than(machine, pairs)?);
            }
            Ok(results)
        })?;
        session.output(&results.concat())
    }
}
