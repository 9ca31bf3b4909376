//! The bundled packs, the painter and the Lua libraries.
