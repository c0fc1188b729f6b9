//! What a backend supplies, and the record of which of it a run used.

use std::cell::Cell;

use weir_factoring::{Ciphers, NativeCiphers};
use weir_lattice::{NativeRing, RingEngine};
use weir_ot::{OtEngine, SoftSpoken};
use weir_party::{Outcome, Party, Result};
use weir_triples::{BfvEngine, NativeBfv, TripleKeys};

/// One engine of a backend.
pub struct Engine<T: ?Sized> {
    engine: Box<T>,
    own: bool,
    used: Cell<bool>,
}

impl<T: ?Sized> Engine<T> {
    /// An engine from the backend's own library. Its use is reported in `library_work`.
    pub fn own(engine: Box<T>) -> Self {
        Self::new(engine, true)
    }

    /// Weir's engine, serving where the backend's library has none.
    pub fn shared(engine: Box<T>) -> Self {
        Self::new(engine, false)
    }

    fn new(engine: Box<T>, own: bool) -> Self {
        let used = Cell::new(false);
        Self { engine, own, used }
    }

    /// The engine, for a protocol that is about to use it.
    pub fn get(&self) -> &T {
        self.used.set(true);
        &self.engine
    }

    /// Whether the backend's own library did work through this engine.
    pub fn did_library_work(&self) -> bool {
        self.own && self.used.get()
    }
}

/// A whole triple protocol.
pub type TripleProtocol = fn(&Party, &TripleKeys) -> Result<Outcome>;

/// The engines of one backend.
pub struct Engines {
    /// Transforms, products and base conversion.
    pub ring: Engine<dyn RingEngine>,
    /// BFV at the parameters of `triple-rlwe`'s paper.
    pub bfv: Engine<dyn BfvEngine>,
    /// OT extension against passive parties.
    pub ot: Engine<dyn OtEngine>,
    /// OT extension against active parties.
    pub checked_ot: Engine<dyn OtEngine>,
    /// Paillier and DGK.
    pub ciphers: Engine<dyn Ciphers>,
    /// The library's own `triple-ot`, which serves under `preset: paper`.
    pub paper_triple_ot: Option<TripleProtocol>,
    /// The names and versions of the libraries behind them.
    pub libraries: Vec<(&'static str, String)>,
}

impl Engines {
    /// Weir's own engines, each wrapped by [`Engine::own`] if `own`, else by [`Engine::shared`].
    pub fn native(own: bool) -> Self {
        let libraries = vec![("weir", env!("CARGO_PKG_VERSION").to_owned())];
        Self {
            ring: Engine::new(Box::new(NativeRing), own),
            bfv: Engine::new(Box::new(NativeBfv), own),
            ot: Engine::new(Box::new(SoftSpoken), own),
            checked_ot: Engine::new(Box::new(SoftSpoken), own),
            ciphers: Engine::new(Box::new(NativeCiphers), own),
            paper_triple_ot: None,
            libraries,
        }
    }

    pub(crate) fn describe(&self, outcome: &mut Outcome) {
        let work = [
            ("ring", self.ring.did_library_work()),
            ("ahe", self.bfv.did_library_work()),
            (
                "ot",
                self.ot.did_library_work() || self.checked_ot.did_library_work(),
            ),
            ("ahe", self.ciphers.did_library_work()),
        ];
        let worked = work
            .into_iter()
            .filter_map(|(name, worked)| worked.then_some(name));
        outcome.library_work.extend(worked);
        for (name, version) in &self.libraries {
            outcome
                .libraries
                .insert((*name).to_owned(), version.as_str().into());
        }
    }
}
