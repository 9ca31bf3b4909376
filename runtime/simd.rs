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
