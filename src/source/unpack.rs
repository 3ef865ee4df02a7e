//! Decompression that hands over every byte it could decode before it reports a fault.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use flate2::{Decompress, FlushDecompress};

use super::Fault;
use crate::limits;

pub type Stream = Box<dyn Read + Send>;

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

/// Counts the stored bytes that a stream has taken, however many layers unpack them.
#[derive(Clone, Default)]
pub struct Meter(Arc<AtomicU64>);

impl Meter {
    pub fn count(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub fn counting(&self, stored: impl Read + Send + 'static) -> Stream {
        struct Counting<R>(R, Meter);
        impl<R: Read> Read for Counting<R> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                self.0.read(buffer).inspect(|&count| _ = self.1.0.fetch_add(count as u64, Relaxed))
            }
        }
        Box::new(Counting(stored, self.clone()))
    }
}

enum Engine {
    Flate(Decompress),
    Xz(Box<lzma_rust2::XzStream>),
    Deflate64(Box<deflate64::InflaterManaged>),
}

/// One call's worth of decoding. `outcome` says whether the stream has ended.
struct Step {
    taken: usize,
    given: usize,
    outcome: Result<bool, Fault>,
}

impl Engine {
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

    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        let step = |before: (u64, u64), after: (u64, u64), outcome| Step {
            taken: (after.0 - before.0) as usize,
            given: (after.1 - before.1) as usize,
            outcome,
        };
        match self {
            Self::Flate(engine) => {
                let before = (engine.total_in(), engine.total_out());
                let outcome = match engine.decompress(input, output, FlushDecompress::None) {
                    Ok(status) => Ok(status == flate2::Status::StreamEnd),
                    Err(error) if error.message() == Some("incorrect data check") => Err(Fault::Checksum),
                    Err(_) => Err(Fault::Corrupt),
                };
                step(before, (engine.total_in(), engine.total_out()), outcome)
            }
            Self::Xz(engine) => {
                let before = (engine.total_in(), engine.total_out());
                let outcome = engine.process(input, output, lzma_rust2::Action::Run);
                let outcome = outcome.map(|step| step.status == lzma_rust2::Status::StreamEnd);
                step(before, (engine.total_in(), engine.total_out()), outcome.map_err(|_| Fault::Corrupt))
            }
            Self::Deflate64(engine) => {
                let result = engine.inflate(input, output);
                let outcome = if result.data_error { Err(Fault::Corrupt) } else { Ok(engine.finished()) };
                Step { taken: result.bytes_consumed, given: result.bytes_written, outcome }
            }
        }
    }
}

pub struct Unpacker {
    stored: BufReader<Stream>,
    codec: Codec,
    /// `None` between the end of one stream and whatever follows it.
    engine: Option<Engine>,
    meter: Meter,
    taken: u64,
    given: u64,
    fault: Option<Fault>,
}

impl Unpacker {
    pub fn new(stored: Stream, codec: Codec, meter: &Meter) -> Self {
        let stored = BufReader::with_capacity(32 << 10, stored);
        Self {
            stored,
            codec,
            engine: Some(Engine::new(codec)),
            meter: meter.clone(),
            taken: 0,
            given: 0,
            fault: None,
        }
    }

    /// How many bytes of its input have been decoded.
    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// Moves on to a further gzip or xz stream, past any padding, and says whether there is one.
    fn start_next_stream(&mut self) -> io::Result<bool> {
        if matches!(self.codec, Codec::Deflate | Codec::Deflate64) {
            return Ok(false);
        }
        loop {
            let rest = self.stored.fill_buf()?;
            let padding = rest.iter().take_while(|&&byte| byte == 0).count();
            match (self.codec, rest) {
                (_, []) => return Ok(false),
                (_, [0, ..]) => self.stored.consume(padding),
                (Codec::Gzip, [0x1F] | [0x1F, 0x8B, ..]) | (Codec::Xz, [0xFD] | [0xFD, b'7', ..]) => break,
                _ => return Err(Fault::Trailing.into()),
            }
        }
        self.engine = Some(Engine::new(self.codec));
        Ok(true)
    }
}

impl Read for Unpacker {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(fault) = &self.fault {
                return Err(fault.clone().into());
            }
            if output.is_empty() || self.engine.is_none() && !self.start_next_stream()? {
                return Ok(0);
            }
            let Some(engine) = &mut self.engine else { continue };
            let input = self.stored.fill_buf()?;
            let exhausted = input.is_empty();
            let Step { taken, given, outcome } = engine.step(input, output);
            self.stored.consume(taken);
            self.taken += taken as u64;
            self.given += given as u64;
            match outcome {
                Err(fault) => self.fault = Some(fault),
                Ok(true) => self.engine = None,
                Ok(false) if taken + given > 0 => {}
                Ok(false) => self.fault = Some(if exhausted { Fault::Cut } else { Fault::Corrupt }),
            }
            if self.given > limits::UNPACK_FREE_BYTES + limits::UNPACK_RATIO * self.meter.count() {
                self.fault = Some(Fault::Bomb);
            }
            if given > 0 {
                return Ok(given);
            }
        }
    }
}
