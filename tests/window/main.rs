//! Drives the window as a user would: by accessible names, clicks and keys.

#[allow(dead_code, reason = "each test binary uses its own share")]
#[path = "../cli/fixtures.rs"]
mod fixtures;

mod browsing;
mod exporting;
mod health;
mod marks;
mod reading;
mod real_binary;
mod support;
mod translation;
