//! The choices that a runtime was built with.

use crate::script::{Printer, Settings};
use std::sync::Arc;

/// What stays the same for every load of one runtime.
#[derive(Clone)]
pub(crate) struct LoadOptions {
    pub settings: Arc<Settings>,
    pub repair: bool,
    /// Copies of each VM.
    pub threads: usize,
    pub printer: Printer,
}
