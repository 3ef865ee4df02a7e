//! A mostly forward view of a source, the same for plain files and for streams that cannot seek.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use super::disk;
use super::fault::Fault;
use super::named::Source;
use super::storage::{ByteCounter, Stream};

const FIRST_READAHEAD: usize = 4096;
/// After a jump. It holds a record's header, and a scan that skips pixels wants no more.
const SHORTEST_READAHEAD: usize = 16;
const LONGEST_READAHEAD: usize = 256 << 10;
/// Skipping further than this is cheaper by a new read than by reading through.
const LONGEST_SKIP: u64 = 2048;

/// Reading never fails here: the bytes just end, and [`finish`](Self::finish) says why.
///
/// A stream keeps its bytes until they are [released](Self::release). Asking for bytes that it has
/// dropped starts it again from the beginning.
pub struct Input {
    source: Arc<Source>,
    /// `None` if the source could not be opened.
    feed: Option<Feed>,
    counter: ByteCounter,
    /// `buffer[..filled]` holds the source's bytes from `start`.
    buffer: Vec<u8>,
    filled: usize,
    start: u64,
    /// Nothing before this will be asked for again.
    released: u64,
    /// The size, once it is known.
    end: Option<u64>,
    fault: Option<Fault>,
    readahead: usize,
}

enum Feed {
    File { file: Arc<File>, size: u64 },
    Stream(Stream),
}

impl Input {
    pub fn new(source: &Arc<Source>) -> Self {
        let counter = ByteCounter::default();
        let feed = match source.storage.open_file() {
            Some(file) => file.map(|file| Feed::File { file, size: source.stored_size() }),
            None => source.storage.stream(&counter).map(Feed::Stream),
        };
        let (end, fault) = match &feed {
            Ok(Feed::File { size, .. }) => (Some(*size), None),
            Ok(Feed::Stream(_)) => (None, None),
            Err(fault) => (Some(0), Some(fault.clone())),
        };
        Self {
            source: source.clone(),
            feed: feed.ok(),
            counter,
            buffer: Vec::new(),
            filled: 0,
            start: 0,
            released: 0,
            end,
            fault,
            readahead: FIRST_READAHEAD,
        }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// `length` bytes from `offset`, or fewer at the end.
    #[inline]
    pub fn bytes(&mut self, offset: u64, length: usize) -> &[u8] {
        let end = offset.saturating_add(length as u64).min(self.end.unwrap_or(u64::MAX));
        if offset < end && (offset < self.start || end > self.buffered_end()) {
            self.load(offset, end);
        }
        let in_buffer = |position: u64| position.saturating_sub(self.start).min(self.filled as u64) as usize;
        &self.buffer[in_buffer(offset.min(end))..in_buffer(end)]
    }

    /// Exactly `N` bytes from `offset`.
    #[inline]
    pub fn array<const N: usize>(&mut self, offset: u64) -> Option<[u8; N]> {
        self.bytes(offset, N).try_into().ok()
    }

    /// Whether the source has at least `length` bytes.
    pub fn reaches(&mut self, length: u64) -> bool {
        match self.end {
            Some(end) => length <= end,
            None => length == 0 || !self.bytes(length - 1, 1).is_empty(),
        }
    }

    /// Whether the source ends at `offset` or before it.
    pub fn ends_by(&mut self, offset: u64) -> bool {
        !self.reaches(offset + 1)
    }

    /// The size, if it is known without reading further.
    pub fn known_size(&self) -> Option<u64> {
        self.end
    }

    /// Promises that nothing before `offset` is needed, so a stream may forget it.
    pub fn release(&mut self, offset: u64) {
        self.released = offset;
    }

    /// Passes over the next piece of a stream without keeping it.
    pub fn skip_ahead(&mut self) {
        self.pull_from_stream(u64::MAX);
    }

    /// How many stored bytes lie behind the reading position.
    pub fn stored_position(&self) -> u64 {
        if self.source.is_packed() { self.counter.count() } else { self.released.max(self.start) }
    }

    /// Fails if the bytes ended for a reason other than being all there, or the file has changed.
    pub fn finish(&self) -> Result<(), Fault> {
        self.source.verify()?;
        match &self.fault {
            Some(fault) => Err(fault.clone()),
            None => Ok(()),
        }
    }

    fn buffered_end(&self) -> u64 {
        self.start + self.filled as u64
    }

    fn stop(&mut self, fault: Option<Fault>) {
        self.end = Some(self.buffered_end());
        self.fault = fault;
    }

    fn load(&mut self, offset: u64, end: u64) {
        if let Some(Feed::File { file, size }) = &self.feed {
            // Reading on doubles the readahead, and a jump starts it small again.
            let reads_on = offset >= self.start && offset <= self.buffered_end() + LONGEST_SKIP;
            self.readahead =
                if reads_on { (self.readahead * 2).min(LONGEST_READAHEAD) } else { SHORTEST_READAHEAD };
            let wanted = self.readahead.max((end - offset) as usize);
            self.buffer.resize(self.buffer.len().max(wanted), 0);
            (self.start, self.filled) = (offset, 0);
            match disk::read_within(file, *size, offset, &mut self.buffer[..wanted]) {
                Ok(filled) => self.filled = filled,
                Err(fault) => self.stop(Some(fault)),
            }
            return;
        }
        if offset < self.start {
            *self = Self::new(&self.source);
        }
        while self.end.is_none() && self.buffered_end() < end {
            self.pull_from_stream(self.released.min(offset));
        }
    }

    /// Appends the stream's next bytes, making room by dropping those before `keep_from`.
    fn pull_from_stream(&mut self, keep_from: u64) {
        let unwanted = keep_from.saturating_sub(self.start).min(self.filled as u64) as usize;
        // Moving fewer bytes than are dropped keeps the total work linear.
        if unwanted >= self.filled / 2 {
            self.buffer.copy_within(unwanted..self.filled, 0);
            self.start += unwanted as u64;
            self.filled -= unwanted;
        }
        let room = self.filled + self.readahead;
        self.readahead = (self.readahead * 2).min(LONGEST_READAHEAD);
        self.buffer.resize(self.buffer.len().max(room), 0);
        let Some(Feed::Stream(stream)) = &mut self.feed else { return };
        match stream.read(&mut self.buffer[self.filled..room]) {
            Ok(0) => self.stop(None),
            Ok(count) => self.filled += count,
            Err(error) => self.stop(Some(error.into())),
        }
    }
}

impl Source {
    /// All of a file that has at most `limit` bytes.
    pub fn read_whole(self: &Arc<Self>, limit: usize) -> Result<Vec<u8>, Fault> {
        let mut input = Input::new(self);
        if !input.ends_by(limit as u64) {
            return Err(Fault::TooLarge(limit as u64));
        }
        let bytes = input.bytes(0, limit).to_vec();
        input.finish()?;
        Ok(bytes)
    }
}
