//! Numbers of thousands of bits.

use rug::Integer;
use rug::integer::Order;
use rug::ops::RemRoundingAssign;
use weir_montgomery::random_bits;
use weir_party::Prg;

use crate::sharing::Field;

/// The integers modulo the DDH prime. Sums are left unreduced, so that short ones stay short.
pub struct BigPrime(pub Integer);

impl BigPrime {
    pub fn bits(&self) -> u32 {
        self.0.significant_bits()
    }

    pub fn reduced(&self, mut value: Integer) -> Integer {
        value.rem_euc_assign(&self.0);
        value
    }

    fn element_bytes(&self) -> usize {
        self.bits().div_ceil(8) as usize
    }
}

impl Field for BigPrime {
    type Element = Integer;

    fn number(&self, value: i64) -> Integer {
        value.into()
    }

    fn random(&self, prg: &mut Prg, count: usize) -> Vec<Integer> {
        let draw = |_| self.reduced(random_bits(prg, self.bits() as usize + 64));
        (0..count).map(draw).collect()
    }

    fn add(&self, sum: &mut [Integer], terms: &[Integer]) {
        sum.iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| *sum += term);
    }

    fn subtract(&self, difference: &mut [Integer], terms: &[Integer]) {
        difference
            .iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| *sum -= term);
    }

    fn add_multiple(&self, sum: &mut [Integer], factor: &Integer, terms: &[Integer]) {
        for (sum, term) in sum.iter_mut().zip(terms) {
            *sum += factor * term;
            sum.rem_euc_assign(&self.0);
        }
    }

    fn invert(&self, value: &Integer) -> Integer {
        value.clone().invert(&self.0).unwrap_or_default()
    }

    fn encode(&self, elements: &[Integer]) -> Vec<u8> {
        let mut words = vec![0_u64; elements.len() * self.element_bytes() / 8];
        for (element, words) in elements
            .iter()
            .zip(words.chunks_mut(self.element_bytes() / 8))
        {
            self.reduced(element.clone())
                .write_digits(words, Order::Lsf);
        }
        bytemuck::cast_slice(&words).to_vec()
    }

    fn decode(&self, bytes: &[u8], count: usize) -> Option<Vec<Integer>> {
        let words: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
        let element = |words| Some(Integer::from_digits(words, Order::Lsf)).filter(|x| *x < self.0);
        let elements = words.chunks(self.element_bytes() / 8).map(element);
        (bytes.len() == count * self.element_bytes()).then(|| elements.collect())?
    }
}
