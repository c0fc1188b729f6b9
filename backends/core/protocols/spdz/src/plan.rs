//! The offline phase as a whole: which thread makes which batches, and where they are written.

use std::ops::Range;
use std::sync::Mutex;

use weir_party::{Error, Outcome, Party, Result, pipeline};
use weir_shares::{MacCheck, MaskColumns, ShareColumns, write_key};

use crate::bgv::Bgv;
use crate::commit::buckets::{Buckets, SPARES};
use crate::parameters::{Parameters, STATISTICAL_BITS};
use crate::session::{Session, Worker};
use crate::tuples::SPARE_BITS;
use crate::{Amounts, Security};

/// The slots of the batches that share their rounds.
const SLOTS_TOGETHER: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Kind {
    Triples,
    Squares,
    Bits,
    Masks,
}

impl Kind {
    /// The checked tuples of one batch.
    fn capacity(self, degree: usize) -> u64 {
        match self {
            // One half of the slots is sacrificed for the other.
            Self::Triples | Self::Squares => degree as u64 / 2,
            Self::Bits => (degree - SPARE_BITS) as u64,
            Self::Masks => degree as u64 - 1,
        }
    }

    /// The random and the owned plaintexts that `batches` take from EncCommit.
    fn demand(self, parameters: &Parameters, batches: u64) -> [usize; 2] {
        // The paper takes a mask for each plaintext that is decrypted to shares.
        let (random, owned, shared) = match self {
            Self::Triples | Self::Bits => (3, 0, 3),
            Self::Squares => (2, 0, 2),
            Self::Masks => (0, 1, 2 * parameters.parties),
        };
        let masks = if parameters.is_paper() { shared } else { 0 };
        [random + masks, owned].map(|each| each * batches as usize)
    }

    /// The batches of one thread that share their rounds.
    fn together(self, parameters: &Parameters) -> u64 {
        let degree = parameters.degree;
        let plaintexts = match parameters.is_paper() {
            true => 1,
            false => (SLOTS_TOGETHER / degree).clamp(1, 4),
        };
        plaintexts as u64 * (degree as u64 / self.capacity(degree))
    }
}

impl Amounts {
    pub(crate) fn in_whole_batches(self, degree: usize) -> Self {
        let whole = |count: u64, kind: Kind| count.next_multiple_of(kind.capacity(degree));
        Self {
            triples: whole(self.triples, Kind::Triples),
            squares: whole(self.squares, Kind::Squares),
            bits: whole(self.bits, Kind::Bits),
            ..self
        }
    }

    fn by_kind(self) -> [(Kind, u64); 4] {
        [
            (Kind::Triples, self.triples),
            (Kind::Squares, self.squares),
            (Kind::Bits, self.bits),
            (Kind::Masks, self.input_masks),
        ]
    }

    /// The plaintexts that all of them take from EncCommit.
    fn demand(self, parameters: &Parameters) -> u64 {
        let of = |(kind, rows): (Kind, u64)| {
            kind.demand(parameters, rows.div_ceil(kind.capacity(parameters.degree)))
        };
        self.by_kind().into_iter().flat_map(of).sum::<usize>() as u64
    }
}

/// Makes, checks and writes exactly `rows`. EncCommit and the making of tuples take turns, so a
/// covert cheater that is caught in one cannot hide behind a failure in the other.
pub fn execute<const W: usize>(party: &Party, session: &Session<W>, rows: Amounts) -> Result<()> {
    let (parameters, field) = (&session.bgv.parameters, &session.bgv.field);
    let (mut supply, threads) = (session.supply(rows.demand(parameters)), party.threads());
    let mut checks = vec![MacCheck::default(); threads];
    for (kind, rows) in rows.by_kind() {
        let capacity = kind.capacity(parameters.degree);
        let (batches, together) = (
            rows.div_ceil(capacity),
            kind.together(parameters) * threads as u64,
        );
        for first in (0..batches).step_by(together as usize) {
            let count = together.min(batches - first);
            let mut stock = session.draw(party, &mut supply, kind.demand(parameters, count))?;
            let hand_out = |(thread, unchecked)| {
                let part = pipeline::split(count, threads, thread);
                let stock = stock.split_off(kind.demand(parameters, part.end - part.start));
                Mutex::new((part, stock, unchecked))
            };
            let hands: Vec<_> = checks.into_iter().enumerate().map(hand_out).collect();
            checks = party.spawn(threads, |thread, party| {
                let mut hand = hands[thread].lock().map_err(|_| Error::Cancelled)?;
                let (part, stock, unchecked) = std::mem::take(&mut *hand);
                let mut worker = Worker {
                    unchecked,
                    ..Worker::new(party, session, stock)
                };
                if !part.is_empty() {
                    let rows = (first + part.start) * capacity..rows;
                    make(&mut worker, kind, part.count(), rows)?;
                }
                Ok(worker.unchecked)
            })?;
        }
    }
    // A failed check reveals the MAC key, so there is one for all threads.
    let mut check = MacCheck::default();
    (checks.into_iter()).for_each(|other| check.merge(other));
    check.finish(party, field, session.mac_key)?;
    write_key(party, field, session.mac_key)
}

