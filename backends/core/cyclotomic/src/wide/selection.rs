//! Choosing and reordering the integers of a [`Wide`], by public positions.

use std::ops::Range;

use super::Wide;

impl Wide {
    /// The integers in `range`, with zeros past the end.
    #[must_use]
    pub fn slice(&self, range: Range<usize>) -> Self {
        let end = range.end.min(self.len());
        self.rearranged(range.len(), |own, plane| {
            let (inside, outside) = plane.split_at_mut(end - range.start);
            inside.copy_from_slice(&own[range.start..end]);
            outside.fill(0);
        })
    }

    /// These integers, then `more`.
    #[must_use]
    pub fn followed_by(&self, more: &Self) -> Self {
        let mut wide = self.slice(0..self.len() + more.len());
        for (plane, more) in wide.digits.iter_mut().zip(more.digits.iter()) {
            plane[self.len()..].copy_from_slice(more);
        }
        wide
    }

    /// The first integer, `len` times.
    #[must_use]
    pub fn repeated(&self, len: usize) -> Self {
        self.rearranged(len, |own, plane| plane.fill(own[0]))
    }

    /// The integers at the public positions `sources`.
    pub(crate) fn gathered(&self, sources: &[u32]) -> Self {
        self.rearranged(sources.len(), |own, plane| {
            for (word, &source) in plane.iter_mut().zip(sources) {
                *word = own[source as usize];
            }
        })
    }

    fn rearranged(&self, len: usize, fill: impl Fn(&[u64], &mut [u64])) -> Self {
        let mut wide = Self::unwritten(len, self.bits);
        for (own, plane) in self.digits.iter().zip(wide.digits.iter_mut()) {
            fill(own, plane);
        }
        wide
    }
}
