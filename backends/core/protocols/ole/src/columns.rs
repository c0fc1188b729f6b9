//! Where inputs come from, and where they and the shares go.

use weir_lattice::{Ring, Sign};
use weir_party::{Column, Error, InputFile, Outcome, Party, Prg, Result};
use zeroize::Zeroizing;

use crate::OleKeys;
use crate::polys::Slots;

/// The columns `x` and `z`, modulo m.
pub struct Columns<'a> {
    ring: &'a Ring,
    rows: u64,
    file: Option<InputFile>,
    x: Column,
    z: Column,
}

impl<'a> Columns<'a> {
    /// Random inputs fill the last batch. Users' own give as many rows as they have.
    pub fn new(party: &Party, keys: &OleKeys, ring: &'a Ring) -> Result<Self> {
        let words = keys.bits.div_ceil(64) as usize;
        let path = (keys.inputs.as_ref()).and_then(|files| files.get(&party.id().to_string()));
        let file = path.map(|path| InputFile::open(path, keys.count, words));
        Ok(Self {
            ring,
            rows: match keys.inputs {
                Some(_) => keys.count,
                None => keys.count.next_multiple_of(ring.degree() as u64),
            },
            file: file.transpose()?,
            x: party.column("x", words)?,
            z: party.column("z", words)?,
        })
    }

    pub fn batches(&self) -> u64 {
        self.rows.div_ceil(self.ring.degree() as u64)
    }

    /// One thread's access.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor {
            columns: self,
            prg: Prg::from_os(),
            words: Zeroizing::new(vec![0; self.ring.degree() * self.x.words()]),
        }
    }

    pub fn outcome(&self) -> Outcome {
        let outcome = Outcome {
            produced: self.rows,
            modulus: Some(self.ring.modulus().to_string()),
            ..Outcome::default()
        };
        let factors: Vec<_> = self.ring.primes().iter().map(u64::to_string).collect();
        outcome
            .with_parameter("degree", self.ring.degree())
            .with_parameter("modulus_factors", factors)
    }

    /// The first row of `batch`, and the number of words in it.
    fn extent(&self, batch: u64) -> (u64, usize) {
        let degree = self.ring.degree() as u64;
        let rows = degree.min(self.rows - batch * degree);
        (batch * degree, rows as usize * self.x.words())
    }
}

pub struct Cursor<'a> {
    columns: &'a Columns<'a>,
    prg: Prg,
    words: Zeroizing<Vec<u64>>,
}

impl Cursor<'_> {
    /// Sets `input` to this party's values for `batch`, and records them.
    pub fn input(&mut self, batch: u64, input: &mut Slots) -> Result<()> {
        let Columns { ring, file, x, .. } = self.columns;
        let (first_row, used) = self.columns.extent(batch);
        if let Some(file) = file {
            self.words[used..].fill(0);
            file.read(first_row, &mut self.words[..used])?;
            self.check_range(first_row)?;
            ring.set_integers(input, &self.words, 64 * x.words() as u32, Sign::Unsigned);
        } else {
            ring.set_uniform(input, &mut self.prg);
            ring.to_integers(input, Sign::Unsigned, &mut self.words);
        }
        x.write(first_row, &self.words[..used])
    }

    /// Records this party's share of the products of `batch`.
    pub fn output(&mut self, batch: u64, share: &Slots) -> Result<()> {
        let Columns { ring, z, .. } = self.columns;
        let (first_row, used) = self.columns.extent(batch);
        ring.to_integers(share, Sign::Unsigned, &mut self.words);
        z.write(first_row, &self.words[..used])
    }

    fn check_range(&self, first_row: u64) -> Result<()> {
        let modulus = self.columns.ring.modulus().to_u128_wrapping();
        let mut values = self.words.chunks(self.columns.x.words()).map(integer);
        match values.position(|value| value >= modulus) {
            None => Ok(()),
            Some(index) => Err(Error::Invalid(format!(
                "row {} (from 0) of the inputs is not below the modulus {modulus}",
                first_row + index as u64
            ))),
        }
    }
}

/// The integer in one or two words.
pub fn integer(words: &[u64]) -> u128 {
    let high_first = words.iter().rev();
    high_first.fold(0, |high, &word| high << 64 | u128::from(word))
}
