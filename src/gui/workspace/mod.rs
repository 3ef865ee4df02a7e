//! One open dataset with its views and panels: everything that goes when it is closed.

mod actions;
mod commands;
mod contents;
mod layout;
mod view_stack;

pub use contents::Workspace;
pub use view_stack::tabs_without_data;
