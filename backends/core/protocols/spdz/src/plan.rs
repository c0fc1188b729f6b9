//! The offline phase as a whole: which thread makes which batches, and where they are written.

use std::ops::Range;

use weir_party::{Outcome, Party, Result, pipeline};
use weir_shares::{MacCheck, MaskColumns, ShareColumns, write_key};

use crate::bgv::Bgv;
use crate::commit::buckets::{Buckets, even_batch};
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
            Self::Triples | Self::Squares => degree as u64,
            Self::Bits => (degree - SPARE_BITS) as u64,
            Self::Masks => degree as u64 - 1,
        }
    }

    /// The ciphertexts that one batch takes from EncCommit, with those that it sacrifices.
    fn demand(self, parameters: &Parameters) -> u64 {
        let (random, shared) = match self {
            Self::Triples => (6, 6),
            Self::Squares => (4, 4),
            Self::Bits => (3, 3),
            Self::Masks => (1, 2 * parameters.parties as u64),
        };
        random + if parameters.is_paper() { shared } else { 0 }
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
}

/// One thread's part of one kind.
struct Task {
    kind: Kind,
    batches: Range<u64>,
    /// Of the whole column.
    rows: u64,
}

fn tasks(rows: Amounts, degree: usize, threads: usize, thread: usize) -> Vec<Task> {
    let kinds = [Kind::Triples, Kind::Squares, Kind::Bits, Kind::Masks];
    let rows = [rows.triples, rows.squares, rows.bits, rows.input_masks];
    let task = |(kind, rows): (Kind, u64)| {
        // Rotating the split spreads the kinds that have few batches.
        let part = (thread + kind as usize) % threads;
        let batches = pipeline::split(rows.div_ceil(kind.capacity(degree)), threads, part);
        Task {
            kind,
            batches,
            rows,
        }
    };
    kinds.into_iter().zip(rows).map(task).collect()
}

fn demand(tasks: &[Task], parameters: &Parameters) -> u64 {
    let of = |task: &Task| (task.batches.end - task.batches.start) * task.kind.demand(parameters);
    tasks.iter().map(of).sum()
}

/// Makes, checks and writes exactly `rows`.
pub fn execute<const W: usize>(party: &Party, session: &Session<W>, rows: Amounts) -> Result<()> {
    let (parameters, field) = (&session.bgv.parameters, &session.bgv.field);
    let together = match parameters.is_paper() {
        true => 1,
        false => (SLOTS_TOGETHER / parameters.degree).clamp(1, 4),
    };
    let checks = party.spawn(party.threads(), |thread, party| {
        let tasks = tasks(rows, parameters.degree, party.threads(), thread);
        let mut worker = Worker::new(party, session, demand(&tasks, parameters));
        for task in tasks {
            for first in task.batches.clone().step_by(together) {
                let batches = (task.batches.end - first).min(together as u64) as usize;
                let first_row = first * task.kind.capacity(parameters.degree);
                make(&mut worker, task.kind, batches, first_row..task.rows)?;
            }
        }
        Ok(worker.unchecked)
    })?;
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
            let columns = worker.products::<3>(2 * batches)?;
            let [kept, spent] = halves(&columns);
            worker.sacrifice_triples(kept, spent)?;
            (["a", "b", "c"].into_iter().zip(kept)).try_for_each(|(name, kept)| write(name, kept))
        }
        Kind::Squares => {
            let columns = worker.products::<2>(2 * batches)?;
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

pub fn outcome<const W: usize>(party: &Party, bgv: &Bgv<W>, rows: Amounts) -> Outcome {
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
        let tasks = |thread| tasks(rows, parameters.degree, party.threads(), thread);
        let demands = (0..party.threads()).map(|thread| demand(&tasks(thread), parameters));
        let batch = even_batch(demands.max().unwrap_or(0), parameters.batch);
        let buckets = Buckets::new(batch, parameters.parties, parameters.degree);
        figures.push(("commit_batch", batch as u64));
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
