//! Reads compressed bytes, and stops before each run of one repeated byte that may be filler.

use std::io::{self, BufRead, BufReader};

use super::storage::Stream;

/// Compressed bytes look random, so this many equal ones in a row are never chance.
pub const LONG_RUN: usize = 64;

/// One byte, repeated.
#[derive(Clone, Copy)]
pub struct Run {
    pub length: u64,
    /// Whether nothing follows it.
    pub is_tail: bool,
}

pub struct RunReader {
    stream: BufReader<Stream>,
    /// How many bytes at the start of the stream's buffer are known to lie before the next run.
    before_run: usize,
    /// A run is measured first, and then handed out from here.
    repeated: [u8; 256],
    left_in_run: u64,
    /// How many bytes have been consumed.
    pub position: u64,
    /// The last four of them.
    pub last_bytes: [u8; 4],
}

impl RunReader {
    pub fn new(stream: Stream) -> Self {
        Self {
            stream: BufReader::with_capacity(32 << 10, stream),
            before_run: 0,
            repeated: [0; 256],
            left_in_run: 0,
            position: 0,
            last_bytes: [0; 4],
        }
    }

    /// The run that starts here, the first time that it is asked for. Every long run and the tail are
    /// met in this way, and so are some short runs.
    pub fn meet_run(&mut self) -> io::Result<Option<Run>> {
        if self.before_run > 0 || self.left_in_run > 0 {
            return Ok(None);
        }
        let buffer = self.stream.fill_buf()?;
        self.before_run = next_run(buffer);
        if self.before_run > 0 || buffer.is_empty() {
            return Ok(None);
        }
        let value = buffer[0];
        self.repeated.fill(value);
        loop {
            // A fault ends the run. It comes again when the bytes after the run are asked for.
            let buffer = self.stream.fill_buf().unwrap_or_default();
            let count = buffer.iter().take_while(|&&byte| byte == value).count();
            let is_tail = buffer.is_empty();
            if count == 0 {
                return Ok(Some(Run { length: self.left_in_run, is_tail }));
            }
            self.stream.consume(count);
            self.left_in_run += count as u64;
        }
    }

    /// The next bytes, up to where [`meet_run`](Self::meet_run) must be called again.
    pub fn bytes(&self) -> &[u8] {
        if self.left_in_run > 0 {
            &self.repeated[..self.left_in_run.min(self.repeated.len() as u64) as usize]
        } else {
            &self.stream.buffer()[..self.before_run]
        }
    }

    pub fn consume(&mut self, count: usize) {
        let mut last_bytes = self.last_bytes;
        for &byte in &self.bytes()[count.saturating_sub(last_bytes.len())..count] {
            last_bytes.rotate_left(1);
            last_bytes[3] = byte;
        }
        self.last_bytes = last_bytes;
        self.position += count as u64;
        if self.left_in_run > 0 {
            self.left_in_run -= count as u64;
        } else {
            self.stream.consume(count);
            self.before_run -= count;
        }
    }
}

/// Where the first long run starts, or else the run that ends `bytes`, which may go on after them.
fn next_run(bytes: &[u8]) -> usize {
    // Wherever a long run starts, it covers a whole block of half its length.
    const BLOCK: usize = LONG_RUN / 2;
    let (blocks, _) = bytes.as_chunks::<BLOCK>();
    let inside_run = match blocks.iter().position(|block| *block == [block[0]; BLOCK]) {
        Some(number) => number * BLOCK,
        None => bytes.len().saturating_sub(1),
    };
    inside_run - bytes[..inside_run].iter().rev().take_while(|&&byte| byte == bytes[inside_run]).count()
}
