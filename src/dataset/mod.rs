//! Parts, the index, columns, filters and review marks. Nothing here matches on a format.

mod census;
mod chunked;
mod classes;
mod columns;
mod details;
mod filter;
mod index;
pub mod label_list;
mod marks;
mod mean;
mod opening;
mod overlay;
mod paper;
mod part;
mod passed_over;
mod read;
mod relabel;
mod review;
mod revision;
pub mod search;
mod snapshot;
mod sort;
mod transparency;

pub use census::{Census, ClassCount};
pub use classes::NamedClasses;
pub use filter::{Filter, Term};
pub use marks::{Change, Mark, MarkKind, Marks};
pub use mean::{mean_of_all, mean_of_some};
pub use opening::OpenOptions;
pub use part::Part;
pub use passed_over::PassedOver;
pub use read::{ReadBatch, ReadError};
pub use review::{Journal, Review};
pub use revision::{Revision, Revisions};
pub use snapshot::Dataset;
pub use sort::{Direction, Sort};
