//! Eight Montgomery products at once on AVX-512 IFMA, modulo a prime that is −1 modulo 2^52.
//!
//! A number is L limbs of 52 bits, each limb a register with one lane for each of eight numbers.
//! R = 2^(52·L) exceeds 4p, so numbers stay below 2p with no subtraction. No branch or address
//! depends on a value.

use std::arch::x86_64::*;
use std::mem::transmute;

use weir_party::cpu::{self, Level};

use super::prefetch;

/// How many numbers are multiplied at once.
pub const LANES: usize = 8;
const LIMB_BITS: usize = 52;
const LIMB_MASK: i64 = (1 << LIMB_BITS) - 1;
/// Limbs of one factor that stay in registers, beside as many running sums.
const BAND: usize = 10;
const MAX_LIMBS: usize = 60;
const WINDOW_BITS: usize = 4;

type Limb = __m512i;

/// A prime, on a machine that has the instructions. Numbers enter and leave as 64-bit words.
pub struct Montgomery {
    prime: Vec<Limb>,
    words: usize,
}

impl Montgomery {
    /// None if the machine or the prime does not fit.
    pub fn new(prime: &[u64]) -> Option<Self> {
        let limbs = (64 * prime.len() + 2)
            .div_ceil(LIMB_BITS)
            .next_multiple_of(BAND);
        let fits = limbs <= MAX_LIMBS && prime[0] == u64::MAX;
        (fits && cpu::level() == Level::Avx512).then(|| Self {
            // SAFETY: that level includes IFMA.
            prime: unsafe { load(&[prime; LANES], limbs) },
            words: prime.len(),
        })
    }

    /// log R.
    pub fn radix_bits(&self) -> u32 {
        (LIMB_BITS * self.prime.len()) as u32
    }

    /// For each of up to eight lists, its Montgomery product, below 2p and one word longer than p.
    /// `one` is R modulo p. Lanes that are to spare help with the lists.
    pub fn products(&self, lists: &[&[&[u64]]], one: &[u64]) -> Vec<Vec<u64>> {
        // SAFETY: `self` exists only where IFMA does.
        unsafe { self.products_with_ifma(lists, one) }
    }

    /// For up to eight bases times R, their powers, not times R, as [`products`](Self::products)
    /// returns them. The exponents have at most `bits` bits.
    pub fn powers(
        &self,
        bases: &[&[u64]],
        exponents: &[&[u64]],
        bits: usize,
        one: &[u64],
    ) -> Vec<Vec<u64>> {
        // SAFETY: `self` exists only where IFMA does.
        unsafe { self.powers_with_ifma(bases, exponents, bits, one) }
    }

    #[target_feature(enable = "avx512f,avx512ifma")]
    fn products_with_ifma(&self, lists: &[&[&[u64]]], one: &[u64]) -> Vec<Vec<u64>> {
        let (limbs, spread) = (self.prime.len(), lists.len().next_power_of_two());
        let helpers = LANES / spread;
        let factors = |step: usize| -> [&[u64]; LANES] {
            std::array::from_fn(|lane| {
                let list = lists.get(lane % spread).copied().unwrap_or_default();
                list.get(step * helpers + lane / spread)
                    .copied()
                    .unwrap_or(one)
            })
        };
        let longest = lists.iter().map(|list| list.len()).max().unwrap_or(0);
        factors(1).into_iter().for_each(prefetch);
        let mut product = load(&factors(0), limbs);
        for step in 1..longest.div_ceil(helpers) {
            let factor = load(&factors(step), limbs);
            factors(step + 1).into_iter().for_each(prefetch);
            self.multiply(&mut product, &factor);
        }
        for distance in [4, 2, 1].into_iter().filter(|&distance| distance >= spread) {
            let partners = vector(std::array::from_fn(|lane| (lane ^ distance) as u64));
            let swapped: Vec<_> = product
                .iter()
                .map(|&limb| _mm512_permutexvar_epi64(partners, limb))
                .collect();
            self.multiply(&mut product, &swapped);
        }
        store(&product, lists.len(), self.words + 1)
    }

