//! Runs the real executable on files that each test builds.

mod fixtures;
mod support;
