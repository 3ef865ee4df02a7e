//! Drives the window as a user would: by accessible names, clicks and keys.

mod browsing;
mod exporting;
mod health;
mod marks;
mod real_binary;
mod support;
mod translation;
