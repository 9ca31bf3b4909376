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
    pub(crate) actions: Vec<String>,
    pub(crate) constants: Vec<(String, Value)>,
}

impl HostModule {
    /// An empty module that scripts load as `host:name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), functions: Vec::new(), actions: Vec::new(), constants: Vec::new() }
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

    /// Adds a function that [`Host::call`](crate::Host::call) answers, and that can therefore change the game. Scripts
    /// can call it wherever they can use `world`, and not while they load or draw.
    #[must_use]
    pub fn action(mut self, name: impl Into<String>) -> Self {
        self.actions.push(name.into());
        self
    }

    /// Adds a constant.
    #[must_use]
    pub fn constant(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.constants.push((name.into(), value.into()));
        self
    }
}
