//! AES-128 in counter mode on VAES, with the counters in registers.

use std::arch::x86_64::*;

use zeroize::Zeroizing;

use crate::cpu::{self, Level};

/// Registers in flight, enough to hide the latency of a round.
const REGISTERS: usize = 8;

/// An expanded key. One exists only where the processor has VAES.
pub(crate) struct RoundKeys(Zeroizing<[[u32; 4]; 11]>);

impl RoundKeys {
    pub(crate) fn new(key: [u8; 16]) -> Option<Self> {
        // SAFETY: that level includes AES-NI.
        (cpu::level() == Level::Avx512).then(|| unsafe { Self::expand(key) })
    }

    /// Encrypts the blocks from `first` on, into a multiple of 512 bytes. Only the low word counts.
    pub(crate) fn generate(&self, first: [u64; 2], out: &mut [u8]) {
        // SAFETY: `new` saw a level that includes AVX-512 and VAES.
        unsafe { self.encrypt_counters(first, out) }
    }

    #[target_feature(enable = "aes")]
    fn expand(key: [u8; 16]) -> Self {
        let mut keys = Zeroizing::new([bytemuck::cast::<_, [u32; 4]>(key); 11]);
        for (round, constant) in (1..).zip([1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36]) {
            let substituted = _mm_aeskeygenassist_si128::<0>(bytemuck::cast(keys[round - 1]));
            let mut word = bytemuck::cast::<_, [u32; 4]>(substituted)[3] ^ constant;
            keys[round] = keys[round - 1].map(|previous| {
                word ^= previous;
                word
            });
        }
        Self(keys)
    }

    #[target_feature(enable = "avx512f,vaes")]
    fn encrypt_counters(&self, first: [u64; 2], out: &mut [u8]) {
        let key = |round: usize| _mm512_broadcast_i32x4(bytemuck::cast(self.0[round]));
        let lanes = _mm512_setr_epi64(0, 0, 1, 0, 2, 0, 3, 0);
        let mut counters = _mm512_add_epi64(bytemuck::cast([first; 4]), lanes);
        for group in out.as_chunks_mut::<{ 64 * REGISTERS }>().0 {
            let mut states = [counters; REGISTERS];
            for state in &mut states {
                *state = _mm512_xor_si512(counters, key(0));
                counters = _mm512_add_epi64(counters, _mm512_setr4_epi64(4, 0, 4, 0));
            }
            for round in 1..10 {
                for state in &mut states {
                    *state = _mm512_aesenc_epi128(*state, key(round));
                }
            }
            for (state, line) in states.iter().zip(group.as_chunks_mut::<64>().0) {
                *line = bytemuck::cast(_mm512_aesenclast_epi128(*state, key(10)));
            }
        }
    }
}
