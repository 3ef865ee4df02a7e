//! The kinds of compression, and one way to drive all their decoders.

use flate2::{Decompress, FlushDecompress};

use super::fault::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    Gzip,
    Zlib,
    Xz,
    Deflate,
    /// What Windows Explorer uses for members over 2 GB.
    Deflate64,
}

impl Codec {
    /// The codec whose signature `head` starts with.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, 8, ..] => Some(Self::Gzip),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            &[method, flags, ..] if is_zlib_header(method, flags) => Some(Self::Zlib),
            _ => None,
        }
    }

    /// Whether the stream ends with a checksum of its own. A zip keeps its members' elsewhere.
    pub(super) fn has_trailer(self) -> bool {
        !matches!(self, Self::Deflate | Self::Deflate64)
    }
}

/// The first byte is 8 for deflate, with the window size above it: 0x78 for 32 KiB, 0x48 for 4 KiB.
/// The second makes the pair a multiple of 31.
fn is_zlib_header(method: u8, flags: u8) -> bool {
    const NEEDS_DICTIONARY: u8 = 0x20;
    method & 0x8F == 8
        && flags & NEEDS_DICTIONARY == 0
        && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}

pub enum Decoder {
    Flate(Decompress),
    Xz(Box<lzma_rust2::XzStream>),
    Deflate64(Box<deflate64::InflaterManaged>),
}

/// What one call of a decoder did.
pub struct Step {
    pub bytes_in: usize,
    pub bytes_out: usize,
    pub state: Result<StreamState, Fault>,
}

#[derive(PartialEq)]
pub enum StreamState {
    Unfinished,
    Ended,
}

impl StreamState {
    fn ended_if(has_ended: bool) -> Self {
        if has_ended { Self::Ended } else { Self::Unfinished }
    }
}

impl Decoder {
    pub fn new(codec: Codec) -> Self {
        // Twice the dictionary of `xz -9`.
        const XZ_MEMORY_KIB: u32 = 128 << 10;
        match codec {
            Codec::Gzip => Self::Flate(Decompress::new_gzip(15)),
            Codec::Zlib | Codec::Deflate => Self::Flate(Decompress::new(codec == Codec::Zlib)),
            Codec::Xz => Self::Xz(Box::new(lzma_rust2::XzStream::new_mem_limit(false, XZ_MEMORY_KIB))),
            Codec::Deflate64 => Self::Deflate64(Box::new(deflate64::InflaterManaged::new())),
        }
    }

    /// The counts come from the decoder's totals, because those are right even when it fails.
    pub fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        match self {
            Self::Flate(decoder) => {
                let (in_before, out_before) = (decoder.total_in(), decoder.total_out());
                let state = match decoder.decompress(input, output, FlushDecompress::None) {
                    Ok(status) => Ok(StreamState::ended_if(status == flate2::Status::StreamEnd)),
                    Err(error) if error.message() == Some("incorrect data check") => Err(Fault::Checksum),
                    Err(_) => Err(Fault::Corrupt),
                };
                Step::new(decoder.total_in() - in_before, decoder.total_out() - out_before, state)
            }
            Self::Xz(decoder) => {
                let (in_before, out_before) = (decoder.total_in(), decoder.total_out());
                let state = match decoder.process(input, output, lzma_rust2::Action::Run) {
                    Ok(step) => Ok(StreamState::ended_if(step.status == lzma_rust2::Status::StreamEnd)),
                    Err(_) => Err(Fault::Corrupt),
                };
                Step::new(decoder.total_in() - in_before, decoder.total_out() - out_before, state)
            }
            Self::Deflate64(decoder) => {
                let result = decoder.inflate(input, output);
                let state = if result.data_error {
                    Err(Fault::Corrupt)
                } else {
                    Ok(StreamState::ended_if(decoder.finished()))
                };
                Step { bytes_in: result.bytes_consumed, bytes_out: result.bytes_written, state }
            }
        }
    }
}

impl Step {
    fn new(bytes_in: u64, bytes_out: u64, state: Result<StreamState, Fault>) -> Self {
        Self { bytes_in: bytes_in as usize, bytes_out: bytes_out as usize, state }
    }
}
