//! The bytes of one member of a zip.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

use super::header::{self, DEFLATE, DEFLATE64, LOCAL_HEADER, LOCAL_SIGNATURE, MemberHeader, STORED};
use crate::model::msg;
use crate::source::fault::Fault;
use crate::source::scratch::{Scratch, ScratchCopy};
use crate::source::storage::{ByteCounter, RangeReader, Storage, Stream};
use crate::source::unpack::{Codec, Unpacker};

pub struct Member {
    zip: Arc<dyn Storage>,
    /// Where its local header starts.
    header_offset: u64,
    /// Where its bytes start, which only the local header tells.
    data_offset: OnceLock<u64>,
    /// `None` if it is stored as it is.
    codec: Option<Codec>,
    stored_size: u64,
    size: u64,
    crc: u32,
    copy: ScratchCopy,
}

impl Member {
    /// `None` if it is encrypted, or packed by a method that cannot be read.
    pub fn new(zip: &Arc<dyn Storage>, header: &MemberHeader, scratch: &Arc<Scratch>) -> Option<Self> {
        let codec = match header.method {
            _ if header.is_encrypted => return None,
            STORED => None,
            DEFLATE => Some(Codec::Deflate),
            DEFLATE64 => Some(Codec::Deflate64),
            _ => return None,
        };
        Some(Self {
            zip: zip.clone(),
            header_offset: header.offset,
            data_offset: OnceLock::new(),
            codec,
            stored_size: header.stored_size,
            size: header.size,
            crc: header.crc,
            copy: ScratchCopy::new(scratch),
        })
    }

    fn data_offset(&self) -> Result<u64, Fault> {
        if let Some(offset) = self.data_offset.get() {
            return Ok(*offset);
        }
        let mut local = [0; LOCAL_HEADER];
        self.zip.read_at(self.header_offset, &mut local)?;
        if !local.starts_with(LOCAL_SIGNATURE) {
            return Err(Fault::Other(msg!("Its header in the zip is damaged. Download the zip again.")));
        }
        Ok(*self.data_offset.get_or_init(|| self.header_offset + header::local_length(&local) as u64))
    }
}

impl Storage for Member {
    fn stored_size(&self) -> u64 {
        self.stored_size
    }

    fn size_hint(&self) -> Option<u64> {
        Some(self.size)
    }

    fn exact_size(&self) -> Result<u64, Fault> {
        if self.is_packed() { self.copy.size(self) } else { Ok(self.stored_size) }
    }

    fn is_packed(&self) -> bool {
        self.codec.is_some()
    }

    fn is_best_streamed(&self) -> bool {
        self.is_packed() && !self.copy.is_whole()
    }

    fn verify(&self) -> Result<(), Fault> {
        self.zip.verify()
    }

    fn version(&self) -> Option<String> {
        Some(format!("{} at {}", self.zip.version()?, self.header_offset))
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        if self.is_packed() {
            return self.copy.read_at(self, offset, buffer);
        }
        let wanted = self.stored_size.saturating_sub(offset).min(buffer.len() as u64) as usize;
        self.zip.read_at(self.data_offset()?.saturating_add(offset), &mut buffer[..wanted])
    }

    fn stream(&self, counter: &ByteCounter) -> Result<Stream, Fault> {
        let start = self.data_offset()?;
        let end = start.saturating_add(self.stored_size);
        let mut stream = counter.counting(RangeReader::new(self.zip.clone(), start, end));
        if let Some(codec) = self.codec {
            stream = Box::new(Unpacker::new(stream, codec, counter));
        }
        let is_all_in_zip = self.stored_size == 0 || self.zip.read_at(end - 1, &mut [0])? == 1;
        Ok(Box::new(Checked { stream: flate2::CrcReader::new(stream), crc: self.crc, is_all_in_zip }))
    }
}

/// Compares the CRC at the end of a member.
struct Checked {
    stream: flate2::CrcReader<Stream>,
    crc: u32,
    /// False where the zip ends before the member does.
    is_all_in_zip: bool,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let fault = match self.stream.read(buffer).map_err(Fault::from) {
            Ok(0) if !self.is_all_in_zip => Fault::Cut,
            Ok(0) if self.stream.crc().sum() != self.crc => Fault::Checksum,
            Ok(count) => return Ok(count),
            // With nothing missing, a stream that wants more has been misread.
            Err(Fault::Cut) if self.is_all_in_zip => Fault::Corrupt,
            Err(fault) => fault,
        };
        Err(fault.into())
    }
}
