//! Finds a zip's members without its directory, as an interrupted download needs.
//!
//! Each local header gives its member's size, and so where the next header should be. If none is
//! there, the member has gained or lost bytes, and the next header is searched for.

use std::io;
use std::sync::Arc;

use byteorder::{ByteOrder, LE};
use memchr::memmem;

use super::header::{self, LOCAL_HEADER, LOCAL_SIGNATURE, MemberHeader};
use crate::source::storage::{ByteCounter, RangeReader, Storage};
use crate::source::unpack::{Codec, Unpacker};

const DIRECTORY_SIGNATURE: &[u8] = b"PK\x01\x02";
const DESCRIPTOR_SIGNATURE: &[u8] = b"PK\x07\x08";
/// The tag and the length of the extra field that holds two 64-bit sizes.
const ZIP64_SIZES: &[u8] = &[1, 0, 16, 0];
const FLAG_ENCRYPTED: u16 = 1;
/// The member was written as a stream, so its sizes and CRC are in a descriptor after its bytes.
const FLAG_DESCRIPTOR: u16 = 8;

pub fn read_from_front(zip: &Arc<dyn Storage>) -> Vec<MemberHeader> {
    let mut members = Vec::new();
    let mut next = find_local_header(zip, 0);
    while let Some(offset) = next
        && let Some((mut member, stated_end)) = read_local_header(zip, offset)
    {
        let signature = stated_end.and_then(|end| read_exactly(zip, end, 4));
        next = match signature.as_deref() {
            Some(LOCAL_SIGNATURE) => stated_end,
            Some(DIRECTORY_SIGNATURE) => None,
            _ => {
                let found = find_local_header(zip, offset + 1);
                if let Some(found) = found {
                    member.stored_size = member.stored_size.min(found - offset);
                }
                found
            }
        };
        members.push(member);
    }
    members
}

fn read_exactly(zip: &Arc<dyn Storage>, offset: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    (zip.read_at(offset, &mut bytes).ok()? == length).then_some(bytes)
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

/// The member, and where the next header should start if that can be told.
fn read_local_header(zip: &Arc<dyn Storage>, offset: u64) -> Option<(MemberHeader, Option<u64>)> {
    let local: [u8; LOCAL_HEADER] = read_exactly(zip, offset, LOCAL_HEADER)?.try_into().ok()?;
    let rest = read_exactly(zip, offset + LOCAL_HEADER as u64, header::local_length(&local) - LOCAL_HEADER)?;
    let (name, extra) = rest.split_at(header::name_length(&local));
    let flags = LE::read_u16(&local[6..]);
    let mut member = MemberHeader {
        name: name.to_owned(),
        offset,
        method: LE::read_u16(&local[8..]),
        is_encrypted: flags & FLAG_ENCRYPTED != 0,
        crc: LE::read_u32(&local[14..]),
        stored_size: LE::read_u32(&local[18..]).into(),
        size: LE::read_u32(&local[22..]).into(),
    };
    if let Some(at) = memmem::find(extra, ZIP64_SIZES)
        && let Some(sizes) = extra.get(at + 4..at + 20)
    {
        (member.size, member.stored_size) = (LE::read_u64(sizes), LE::read_u64(&sizes[8..]));
    }
    let data = offset + header::local_length(&local) as u64;
    let next = if flags & FLAG_DESCRIPTOR != 0 {
        read_descriptor(zip, data, &mut member)
    } else {
        data.checked_add(member.stored_size)
    };
    Some((member, next))
}

/// Finds a streamed member's end by unpacking it, and returns where the next one starts.
fn read_descriptor(zip: &Arc<dyn Storage>, data: u64, member: &mut MemberHeader) -> Option<u64> {
    // Until its end is found, it is taken to run past the end of the zip, as a cut member does.
    member.stored_size = zip.exact_size().ok()?.saturating_sub(data) + 1;
    let counter = ByteCounter::default();
    let stored = counter.counting(RangeReader::new(zip.clone(), data, u64::MAX));
    let mut unpacker = Unpacker::new(stored, Codec::Deflate, &counter);
    member.size = io::copy(&mut unpacker, &mut io::sink()).ok()?;

    // The longest descriptor has 24 bytes, and the next header's signature follows it.
    let mut descriptor = [0; 28];
    if zip.read_at(data + unpacker.bytes_in(), &mut descriptor).ok()? < 8 {
        return None;
    }
    member.stored_size = unpacker.bytes_in();
    member.crc = LE::read_u32(descriptor.strip_prefix(DESCRIPTOR_SIGNATURE).unwrap_or(&descriptor));
    Some(data + member.stored_size + memmem::find(&descriptor, LOCAL_SIGNATURE)? as u64)
}
