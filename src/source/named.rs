//! Bytes with the name under which the user knows them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::codec::Codec;
use super::fault::Fault;
use super::packed::Packed;
use super::scratch::Scratch;
use super::storage::Storage;
use crate::model::file_name;

/// One path that the user gave.
pub struct Root {
    pub path: PathBuf,
    /// Its last name, also where it was given as `.`.
    pub name: String,
    pub scratch: Arc<Scratch>,
}

/// A file on disk, a member of a zip, or what is inside either when it is compressed.
pub struct Source {
    /// As shown to users. A zip member's is the zip's path and then the member's name.
    pub path: PathBuf,
    pub(super) root: Arc<Root>,
    pub(super) storage: Arc<dyn Storage>,
}

impl Source {
    pub(super) fn new(path: PathBuf, root: &Arc<Root>, storage: impl Storage + 'static) -> Arc<Self> {
        Arc::new(Self { path, root: root.clone(), storage: Arc::new(storage) })
    }

    /// The bytes inside this compressed stream, under the same name.
    pub fn unpacked(&self, codec: Codec) -> Arc<Self> {
        let packed = Packed::new(self.storage.clone(), codec, &self.root.scratch);
        Self::new(self.path.clone(), &self.root, packed)
    }

    pub fn name(&self) -> String {
        match self.path.file_name() {
            Some(name) => name.to_string_lossy().into_owned(),
            None => self.root.name.clone(),
        }
    }

    /// The lower-case name without `.gz` and the like.
    pub fn plain_name(&self) -> String {
        file_name::without_compression(&self.name()).to_lowercase()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Its name and those of its folders, nearest first, up to the path that the user gave.
    /// Under `data`, `data/train/a.gnt` has `a.gnt`, `train` and `data`.
    pub fn names(&self) -> Vec<String> {
        let Ok(below_root) = self.path.strip_prefix(&self.root.path) else { return vec![self.name()] };
        let names = below_root.iter().rev().map(|name| name.to_string_lossy().into_owned());
        names.chain([self.root.name.clone()]).collect()
    }

    /// Whether the user named this very file, and not a folder or zip that holds it.
    pub fn was_named(&self) -> bool {
        self.path == self.root.path
    }

    pub fn is_packed(&self) -> bool {
        self.storage.is_packed()
    }

    /// Whether a checksum vouches for the bytes, as it does for all but a plain file.
    pub fn has_checksum(&self) -> bool {
        self.storage.open_file().is_none()
    }

    /// Whether [`read_at`](Self::read_at) would first have to unpack to scratch space.
    pub fn is_best_streamed(&self) -> bool {
        self.storage.is_best_streamed()
    }

    /// How many bytes it takes where it is stored.
    pub fn stored_size(&self) -> u64 {
        self.storage.stored_size()
    }

    /// The unpacked size as its container claims it. gzip's is modulo 4 GiB, and noise if cut.
    pub fn size_hint(&self) -> Option<u64> {
        self.storage.size_hint()
    }

    /// Fails if the file is no longer as it was when it was listed.
    pub fn verify(&self) -> Result<(), Fault> {
        self.storage.verify()
    }

    /// A text that changes whenever the bytes may have; `None` if that cannot be promised.
    pub fn version(&self) -> Option<String> {
        self.storage.version()
    }

    /// Fills as much of `buffer` as there are bytes from `offset`, and returns how many.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        let filled = self.storage.read_at(offset, buffer)?;
        // Afterwards, so that a change during the read is seen too.
        self.verify()?;
        Ok(filled)
    }
}
