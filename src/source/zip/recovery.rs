//! Finds a zip's members without its directory, as an interrupted download needs.
//!
//! Each local header gives its member's size, and so where the next header should be. If none is
//! there, the member has gained or lost bytes, and the next header is searched for.

use std::io;
use std::sync::Arc;

use byteorder::{ByteOrder, LE};
use memchr::memmem;

use super::directory::EndRecord;
use super::header::{DEFLATE64, DIRECTORY_SIGNATURE, LOCAL_SIGNATURE, MemberHeader, STORED, read_up_to};
use crate::source::codec::Codec;
use crate::source::storage::{ByteCounter, RangeReader, Storage};
use crate::source::unpack::Unpacker;

const DESCRIPTOR_SIGNATURE: &[u8] = b"PK\x07\x08";
/// The longest descriptor has 24 bytes, and the next header's signature follows it.
const DESCRIPTOR_REACH: usize = 28;

pub fn read_from_front(zip: &Arc<dyn Storage>) -> Vec<MemberHeader> {
    let size = zip.exact_size().unwrap_or(0);
    let mut members: Vec<MemberHeader> = Vec::new();
    let mut next = find_local_header(zip, 0);
    // A search for a descriptor that fails has gone to the end, and so would each one after it.
    let mut searches_left = 8;
    while let Some(offset) = next {
        let Some(mut member) = MemberHeader::read_local(&**zip, offset) else {
            next = find_local_header(zip, offset + 1);
            continue;
        };
        let mut stated_end = Some(member.end());
        if member.awaits_descriptor {
            // Until its end is found, it is taken to run past the end of the zip, as a cut member does.
            member.stored_size = size;
            stated_end = if searches_left > 0 { read_descriptor(zip, &mut member) } else { None };
            searches_left -= i64::from(member.awaits_descriptor && member.method == STORED);
        }
        let signature = stated_end.map(|end| read_up_to(&**zip, end, 4));
        next = match signature.as_deref() {
            Some(LOCAL_SIGNATURE) => stated_end,
            Some(DIRECTORY_SIGNATURE) => None,
            _ => {
                let found = find_local_header(zip, offset + 1);
                if let Some(found) = found {
                    member.stored_size =
                        member.stored_size.min(found.saturating_sub(member.data_offset.unwrap_or(offset)));
                }
                found
            }
        };
        members.push(member);
    }
    // A zip that still has its end is not cut, so a member that passes the end has lost bytes inside.
    if let Some(last) = members.last_mut()
        && EndRecord::find(&**zip).is_some()
    {
        last.stored_size -= last.end().saturating_sub(size).min(last.stored_size);
    }
    members
}

fn find_local_header(zip: &Arc<dyn Storage>, mut offset: u64) -> Option<u64> {
    // The signature alone turns up by chance in large files, so the version and method must fit too.
    const CHECKED_BYTES: usize = 10;
    let is_plausible = |header: &[u8]| matches!(header, [_, _, _, _, ..=63, 0, _, _, 0 | 8 | 9, 0, ..]);
    let mut block = vec![0; 16 << 10];
    loop {
        let filled = zip.read_at(offset, &mut block).ok()?;
        if filled < CHECKED_BYTES {
            return None;
        }
        let block = &block[..filled];
        if let Some(at) = memmem::find_iter(block, LOCAL_SIGNATURE).find(|&at| is_plausible(&block[at..])) {
            return Some(offset + at as u64);
        }
        // Blocks overlap, so that a header on the border is whole in the next one.
        offset += (filled - CHECKED_BYTES + 1) as u64;
    }
}

/// Completes the header of a member that was written as a stream, and returns where the next starts.
fn read_descriptor(zip: &Arc<dyn Storage>, member: &mut MemberHeader) -> Option<u64> {
    let data = member.data_offset?;
    let (stored_size, size) = match member.method {
        STORED => stored_length(&**zip, data).map(|length| (length, length))?,
        DEFLATE64 => packed_lengths(zip, data, Codec::Deflate64)?,
        _ => packed_lengths(zip, data, Codec::Deflate)?,
    };
    member.size = size;
    let descriptor = read_up_to(&**zip, data + stored_size, DESCRIPTOR_REACH);
    if descriptor.len() < 8 {
        return None;
    }
    member.stored_size = stored_size;
    member.crc = LE::read_u32(descriptor.strip_prefix(DESCRIPTOR_SIGNATURE).unwrap_or(&descriptor));
    member.awaits_descriptor = false;
    let next =
        memmem::find(&descriptor, LOCAL_SIGNATURE).or(memmem::find(&descriptor, DIRECTORY_SIGNATURE))?;
    Some(data + stored_size + next as u64)
}

/// The stored and the unpacked length of the stream at `data`, found by unpacking it.
fn packed_lengths(zip: &Arc<dyn Storage>, data: u64, codec: Codec) -> Option<(u64, u64)> {
    let counter = ByteCounter::default();
    let stored = counter.counting(RangeReader::new(zip.clone(), data, u64::MAX));
    let mut unpacker = Unpacker::new(stored, codec, &counter);
    let size = io::copy(&mut unpacker, &mut io::sink()).ok()?;
    Some((unpacker.bytes_in(), size))
}

/// Stored bytes do not show where they end. The descriptor after them is the one whose size, which
/// follows its signature and its CRC, is its own distance from `data`.
fn stored_length(zip: &dyn Storage, data: u64) -> Option<u64> {
    const CHECKED_BYTES: usize = 12;
    let mut passed = 0;
    loop {
        let block = read_up_to(zip, data + passed, 16 << 10);
        if block.len() < CHECKED_BYTES {
            return None;
        }
        for at in memmem::find_iter(&block, DESCRIPTOR_SIGNATURE) {
            let length = passed + at as u64;
            if block.get(at + 8..at + CHECKED_BYTES) == Some(&(length as u32).to_le_bytes()) {
                return Some(length);
            }
        }
        passed += (block.len() - CHECKED_BYTES + 1) as u64;
    }
}
