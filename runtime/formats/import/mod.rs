//! Reads Bedrock and Blockbench files.
