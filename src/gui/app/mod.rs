//! The window as a whole: each frame draws from the data, and then applies what was asked for.

mod actions;
mod contents;
mod frame;
mod leaving;
mod reading;
#[cfg(test)]
mod tests;

pub use contents::{App, Launch};
