//! The list of members at the end of a zip.
//!
//! The `zip` crate is of no use here: it keeps one member of each name, and gives up at a bad entry.

use byteorder::{ByteOrder, LE};
use memchr::memmem;

use super::header::{MemberHeader, read_up_to};
use crate::source::storage::Storage;

const END_SIGNATURE: &[u8] = b"PK\x05\x06";
const END_RECORD: usize = 22;
const ZIP64_END_SIGNATURE: &[u8] = b"PK\x06\x06";
const ZIP64_END_RECORD: usize = 56;
const ZIP64_LOCATOR_SIGNATURE: &[u8] = b"PK\x06\x07";
const ZIP64_LOCATOR: usize = 20;
/// A name, extra fields and a comment may each have 64 KiB.
const LONGEST_ENTRY: usize = 256 << 10;

/// The record that ends a zip, and says where its directory is.
pub struct EndRecord {
    /// Where it starts.
    offset: u64,
    /// The number of this file among the pieces of a split zip, from 0.
    pub piece: u32,
    pub directory_piece: u32,
    entries: u64,
    directory_size: u64,
    directory_offset: u64,
}

pub struct Directory {
    pub entries: Vec<MemberHeader>,
    /// Whether every entry could be read.
    pub is_whole: bool,
}

impl EndRecord {
    pub fn find(zip: &dyn Storage) -> Option<Self> {
        // A comment of up to 64 KiB may follow it.
        const REACH: usize = ZIP64_LOCATOR + END_RECORD + u16::MAX as usize;
        let start = zip.exact_size().ok()?.saturating_sub(REACH as u64);
        let tail = read_up_to(zip, start, REACH);
        let at = memmem::rfind_iter(&tail, END_SIGNATURE).find(|at| at + END_RECORD <= tail.len())?;
        let locator = &tail[at.saturating_sub(ZIP64_LOCATOR)..at];
        let record = &tail[at..];
        Self::read_zip64(zip, locator).or(Some(Self {
            offset: start + at as u64,
            piece: LE::read_u16(&record[4..]).into(),
            directory_piece: LE::read_u16(&record[6..]).into(),
            entries: LE::read_u16(&record[10..]).into(),
            directory_size: LE::read_u32(&record[12..]).into(),
            directory_offset: LE::read_u32(&record[16..]).into(),
        }))
    }

    fn read_zip64(zip: &dyn Storage, locator: &[u8]) -> Option<Self> {
        if locator.len() < ZIP64_LOCATOR || !locator.starts_with(ZIP64_LOCATOR_SIGNATURE) {
            return None;
        }
        let offset = LE::read_u64(&locator[8..]);
        let record = read_up_to(zip, offset, ZIP64_END_RECORD);
        if record.len() < ZIP64_END_RECORD || !record.starts_with(ZIP64_END_SIGNATURE) {
            return None;
        }
        Some(Self {
            offset,
            piece: LE::read_u32(&record[16..]),
            directory_piece: LE::read_u32(&record[20..]),
            entries: LE::read_u64(&record[32..]),
            directory_size: LE::read_u64(&record[40..]),
            directory_offset: LE::read_u64(&record[48..]),
        })
    }

    /// Whether the directory ends where this starts. If not, bytes were lost or inserted somewhere,
    /// and the offsets in the directory are wrong.
    pub fn is_in_place(&self) -> bool {
        self.directory_offset.checked_add(self.directory_size) == Some(self.offset)
    }
}

/// `None` if the directory is missing or out of place.
pub fn read(zip: &dyn Storage) -> Option<Directory> {
    let end = EndRecord::find(zip).filter(EndRecord::is_in_place)?;
    let mut entries = Vec::new();
    let mut offset = end.directory_offset;
    while offset < end.offset {
        let block = read_up_to(zip, offset, (end.offset - offset).min(LONGEST_ENTRY as u64) as usize);
        let mut used = 0;
        while let Some((entry, length)) = block.get(used..).and_then(MemberHeader::parse_entry) {
            entries.push(entry);
            used += length;
        }
        if used == 0 {
            break;
        }
        offset += used as u64;
    }
    // Some writers let the count wrap around, or stop at its highest value.
    let is_count_right = entries.len() as u16 == end.entries as u16 || end.entries == u64::from(u16::MAX);
    Some(Directory { is_whole: offset == end.offset && is_count_right, entries })
}
