//! What a zip says about one member. It says it twice: in the directory at its end, and in a local
//! header just before the member's bytes.

use byteorder::{ByteOrder, LE};

pub const LOCAL_SIGNATURE: &[u8] = b"PK\x03\x04";
/// The fixed part of a local header. The name and the extra fields follow it.
pub const LOCAL_HEADER: usize = 30;

pub const STORED: u16 = 0;
pub const DEFLATE: u16 = 8;
pub const DEFLATE64: u16 = 9;

pub struct MemberHeader {
    pub name: Vec<u8>,
    /// Where its local header starts.
    pub offset: u64,
    pub method: u16,
    pub is_encrypted: bool,
    pub stored_size: u64,
    pub size: u64,
    pub crc: u32,
}

pub fn name_length(local: &[u8; LOCAL_HEADER]) -> usize {
    LE::read_u16(&local[26..]).into()
}

/// The length of a whole local header, with its name and extra fields.
pub fn local_length(local: &[u8; LOCAL_HEADER]) -> usize {
    LOCAL_HEADER + name_length(local) + usize::from(LE::read_u16(&local[28..]))
}
