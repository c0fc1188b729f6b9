//! [`Vector`] on x86-64 registers of one, two and four blocks.

use std::arch::x86_64::*;

use super::vector::Vector;

/// Calls intrinsics of the register type that is being implemented.
macro_rules! intrinsics {
    ($body:expr) => {
        // SAFETY: only `Path::run` names a register type, after its instructions were detected.
        // Every pointer comes from a slice or reference of the length that the instruction touches.
        unsafe { $body }
    };
}

macro_rules! vector {
    ($name:ident($register:ty), $blocks:literal, $load:ident, $store:ident, $splat:path,
     $left:ident, $right:ident, $clmul:ident,
     $($binary:ident: $instruction:ident),*;
     $($pairing:ident: $low:ident $high:ident),*;
     |$square:ident| $transpose:expr) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name($register);

        impl Vector for $name {
            const BLOCKS: usize = $blocks;

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                Self(intrinsics!($load(bytes[..16 * $blocks].as_ptr().cast())))
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8]) {
                intrinsics!($store(bytes[..16 * $blocks].as_mut_ptr().cast(), self.0))
            }

            #[inline(always)]
            fn transpose_blocks($square: &mut [Self]) {
                $transpose
            }

            #[inline(always)]
            fn splat(block: &u128) -> Self {
                Self(intrinsics!($splat(_mm_loadu_si128(std::ptr::from_ref(block).cast()))))
            }

            #[inline(always)]
            fn shift_left(self, bits: u32) -> Self {
                Self(intrinsics!($left(self.0, _mm_cvtsi32_si128(bits as i32))))
            }

            #[inline(always)]
            fn shift_right(self, bits: u32) -> Self {
                Self(intrinsics!($right(self.0, _mm_cvtsi32_si128(bits as i32))))
            }

            #[inline(always)]
            fn carryless(self, Self(other): Self) -> [Self; 3] {
                intrinsics!([
                    Self($clmul::<0x00>(self.0, other)),
                    Self($clmul::<0x01>(self.0, other)).xor(Self($clmul::<0x10>(self.0, other))),
                    Self($clmul::<0x11>(self.0, other)),
                ])
            }

            $(#[inline(always)]
            fn $binary(self, other: Self) -> Self {
                Self(intrinsics!($instruction(self.0, other.0)))
            })*

            $(#[inline(always)]
            fn $pairing(self, other: Self) -> [Self; 2] {
                intrinsics!([Self($low(self.0, other.0)), Self($high(self.0, other.0))])
            })*
        }
    };
}

vector! {
    Xmm(__m128i), 1, _mm_loadu_si128, _mm_storeu_si128, std::convert::identity,
    _mm_sll_epi64, _mm_srl_epi64, _mm_clmulepi64_si128,
    xor: _mm_xor_si128, and: _mm_and_si128, add: _mm_add_epi64, sub: _mm_sub_epi64,
    multiply_halves: _mm_mul_epu32,
    aes_round: _mm_aesenc_si128, aes_last_round: _mm_aesenclast_si128;
    interleave: _mm_unpacklo_epi8 _mm_unpackhi_epi8,
    pair_words: _mm_unpacklo_epi64 _mm_unpackhi_epi64;
    |_square| ()
}

vector! {
    Ymm(__m256i), 2, _mm256_loadu_si256, _mm256_storeu_si256, _mm256_broadcastsi128_si256,
    _mm256_sll_epi64, _mm256_srl_epi64, _mm256_clmulepi64_epi128,
    xor: _mm256_xor_si256, and: _mm256_and_si256, add: _mm256_add_epi64, sub: _mm256_sub_epi64,
    multiply_halves: _mm256_mul_epu32,
    aes_round: _mm256_aesenc_epi128, aes_last_round: _mm256_aesenclast_epi128;
    interleave: _mm256_unpacklo_epi8 _mm256_unpackhi_epi8,
    pair_words: _mm256_unpacklo_epi64 _mm256_unpackhi_epi64;
    |square| {
        let (a, b) = (square[0].0, square[1].0);
        square[0].0 = intrinsics!(_mm256_permute2x128_si256::<0x20>(a, b));
        square[1].0 = intrinsics!(_mm256_permute2x128_si256::<0x31>(a, b));
    }
}

vector! {
    Zmm(__m512i), 4, _mm512_loadu_si512, _mm512_storeu_si512, _mm512_broadcast_i32x4,
    _mm512_sll_epi64, _mm512_srl_epi64, _mm512_clmulepi64_epi128,
    xor: _mm512_xor_si512, and: _mm512_and_si512, add: _mm512_add_epi64, sub: _mm512_sub_epi64,
    multiply_halves: _mm512_mul_epu32,
    aes_round: _mm512_aesenc_epi128, aes_last_round: _mm512_aesenclast_epi128;
    interleave: _mm512_unpacklo_epi8 _mm512_unpackhi_epi8,
    pair_words: _mm512_unpacklo_epi64 _mm512_unpackhi_epi64;
    |square| for _ in 0..2 {
        // Even blocks, then odd ones: two such shuffles transpose.
        let (a, b, c, d) = (square[0].0, square[1].0, square[2].0, square[3].0);
        square[0].0 = intrinsics!(_mm512_shuffle_i64x2::<0x88>(a, b));
        square[1].0 = intrinsics!(_mm512_shuffle_i64x2::<0x88>(c, d));
        square[2].0 = intrinsics!(_mm512_shuffle_i64x2::<0xdd>(a, b));
        square[3].0 = intrinsics!(_mm512_shuffle_i64x2::<0xdd>(c, d));
    }
}
