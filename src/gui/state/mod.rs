//! What is open and what is chosen. Nothing here draws, or knows which views there are.

mod browse;
mod checking;
mod indexing;
mod marking;
mod ranker;
mod rows;
mod session;
#[cfg(test)]
mod tests;

pub use browse::Browse;
pub use indexing::OpenRequest;
pub use session::{Arrival, Session};
