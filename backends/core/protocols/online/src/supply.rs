//! The tuples of one thread. Each is handed out once, in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use weir_party::{Error, Result};
use weir_shares::Share;
use weir_stored::{Amounts, Kind};

use crate::algebra::{Algebra, Shared};

/// Rows read at once. All columns' buffers together stay in the second-level cache.
const BUFFER_ROWS: u64 = 4096;

/// Reads the words of a column, from a row on.
pub type Reader = Arc<dyn Fn(u64, &mut [u64]) -> Result<()> + Send + Sync>;

/// One part of each tuple of a kind, such as the a of triples.
pub struct Stream<D: Algebra> {
    kind: Kind,
    /// The values, and their MACs if they have any.
    readers: [Option<Reader>; 2],
    unspent: Range<u64>,
    buffered: Range<u64>,
    buffers: [Vec<D::Element>; 2],
}

impl<D: Algebra> Stream<D> {
    fn new(kind: Kind, readers: [Option<Reader>; 2], unspent: Range<u64>) -> Self {
        Self {
            kind,
            readers,
            unspent,
            buffered: 0..0,
            buffers: Default::default(),
        }
    }

    /// Calls `spend` on each of `items`, with the next share.
    #[inline(always)]
    pub fn zip<T>(
        &mut self,
        mut items: impl ExactSizeIterator<Item = T>,
        mut spend: impl FnMut(T, Shared<D>),
    ) -> Result<()> {
        let mut rows = self.take(items.len() as u64)?;
        while !rows.is_empty() {
            if !self.buffered.contains(&rows.start) {
                self.refill(rows.start)?;
            }
            let first = (rows.start - self.buffered.start) as usize;
            let [values, macs] = self.buffers.each_ref().map(|buffer| &buffer[first..]);
            for ((&value, &mac), item) in values.iter().zip(macs).zip(&mut items) {
                spend(item, Share { value, mac });
            }
            rows.start = self.buffered.end;
        }
        Ok(())
    }

    /// Gives up the next `count` rows.
    pub fn take(&mut self, count: u64) -> Result<Range<u64>> {
        let Range { start, end } = self.unspent;
        if count > end - start {
            return Err(shortage(self.kind, count, end - start));
        }
        self.unspent.start += count;
        Ok(start..start + count)
    }

    fn refill(&mut self, first: u64) -> Result<()> {
        self.buffered = first..self.unspent.end.min(first + BUFFER_ROWS);
        for (buffer, reader) in self.buffers.iter_mut().zip(&self.readers) {
            buffer.resize((self.buffered.end - first) as usize, Default::default());
            if let Some(read) = reader {
                read(first, bytemuck::cast_slice_mut(buffer))?;
            }
        }
        Ok(())
    }
}

/// The streams of every kind that a thread may spend.
pub struct Supply<D: Algebra>(BTreeMap<Kind, Vec<Stream<D>>>);

impl<D: Algebra> Supply<D> {
    /// `amounts` rows from `firsts` on, of the columns that `open` gives to party `id`.
    pub fn open(
        id: usize,
        has_macs: bool,
        firsts: &Amounts,
        amounts: &Amounts,
        open: impl Fn(&str) -> Result<Reader>,
    ) -> Result<Self> {
        let mut supply = BTreeMap::new();
        for (&kind, &count) in amounts {
            let rows = firsts[&kind]..firsts[&kind] + count;
            let mut streams = Vec::new();
            for name in kind.columns() {
                let macs = has_macs.then(|| open(&format!("mac_{name}"))).transpose()?;
                streams.push(Stream::new(kind, [Some(open(&name)?), macs], rows.clone()));
            }
            if kind == Kind::Masks(id) {
                streams.push(Stream::new(kind, [Some(open("own_mask")?), None], rows));
            }
            supply.insert(kind, streams);
        }
        Ok(Self(supply))
    }

    /// Moves the next `amounts` tuples to a supply of their own.
    pub fn split_off(&mut self, amounts: &Amounts) -> Result<Self> {
        let mut supply = BTreeMap::new();
        for (&kind, &count) in amounts {
            let split = |stream: &mut Stream<D>| {
                Ok(Stream::new(
                    kind,
                    stream.readers.clone(),
                    stream.take(count)?,
                ))
            };
            let streams = self.parts(kind, count as usize)?.iter_mut().map(split);
            supply.insert(kind, streams.collect::<Result<_>>()?);
        }
        Ok(Self(supply))
    }

    /// The streams of `kind`, in the order of its columns, to spend `count` tuples from.
    pub fn parts(&mut self, kind: Kind, count: usize) -> Result<&mut [Stream<D>]> {
        let streams = self.0.get_mut(&kind).map(Vec::as_mut_slice);
        streams.ok_or_else(|| shortage(kind, count as u64, 0))
    }
}

fn shortage(kind: Kind, needed: u64, left: u64) -> Error {
    Error::Invalid(format!(
        "too little preprocessing: this step needs {needed} {kind}, and {left} are left"
    ))
}
