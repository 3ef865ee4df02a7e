//! Thumbnails on demand: asked for while drawing, read on workers, kept within a byte budget.

mod atlas;
mod cache;
mod key;
mod loader;
mod render;
#[cfg(test)]
mod tests;
mod texture;

pub use cache::{Picture, ThumbnailState, Thumbnails};
pub use key::Subject;
pub use texture::{LONGEST_TEXTURE, colour_image, crisp_texture};
