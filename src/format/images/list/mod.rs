//! Lists that name pictures and give their labels.
//!
//! [`delimited`] and [`json`] turn a file into a table, [`matching`] finds the picture for each row,
//! and [`columns`] tells what the other cells mean. [`find`] does that for every likely file, and
//! [`apply`] hands the results to the pictures.

pub mod apply;
mod columns;
mod delimited;
pub mod find;
mod json;
mod matching;
mod names;
mod separator;
mod table;