    #[target_feature(enable = "avx512f,avx512ifma")]
    fn powers_with_ifma(
        &self,
        bases: &[&[u64]],
        exponents: &[&[u64]],
        bits: usize,
        one: &[u64],
    ) -> Vec<Vec<u64>> {
        let limbs = self.prime.len();
        let base = load(
            &std::array::from_fn(|lane| bases.get(lane).copied().unwrap_or(one)),
            limbs,
        );
        let mut table = vec![load(&[one; LANES], limbs)];
        for digit in 1..1 << WINDOW_BITS {
            table.push(table[digit - 1].clone());
            self.multiply(&mut table[digit], &base);
        }
        let (mut power, mut factor) = (table[0].clone(), base);
        for position in (0..bits).step_by(WINDOW_BITS).rev() {
            for _ in 0..WINDOW_BITS {
                factor.copy_from_slice(&power);
                self.multiply(&mut power, &factor);
            }
            let digits = vector(std::array::from_fn(|lane| {
                let word = exponents
                    .get(lane)
                    .and_then(|words| words.get(position / 64));
                word.map_or(0, |word| (word >> (position % 64)) % (1 << WINDOW_BITS))
            }));
            for (digit, entry) in table.iter().enumerate() {
                let wanted = _mm512_cmpeq_epi64_mask(digits, _mm512_set1_epi64(digit as i64));
                for (limb, &candidate) in factor.iter_mut().zip(entry) {
                    *limb = _mm512_mask_mov_epi64(*limb, wanted, candidate);
                }
            }
            self.multiply(&mut power, &factor);
        }
        self.multiply(&mut power, &load(&[&[1]; LANES], limbs));
        store(&power, bases.len(), self.words + 1)
    }

    /// `product` ·= `factor` / R.
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn multiply(&self, product: &mut [Limb], factor: &[Limb]) {
        let (limbs, zero, mask) = (
            product.len(),
            _mm512_setzero_si512(),
            _mm512_set1_epi64(LIMB_MASK),
        );
        // A column gets at most 4·60 terms of 52 bits.
        let mut columns = [zero; 2 * MAX_LIMBS + 1];
        for (index, band) in product.as_chunks::<BAND>().0.iter().enumerate() {
            let columns = &mut columns[index * BAND..];
            add_product(columns, band, factor);
            let quotient = self.quotient(columns);
            add_product(columns, &quotient, &self.prime);
            for column in 0..BAND {
                let carry = _mm512_srli_epi64::<52>(columns[column]);
                columns[column + 1] = _mm512_add_epi64(columns[column + 1], carry);
            }
        }
        let mut carry = zero;
        for (limb, &column) in product.iter_mut().zip(&columns[limbs..]) {
            let sum = _mm512_add_epi64(column, carry);
            (*limb, carry) = (_mm512_and_si512(sum, mask), _mm512_srli_epi64::<52>(sum));
        }
    }

    /// The multiple of p that clears the first band of `columns`. As p ≡ −1, a limb of it is the
    /// column itself, and adding that limb times p's lowest limb moves it to the next column.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn quotient(&self, columns: &[Limb]) -> [Limb; BAND] {
        let (prime, mask) = (&self.prime[..BAND], _mm512_set1_epi64(LIMB_MASK));
        let mut band: [Limb; BAND] = std::array::from_fn(|column| columns[column]);
        for low in 0..BAND {
            let carry = _mm512_srli_epi64::<52>(band[low]);
            let limb = _mm512_and_si512(band[low], mask);
            band[low] = limb;
            for high in low + 1..BAND {
                let sum = _mm512_madd52lo_epu64(band[high], limb, prime[high - low]);
                band[high] = match high - low {
                    1 => _mm512_add_epi64(sum, _mm512_add_epi64(carry, limb)),
                    distance => _mm512_madd52hi_epu64(sum, limb, prime[distance - 1]),
                };
            }
        }
        band
    }
}

