//! The list of members at the end of a zip.

use std::io::BufReader;
use std::sync::Arc;

use zip::{CompressionMethod, ZipArchive};

use super::header::{DEFLATE, DEFLATE64, MemberHeader, STORED};
use crate::source::storage::{RangeReader, Storage};

/// `None` if the directory is missing or damaged.
pub fn read(zip: &Arc<dyn Storage>, size: u64) -> Option<Vec<MemberHeader>> {
    let archive = ZipArchive::new(BufReader::new(RangeReader::new(zip.clone(), 0, size))).ok()?;
    // Bytes inserted anywhere look like a prefix, which would misplace every member before them.
    if archive.offset() != 0 {
        return None;
    }
    let mut headers = Vec::with_capacity(archive.len());
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).ok()?;
        headers.push(MemberHeader {
            name: entry.name_raw().to_owned(),
            offset: entry.header_start(),
            method: match entry.compression() {
                CompressionMethod::STORE => STORED,
                CompressionMethod::DEFLATE => DEFLATE,
                CompressionMethod::DEFLATE64 => DEFLATE64,
                _ => u16::MAX,
            },
            is_encrypted: entry.encrypted(),
            stored_size: entry.compressed_size(),
            size: entry.size(),
            crc: entry.crc32(),
        });
    }
    Some(headers)
}
