//! Lists that name pictures and give their labels.
//!
//! [`delimited`] and [`json`] turn a file into a table, [`matching`] finds the picture for each row,
//! and [`columns`] tells what the other cells mean. [`find`] does that for every likely file, and
//! [`apply`] decides which lists are used.

pub mod apply;
mod class_folders;
mod columns;
mod delimited;
mod facts;
pub mod find;
mod json;
mod matching;
mod names;
mod report;
mod separator;
mod table;
