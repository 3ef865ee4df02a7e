//! Runs the real executable on files that each test builds.
//!
//! The tests in `real_data` need files that are not in the repository; see there.

mod fixtures;
mod server;
mod support;

mod accounting;
mod binfile;
mod casia;
mod checks;
mod class_names;
mod commands;
mod containers;
mod filler;
mod foreign;
mod idx;
mod idx_pairs;
mod image_files;
mod limits;
#[cfg(unix)]
mod links;
mod numpy;
mod numpy_labels;
mod picture_labels;
mod pictures;
mod pixel_csv;
mod reading;
mod real_arrays;
mod real_containers;
mod real_data;
mod real_pictures;
mod real_records;
mod recovery;
mod saved_index;
mod tfrecord;
mod urls;
mod zips;
