//! Uses the crate as another Rust program does, and checks the shape of its source.

#[allow(dead_code, reason = "each test binary uses its own share")]
#[path = "../cli/fixtures.rs"]
mod fixtures;

mod architecture;
mod columns;
mod marks;
mod moving_marks;
mod old_marks;
mod opening;
mod support;
