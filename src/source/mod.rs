//! Paths, folders, zips, compressed streams and URLs become named bytes.
//! Nothing here knows what a sample is.

mod disk;
mod download;
mod fault;
mod input;
mod scratch;
mod unpack;
mod walk;
mod zip;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use disk::DiskFile;
pub use download::{Download, as_url};
pub use fault::Fault;
pub use input::Input;
use scratch::Spill;
pub use unpack::Codec;
use unpack::{Meter, Stream, Unpacker};
pub use walk::Listing;
use walk::Root;

/// Named bytes.
pub struct Source {
    /// As shown to users. A zip member's is the zip's path and then the member's name.
    pub path: PathBuf,
    root: Arc<Root>,
    origin: Origin,
    spill: Mutex<Spill>,
}

enum Origin {
    Disk(DiskFile),
    Member(zip::Member),
    Packed {
        stored: Arc<Source>,
        codec: Codec,
    },
    /// Many small files end to end. `ends[i]` is where file `i` stops.
    Joined {
        files: Vec<Arc<Source>>,
        ends: Vec<u64>,
    },
}

impl Source {
    fn new(path: PathBuf, root: &Arc<Root>, origin: Origin) -> Arc<Self> {
        Arc::new(Self { path, root: root.clone(), origin, spill: Mutex::default() })
    }

    /// The files of one folder as a single source, so that each can be a record of one part.
    pub fn joined(files: Vec<Arc<Self>>) -> Arc<Self> {
        let mut end = 0;
        let ends = files.iter().map(|file| {
            // An empty file still needs an offset of its own.
            end += file.size_hint().unwrap_or(0).clamp(1, u32::MAX.into());
            end
        });
        let ends = ends.collect();
        let (folder, root) = (files[0].folder().to_owned(), files[0].root.clone());
        Self::new(folder, &root, Origin::Joined { files, ends })
    }

    /// The bytes inside this compressed stream, under the same name.
    pub fn unpacked(self: &Arc<Self>, codec: Codec) -> Arc<Self> {
        Self::new(self.path.clone(), &self.root, Origin::Packed { stored: self.clone(), codec })
    }

    pub fn name(&self) -> String {
        self.path.file_name().map_or_else(|| self.root.name.clone(), |name| name.to_string_lossy().into())
    }

    /// The lower-case name without `.gz` and the like.
    pub fn plain_name(&self) -> String {
        let name = self.name().to_lowercase();
        [".gz", ".xz", ".zz"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name).to_owned()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Its name and those of its folders, nearest first, up to the path that the user gave.
    pub fn names(&self) -> Vec<String> {
        match self.path.strip_prefix(&self.root.path) {
            Ok(below) => {
                let below = below.iter().rev().map(|name| name.to_string_lossy().into_owned());
                below.chain([self.root.name.clone()]).collect()
            }
            Err(_) => vec![self.name()],
        }
    }

    /// Whether the user named this very file, and not a folder or zip that holds it.
    pub fn was_named(&self) -> bool {
        self.path == self.root.path
    }

    /// The files of a [`joined`](Self::joined) source, each with its offset and length.
    pub fn joined_files(&self) -> impl Iterator<Item = (&Arc<Self>, u64, u64)> {
        let (files, ends): (&[_], &[_]) = match &self.origin {
            Origin::Joined { files, ends } => (files, ends),
            _ => (&[], &[]),
        };
        let starts = [&0].into_iter().chain(ends);
        files.iter().zip(starts.zip(ends)).map(|(file, (start, end))| (file, *start, end - start))
    }

    /// The file within a [`joined`](Self::joined) source that holds `offset`, and where it starts.
    pub fn joined_file_at(&self, offset: u64) -> Option<(&Arc<Self>, u64)> {
        let Origin::Joined { files, ends } = &self.origin else { return None };
        let index = ends.partition_point(|&end| end <= offset);
        Some((files.get(index)?, index.checked_sub(1).map_or(0, |before| ends[before])))
    }

    pub fn is_joined(&self) -> bool {
        matches!(self.origin, Origin::Joined { .. })
    }

    pub fn is_packed(&self) -> bool {
        match &self.origin {
            Origin::Packed { .. } => true,
            Origin::Member(member) => member.codec.is_some(),
            Origin::Disk(_) | Origin::Joined { .. } => false,
        }
    }

    /// Whether [`read_at`](Self::read_at) would first have to unpack to scratch space.
    pub fn is_best_streamed(&self) -> bool {
        self.is_packed() && !self.spill.try_lock().is_some_and(|spill| spill.is_whole())
    }

    /// How many bytes it takes where it is stored.
    pub fn stored_size(&self) -> u64 {
        match &self.origin {
            Origin::Disk(file) => file.size(),
            Origin::Member(member) => member.stored_size,
            Origin::Packed { stored, .. } => stored.stored_size(),
            Origin::Joined { ends, .. } => ends.last().copied().unwrap_or(0),
        }
    }

    /// The unpacked size as its container claims it. gzip's is modulo 4 GiB, and noise if cut.
    pub fn size_hint(&self) -> Option<u64> {
        match &self.origin {
            Origin::Disk(_) | Origin::Joined { .. } => Some(self.stored_size()),
            Origin::Member(member) => Some(member.size),
            Origin::Packed { stored, codec: Codec::Gzip } if !stored.is_packed() => {
                let mut trailer = [0; 4];
                stored.read_at(stored.size_hint()?.checked_sub(4)?, &mut trailer).ok()?;
                Some(u32::from_le_bytes(trailer).into())
            }
            Origin::Packed { .. } => None,
        }
    }

    /// The file on disk that these bytes come from; `None` where they come from many.
    fn disk_file(&self) -> Option<&DiskFile> {
        match &self.origin {
            Origin::Disk(file) => Some(file),
            Origin::Member(zip::Member { archive: outer, .. }) | Origin::Packed { stored: outer, .. } => {
                outer.disk_file()
            }
            Origin::Joined { .. } => None,
        }
    }

    /// Fails if the file is no longer as it was when it was listed.
    pub fn verify(&self) -> Result<(), Fault> {
        self.disk_file().map_or(Ok(()), DiskFile::verify)
    }

    /// A value that changes whenever the bytes may have; `None` if that cannot be promised.
    pub fn version(&self) -> Option<String> {
        match &self.origin {
            Origin::Disk(file) => file.version(),
            Origin::Member(member) => Some(format!("{} at {}", member.archive.version()?, member.header)),
            Origin::Packed { stored, .. } => stored.version(),
            Origin::Joined { .. } => None,
        }
    }

    /// Fills as much of `buffer` as there are bytes from `offset`, and returns how many.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        let filled = self.read_unverified(offset, buffer)?;
        self.verify()?;
        Ok(filled)
    }

