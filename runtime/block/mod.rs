//! Block models: reading, baking and meshing.

mod side;

pub use side::Side;
