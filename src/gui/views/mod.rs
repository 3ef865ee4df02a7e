//! The views. Each is a small state struct that draws from the scene and leaves actions.
//! No view imports another, and nothing outside this folder names one's type.

mod charset;
mod health;
mod review;
mod samples;

use super::view::View;

/// In the order of their tabs and shortcuts. The first is in front when a dataset opens.
pub fn all() -> Vec<Box<dyn View>> {
    vec![
        Box::new(samples::SamplesView::default()),
        Box::new(charset::CharsetView::default()),
        Box::new(health::HealthView::default()),
        Box::new(review::ReviewView::default()),
    ]
}
