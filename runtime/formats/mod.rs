//! Other tools' files: Bedrock and Blockbench in; glTF, Bedrock and Lua out.

#[cfg(feature = "cli")]
pub(crate) mod export;
pub(crate) mod import;
