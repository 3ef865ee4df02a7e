//! Draws samples as tiles. Every view that shows a sample does it through here.

mod caption;
mod painter;
mod sample;
mod sizes;
mod strip;

pub use caption::Caption;
pub use painter::{TilePainter, printed};
pub use sample::{Tile, prefetch, trouble};
pub use sizes::cells;
pub use strip::strip;
