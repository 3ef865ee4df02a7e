//! One array file, with all that pairing needs to know about it.

use std::path::Path;
use std::sync::Arc;

use super::header::ArrayHeader;
use super::names::{ArrayName, Role};
use super::syntax::ArrayFormat;
use crate::source::{Input, Source};

/// How much of two files must agree for them to be copies. Label files are nearly always shorter.
const COMPARED_IMAGE_BYTES: usize = 64 << 10;
const COMPARED_LABEL_BYTES: usize = 4 << 20;

/// How a file came to be looked at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// It lies at or under a path that the user gave.
    Opened,
    /// It lies beside such a file.
    Neighbour,
}

pub struct ArrayFile {
    pub source: Arc<Source>,
    pub header: ArrayHeader,
    pub name: ArrayName,
    /// By its shape, and by its name only where the shape leaves it open.
    pub role: Role,
    pub origin: Origin,
    /// Its first bytes, header included.
    pub first_bytes: Vec<u8>,
}

impl ArrayFile {
    /// `None` if it is not of this format.
    pub fn read(format: &ArrayFormat, source: &Arc<Source>, origin: Origin) -> Option<Self> {
        let mut input = Input::new(source);
        let header = (format.read_header)(&mut input)?;
        let name = ArrayName::parse(&source.name());
        let role = match (header.dimensions.len(), name.role) {
            (1, _) | (2, Some(Role::Labels)) => Role::Labels,
            (2, None) if header.has_writers() => Role::Labels,
            _ => Role::Images,
        };
        let compared = if role == Role::Labels { COMPARED_LABEL_BYTES } else { COMPARED_IMAGE_BYTES };
        let first_bytes = input.bytes(0, compared).to_vec();
        Some(Self { source: source.clone(), header, name, role, origin, first_bytes })
    }

    pub fn is_opened(&self) -> bool {
        self.origin == Origin::Opened
    }

    /// A folder may hold any arrays, such as a mean image or a model's weights.
    pub fn seems_to_be_data(&self, format: &ArrayFormat) -> bool {
        let is_in_npz = self.source.folder().extension().is_some_and(|suffix| suffix == "npz");
        let was_named = self.is_opened() && self.source.was_named();
        format.is_always_data || self.name.role.is_some() || is_in_npz || was_named
    }

    /// A copy may be packed in another way, or cut short.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let (own, others) = (&self.first_bytes, &other.first_bytes);
        self.role == other.role
            && self.name.split == other.name.split
            && (own.starts_with(others) || others.starts_with(own))
    }

    /// The first value of each of the first records, which for labels is the class.
    pub fn first_classes(&self) -> Vec<f64> {
        let values = self.first_bytes.get(self.header.start as usize..).unwrap_or_default();
        let step = self.header.values_per_record().max(1) as usize;
        self.header.element.values(values).step_by(step).take(10_000).collect()
    }
}

/// The folder that a file counts as lying in. Kaggle wraps each file in a folder that is named like
/// it: `t10k-images-idx3-ubyte/t10k-images.idx3-ubyte`.
pub fn home_folder(source: &Source) -> &Path {
    let folder = source.folder();
    let inner = ArrayName::parse(&source.name());
    let outer = ArrayName::parse(&folder.file_name().unwrap_or_default().to_string_lossy());
    let is_wrapper = outer.role.is_some()
        && (&inner.set, inner.split, inner.role) == (&outer.set, outer.split, outer.role);
    match folder.parent() {
        Some(parent) if is_wrapper => parent,
        _ => folder,
    }
}