/// `columns` += `band` · `factor`, with the columns that are in work held in registers.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn add_product(columns: &mut [Limb], band: &[Limb; BAND], factor: &[Limb]) {
    let columns = &mut columns[..factor.len() + BAND];
    let mut sums: [Limb; BAND] = std::array::from_fn(|column| columns[column]);
    for (index, limbs) in factor.as_chunks::<BAND>().0.iter().enumerate() {
        let columns = &mut columns[index * BAND..][..2 * BAND];
        // Written out, so that `sums` turns as a ring by the naming of registers alone.
        macro_rules! steps {
            ($($step:literal)*) => {$(
                for row in 0..BAND {
                    let sum = &mut sums[($step + row) % BAND];
                    *sum = _mm512_madd52lo_epu64(*sum, band[row], limbs[$step]);
                }
                columns[$step] = std::mem::replace(&mut sums[$step], columns[$step + BAND]);
                for row in 0..BAND {
                    let sum = &mut sums[($step + row + 1) % BAND];
                    *sum = _mm512_madd52hi_epu64(*sum, band[row], limbs[$step]);
                }
            )*};
        }
        steps!(0 1 2 3 4 5 6 7 8 9);
    }
    columns[factor.len()..].copy_from_slice(&sums);
}

#[inline(always)]
fn vector(lanes: [u64; LANES]) -> Limb {
    // SAFETY: both are 64 bytes, and every pattern is valid in both.
    unsafe { transmute(lanes) }
}

/// Eight numbers of equal length, from words to limbs.
#[target_feature(enable = "avx512f,avx512ifma")]
fn load(numbers: &[&[u64]; LANES], limbs: usize) -> Vec<Limb> {
    let count = numbers[0].len();
    let numbers = numbers.map(|number| &number[..count]);
    let mut words = [_mm512_setzero_si512(); (MAX_LIMBS * LIMB_BITS) / 64 + 2];
    for (index, word) in words[..count].iter_mut().enumerate() {
        *word = vector(std::array::from_fn(|lane| numbers[lane][index]));
    }
    let mut number = Vec::with_capacity(limbs);
    for bit in (0..limbs * LIMB_BITS).step_by(LIMB_BITS) {
        let low = _mm512_srl_epi64(words[bit / 64], _mm_cvtsi32_si128(bit as i32 % 64));
        let high = _mm512_sll_epi64(words[bit / 64 + 1], _mm_cvtsi32_si128(64 - bit as i32 % 64));
        number.push(_mm512_and_si512(
            _mm512_or_si512(low, high),
            _mm512_set1_epi64(LIMB_MASK),
        ));
    }
    number
}

/// The first `count` lanes, from limbs to words.
#[target_feature(enable = "avx512f,avx512ifma")]
fn store(number: &[Limb], count: usize, length: usize) -> Vec<Vec<u64>> {
    let mut words = vec![_mm512_setzero_si512(); length.max(number.len()) + 1];
    for (bit, &limb) in (0..).step_by(LIMB_BITS).zip(number) {
        let low = _mm512_sll_epi64(limb, _mm_cvtsi32_si128(bit as i32 % 64));
        words[bit / 64] = _mm512_or_si512(words[bit / 64], low);
        words[bit / 64 + 1] = _mm512_srl_epi64(limb, _mm_cvtsi32_si128(64 - bit as i32 % 64));
    }
    // SAFETY: as in `vector`.
    let lanes = |&word: &Limb| unsafe { transmute::<Limb, [u64; LANES]>(word) };
    let number_in = |lane: usize| {
        words[..length]
            .iter()
            .map(|word| lanes(word)[lane])
            .collect()
    };
    (0..count).map(number_in).collect()
}
