//! Decompression that hands over every byte it could decode before it reports a fault, and no byte
//! that comes from filler.
//!
//! A download that reserves its file and then stops leaves zeros where the rest should be. A decoder
//! takes them for codes, and makes up bytes without complaint. Sound streams hold long runs too, so the
//! start of each run is unpacked on trial, and what it gives is held back until the run is judged:
//!
//! | The run | Its trial gives | It is |
//! |---|---|---|
//! | ends the file | the end of the stream, and no bytes | the trailer, and padding |
//! | ends the file | anything else | filler |
//! | lies inside | over 128 bytes for each byte | blank data |
//! | lies inside | one byte for each byte | part of a block that is stored as it is |
//! | lies inside | anything else | filler, unless the checksum holds |
//!
//! Filler that passes for blank or stored data still fails the checksum, which puts all in doubt.

use std::io::{self, Cursor, Read};

use super::codec::{Codec, Decoder, StreamState};
use super::fault::Fault;
use super::runs::{LONG_RUN, Run, RunReader};
use super::storage::{ByteCounter, Stream};
use crate::model::limits;

/// Filler that reaches the data has covered the whole trailer, and zlib's is the shortest.
pub const SHORTEST_TAIL: u64 = 4;
/// The most that a trial unpacks.
const TRIAL_BYTES: usize = 128 * LONG_RUN;

pub struct Unpacker {
    stored: RunReader,
    codec: Codec,
    /// `None` between the end of one stream and whatever follows it.
    decoder: Option<Decoder>,
    /// Counts the bytes of the outermost layer, so that layers within layers cannot hide a bomb.
    counter: ByteCounter,
    bytes_out: u64,
    /// What `bytes_out` was when the current stream began.
    stream_start: u64,
    /// Kept for the next read, so that the bytes before it go out first.
    fault: Option<Fault>,
    /// Unpacks everything once more, and says whether it is sound. `None` if runs are not judged.
    test_checksum: Option<Box<dyn Fn() -> bool + Send>>,
    /// Where the stored bytes start in their file.
    file_offset: u64,
    /// The run that comes next.
    unjudged_run: Option<Run>,
    longest_sound_run: u64,
    /// What the trial of a sound run gave.
    held_back: Cursor<Vec<u8>>,
}

/// Whether a stream can be read to its end and passes its checksum.
pub fn is_sound(mut stream: impl Read) -> bool {
    matches!(io::copy(&mut stream, &mut io::sink()).map_err(Fault::from), Ok(_) | Err(Fault::Trailing))
}

impl Unpacker {
    pub fn new(stored: Stream, codec: Codec, counter: &ByteCounter) -> Self {
        Self {
            stored: RunReader::new(stored),
            codec,
            decoder: Some(Decoder::new(codec)),
            counter: counter.clone(),
            bytes_out: 0,
            stream_start: 0,
            fault: None,
            test_checksum: None,
            file_offset: 0,
            unjudged_run: None,
            longest_sound_run: 0,
            held_back: Cursor::default(),
        }
    }

    pub fn stopping_at_filler(
        self,
        file_offset: u64,
        test_checksum: impl Fn() -> bool + Send + 'static,
    ) -> Self {
        Self { file_offset, test_checksum: Some(Box::new(test_checksum)), ..self }
    }

    /// How many bytes of its input have been decoded.
    pub fn bytes_in(&self) -> u64 {
        self.stored.position
    }

