//! Clips and animation controllers.
