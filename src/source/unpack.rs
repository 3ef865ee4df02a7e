//! Decompression that hands over every byte it could decode before it reports a fault.

use std::io::{self, BufRead, BufReader, Read};

use flate2::{Decompress, FlushDecompress};

use super::fault::Fault;
use super::storage::{ByteCounter, Stream};
use crate::model::limits;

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
            [0x78, 0x01 | 0x5E | 0x9C | 0xDA, ..] => Some(Self::Zlib),
            _ => None,
        }
    }
}

enum Decoder {
    Flate(Decompress),
    Xz(Box<lzma_rust2::XzStream>),
    Deflate64(Box<deflate64::InflaterManaged>),
}

/// What one call of a decoder did.
struct Step {
    bytes_in: usize,
    bytes_out: usize,
    state: Result<StreamState, Fault>,
}

#[derive(PartialEq)]
enum StreamState {
    Unfinished,
    Ended,
}

impl StreamState {
    fn ended_if(has_ended: bool) -> Self {
        if has_ended { Self::Ended } else { Self::Unfinished }
    }
}

impl Decoder {
    fn new(codec: Codec) -> Self {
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
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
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

pub struct Unpacker {
    stored: BufReader<Stream>,
    codec: Codec,
    /// `None` between the end of one stream and whatever follows it.
    decoder: Option<Decoder>,
    /// Counts the bytes of the outermost layer, so that layers within layers cannot hide a bomb.
    counter: ByteCounter,
    bytes_in: u64,
    bytes_out: u64,
    /// Kept for the next read, so that the bytes before it go out first.
    fault: Option<Fault>,
}

impl Unpacker {
    pub fn new(stored: Stream, codec: Codec, counter: &ByteCounter) -> Self {
        Self {
            stored: BufReader::with_capacity(32 << 10, stored),
            codec,
            decoder: Some(Decoder::new(codec)),
            counter: counter.clone(),
            bytes_in: 0,
            bytes_out: 0,
            fault: None,
        }
    }

    /// How many bytes of its input have been decoded.
    pub fn bytes_in(&self) -> u64 {
        self.bytes_in
    }

    /// Skips any zero padding after a stream, and says whether another stream follows.
    /// `cat a.gz b.gz` makes such a file.
    fn find_next_stream(&mut self) -> io::Result<bool> {
        if matches!(self.codec, Codec::Deflate | Codec::Deflate64) {
            return Ok(false);
        }
        loop {
            let rest = self.stored.fill_buf()?;
            let padding = rest.iter().take_while(|&&byte| byte == 0).count();
            match (self.codec, rest) {
                (_, []) => return Ok(false),
                (_, [0, ..]) => self.stored.consume(padding),
                (Codec::Gzip, [0x1F] | [0x1F, 0x8B, ..]) | (Codec::Xz, [0xFD] | [0xFD, b'7', ..]) => {
                    return Ok(true);
                }
                _ => return Err(Fault::Trailing.into()),
            }
        }
    }
}

impl Read for Unpacker {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(fault) = &self.fault {
                return Err(fault.clone().into());
            }
            if output.is_empty() || self.decoder.is_none() && !self.find_next_stream()? {
                return Ok(0);
            }
            let decoder = self.decoder.get_or_insert_with(|| Decoder::new(self.codec));
            let input = self.stored.fill_buf()?;
            let has_input = !input.is_empty();
            let step = decoder.step(input, output);
            self.stored.consume(step.bytes_in);
            self.bytes_in += step.bytes_in as u64;
            self.bytes_out += step.bytes_out as u64;
            match step.state {
                Err(fault) => self.fault = Some(fault),
                Ok(StreamState::Ended) => self.decoder = None,
                Ok(StreamState::Unfinished) if step.bytes_in + step.bytes_out > 0 => {}
                Ok(StreamState::Unfinished) if has_input => self.fault = Some(Fault::Corrupt),
                Ok(StreamState::Unfinished) => self.fault = Some(Fault::Cut),
            }
            if self.bytes_out > limits::UNPACK_FREE_BYTES + limits::UNPACK_RATIO * self.counter.count() {
                self.fault = Some(Fault::Bomb);
            }
            if step.bytes_out > 0 {
                return Ok(step.bytes_out);
            }
        }
    }
}
