//! Bedrock and Blockbench content.
