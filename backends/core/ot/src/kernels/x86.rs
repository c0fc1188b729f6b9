//! [`Vector`] on x86-64 registers of one, two and four blocks.

use std::arch::x86_64::*;

use super::vector::Vector;

/// Calls intrinsics of the register type that is being implemented.
macro_rules! intrinsics {
    ($body:expr) => {
        // SAFETY: `run` uses a register type only after detecting its instructions, and every
        // pointer comes from a slice or reference of the length that the instruction touches.
        unsafe { $body }
    };
}

macro_rules! vector {
    ($register:ty, $blocks:literal, $load:ident, $store:ident, $splat:path, $xor:ident, $and:ident,
     $left:ident, $right:ident, $low:ident, $high:ident, $round:ident, $last:ident, $clmul:ident,
     |$square:ident| $transpose:expr) => {
        impl Vector for $register {
            const BLOCKS: usize = $blocks;

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                intrinsics!($load(bytes[..16 * $blocks].as_ptr().cast()))
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8]) {
                intrinsics!($store(bytes[..16 * $blocks].as_mut_ptr().cast(), self))
            }

            #[inline(always)]
            fn transpose_blocks($square: &mut [Self]) {
                $transpose
            }

            #[inline(always)]
            fn splat(block: &u128) -> Self {
                intrinsics!($splat(_mm_loadu_si128(std::ptr::from_ref(block).cast())))
            }

            #[inline(always)]
            fn xor(self, other: Self) -> Self {
                intrinsics!($xor(self, other))
            }

            #[inline(always)]
            fn and(self, other: Self) -> Self {
                intrinsics!($and(self, other))
            }

            #[inline(always)]
            fn shift_left(self, bits: u32) -> Self {
                intrinsics!($left(self, _mm_cvtsi32_si128(bits as i32)))
            }

            #[inline(always)]
            fn shift_right(self, bits: u32) -> Self {
                intrinsics!($right(self, _mm_cvtsi32_si128(bits as i32)))
            }

            #[inline(always)]
            fn interleave(self, other: Self) -> [Self; 2] {
                intrinsics!([$low(self, other), $high(self, other)])
            }

            #[inline(always)]
            fn aes_round(self, key: Self) -> Self {
                intrinsics!($round(self, key))
            }

            #[inline(always)]
            fn aes_last_round(self, key: Self) -> Self {
                intrinsics!($last(self, key))
            }

            #[inline(always)]
            fn carryless(self, other: Self) -> [Self; 3] {
                intrinsics!([
                    $clmul::<0x00>(self, other),
                    $xor($clmul::<0x01>(self, other), $clmul::<0x10>(self, other)),
                    $clmul::<0x11>(self, other),
                ])
            }
        }
    };
}

vector! {
    __m128i, 1, _mm_loadu_si128, _mm_storeu_si128, std::convert::identity, _mm_xor_si128,
    _mm_and_si128, _mm_sll_epi64, _mm_srl_epi64, _mm_unpacklo_epi8, _mm_unpackhi_epi8,
    _mm_aesenc_si128, _mm_aesenclast_si128, _mm_clmulepi64_si128,
    |_square| ()
}

vector! {
    __m256i, 2, _mm256_loadu_si256, _mm256_storeu_si256, _mm256_broadcastsi128_si256,
    _mm256_xor_si256, _mm256_and_si256, _mm256_sll_epi64, _mm256_srl_epi64, _mm256_unpacklo_epi8,
    _mm256_unpackhi_epi8, _mm256_aesenc_epi128, _mm256_aesenclast_epi128, _mm256_clmulepi64_epi128,
    |square| {
        let (a, b) = (square[0], square[1]);
        square[0] = intrinsics!(_mm256_permute2x128_si256::<0x20>(a, b));
        square[1] = intrinsics!(_mm256_permute2x128_si256::<0x31>(a, b));
    }
}

vector! {
    __m512i, 4, _mm512_loadu_si512, _mm512_storeu_si512, _mm512_broadcast_i32x4, _mm512_xor_si512,
    _mm512_and_si512, _mm512_sll_epi64, _mm512_srl_epi64, _mm512_unpacklo_epi8,
    _mm512_unpackhi_epi8, _mm512_aesenc_epi128, _mm512_aesenclast_epi128, _mm512_clmulepi64_epi128,
    |square| for _ in 0..2 {
        // Even blocks, then odd ones: two such shuffles transpose.
        let (a, b, c, d) = (square[0], square[1], square[2], square[3]);
        square[0] = intrinsics!(_mm512_shuffle_i64x2::<0x88>(a, b));
        square[1] = intrinsics!(_mm512_shuffle_i64x2::<0x88>(c, d));
        square[2] = intrinsics!(_mm512_shuffle_i64x2::<0xdd>(a, b));
        square[3] = intrinsics!(_mm512_shuffle_i64x2::<0xdd>(c, d));
    }
}
