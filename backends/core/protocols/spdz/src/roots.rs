//! What the field's roots of unity give: a plaintext's slots, and square roots.

use weir_shares::{Domain, PrimeField, Wide};

/// Bits of a discrete logarithm that are found at a time. It divides each prime's `order_bits`.
const WINDOW: usize = 4;
const DIGITS: usize = 1 << WINDOW;

pub struct Roots<const W: usize> {
    field: PrimeField<W>,
    /// p − 1 is 2^`order_bits` times an odd number.
    order_bits: usize,
    /// The powers of a primitive 2N-th root, in bit-reversed order.
    twiddles: Vec<Wide<W>>,
    /// g^(−d·16^j) at \[j]\[d], where g has order 2^`order_bits`.
    windows: Vec<Vec<Wide<W>>>,
}

impl<const W: usize> Roots<W> {
    pub fn new(field: PrimeField<W>, degree: usize) -> Self {
        let (order, one) = (field.prime() - 1, Wide::from(1));
        let order_bits = order.trailing_zeros() as usize;
        let mut non_square = one;
        while field.power(non_square, order / 2) == one {
            non_square += one;
        }
        let generator = field.power(non_square, order >> order_bits);
        let powers = |base, count| -> Vec<_> {
            let next = |&power: &Wide<W>| Some(field.mul(power, base));
            std::iter::successors(Some(one), next).take(count).collect()
        };
        let root = field.power(generator, (1 << order_bits) / (2 * degree as u128));
        let in_order = powers(root, degree);
        let reversed = |index: usize| index.reverse_bits() >> (usize::BITS - degree.ilog2());
        let window = |shift| {
            powers(
                field.power(field.invert(generator), 1_u128 << shift),
                DIGITS,
            )
        };
        Self {
            field,
            order_bits,
            twiddles: (0..degree).map(|index| in_order[reversed(index)]).collect(),
            windows: (0..order_bits).step_by(WINDOW).map(window).collect(),
        }
    }

    /// A plaintext's values at the roots of X^N + 1, from its coefficients.
    pub fn slots(&self, mut values: Vec<Wide<W>>) -> Vec<Wide<W>> {
        let (field, degree) = (self.field, values.len());
        for blocks in (0..degree.ilog2()).map(|stage| 1 << stage) {
            let twiddles = &self.twiddles[blocks..];
            for (block, &twiddle) in values.chunks_exact_mut(degree / blocks).zip(twiddles) {
                let (lows, highs) = block.split_at_mut(block.len() / 2);
                for (low, high) in lows.iter_mut().zip(highs) {
                    let turned = field.mul(*high, twiddle);
                    (*low, *high) = (field.add(*low, turned), field.sub(*low, turned));
                }
            }
        }
        values
    }

    /// 1/√`square`, if that public value is a nonzero square, by Tonelli and Shanks's method.
    pub fn inverse_square_root(&self, square: Wide<W>) -> Option<Wide<W>> {
        let (field, windows) = (&self.field, &self.windows);
        let guess = field.power(square, field.prime() >> (self.order_bits + 1));
        // square·guess² is g^e. Its 16th powers show the digits of e, from the lowest up.
        let mut raised = [field.mul(square, field.mul(guess, guess)); 32 / WINDOW];
        for index in 1..windows.len() {
            raised[index] = (0..WINDOW).fold(raised[index - 1], |x, _| field.mul(x, x));
        }
        let remove = |value, exponent: u64, windows: &[Vec<Wide<W>>]| {
            let digit = |index| (exponent >> (WINDOW * index)) as usize % DIGITS;
            let factors = windows.iter().enumerate().map(|(j, row)| row[digit(j)]);
            factors.fold(value, |value, factor| field.mul(value, factor))
        };
        let (mut exponent, last) = (0, windows.len() - 1);
        for index in 0..=last {
            let unit = remove(raised[last - index], exponent, &windows[last - index..last]);
            let negated = windows[last].iter().position(|&power| power == unit)?;
            exponent |= (((DIGITS - negated) % DIGITS) as u64) << (WINDOW * index);
        }
        (exponent % 2 == 0).then(|| remove(guess, exponent / 2, windows))
    }
}
