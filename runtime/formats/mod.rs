//! Other tools' files: Bedrock, Blockbench and model classes in, and every export out.

#[cfg(feature = "java")]
pub(crate) mod classes;
#[cfg(feature = "cli")]
pub(crate) mod export;
pub(crate) mod import;
#[cfg(any(feature = "app", feature = "java"))]
pub(crate) mod lua_text;
