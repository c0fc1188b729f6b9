//! Tuple checking. Each opening joins the thread's MAC check, which the run must pass as well.

use weir_party::{Error, Prg, Result, toss_coin};
use weir_shares::{Domain, Share, Wide, receive_opening, send_opening};

use crate::session::{Shares, Worker};
use crate::tuples::Masks;

type Column<'a, const W: usize> = &'a [Share<Wide<W>>];

impl<const W: usize> Worker<'_, W> {
    /// Opens ρ = t·a − f and σ = b − g. Then t·c − h − σ·f − ρ·g − σ·ρ must be zero.
    pub fn sacrifice_triples(
        &mut self,
        [a, b, c]: [Column<W>; 3],
        [f, g, h]: [Column<W>; 3],
    ) -> Result<()> {
        let (field, t, rows) = (self.session.bgv.field, self.challenges(1)?[0], 0..a.len());
        let rho = |i: usize| field.sub_shares(field.scale(a[i], t), f[i]);
        let sigma = |i: usize| field.sub_shares(b[i], g[i]);
        let opened = self.open(
            rows.clone()
                .map(rho)
                .chain(rows.clone().map(sigma))
                .collect(),
        )?;
        let zero = |i: usize| {
            let (rho, sigma) = (opened[i].value, opened[a.len() + i].value);
            let public = self.session.constant(self.party, field.mul(sigma, rho));
            let terms = [
                h[i],
                field.scale(f[i], sigma),
                field.scale(g[i], rho),
                public,
            ];
            let subtract = |rest, term| field.sub_shares(rest, term);
            terms.into_iter().fold(field.scale(c[i], t), subtract)
        };
        let zeros = rows.map(zero).collect();
        self.require_zeros(zeros, opened)
    }

    /// Opens ρ = t·a − f. Then t²·b − h − ρ·(t·a + f) must be zero. A bit is the square (a, a).
    pub fn sacrifice_squares(
        &mut self,
        [a, b]: [Column<W>; 2],
        [f, h]: [Column<W>; 2],
    ) -> Result<()> {
        let (field, t, rows) = (self.session.bgv.field, self.challenges(1)?[0], 0..a.len());
        let rho = |i: usize| field.sub_shares(field.scale(a[i], t), f[i]);
        let (opened, t_squared) = (self.open(rows.clone().map(rho).collect())?, field.mul(t, t));
        let zero = |i: usize| {
            let sum = field.add_shares(field.scale(a[i], t), f[i]);
            let difference = field.sub_shares(field.scale(b[i], t_squared), h[i]);
            field.sub_shares(difference, field.scale(sum, opened[i].value))
        };
        let zeros = rows.map(zero).collect();
        self.require_zeros(zeros, opened)
    }

    /// Opens a random combination of each batch of masks, hidden by its last one, which is lost.
    pub fn sacrifice_masks(&mut self, batches: &mut [Masks<W>]) -> Result<()> {
        let (field, degree) = (self.session.bgv.field, self.session.bgv.degree());
        let (weights, mut sums) = (self.challenges(degree - 1)?, Vec::new());
        for batch in batches {
            batch.own.pop();
            for masks in &mut batch.shared {
                let pad = masks.pop().unwrap_or_default();
                let terms = masks.iter().zip(&weights);
                let terms = terms.map(|(&mask, &weight)| field.scale(mask, weight));
                sums.push(terms.fold(pad, |sum, term| field.add_shares(sum, term)));
            }
        }
        let opened = self.open(sums)?;
        self.unchecked.toss_and_absorb(self.party, &field, &opened)
    }

    /// Common random elements, tossed once the tuples are fixed.
    pub fn challenges(&self, count: usize) -> Result<Vec<Wide<W>>> {
        let coin = &mut Prg::from_seed(&toss_coin(self.party)?);
        Ok(self.session.bgv.field.challenges(coin, count))
    }

    /// Each opened value, beside this party's share of its MAC.
    fn open(&self, mut shares: Shares<W>) -> Result<Shares<W>> {
        let field = &self.session.bgv.field;
        send_opening(self.party, field, &shares)?;
        receive_opening(self.party, field, &mut shares)?;
        Ok(shares)
    }

    fn require_zeros(&mut self, zeros: Shares<W>, mut opened: Shares<W>) -> Result<()> {
        let (field, zeros) = (self.session.bgv.field, self.open(zeros)?);
        if !zeros.iter().all(|zero| field.is_zero(zero.value)) {
            return Err(Error::Abort("a sacrifice found a wrong tuple".into()));
        }
        opened.extend(zeros);
        self.unchecked.toss_and_absorb(self.party, &field, &opened)
    }
}
