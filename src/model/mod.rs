//! The words of the domain: sample, label, split, image, finding and column.
//! Nothing here reads a file.

mod column;
mod condition;
mod decision;
mod entry;
mod error;
pub mod file_name;
mod finding;
pub mod gbk;
mod id;
mod image;
mod label;
pub mod limits;
mod message;
mod option_name;
pub mod pen;
mod resample;
mod sample_set;
mod shape;
mod split;
mod value;

pub use column::{Column, ColumnName, ColumnType, FnColumn, PartColumn, TagColumn};
pub use condition::{Condition, GlobPattern, Test};
pub use decision::{Decision, Topic};
pub use entry::{Entry, EntryKind};
pub(crate) use error::refuse;
pub use error::{Error, Result};
pub use finding::{Finding, FindingKind};
pub use id::{ClassId, PartId, SampleId, SampleRange};
pub use image::{Colour, Image, WHITE, luma};
pub use label::{Label, only_character, parse_code_point};
pub(crate) use message::msg;
pub use message::{Message, Wording, grouped, printable, some_of};
pub use option_name::OptionName;
pub use resample::Resample;
pub use sample_set::SampleSet;
pub use shape::Shape;
pub use split::{Split, words};
pub use value::Value;
