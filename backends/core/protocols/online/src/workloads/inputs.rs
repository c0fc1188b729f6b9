//! A party's own inputs: those of its file, or else random ones that it leaves for the verifier.

use std::ops::Range;

use weir_party::{Column, InputFile, Party, Prg, Result};

use crate::Keys;
use crate::algebra::{Algebra, Shared};
use crate::machine::Machine;

/// The rows of one party's inputs.
pub struct Inputs {
    bits: usize,
    origin: Origin,
}

enum Origin {
    Nowhere,
    Given(InputFile),
    Drawn(Column),
}

impl Inputs {
    /// Party j has `counts[j]` inputs, of at most `bits` bits.
    pub fn open(party: &Party, keys: &Keys, counts: &[u64], bits: usize) -> Result<Self> {
        let files = keys.inputs.as_ref();
        let file = files.and_then(|files| files.get(&party.id().to_string()));
        let origin = match (counts.get(party.id()), file) {
            (None | Some(0), _) => Origin::Nowhere,
            (Some(&rows), Some(file)) => {
                Origin::Given(InputFile::open(file, rows, bits.div_ceil(64))?)
            }
            (Some(_), None) => Origin::Drawn(party.column("input", bits.div_ceil(64))?),
        };
        Ok(Self { bits, origin })
    }

    /// Shares of party 0's and party 1's inputs in `rows`.
    pub fn share_pair<D: Algebra>(
        &self,
        machine: &mut Machine<D>,
        rows: Range<u64>,
    ) -> Result<[Vec<Shared<D>>; 2]> {
        let count = (rows.end - rows.start) as usize;
        let own = self.read(&machine.context.domain, rows.start, count)?;
        let mut shares = machine.input(&[count; 2], &own)?;
        Ok([0, 1].map(|owner| std::mem::take(&mut shares[owner])))
    }

    /// `count` inputs from row `first` on, and none at a party without inputs.
    pub fn read<D: Algebra>(
        &self,
        domain: &D,
        first: u64,
        count: usize,
    ) -> Result<Vec<D::Element>> {
        let width = self.bits.div_ceil(64);
        let mut words = vec![0; count * width];
        match &self.origin {
            Origin::Nowhere => return Ok(Vec::new()),
            Origin::Given(file) => file.read(first, &mut words)?,
            Origin::Drawn(column) => {
                Prg::from_os().fill(&mut words);
                let top = words.iter_mut().skip(width - 1).step_by(width);
                top.for_each(|word| *word >>= 64 * width - self.bits);
                column.write(first, &words)?;
            }
        }
        // Adding zero reduces a drawn value that lies between the prime and 2^bits.
        let element = |row| domain.add(domain.read_words(row), Default::default());
        Ok(words.chunks(width).map(element).collect())
    }
}
