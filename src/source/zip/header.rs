//! What a zip says about one member. It says it twice: in the directory at its end, and in a local
//! header just before the member's bytes.

use byteorder::{ByteOrder, LE};

use crate::source::storage::Storage;

pub const LOCAL_SIGNATURE: &[u8] = b"PK\x03\x04";
pub const DIRECTORY_SIGNATURE: &[u8] = b"PK\x01\x02";
/// The fixed part of a local header. The name and the extra fields follow it.
pub const LOCAL_HEADER: usize = 30;
/// The fixed part of a directory entry. The name, the extra fields and a comment follow it.
const DIRECTORY_ENTRY: usize = 46;

pub const STORED: u16 = 0;
pub const DEFLATE: u16 = 8;
pub const DEFLATE64: u16 = 9;

const FLAG_ENCRYPTED: u16 = 1;
const FLAG_DESCRIPTOR: u16 = 1 << 3;
const FLAG_UTF8: u16 = 1 << 11;

const ZIP64_FIELD: u16 = 1;
const UNICODE_PATH_FIELD: u16 = 0x7075;

#[derive(Clone)]
pub struct MemberHeader {
    pub name: Vec<u8>,
    /// The name, where the zip says how it is encoded.
    pub unicode_name: Option<String>,
    pub is_from_windows: bool,
    /// Where its local header starts.
    pub offset: u64,
    /// Where its bytes start, which only the local header tells. `None` if that is lost.
    pub data_offset: Option<u64>,
    pub method: u16,
    pub is_encrypted: bool,
    /// Whether the sizes and the CRC are still to be found, in a descriptor after its bytes.
    pub awaits_descriptor: bool,
    pub stored_size: u64,
    pub size: u64,
    pub crc: u32,
}

impl MemberHeader {
    /// The local header at `offset`, if one is there.
    pub fn read_local(zip: &dyn Storage, offset: u64) -> Option<Self> {
        // One read is enough for nearly every name.
        let mut bytes = read_up_to(zip, offset, 256);
        if bytes.len() < LOCAL_HEADER || !bytes.starts_with(LOCAL_SIGNATURE) {
            return None;
        }
        let name_end = LOCAL_HEADER + usize::from(LE::read_u16(&bytes[26..]));
        let end = name_end + usize::from(LE::read_u16(&bytes[28..]));
        if end > bytes.len() {
            bytes = read_up_to(zip, offset, end);
        }
        let (name, extra) = (bytes.get(LOCAL_HEADER..name_end)?, bytes.get(name_end..end)?);
        Some(Self {
            data_offset: Some(offset + end as u64),
            awaits_descriptor: LE::read_u16(&bytes[6..]) & FLAG_DESCRIPTOR != 0,
            offset,
            ..Self::parse(&bytes[6..], name, extra, 0)
        })
    }

    /// The directory entry that starts `bytes`, and its length.
    pub fn parse_entry(bytes: &[u8]) -> Option<(Self, usize)> {
        const WINDOWS_SYSTEMS: [u8; 4] = [0, 10, 11, 14];
        if bytes.len() < DIRECTORY_ENTRY || !bytes.starts_with(DIRECTORY_SIGNATURE) {
            return None;
        }
        let length_at = |at: usize| usize::from(LE::read_u16(&bytes[at..]));
        let name_end = DIRECTORY_ENTRY + length_at(28);
        let extra_end = name_end + length_at(30);
        let (name, extra) = (bytes.get(DIRECTORY_ENTRY..name_end)?, bytes.get(name_end..extra_end)?);
        let header = Self {
            is_from_windows: WINDOWS_SYSTEMS.contains(&bytes[5]),
            ..Self::parse(&bytes[8..], name, extra, LE::read_u32(&bytes[42..]))
        };
        Some((header, extra_end + length_at(32)))
    }

    /// `fields` are those that both kinds of header have, from the flags on.
    fn parse(fields: &[u8], name: &[u8], extra: &[u8], offset: u32) -> Self {
        let flags = LE::read_u16(fields);
        // A number that is too large for its field is all ones there, and stands in the zip64 field.
        let mut large_numbers = extra_field(extra, ZIP64_FIELD).unwrap_or_default().as_chunks().0.iter();
        let [size, stored_size, offset] = [LE::read_u32(&fields[16..]), LE::read_u32(&fields[12..]), offset]
            .map(|number| match number {
                u32::MAX => large_numbers.next().map_or(number.into(), |bytes| u64::from_le_bytes(*bytes)),
                _ => number.into(),
            });
        let unicode_name = if flags & FLAG_UTF8 != 0 { Some(name) } else { unicode_path(extra, name) };
        Self {
            name: name.to_owned(),
            unicode_name: unicode_name.and_then(|name| String::from_utf8(name.to_owned()).ok()),
            is_from_windows: false,
            offset,
            data_offset: None,
            method: LE::read_u16(&fields[2..]),
            is_encrypted: flags & FLAG_ENCRYPTED != 0,
            awaits_descriptor: false,
            stored_size,
            size,
            crc: LE::read_u32(&fields[8..]),
        }
    }

    /// Where its bytes end, or would end if it had any.
    pub fn end(&self) -> u64 {
        self.data_offset.unwrap_or(self.offset).saturating_add(self.stored_size)
    }
}

/// `length` bytes, or fewer where the zip ends or cannot be read.
pub fn read_up_to(zip: &dyn Storage, offset: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    let filled = zip.read_at(offset, &mut bytes).unwrap_or(0);
    bytes.truncate(filled);
    bytes
}

/// Each extra field is a tag, a length and that many bytes.
fn extra_field(mut extra: &[u8], tag: u16) -> Option<&[u8]> {
    loop {
        let (head, rest) = extra.split_at_checked(4)?;
        let (field, rest) = rest.split_at_checked(LE::read_u16(&head[2..]).into())?;
        if LE::read_u16(head) == tag {
            return Some(field);
        }
        extra = rest;
    }
}

/// Info-ZIP's field holds a version, the CRC of the name that it stands for, and that name in UTF-8.
fn unicode_path<'a>(extra: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let (head, path) = extra_field(extra, UNICODE_PATH_FIELD)?.split_at_checked(5)?;
    let is_current = head[0] == 1 && LE::read_u32(&head[1..]) == crc_fast::crc32_iso_hdlc(name);
    (is_current && !path.is_empty()).then_some(path)
}