/// Makes `batches` of one kind, and writes those of their tuples that fit in `rows`.
fn make<const W: usize>(
    worker: &mut Worker<W>,
    kind: Kind,
    batches: usize,
    rows: Range<u64>,
) -> Result<()> {
    let (party, bgv) = (worker.party, worker.session.bgv);
    let fitting = |row: u64, len: usize| (rows.end - row).min(len as u64) as usize;
    let write = |name: &str, shares: &[_]| {
        let shares = &shares[..fitting(rows.start, shares.len())];
        ShareColumns::new(party, &bgv.field, name)?.write(&bgv.field, rows.start, shares)
    };
    match kind {
        Kind::Triples => {
            let columns = worker.products::<3>(batches)?;
            let [kept, spent] = halves(&columns);
            worker.sacrifice_triples(kept, spent)?;
            (["a", "b", "c"].into_iter().zip(kept)).try_for_each(|(name, kept)| write(name, kept))
        }
        Kind::Squares => {
            let columns = worker.products::<2>(batches)?;
            let [kept, spent] = halves(&columns);
            worker.sacrifice_squares(kept, spent)?;
            write("square_a", kept[0])?;
            write("square_b", kept[1])
        }
        Kind::Bits => {
            let (bits, [f, h]) = (worker.bits(batches)?, worker.products(batches)?);
            worker.sacrifice_squares([&bits, &bits], [&f, &h])?;
            write("bit", &bits)
        }
        Kind::Masks => {
            let mut masks = worker.masks(batches)?;
            worker.sacrifice_masks(&mut masks)?;
            let columns = MaskColumns::new(party, &bgv.field)?;
            let starts = rows.clone().step_by(kind.capacity(bgv.degree()) as usize);
            for (row, batch) in starts.zip(masks) {
                let len = fitting(row, batch.own.len());
                columns.write_own(&bgv.field, row, &batch.own[..len])?;
                for (column, shares) in columns.shared.iter().zip(batch.shared) {
                    column.write(&bgv.field, row, &shares[..len])?;
                }
            }
            Ok(())
        }
    }
}

/// The first half of each column, and the second.
pub fn halves<T, const K: usize>(columns: &[Vec<T>; K]) -> [[&[T]; K]; 2] {
    let half = columns[0].len() / 2;
    [0, half].map(|start| columns.each_ref().map(|column| &column[start..][..half]))
}

pub fn outcome<const W: usize>(bgv: &Bgv<W>, rows: Amounts) -> Outcome {
    let (parameters, prime) = (&bgv.parameters, bgv.field.prime().to_string());
    let tuples = rows.triples.max(rows.squares).max(rows.bits);
    let statistical = STATISTICAL_BITS.min(bgv.field.statistical_bits());
    let bits_of = |limbs| u64::from(parameters.modulus_bits(limbs));
    let mut figures = vec![
        ("degree", parameters.degree as u64),
        ("q0_bits", bits_of(parameters.low_limbs)),
        ("q1_bits", bits_of(parameters.primes.len())),
        ("ciphertext_modulus_bits", bits_of(parameters.fresh_limbs)),
        ("smudge_bits", parameters.smudge_bits.into()),
        ("triples", rows.triples),
        ("squares", rows.squares),
        ("bits", rows.bits),
        ("input_masks", rows.input_masks),
    ];
    if parameters.scheme.security == Security::Active {
        let buckets = Buckets::next(parameters, rows.demand(parameters));
        figures.push(("commit_batch", (buckets.targets - SPARES) as u64));
        figures.push(("opened_masks", buckets.opened as u64));
        figures.push(("bucket_size", buckets.size as u64));
        figures.push(("mask_bits", buckets.mask_bits.into()));
    }
    let outcome = Outcome {
        produced: if tuples > 0 { tuples } else { rows.input_masks },
        modulus: Some(prime.clone()),
        mac_modulus: Some(prime),
        security_bits: parameters.security_bits(),
        statistical_bits: Some(statistical.min(parameters.smudging_security())),
        ..Outcome::default()
    };
    let record = |outcome: Outcome, (name, value)| outcome.with_parameter(name, value);
    figures.into_iter().fold(outcome, record)
}
