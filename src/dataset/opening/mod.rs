//! From the paths that the user gave to an index.
//!
//! [`inventory`] lists every file and finds out what it is. The formats then open their files as
//! parts, and [`account`] settles what has become of each file. Last, the parts are scanned.

mod account;
mod class_names;
mod discover;
mod fate;
mod fetch;
mod grouping;
mod inventory;
mod name_hints;
mod names_file;
mod numbered_sets;
mod open;
mod options;
mod overrides;
mod saved_index;
mod shared_numbers;

pub use options::OpenOptions;
