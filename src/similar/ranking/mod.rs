//! Compares described samples under their labels, to find the labels that fit worst.
//! `steps.rs` lists the steps in order.

mod agreement;
mod candidates;
mod labelled;
mod means;
mod metric;
mod misfit;
mod parts;
mod results;
mod steps;

pub use parts::Disagreement;
pub use results::{Ranking, Suspect};
pub use steps::{rank, rank_described};
