//! Exports files that each test builds, with the real executable.

#[path = "../cli/fixtures.rs"]
#[allow(dead_code, reason = "shared with the tests of the readers")]
mod fixtures;
#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "shared with the tests of the readers")]
mod support;

mod copies;
mod damage;
mod label_maps;
mod layouts;
mod library;
mod numbering;
mod output;
mod pixels;
mod refusals;
mod reviews;
mod round_trips;
mod safety;
mod sources;
mod subsets;
mod transparency;
mod zeroed;