    /// Skips any zero padding after a stream, and says whether another stream follows.
    /// `cat a.gz b.gz` makes such a file.
    fn find_next_stream(&mut self) -> io::Result<bool> {
        if !self.codec.has_trailer() {
            return Ok(false);
        }
        (self.stream_start, self.unjudged_run) = (self.bytes_out, None);
        loop {
            self.stored.meet_run()?;
            let rest = self.stored.bytes();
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

    /// Gives the decoder at most `most_in` stored bytes. Returns how many bytes it wrote, or `None`
    /// if it could do nothing.
    fn decode(&mut self, most_in: usize, output: &mut [u8]) -> Option<usize> {
        let input = self.stored.bytes();
        let decoder = self.decoder.get_or_insert_with(|| Decoder::new(self.codec));
        let step = decoder.step(&input[..input.len().min(most_in)], output);
        self.stored.consume(step.bytes_in);
        self.bytes_out += step.bytes_out as u64;
        match step.state {
            Err(fault) => self.fault = Some(fault),
            Ok(StreamState::Ended) => self.decoder = None,
            Ok(StreamState::Unfinished) if step.bytes_in + step.bytes_out == 0 => return None,
            Ok(StreamState::Unfinished) => {}
        }
        if self.bytes_out > limits::unpack_allowance(self.counter.count()) {
            self.fault = Some(Fault::Bomb);
        }
        Some(step.bytes_out)
    }

    fn is_telling_tail(&self, run: Run) -> bool {
        run.is_tail && run.length >= SHORTEST_TAIL && self.codec.has_trailer()
    }

    fn needs_judging(&self, run: Run) -> bool {
        self.test_checksum.is_some() && (run.length >= LONG_RUN as u64 || self.is_telling_tail(run))
    }

    /// Unpacks the start of the run that comes next.
    fn trial(&mut self, run: Run) -> Vec<u8> {
        let end = self.stored.position + run.length.min(LONG_RUN as u64);
        let mut output = vec![0; TRIAL_BYTES];
        let mut filled = 0;
        while filled < TRIAL_BYTES
            && self.fault.is_none()
            && self.decoder.is_some()
            && let Some(count) = self.decode((end - self.stored.position) as usize, &mut output[filled..])
        {
            filled += count;
        }
        output.truncate(filled);
        output
    }

    /// Follows the table at the top of this file.
    fn judge(&mut self, run: Run) {
        let filler = Fault::Filler(self.file_offset + self.stored.position);
        let output = self.trial(run);
        let is_padding = self.decoder.is_none() && output.is_empty();
        let is_blank_or_stored = self.fault.is_none() && matches!(output.len(), TRIAL_BYTES | LONG_RUN);
        if self.is_telling_tail(run) && !is_padding {
            self.fault = Some(filler);
            return;
        }
        // Once the checksum is known to hold, no later run needs judging.
        if !is_padding && !is_blank_or_stored && !self.test_checksum.take().is_some_and(|holds| holds()) {
            // A run like the stream's own may only have been misread, after damage before it.
            let stands_out = run.length > 4 * self.longest_sound_run;
            self.fault = Some(if stands_out { filler } else { Fault::Corrupt });
            return;
        }
        self.longest_sound_run = self.longest_sound_run.max(run.length);
        self.held_back = Cursor::new(output);
    }

    /// Whether the last stored bytes are those that end a whole stream. Then a decoder that wants more
    /// has misread something, and the stream is not merely cut.
    fn ends_with_trailer(&self) -> bool {
        /// A decoder that has lost its way soon fails, so it cannot miss the size by more.
        const MOST_MISREAD: u64 = 256 << 10;
        match self.codec {
            Codec::Gzip => {
                let stated = u64::from(u32::from_le_bytes(self.stored.last_bytes));
                let unpacked = (self.bytes_out - self.stream_start) % (1 << 32);
                stated > unpacked / 16 && stated.abs_diff(unpacked) < MOST_MISREAD.min(4 * unpacked + 1024)
            }
            Codec::Xz => matches!(self.stored.last_bytes, [0, _, b'Y', b'Z']),
            Codec::Zlib | Codec::Deflate | Codec::Deflate64 => false,
        }
    }
}

impl Read for Unpacker {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            let held_back = self.held_back.read(output)?;
            if held_back > 0 || output.is_empty() {
                return Ok(held_back);
            }
            if let Some(fault) = &self.fault {
                return Err(fault.clone().into());
            }
            if self.decoder.is_none() && !self.find_next_stream()? {
                return Ok(0);
            }
            if let Some(run) = self.stored.meet_run()?
                && self.needs_judging(run)
            {
                self.unjudged_run = Some(run);
            }
            // Before a run is judged, the decoder gives all that the bytes before it hold.
            let most_in = if self.unjudged_run.is_some() { 0 } else { usize::MAX };
            match self.decode(most_in, output) {
                Some(0) => {}
                Some(count) => return Ok(count),
                None => match self.unjudged_run.take() {
                    Some(run) => self.judge(run),
                    None if self.stored.bytes().is_empty() && !self.ends_with_trailer() => {
                        self.fault = Some(Fault::Cut);
                    }
                    None => self.fault = Some(Fault::Corrupt),
                },
            }
        }
    }
}
