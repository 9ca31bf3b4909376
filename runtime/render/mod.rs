//! Draws a [`DrawList`](crate::DrawList) with wgpu.
