//! The bytes of one member of a zip.

use std::io::{self, Read};
use std::sync::Arc;

use super::header::{DEFLATE, DEFLATE64, MemberHeader, STORED, read_up_to};
use crate::model::msg;
use crate::source::codec::Codec;
use crate::source::fault::Fault;
use crate::source::scratch::{Scratch, ScratchCopy};
use crate::source::storage::{ByteCounter, RangeReader, Storage, Stream};
use crate::source::unpack::{SHORTEST_TAIL, Unpacker, is_sound};

/// Where a zip is cut inside stored pixels, fewer equal bytes than this before the cut are paper.
const LONGEST_PAPER: u64 = 4096;
/// A header has some zeros of its own, and a member that has lost bytes may seem to end in them.
const LONGEST_RUN_IN_HEADER: u64 = 32;

pub struct Member {
    bytes: MemberBytes,
    /// Where its local header starts.
    header_offset: u64,
    size: u64,
    copy: ScratchCopy,
}

/// Where a member's bytes lie, and how they are packed.
#[derive(Clone)]
pub struct MemberBytes {
    zip: Arc<dyn Storage>,
    /// `None` if its local header is lost.
    start: Option<u64>,
    /// `None` if it is stored as it is.
    codec: Option<Codec>,
    stored_size: u64,
    /// False where the descriptor that gives the size is lost.
    is_size_known: bool,
    crc: u32,
}

impl MemberBytes {
    /// `None` if it is encrypted, or packed by a method that cannot be read.
    pub fn new(zip: &Arc<dyn Storage>, header: &MemberHeader) -> Option<Self> {
        let codec = match header.method {
            _ if header.is_encrypted => return None,
            STORED => None,
            DEFLATE => Some(Codec::Deflate),
            DEFLATE64 => Some(Codec::Deflate64),
            _ => return None,
        };
        Some(Self {
            zip: zip.clone(),
            start: header.data_offset,
            codec,
            stored_size: header.stored_size,
            is_size_known: !header.awaits_descriptor,
            crc: header.crc,
        })
    }

    fn start(&self) -> Result<u64, Fault> {
        self.start
            .ok_or_else(|| Fault::Other(msg!("Its header in the zip is damaged. Download the zip again.")))
    }

    /// Whether its checksum holds.
    pub fn is_sound(&self) -> bool {
        let (Some(start), counter) = (self.start, ByteCounter::default()) else { return false };
        let end = start.saturating_add(self.stored_size);
        let mut stream = counter.counting(RangeReader::new(self.zip.clone(), start, end));
        if let Some(codec) = self.codec {
            stream = Box::new(Unpacker::new(stream, codec, &counter));
        }
        is_sound(Checked { stream: flate2::CrcReader::new(stream), crc: self.crc, early_end: None })
    }

    fn stream(&self, counter: &ByteCounter) -> Result<Stream, Fault> {
        let (start, zip_size) = (self.start()?, self.zip.exact_size()?);
        let mut end = start.saturating_add(self.stored_size);
        let mut early_end = (end > zip_size).then_some(Fault::Cut);
        if let Some(filler) = self.run_over_end(start, end, zip_size)
            && !self.is_sound()
        {
            (end, early_end) = (filler, Some(Fault::Filler(filler)));
        }
        let mut stream = counter.counting(RangeReader::new(self.zip.clone(), start, end));
        if let Some(codec) = self.codec {
            let bytes = self.clone();
            let unpacker = Unpacker::new(stream, codec, counter);
            stream = Box::new(unpacker.stopping_at_filler(start, move || bytes.is_sound()));
        }
        Ok(Box::new(Checked { stream: flate2::CrcReader::new(stream), crc: self.crc, early_end }))
    }

    /// The start of a run of one byte that goes on over the member's end, where the zip should have a
    /// signature, or up to the place where the zip is cut.
    fn run_over_end(&self, start: u64, end: u64, zip_size: u64) -> Option<u64> {
        let run_end = end.saturating_add(LONGEST_RUN_IN_HEADER).min(zip_size);
        let checked = if end > zip_size { SHORTEST_TAIL } else { LONGEST_RUN_IN_HEADER };
        let last_bytes = read_up_to(&*self.zip, run_end.checked_sub(checked)?, checked as usize);
        let value = *last_bytes.first()?;
        if last_bytes.iter().any(|&byte| byte != value) {
            return None;
        }
        let mut run_start = run_end;
        while run_start > start {
            let length = (run_start - start).min(64 << 10);
            let block = read_up_to(&*self.zip, run_start - length, length as usize);
            let equal = block.iter().rev().take_while(|&&byte| byte == value).count() as u64;
            run_start -= equal;
            if equal < length {
                break;
            }
        }
        let is_cut_in_paper = self.codec.is_none()
            && end >= zip_size
            && run_end - run_start < LONGEST_PAPER
            // Without a size, zeros may have covered the descriptor and the directory.
            && (self.is_size_known || value != 0);
        (run_start < end && !is_cut_in_paper).then_some(run_start)
    }
}

impl Member {
    pub fn new(bytes: MemberBytes, header: &MemberHeader, scratch: &Arc<Scratch>) -> Self {
        Self { bytes, header_offset: header.offset, size: header.size, copy: ScratchCopy::new(scratch) }
    }
}

impl Storage for Member {
    fn stored_size(&self) -> u64 {
        self.bytes.stored_size
    }

    fn size_hint(&self) -> Option<u64> {
        Some(self.size)
    }

    fn exact_size(&self) -> Result<u64, Fault> {
        if self.is_packed() {
            return self.copy.size(self);
        }
        Ok(self.stored_size().min(self.bytes.zip.exact_size()?.saturating_sub(self.bytes.start()?)))
    }

    fn is_packed(&self) -> bool {
        self.bytes.codec.is_some()
    }

    fn is_best_streamed(&self) -> bool {
        self.is_packed() && !self.copy.is_whole()
    }

    fn verify(&self) -> Result<(), Fault> {
        self.bytes.zip.verify()
    }

    fn version(&self) -> Option<String> {
        Some(format!("{} at {}", self.bytes.zip.version()?, self.header_offset))
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        if self.is_packed() {
            return self.copy.read_at(self, offset, buffer);
        }
        let wanted = self.stored_size().saturating_sub(offset).min(buffer.len() as u64) as usize;
        self.bytes.zip.read_at(self.bytes.start()?.saturating_add(offset), &mut buffer[..wanted])
    }

    fn stream(&self, counter: &ByteCounter) -> Result<Stream, Fault> {
        self.bytes.stream(counter)
    }
}

/// Compares the CRC at the end of a member.
struct Checked {
    stream: flate2::CrcReader<Stream>,
    crc: u32,
    /// Why the stored bytes end before the member does, if they do.
    early_end: Option<Fault>,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let fault = match (self.stream.read(buffer).map_err(Fault::from), &self.early_end) {
            (Ok(0) | Err(Fault::Cut), Some(fault)) => fault.clone(),
            (Ok(0), None) if self.stream.crc().sum() != self.crc => Fault::Checksum,
            (Ok(count), _) => return Ok(count),
            // With nothing missing, a stream that wants more has been misread.
            (Err(Fault::Cut), None) => Fault::Corrupt,
            (Err(fault), _) => fault,
        };
        Err(fault.into())
    }
}
