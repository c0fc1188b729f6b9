//! The C++ engines, as Rust sees them, and the wire over which they talk.

use cxx::Exception;
use weir_party::{Error, Party, Result};

pub use ffi::*;

// SAFETY: the declarations match cpp/*.h, which `cxx` checks when it compiles them.
#[cxx::bridge(namespace = "weir")]
mod ffi {
    extern "Rust" {
        type Wire<'party>;
        fn send(self: &mut Wire, payload: &[u8]) -> Result<()>;
        fn receive(self: &mut Wire, bytes: usize, modulus: &[u8]) -> Result<Vec<u8>>;
    }

    unsafe extern "C++" {
        include!("weir-aby/cpp/ciphers.h");
        include!("weir-aby/cpp/ot.h");

        fn send_base(wire: &mut Wire, pairs: &mut [u8]) -> Result<()>;
        fn receive_base(wire: &mut Wire, choices: &[u8], chosen: &mut [u8]) -> Result<()>;

        type Extension;
        fn new_extension(
            pairs: &[u8],
            choices: &[u8],
            chosen: &[u8],
            first_ot: u64,
        ) -> Result<UniquePtr<Extension>>;
        fn choose(
            self: Pin<&mut Extension>,
            wire: &mut Wire,
            choices: &[u8],
            pads: &mut [u8],
        ) -> Result<()>;
        fn offer(
            self: Pin<&mut Extension>,
            wire: &mut Wire,
            zeros: &mut [u8],
            ones: &mut [u8],
        ) -> Result<()>;
        fn receive_products(
            self: Pin<&mut Extension>,
            wire: &mut Wire,
            width: usize,
            factors: &[u8],
            shares: &mut [u8],
        ) -> Result<()>;
        fn send_products(
            self: Pin<&mut Extension>,
            wire: &mut Wire,
            width: usize,
            factors: &[u8],
            shares: &mut [u8],
        ) -> Result<()>;

        type Owner;
        fn new_paillier_owner(p: &[u64], q: &[u64], h_n: &[u64]) -> Result<UniquePtr<Owner>>;
        fn new_dgk_owner(
            p: &[u64],
            q: &[u64],
            g: &[u64],
            h: &[u64],
            order: &[u64],
            inverse_generator: &[u64],
            plaintext_bits: u32,
        ) -> Result<UniquePtr<Owner>>;
        fn encrypt(self: &Owner, plaintext: &[u64]) -> Vec<u64>;
        fn decrypt(self: &Owner, ciphertext: &[u64]) -> Vec<u64>;
        fn double_power(
            first: &[u64],
            first_exponent: u64,
            second: &[u64],
            second_exponent: u64,
            modulus: &[u64],
        ) -> Vec<u64>;
    }
}

// SAFETY: an extension owns all its state, and is tied to a thread only during a call.
unsafe impl Send for Extension {}
// SAFETY: ABY only reads a key, and the globals of a DGK key stay fixed while it lives.
unsafe impl Send for Owner {}
// SAFETY: as above.
unsafe impl Sync for Owner {}

/// One thread's link to one peer.
pub struct Wire<'party> {
    party: &'party Party,
    peer: usize,
    /// C++ can carry only an error's text, so the error itself waits here.
    failure: Option<Error>,
}

impl Wire<'_> {
    fn send(&mut self, payload: &[u8]) -> Result<(), &'static str> {
        self.keep_failure(self.party.send(self.peer, payload))
    }

    /// Unless `modulus` is empty, the message must hold its nonzero residues. All are big-endian.
    fn receive(&mut self, bytes: usize, modulus: &[u8]) -> Result<Vec<u8>, &'static str> {
        let in_range = |residue: &[u8]| residue < modulus && residue.iter().any(|&byte| byte != 0);
        let checked = self.party.receive(self.peer, bytes).and_then(|message| {
            if modulus.is_empty() || message.chunks(modulus.len()).all(in_range) {
                return Ok(message);
            }
            Err(Error::peer(
                self.peer,
                "sent a group element that is out of range",
            ))
        });
        self.keep_failure(checked)
    }

    fn keep_failure<T>(&mut self, result: Result<T>) -> Result<T, &'static str> {
        result.map_err(|failure| {
            self.failure = Some(failure);
            "the channel failed"
        })
    }
}

/// Runs a step of ABY's that talks to `peer`.
pub fn converse(
    party: &Party,
    peer: usize,
    step: impl FnOnce(&mut Wire) -> Result<(), Exception>,
) -> Result<()> {
    let mut wire = Wire {
        party,
        peer,
        failure: None,
    };
    step(&mut wire).map_err(|exception| wire.failure.unwrap_or_else(|| failed(exception)))
}

pub fn failed(exception: Exception) -> Error {
    Error::Abort(format!("ABY: {exception}"))
}
