//! Turns each image into a code: normalise it, measure its features, and keep their principal
//! components. Nothing here looks at a label.

mod descriptions;
mod encoder;
mod features;
mod normalise;

pub use descriptions::{Descriptions, describe};