    fn read_unverified(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        match &self.origin {
            Origin::Disk(file) => file.read_at(offset, buffer),
            Origin::Member(member) if member.codec.is_none() => member.read_stored(offset, buffer),
            Origin::Member(_) | Origin::Packed { .. } => self.spill.lock().read_at(self, offset, buffer),
            Origin::Joined { .. } => {
                let Some((file, start)) = self.joined_file_at(offset) else { return Ok(0) };
                let mut input = Input::new(file);
                let bytes = input.bytes(offset - start, buffer.len());
                let filled = bytes.len();
                buffer[..filled].copy_from_slice(bytes);
                input.finish().map(|()| filled)
            }
        }
    }

    /// All of a small file.
    pub fn read_whole(self: &Arc<Self>, limit: usize) -> Result<Vec<u8>, Fault> {
        let mut input = Input::new(self);
        if input.reaches(limit as u64 + 1) {
            return Err(Fault::TooLarge(limit as u64));
        }
        let bytes = input.bytes(0, limit).to_vec();
        input.finish().map(|()| bytes)
    }

    /// The bytes from the start, with every checksum tested at the end.
    fn stream(&self, meter: &Meter) -> Result<Stream, Fault> {
        match &self.origin {
            Origin::Member(member) => member.stream(meter),
            Origin::Packed { stored, codec } => {
                let stream = match &stored.origin {
                    Origin::Disk(file) => meter.counting(Cursor::new(stored, 0, file.size())),
                    _ => stored.stream(meter)?,
                };
                Ok(Box::new(Unpacker::new(stream, *codec, meter)))
            }
            Origin::Disk(_) | Origin::Joined { .. } => unreachable!("plain bytes are read by position"),
        }
    }
}

/// A range of a source, for libraries that want `Read` and `Seek`.
struct Cursor {
    source: Arc<Source>,
    position: u64,
    end: u64,
}

impl Cursor {
    fn new(source: &Arc<Source>, position: u64, end: u64) -> Self {
        Self { source: source.clone(), position, end }
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.end.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let filled = self.source.read_unverified(self.position, &mut buffer[..wanted])?;
        self.position += filled as u64;
        Ok(filled)
    }
}

impl io::Seek for Cursor {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        let position = match to {
            io::SeekFrom::Start(position) => Some(position),
            io::SeekFrom::End(step) => self.end.checked_add_signed(step),
            io::SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
