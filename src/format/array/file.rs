//! One array file, with all that pairing needs to know about it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arrangement::FEWEST_VALUES;
use super::header::{ArrayHeader, Contents};
use super::names::{ArrayName, Role};
use super::syntax::ArrayFormat;
use crate::format::layout::NumberKind;
use crate::format::opener::SetAside;
use crate::model::msg;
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
    /// Its own name, or that of the `.npz` in which it lies alone.
    pub file_name: String,
    pub name: ArrayName,
    /// The folder or `.npz` that it counts as lying in.
    pub folder: PathBuf,
    /// See [`ArrayFormat::is_always_data`].
    pub is_always_data: bool,
    /// By its shape, and by its name only where the shape leaves it open.
    pub role: Role,
    pub origin: Origin,
    /// Its first bytes, header included.
    pub first_bytes: Vec<u8>,
}

impl ArrayFile {
    /// `None` if it is not of this format. An array that is alone in its `.npz` goes by the archive's
    /// name: KMNIST's `kmnist-train-imgs.npz` holds only `arr_0.npy`.
    pub fn read(
        format: &ArrayFormat,
        source: &Arc<Source>,
        origin: Origin,
        is_alone_in_npz: bool,
    ) -> Option<Self> {
        let mut input = Input::new(source);
        let mut header = (format.read_header)(&mut input)?;
        let (mut file_name, mut folder) = (source.name(), home_folder(source));
        let mut name = ArrayName::parse(&file_name);
        if is_alone_in_npz {
            file_name = source.folder().file_name()?.to_string_lossy().into_owned();
            folder = source.folder().parent()?;
            let outer = ArrayName::parse(&file_name);
            name = ArrayName { role: outer.role.or(name.role), split: name.split.or(outer.split), ..outer };
        }
        let may_be_labels = name.role == Some(Role::Labels) || name.role.is_none() && !format.is_always_data;
        header.is_one_hot = may_be_labels && looks_one_hot(&header, name.role, &mut input);
        let role = match (&header.dimensions[..], name.role) {
            ([_], _) | ([_, _], Some(Role::Labels)) => Role::Labels,
            ([_, _], None) if header.has_writers() || header.is_one_hot => Role::Labels,
            ([_, 1], None) if !format.is_always_data => Role::Labels,
            _ => Role::Images,
        };
        let compared = if role == Role::Labels { COMPARED_LABEL_BYTES } else { COMPARED_IMAGE_BYTES };
        Some(Self {
            source: source.clone(),
            header,
            file_name,
            name,
            folder: folder.to_owned(),
            is_always_data: format.is_always_data,
            role,
            origin,
            first_bytes: input.bytes(0, compared).to_vec(),
        })
    }

    pub fn is_opened(&self) -> bool {
        self.origin == Origin::Opened
    }

    /// Whether the user named this very file, or the `.npz` that holds nothing else.
    pub fn was_named(&self) -> bool {
        self.is_opened() && self.source.was_named() || self.is_in_named_npz() && !is_npz(&self.folder)
    }

    pub fn is_in_named_npz(&self) -> bool {
        self.is_opened() && is_npz(self.source.folder()) && self.source.names().len() == 2
    }

    /// Why it can give neither images nor labels, if it cannot.
    pub fn why_unreadable(&self) -> Option<SetAside> {
        let rank = self.header.dimensions.len();
        let are_images =
            self.role == Role::Images || self.name.role == Some(Role::Images) || self.has_large_objects();
        let why = match &self.header.contents {
            Contents::Other(name) => {
                msg!("Its values are of the type {0}, which is not read. Convert them with NumPy.", name)
            }
            Contents::Objects if are_images => msg!(
                "It holds pickled objects, such as images of several sizes. Save them as one plain array, or as pictures."
            ),
            Contents::Characters | Contents::ByteStrings if are_images => msg!("It holds texts, not pixels."),
            _ if !(1..=4).contains(&rank) => {
                msg!("It has {0} dimensions, and only arrays of 1 to 4 are read.", rank)
            }
            _ => return None,
        };
        let is_expected = self.name.role.is_some() || self.was_named();
        let may_be_images = rank >= 3 || self.has_large_objects();
        Some(if self.name.is_about_something_else() && !self.was_named() || !is_expected && !may_be_images {
            SetAside::Stray(why)
        } else if self.name.role == Some(Role::Labels) {
            SetAside::UnusedLabels(why)
        } else {
            SetAside::UnusedSamples(why)
        })
    }

    /// Whether it holds pickled objects that are too large for labels, or one that is too large for settings.
    fn has_large_objects(&self) -> bool {
        let most_bytes = self.header.dimensions.first().map_or(16 << 10, |count| count.saturating_mul(256));
        let size = self.source.size_hint().unwrap_or(0).saturating_sub(self.header.start);
        self.header.contents == Contents::Objects
            && self.name.role != Some(Role::Labels)
            && size > most_bytes.saturating_add(256)
    }

