//! Where a pack's bytes come from, its manifest, the order of packs, and watching them.
