//! The small controls that views are made of.

pub mod captions;
mod containers;
mod controls;
pub mod grid;
pub mod hex;
mod indicators;
mod menus;
mod pictures;
pub mod pixel_view;
pub mod plot;
mod text;

pub use containers::{bar, callout, dialog, empty_state};
pub use controls::{button, command_button, entered, primary, segment, text_box, wide_button};
pub use indicators::{chip, error_badge, progress};
pub use menus::{choices, command_item, dropdown, menu, menu_body, prefixed_dropdown};
pub use pictures::{PICTURE_CAPTION_HEIGHT, picture_row};
pub use text::{byte_size, facts, line, section, small_heading, strong};
