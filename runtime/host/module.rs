//! Functions and constants that a host offers to scripts.

use super::HostError;
use crate::value::Value;
use std::sync::Arc;

pub(crate) type HostFunction = Arc<dyn Fn(&[Value]) -> Result<Value, HostError> + Send + Sync>;

/// What `require("host:NAME")` returns.
#[derive(Clone)]
pub struct HostModule {
    pub(crate) name: String,
    pub(crate) functions: Vec<(String, HostFunction)>,
    pub(crate) constants: Vec<(String, Value)>,
}

impl HostModule {
    /// An empty module that scripts load as `host:name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), functions: Vec::new(), constants: Vec::new() }
    }

    /// Adds a function. It may be called on any thread, and the script's time limit cannot interrupt it.
    #[must_use]
    pub fn function(
        mut self,
        name: impl Into<String>,
        function: impl Fn(&[Value]) -> Result<Value, HostError> + Send + Sync + 'static,
    ) -> Self {
        self.functions.push((name.into(), Arc::new(function)));
        self
    }

    /// Adds a constant.
    #[must_use]
    pub fn constant(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.constants.push((name.into(), value.into()));
        self
    }
}
