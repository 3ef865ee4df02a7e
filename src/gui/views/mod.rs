//! Each view is a small state struct with a `ui` method. It draws from the scene and leaves actions.

mod charset;
pub mod dialogs;
pub mod export;
mod files;
mod health;
mod inspector;
mod names;
pub mod opening;
mod review;
mod samples;
mod search;
pub mod status_bar;
pub mod top_bar;
pub mod welcome;

#[derive(Default)]
pub struct Views {
    pub search: search::Search,
    pub files: files::Files,
    pub samples: samples::Samples,
    pub inspector: inspector::Inspector,
    pub charset: charset::Charset,
    pub health: health::Health,
    pub review: review::ReviewQueue,
}
