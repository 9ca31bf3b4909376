//! Writes models for other tools.
