//! Suspect labels and look-alikes, with no model to train. `docs/suspects.md` explains the method.
//!
//! The work comes in two steps. [`describe`] reads every image and keeps a short code for its shape,
//! which holds for as long as the index does. [`rank_described`] compares those codes under the current
//! labels. [`rank`] does both.

mod code;
mod describing;
mod matrix;
mod nearest;
mod ranking;
mod spacing;
#[cfg(test)]
mod tests;

pub use describing::{Descriptions, describe};
pub use ranking::{Disagreement, Ranking, Suspect, rank, rank_described};
