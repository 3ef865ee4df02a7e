//! Wounds every format in seeded ways, and reads it back through the public library.

#[allow(dead_code, reason = "each test binary uses its own share")]
#[path = "../cli/fixtures.rs"]
mod fixtures;
mod reading;
mod specimens;
mod wound;

mod filler;
mod packed;
mod planted;
mod promise;
mod records;
