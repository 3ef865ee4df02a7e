//! What surrounds the views, and the parts that several views share.

pub mod class_summary;
mod file_list;
mod filter_box;
mod inspector;
mod loaded_entry;
pub mod notices;
mod offer_list;
pub mod opening;
mod ranking_link;
pub mod status_bar;
mod top_bar;
mod welcome;

pub use file_list::FileList;
pub use filter_box::FilterBox;
pub use inspector::Inspector;
pub use ranking_link::ranking_link;
pub use top_bar::TopBar;
pub use welcome::{Welcome, drop_hint};
