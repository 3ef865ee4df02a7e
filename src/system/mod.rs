//! What any job needs of the machine: threads, progress, the user's folders and safe writing.
//! Nothing here knows what a sample is.

pub mod ordered;
pub mod platform;
mod progress;
pub mod save;

pub use platform::Folders;
pub use progress::Progress;
