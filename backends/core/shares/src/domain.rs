//! Where shares and MACs live: Z_{2^(k+s)}, or a [`PrimeField`](crate::PrimeField).

use weir_party::{Error, Prg, Result};

use crate::Wide;

/// One party's shares of a value and of its MAC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share<Element> {
    /// x_i.
    pub value: Element,
    /// m_i.
    pub mac: Element,
}

/// A ring of shares and MACs. An element may have several forms; its words and bytes have one.
pub trait Domain: Sync {
    /// The default is zero.
    type Element: Copy + Default + Send + Sync;

    /// `left + right`.
    fn add(&self, left: Self::Element, right: Self::Element) -> Self::Element;
    /// `left − right`.
    fn sub(&self, left: Self::Element, right: Self::Element) -> Self::Element;
    /// `left · right`.
    fn mul(&self, left: Self::Element, right: Self::Element) -> Self::Element;
    /// Whether `element` is zero.
    fn is_zero(&self, element: Self::Element) -> bool;
    /// Coefficients for a random linear combination.
    fn challenges(&self, prg: &mut Prg, count: usize) -> Vec<Self::Element>;

    /// Words of an element in a column.
    fn words(&self) -> usize;
    /// Appends the least residue, as [`words`](Self::words) words.
    fn append_words(&self, element: Self::Element, out: &mut Vec<u64>);
    /// Reads one row of a column.
    fn read_words(&self, row: &[u64]) -> Self::Element;

    /// Bytes of an element in a message.
    fn bytes(&self) -> usize;
    /// Appends [`bytes`](Self::bytes) bytes.
    fn append_bytes(&self, element: Self::Element, out: &mut Vec<u8>);
    /// The element at the start of `message`, unless it is out of range.
    fn read_bytes(&self, message: &[u8]) -> Option<Self::Element>;

    /// A message of `elements`.
    fn encode(&self, elements: impl IntoIterator<Item = Self::Element>) -> Vec<u8> {
        let elements = elements.into_iter();
        let mut message = Vec::with_capacity(elements.size_hint().0 * self.bytes() + 64);
        elements.for_each(|element| self.append_bytes(element, &mut message));
        message
    }

    /// Adds the elements of `sender`'s message, whose length is right, to `sums`.
    fn add_message(&self, sender: usize, message: &[u8], sums: &mut [Self::Element]) -> Result<()> {
        for (index, sum) in sums.iter_mut().enumerate() {
            let element = self.read_bytes(&message[index * self.bytes()..]);
            let element =
                element.ok_or_else(|| Error::peer(sender, "sent a share out of range"))?;
            *sum = self.add(*sum, element);
        }
        Ok(())
    }

    /// Shares of the sum.
    #[inline(always)]
    fn add_shares(
        &self,
        left: Share<Self::Element>,
        right: Share<Self::Element>,
    ) -> Share<Self::Element> {
        Share {
            value: self.add(left.value, right.value),
            mac: self.add(left.mac, right.mac),
        }
    }

    /// Shares of the difference.
    #[inline(always)]
    fn sub_shares(
        &self,
        left: Share<Self::Element>,
        right: Share<Self::Element>,
    ) -> Share<Self::Element> {
        Share {
            value: self.sub(left.value, right.value),
            mac: self.sub(left.mac, right.mac),
        }
    }

    /// Shares of the product with a public `factor`.
    #[inline(always)]
    fn scale(&self, share: Share<Self::Element>, factor: Self::Element) -> Share<Self::Element> {
        Share {
            value: self.mul(share.value, factor),
            mac: self.mul(share.mac, factor),
        }
    }

    /// Shares of the sum of `shares`, each times its public weight.
    #[inline(always)]
    fn combine(
        &self,
        shares: &[Share<Self::Element>],
        weights: &[Self::Element],
    ) -> Share<Self::Element> {
        let add = |sum, (&share, &weight)| self.add_shares(sum, self.scale(share, weight));
        shares.iter().zip(weights).fold(Share::default(), add)
    }
}

/// The integers modulo 2^`bits`. Bits of an element above that are arbitrary, and never leave.
#[derive(Clone, Copy, Debug)]
pub struct PowerOfTwo<const N: usize> {
    bits: usize,
    mask: Wide<N>,
}

impl<const N: usize> PowerOfTwo<N> {
    /// `bits` is from 1 to 64·`N`.
    pub fn new(bits: usize) -> Self {
        debug_assert!((1..=64 * N).contains(&bits));
        Self {
            bits,
            mask: Wide::ones(bits),
        }
    }

    /// The modulus's exponent.
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The least residue.
    #[inline(always)]
    pub fn reduce(&self, element: Wide<N>) -> Wide<N> {
        element & self.mask
    }
}

impl<const N: usize> Domain for PowerOfTwo<N> {
    type Element = Wide<N>;

    #[inline(always)]
    fn add(&self, left: Wide<N>, right: Wide<N>) -> Wide<N> {
        left + right
    }

    #[inline(always)]
    fn sub(&self, left: Wide<N>, right: Wide<N>) -> Wide<N> {
        left - right
    }

    #[inline(always)]
    fn mul(&self, left: Wide<N>, right: Wide<N>) -> Wide<N> {
        left * right
    }

    fn is_zero(&self, element: Wide<N>) -> bool {
        self.reduce(element) == Wide::ZERO
    }

    /// Uniform in the whole ring, which is at least as sound as SPDZ2k's s bits.
    fn challenges(&self, prg: &mut Prg, count: usize) -> Vec<Wide<N>> {
        prg.vector(count)
    }

    fn words(&self) -> usize {
        self.bits.div_ceil(64)
    }

    #[inline(always)]
    fn append_words(&self, element: Wide<N>, out: &mut Vec<u64>) {
        let end = out.len() + self.words();
        out.extend(self.reduce(element).0);
        out.truncate(end);
    }

    #[inline(always)]
    fn read_words(&self, row: &[u64]) -> Wide<N> {
        Wide::from_words(row)
    }

    fn bytes(&self) -> usize {
        self.bits.div_ceil(8)
    }

    #[inline(always)]
    fn append_bytes(&self, element: Wide<N>, out: &mut Vec<u8>) {
        self.reduce(element).append_bytes(self.bytes(), out);
    }

    #[inline(always)]
    fn read_bytes(&self, message: &[u8]) -> Option<Wide<N>> {
        Some(self.reduce(Wide::from_bytes(message)))
    }
}

/// The security of a batched check under `mac_bits` of key: s − log₂(s + 1), rounded down.
pub fn ring_statistical_bits(mac_bits: usize) -> u32 {
    (mac_bits as u32).saturating_sub((mac_bits + 1).next_power_of_two().ilog2())
}

/// 2^`bits` in decimal, as an `Outcome` names its moduli. `bits` is below 1,024.
pub fn power_of_two_decimal(bits: usize) -> String {
    // A power of two is exact as a float, and Rust prints every digit of one.
    format!("{:.0}", f64::from_bits((1023 + bits as u64) << 52))
}
