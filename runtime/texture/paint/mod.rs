//! Paints a texture by part and face.
