//! A file or folder for each format: recognise it, scan it, and read its records.
//! Nothing here opens a path.

mod array;
mod binfile;
mod casia;
mod cells;
mod cifar;
mod dgrl;
mod encoded;
pub mod export_layout;
mod foreign;
mod framing;
mod given_shape;
pub mod gnt;
mod identify;
pub mod idx;
mod images;
mod label_choices;
pub mod label_headings;
mod label_rows;
mod layout;
pub mod npy;
mod opener;
mod options;
pub mod pickle;
mod pixel_csv;
pub mod plain_value;
mod plan;
mod pot;
mod reader;
mod rows_of_pixels;
mod scan;
mod text;
pub mod tfrecord;
mod unread_formats;

pub use foreign::{error_page, is_named_like_list};
pub use given_shape::GivenShape;
pub use identify::{FORMATS, identify, is_named_like_any_data, is_named_like_picture};
pub use images::{is_folder_for_illustrations, pattern_for_piece};
pub use label_choices::LabelChoices;
pub use opener::{Foreign, Format, Holds, Identity, Opening, SetAside};
pub use options::{LabelKind, NumberedClasses, Orientation, ReadingOptions};
pub use plan::{ClassNames, NamesFile, NamesFolder, PartPlan};
pub use reader::{Decoded, Details, Place, Reader, RecordBytes, RecordStream};
pub use scan::{PartInfo, ScanBatch};
