//! Packs on disk, the command line and the test runner.
