//! How long compiling may take. It is counted in steps, so that what compiles never depends on the clock.
//!
//! A step is an instruction, a node of the graph, or about as much work.

/// For one renderer.
const MAX_STEPS: usize = 100_000;
/// What every renderer can count on.
const SURE_STEPS: usize = 10_000;
/// What the renderers of one VM may take beyond that, between them.
const SPARE_STEPS: usize = 5 * MAX_STEPS;

#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
}

impl Budget {
    /// `before` is the most that this renderer has taken so far. Compiling it again draws on the spare steps only for
    /// what it needs beyond that.
    pub fn for_one(&self, before: usize) -> usize {
        (before.max(SURE_STEPS) + SPARE_STEPS.saturating_sub(self.spent)).min(MAX_STEPS)
    }

    pub fn spend(&mut self, steps: usize, before: &mut usize) {
        self.spent += steps.saturating_sub(SURE_STEPS.max(*before));
        *before = steps.max(*before);
    }
}
