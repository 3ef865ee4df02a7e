//! The window. This is the only module that names egui or rfd, and no frame in it waits for the disk.
//!
//! Each frame is drawn from `state`, which holds what is open and chosen. Whatever draws gets a
//! `Scene` and leaves `Action`s, which `app` and `workspace` apply after the frame. Imports run one way:
//!
//! ```text
//! app → workspace → views → { panels, dialogs } → tiles → scene → state → widgets → action
//! ```

mod action;
mod app;
mod command;
mod dialogs;
mod file_tasks;
mod keys;
mod language;
mod names;
mod native;
mod panels;
mod path_purpose;
mod readings_file;
mod scene;
mod settings;
mod settings_file;
mod state;
mod status;
mod tab;
mod task;
mod theme;
mod thumbnails;
mod tiles;
mod view;
mod views;
mod widgets;
mod workspace;

pub use app::{App, Launch};
pub use native::open_window;
pub use status::Status;
