//! A mostly forward view of a source, the same for plain files and for streams that cannot seek.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use super::unpack::{Meter, Stream};
use super::{Fault, Origin, Source, disk};

/// Reading never fails here: the bytes just end, and [`finish`](Self::finish) says why.
pub struct Input {
    source: Arc<Source>,
    feed: Option<Feed>,
    meter: Meter,
    /// `buffer[..filled]` holds the source's bytes from `start`.
    buffer: Vec<u8>,
    filled: usize,
    start: u64,
    /// Nothing before this will be asked for again.
    floor: u64,
    end: Option<u64>,
    fault: Option<Fault>,
    readahead: usize,
}

enum Feed {
    File(Arc<File>),
    Stream(Stream),
}

const SHORTEST_READ: usize = 16;
const LONGEST_READAHEAD: usize = 256 << 10;
/// Skipping further than this is cheaper by a new read than by reading through.
const NEAR: u64 = 2048;

impl Input {
    pub fn new(source: &Arc<Source>) -> Self {
        let mut input = Self {
            source: source.clone(),
            feed: None,
            meter: Meter::default(),
            buffer: Vec::new(),
            filled: 0,
            start: 0,
            floor: 0,
            end: None,
            fault: None,
            readahead: 4096,
        };
        let feed = match &source.origin {
            Origin::Disk(file) => {
                input.end = Some(file.size());
                file.open().map(Feed::File)
            }
            Origin::Joined { .. } => return Self { end: Some(source.stored_size()), ..input },
            _ => source.stream(&input.meter).map(Feed::Stream),
        };
        match feed {
            Ok(feed) => input.feed = Some(feed),
            Err(fault) => input.stop(Some(fault)),
        }
        input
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
        let place = |position: u64| position.saturating_sub(self.start).min(self.filled as u64) as usize;
        &self.buffer[place(offset.min(end))..place(end)]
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

    /// The size, if it is known without reading further.
    pub fn known_size(&self) -> Option<u64> {
        self.end
    }

    /// Promises that nothing before `offset` is needed, so a stream may forget it.
    pub fn release(&mut self, offset: u64) {
        self.floor = offset;
    }

    /// Passes over the next piece of a stream without keeping it.
    pub fn skip_ahead(&mut self) {
        self.pull(u64::MAX);
    }

    /// How many stored bytes lie behind the reading position.
    pub fn stored_position(&self) -> u64 {
        if self.source.is_packed() { self.meter.count() } else { self.floor.max(self.start) }
    }

    /// Fails if the bytes ended for a reason other than being all there, or the file has changed.
    pub fn finish(&self) -> Result<(), Fault> {
        self.source.verify()?;
        self.fault.clone().map_or(Ok(()), Err)
    }

    fn buffered_end(&self) -> u64 {
        self.start + self.filled as u64
    }

    fn stop(&mut self, fault: Option<Fault>) {
        self.end = Some(self.buffered_end());
        self.fault = fault;
    }

    fn load(&mut self, offset: u64, end: u64) {
        if let Some(Feed::File(file)) = &self.feed {
            let near = offset >= self.start && offset <= self.buffered_end() + NEAR;
            self.readahead = if near { (self.readahead * 2).min(LONGEST_READAHEAD) } else { SHORTEST_READ };
            let wanted = self.readahead.max((end - offset) as usize);
            self.buffer.resize(self.buffer.len().max(wanted), 0);
            (self.start, self.filled) = (offset, 0);
            match disk::read_within(file, self.source.stored_size(), offset, &mut self.buffer[..wanted]) {
                Ok(filled) => self.filled = filled,
                Err(fault) => self.stop(Some(fault)),
            }
            return;
        }
        if offset < self.start {
            *self = Self::new(&self.source);
        }
        while self.end.is_none() && self.buffered_end() < end {
            self.pull(self.floor.min(offset));
        }
    }

    /// Appends the stream's next bytes, making room by dropping those before `keep_from`.
    fn pull(&mut self, keep_from: u64) {
        let spent = keep_from.saturating_sub(self.start).min(self.filled as u64) as usize;
        // Moving less than is dropped keeps the total work linear.
        if spent >= self.filled / 2 {
            self.buffer.copy_within(spent..self.filled, 0);
            self.start += spent as u64;
            self.filled -= spent;
        }
        let room = self.filled + self.readahead;
        self.readahead = (self.readahead * 2).min(LONGEST_READAHEAD);
        self.buffer.resize(self.buffer.len().max(room), 0);
        let Some(Feed::Stream(stream)) = &mut self.feed else { return self.stop(None) };
        match stream.read(&mut self.buffer[self.filled..room]) {
            Ok(0) => self.stop(None),
            Ok(count) => self.filled += count,
            Err(error) => self.stop(Some(error.into())),
        }
    }
}