    /// Whether it has long rows of bytes, which may be images that are no squares.
    pub fn has_rows_of_bytes(&self) -> bool {
        self.header.element.is_byte() && self.header.values_per_record() >= FEWEST_VALUES
    }

    /// Whether its name or its values show it to be no samples or labels, but weights or the like.
    pub fn is_something_else(&self) -> bool {
        if self.is_always_data || self.was_named() {
            return false;
        }
        let is_unnamed = self.name.role.is_none();
        let archive = ArrayName::parse(&self.folder.file_name().unwrap_or_default().to_string_lossy());
        // Biases are fractions, or floats that all start as 0 or as 1.
        let is_like_biases = || {
            let first = self.first_values().next();
            self.header.element.kind == NumberKind::Float
                && (self.first_values().any(|value| value.fract() != 0.0)
                    || self.first_values().all(|value| Some(value) == first))
        };
        self.name.is_about_something_else()
            || is_unnamed && is_npz(&self.folder) && archive.is_about_something_else()
            || is_unnamed && self.role == Role::Labels && is_like_biases()
    }

    /// Whether it has as many images as `labels` has records, on its first axis or its last.
    pub fn can_count(&self, labels: &ArrayHeader) -> bool {
        let count = labels.record_count();
        self.header.record_count() == count
            || !self.is_always_data && count > 4 && self.header.dimensions.last() == Some(&count)
    }

    pub fn has_negative_values(&self) -> bool {
        self.first_values().any(|value| value < 0.0)
    }

    /// The bytes after its header, as far as they have been read.
    pub fn first_stored(&self) -> &[u8] {
        self.first_bytes.get(self.header.start as usize..).unwrap_or_default()
    }

    /// None, unless it holds numbers.
    fn first_values(&self) -> impl Iterator<Item = f64> {
        let numbers = if self.header.contents == Contents::Numbers { self.first_stored() } else { &[] };
        self.header.element.values(numbers)
    }

    /// A copy may be packed in another way, flattened, or cut short.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let agree = |own: &[u8], others: &[u8]| own.starts_with(others) || others.starts_with(own);
        // scikit-learn's digits are there twice: as squares in `images`, and as rows in `data`.
        let layout = |header: &ArrayHeader| {
            (header.element, header.is_fortran, header.record_count(), header.values_per_record())
        };
        let is_reshaped = self.role == Role::Images
            && self.header.dimensions.len() != other.header.dimensions.len()
            && layout(&self.header) == layout(&other.header);
        self.role == other.role
            && self.name.split == other.name.split
            && (agree(&self.first_bytes, &other.first_bytes)
                || is_reshaped && agree(self.first_stored(), other.first_stored()))
    }

    /// The first value of each of the first records, which for labels is the class.
    pub fn first_classes(&self) -> Vec<f64> {
        let step = self.header.values_per_record().max(1) as usize;
        self.first_values().step_by(step).take(10_000).collect()
    }
}

pub fn is_npz(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("npz"))
}

/// Whether a table marks one class in each row. If it is named like labels, values from 0 to 1 are
/// evidence enough; QMNIST's are larger. Otherwise it needs about one 1 for each row, and else zeros.
fn looks_one_hot(header: &ArrayHeader, named_role: Option<Role>, input: &mut Input) -> bool {
    let (&[2..=u64::MAX, columns @ 2..=u64::MAX], Contents::Numbers) =
        (&header.dimensions[..], &header.contents)
    else {
        return false;
    };
    let one = if header.element.kind == NumberKind::Boolean { 255.0 } else { 1.0 };
    let is_allowed = |value: f64| match named_role {
        Some(_) => (0.0..=one).contains(&value),
        None => value == 0.0 || value == one,
    };
    // A short look spares most image files the long one.
    if !header.element.values(input.bytes(header.start, COMPARED_IMAGE_BYTES)).all(is_allowed) {
        return false;
    }
    let stored = input.bytes(header.start, COMPARED_LABEL_BYTES);
    let rows = ((stored.len() / header.element.size) as u64).div_ceil(columns);
    let ones = header.element.values(stored).filter(|&value| value == one).count() as u64;
    header.element.values(stored).all(is_allowed)
        && (named_role.is_some() || (rows / 2 + 1..=rows * 2).contains(&ones))
}

/// The folder that a file counts as lying in. Kaggle wraps each file in a folder that is named like
/// it: `t10k-images-idx3-ubyte/t10k-images.idx3-ubyte`.
fn home_folder(source: &Source) -> &Path {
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
