//! What `fearless_simd` has no portable form of.

use std::arch::x86_64::{
    __m256, __m256i, _MM_FROUND_TO_NEAREST_INT, _mm_packus_epi32, _mm256_blendv_ps, _mm256_castsi256_ps,
    _mm256_castsi256_si128, _mm256_cvtepu16_epi32, _mm256_cvtph_ps, _mm256_cvtps_ph, _mm256_extracti128_si256,
    _mm256_permutevar8x32_ps, _mm256_slli_epi32,
};

use fearless_simd::kernel;
use zerocopy::transmute;

use super::Lanes;

kernel!(
    #[inline(always)]
    pub(super) fn widened(_avx2: Avx2, halves: &Lanes) -> Lanes {
        let parts: [__m256i; 4] = transmute!(*halves);
        let widen =
            |part| _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(part), _mm256_extracti128_si256::<1>(part)));
        transmute!([widen(parts[0]), widen(parts[1]), widen(parts[2]), widen(parts[3])])
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn narrowed(_avx2: Avx2, floats: &Lanes) -> Lanes {
        let parts: [__m256; 4] = transmute!(*floats);
        let narrow = |part| _mm256_cvtepu16_epi32(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(part));
        transmute!([narrow(parts[0]), narrow(parts[1]), narrow(parts[2]), narrow(parts[3])])
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn permuted(_avx2: Avx2, values: &Lanes, origins: &Lanes) -> Lanes {
        let (values, origins): ([__m256; 4], [__m256i; 4]) = (transmute!(*values), transmute!(*origins));
        // Three bits of an origin pick within eight lanes. The other two are moved up to where a blend looks.
        let pick = |origins| {
            let from = |part: usize| _mm256_permutevar8x32_ps(values[part], origins);
            let is_odd = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(origins));
            let is_upper = _mm256_castsi256_ps(_mm256_slli_epi32::<27>(origins));
            let (lower, upper) =
                (_mm256_blendv_ps(from(0), from(1), is_odd), _mm256_blendv_ps(from(2), from(3), is_odd));
            _mm256_blendv_ps(lower, upper, is_upper)
        };
        transmute!([pick(origins[0]), pick(origins[1]), pick(origins[2]), pick(origins[3])])
    }
);
