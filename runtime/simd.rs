//! Chooses vector instructions at run time: AVX2 where there is one, and otherwise SSE2 or NEON.
//!
//! Only the matrices, and sines that need not be exact, fuse a multiply with an add where the processor can. So two
//! choices differ by no more than rounding, and never in a branch that a script takes.

use std::cell::Cell;

thread_local! {
    static IS_HELD_BACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with only the instructions that every processor of this architecture has, on this thread.
pub fn with_baseline<R>(work: impl FnOnce() -> R) -> R {
    let before = IS_HELD_BACK.replace(true);
    let result = work();
    IS_HELD_BACK.set(before);
    result
}

#[inline]
pub(crate) fn level() -> fearless_simd::Level {
    if IS_HELD_BACK.get() { fearless_simd::Level::baseline() } else { fearless_simd::Level::new() }
}

/// Whether `mul_add` is one instruction. Where it is not, it is a slow call.
#[inline(always)]
pub(crate) fn can_fuse(simd: impl fearless_simd::Simd) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    return {
        _ = simd;
        cfg!(target_arch = "aarch64")
    };
}

/// Asks for one of the pieces that follow an address to be brought into the cache. The memory need not exist.
#[inline(always)]
pub(crate) fn prefetch(simd: impl fearless_simd::Simd, address: usize, piece: usize, piece_bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(sse2: Sse2, address: usize) {
                _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
            }
        );
        for line in 0..piece_bytes.div_ceil(64) {
            hint(sse2, address + piece * piece_bytes + line * 64);
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, address, piece, piece_bytes);
}

/// Builds `$work` once for each set of instructions, and runs the best. Only what is inlined into it gains.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorized {
    ($simd:pat => $work:expr) => {{
        let level = $crate::simd::level();
        match level.as_avx2() {
            Some(avx2) => fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || {
                    let $simd = avx2;
                    $work
                },
            ),
            None => {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                $work
            }
        }
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! vectorized {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!($crate::simd::level(), $simd => $work)
    };
}

pub(crate) use vectorized;
