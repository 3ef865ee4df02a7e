//! The bytes inside a gzip, zlib or xz stream.

use std::sync::Arc;

use super::codec::Codec;
use super::fault::Fault;
use super::scratch::{Scratch, ScratchCopy};
use super::storage::{ByteCounter, Storage, Stream};
use super::unpack::{Unpacker, is_sound};

pub struct Packed {
    stored: Arc<dyn Storage>,
    codec: Codec,
    copy: ScratchCopy,
}

impl Packed {
    pub fn new(stored: Arc<dyn Storage>, codec: Codec, scratch: &Arc<Scratch>) -> Self {
        Self { stored, codec, copy: ScratchCopy::new(scratch) }
    }
}

impl Storage for Packed {
    fn stored_size(&self) -> u64 {
        self.stored.stored_size()
    }

    /// gzip ends with the size. Where the gzip is itself compressed, its end is too dear to reach.
    fn size_hint(&self) -> Option<u64> {
        if self.codec != Codec::Gzip || self.stored.is_packed() {
            return None;
        }
        let mut trailer = [0; 4];
        self.stored.read_at(self.stored.size_hint()?.checked_sub(4)?, &mut trailer).ok()?;
        Some(u32::from_le_bytes(trailer).into())
    }

    fn exact_size(&self) -> Result<u64, Fault> {
        self.copy.size(self)
    }

    fn is_packed(&self) -> bool {
        true
    }

    fn is_best_streamed(&self) -> bool {
        !self.copy.is_whole()
    }

    fn verify(&self) -> Result<(), Fault> {
        self.stored.verify()
    }

    fn version(&self) -> Option<String> {
        self.stored.version()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        self.copy.read_at(self, offset, buffer)
    }

    fn stream(&self, counter: &ByteCounter) -> Result<Stream, Fault> {
        let (stored, codec) = (self.stored.clone(), self.codec);
        let test_checksum = move || {
            let counter = ByteCounter::default();
            stored.stream(&counter).is_ok_and(|stream| is_sound(Unpacker::new(stream, codec, &counter)))
        };
        let unpacker = Unpacker::new(self.stored.stream(counter)?, codec, counter);
        Ok(Box::new(unpacker.stopping_at_filler(0, test_checksum)))
    }
}
