//! The C++ engines, as Rust sees them. Exceptions arrive as errors.

pub use ffi::*;

// SAFETY: the declarations match cpp/*.h, which `cxx` checks when it compiles them.
#[cxx::bridge(namespace = "weir")]
#[allow(
    clippy::too_many_arguments,
    reason = "the bridge passes only slices and numbers"
)]
mod ffi {
    unsafe extern "C++" {
        include!("weir-seal/cpp/bfv.h");

        fn version() -> &'static str;

        type Limb;
        fn new_limb(log_degree: i32, prime: u64) -> Result<UniquePtr<Limb>>;
        fn forward(self: &Limb, residues: &mut [u64]);
        fn inverse(self: &Limb, residues: &mut [u64], scale: u64);
        fn multiply(self: &Limb, residues: &mut [u64], factors: &[u64]);
        fn set_product(self: &Limb, product: &mut [u64], left: &[u64], right: &[u64]);
        fn add_product(self: &Limb, sum: &mut [u64], left: &[u64], right: &[u64]);

        type Converter;
        fn new_converter(from: &[u64], to: &[u64]) -> Result<UniquePtr<Converter>>;
        fn convert(self: &Converter, input: &[u64], overflow: &[u64], output: &mut [u64]);

        type Bfv;
        fn new_bfv(
            degree: usize,
            plain: u64,
            primes: &[u64],
            reply_limbs: usize,
        ) -> Result<UniquePtr<Bfv>>;
        fn generate_keys(self: Pin<&mut Bfv>, public_key: &mut [u8]) -> Result<()>;
        fn add_public_key(self: Pin<&mut Bfv>, owner: usize, public_key: &[u8]) -> Result<()>;
        fn worker<'keys>(self: &'keys Bfv) -> Result<UniquePtr<BfvWorker<'keys>>>;

        type BfvWorker<'keys>;
        fn encrypt(self: Pin<&mut BfvWorker>, values: &[u64], ciphertext: &mut [u8]) -> Result<()>;
        fn set_multipliers(self: Pin<&mut BfvWorker>, first: &[u64], second: &[u64]) -> Result<()>;
        fn multiply_and_mask(
            self: Pin<&mut BfvWorker>,
            owner: usize,
            first: &[u8],
            second: &[u8],
            masks: &[u64],
            flood: &[u64],
            flood_bits: u32,
            reply: &mut [u8],
        ) -> Result<()>;
        fn decrypt(self: Pin<&mut BfvWorker>, reply: &[u8], values: &mut [u64]) -> Result<()>;
        fn noise_budget(self: Pin<&mut BfvWorker>, reply: &[u8]) -> Result<i32>;
    }
}

// SAFETY: a limb's tables never change after it is made.
unsafe impl Send for Limb {}
// SAFETY: as above.
unsafe impl Sync for Limb {}
// SAFETY: a converter never changes after it is made, and its scratch memory is per thread.
unsafe impl Send for Converter {}
// SAFETY: as above.
unsafe impl Sync for Converter {}
// SAFETY: keys change only through `&mut`, and SEAL's const methods and pools are thread-safe.
unsafe impl Send for Bfv {}
// SAFETY: as above.
unsafe impl Sync for Bfv {}
