//! Molang expressions, compiled once and evaluated under a step budget.
