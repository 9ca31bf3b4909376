//! The bundled world: a host like any other.
