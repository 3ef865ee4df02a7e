//! A scrolling grid that lays out only what is visible.
//!
//! egui's own scroll area keeps its offset in `f32`, which moves in steps of many points at
//! millions of rows.

mod layout;
mod scroll_bar;
mod scrolling;

pub use layout::Layout;
pub use scrolling::{Cells, Grid};
