//! The columns of authenticated preprocessing. All are as wide as the MAC modulus.

use weir_party::{Column, Party, Result};

use crate::{Domain, Share};

fn write<D: Domain>(
    column: &Column,
    domain: &D,
    first_row: u64,
    elements: impl ExactSizeIterator<Item = D::Element>,
) -> Result<()> {
    let mut words = Vec::with_capacity(elements.len() * domain.words() + 8);
    elements.for_each(|element| domain.append_words(element, &mut words));
    column.write(first_row, &words)
}

fn read<D: Domain>(
    column: &Column,
    domain: &D,
    first_row: u64,
    rows: usize,
) -> Result<Vec<D::Element>> {
    let mut words = vec![0; rows * domain.words()];
    column.read(first_row, &mut words)?;
    Ok(words
        .chunks(domain.words())
        .map(|row| domain.read_words(row))
        .collect())
}

/// Writes the one-row column `mac_key`.
pub fn write_key<D: Domain>(party: &Party, domain: &D, key: D::Element) -> Result<()> {
    write(
        &party.column("mac_key", domain.words())?,
        domain,
        0,
        [key].into_iter(),
    )
}

/// The columns `NAME` and `mac_NAME`.
pub struct ShareColumns {
    values: Column,
    macs: Column,
}

impl ShareColumns {
    /// Opens both, empty on first use.
    pub fn new(party: &Party, domain: &impl Domain, name: &str) -> Result<Self> {
        let values = party.column(name, domain.words())?;
        let macs = party.column(&format!("mac_{name}"), domain.words())?;
        Ok(Self { values, macs })
    }

    /// Writes `shares` from `first_row` on.
    pub fn write<D: Domain>(
        &self,
        domain: &D,
        first_row: u64,
        shares: &[Share<D::Element>],
    ) -> Result<()> {
        write(
            &self.values,
            domain,
            first_row,
            shares.iter().map(|share| share.value),
        )?;
        write(
            &self.macs,
            domain,
            first_row,
            shares.iter().map(|share| share.mac),
        )
    }

    /// Reads `rows` shares back.
    pub fn read<D: Domain>(
        &self,
        domain: &D,
        first_row: u64,
        rows: usize,
    ) -> Result<Vec<Share<D::Element>>> {
        let values = read(&self.values, domain, first_row, rows)?;
        let macs = read(&self.macs, domain, first_row, rows)?;
        Ok(values
            .into_iter()
            .zip(macs)
            .map(|(value, mac)| Share { value, mac })
            .collect())
    }
}

/// The columns `a`, `b` and `c`, with their MACs.
pub struct TripleColumns(pub [ShareColumns; 3]);

impl TripleColumns {
    /// Opens all six.
    pub fn new(party: &Party, domain: &impl Domain) -> Result<Self> {
        let [a, b, c] = ["a", "b", "c"].map(|name| ShareColumns::new(party, domain, name));
        Ok(Self([a?, b?, c?]))
    }

    /// Writes the shares of a, b and c from `first_row` on.
    pub fn write<D: Domain>(
        &self,
        domain: &D,
        first_row: u64,
        shares: [&[Share<D::Element>]; 3],
    ) -> Result<()> {
        let mut parts = self.0.iter().zip(shares);
        parts.try_for_each(|(columns, shares)| columns.write(domain, first_row, shares))
    }
}

/// Input masks: for each owner J the columns `mask_J` and `mac_mask_J`, and `own_mask`, which
/// holds this party's own masks in the clear.
pub struct MaskColumns {
    /// The shares of each owner's masks.
    pub shared: Vec<ShareColumns>,
    own: Column,
}

impl MaskColumns {
    /// Opens them all.
    pub fn new(party: &Party, domain: &impl Domain) -> Result<Self> {
        let of_owner = |owner| ShareColumns::new(party, domain, &format!("mask_{owner}"));
        let shared = (0..party.parties()).map(of_owner).collect::<Result<_>>()?;
        Ok(Self {
            shared,
            own: party.column("own_mask", domain.words())?,
        })
    }

    /// Writes this party's own masks from `first_row` on.
    pub fn write_own<D: Domain>(
        &self,
        domain: &D,
        first_row: u64,
        masks: &[D::Element],
    ) -> Result<()> {
        write(&self.own, domain, first_row, masks.iter().copied())
    }

    /// Reads `rows` of them back.
    pub fn read_own<D: Domain>(
        &self,
        domain: &D,
        first_row: u64,
        rows: usize,
    ) -> Result<Vec<D::Element>> {
        read(&self.own, domain, first_row, rows)
    }
}
