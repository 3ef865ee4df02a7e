//! TIFFs with a palette, or with fewer than eight bits for a pixel. Scanners write them, often in one
//! of the fax codings, and `image` reads only a few kinds.

use std::io::{self, Cursor};

use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageError, ImageResult};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::palette;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Values of the tag `PhotometricInterpretation`.
const WHITE_IS_ZERO: u32 = 0;
const BLACK_IS_ZERO: u32 = 1;
const PALETTE: u32 = 3;
/// Values of the tag `Compression`.
const FAX_RUNS: u32 = 2;
const FAX_GROUP_3: u32 = 3;
const FAX_GROUP_4: u32 = 4;
/// The tag whose lowest bit says that Group 3 rows may refer to the row above.
const GROUP_3_OPTIONS: u16 = 292;
/// The value of the tag `FillOrder` for bytes that start at their lowest bit.
const LOWEST_BIT_FIRST: u32 = 2;

pub struct NarrowTiff<'a> {
    file: &'a [u8],
    tags: Decoder<Cursor<&'a [u8]>>,
    width: u32,
    height: u32,
    bits: u32,
    interpretation: u32,
    /// The colour of each stored value.
    colours: Vec<[u8; 3]>,
}

impl<'a> NarrowTiff<'a> {
    /// `None` for a TIFF of another kind.
    pub fn open(file: &'a [u8]) -> Outcome<Option<Self>> {
        let mut tags = Decoder::new(Cursor::new(file))?;
        let (width, height) = tags.dimensions()?;
        let mut tiff = Self { file, tags, width, height, bits: 0, interpretation: 0, colours: Vec::new() };
        if tiff.number(Tag::SamplesPerPixel, 1)? != 1 {
            return Ok(None);
        }
        tiff.bits = tiff.number(Tag::BitsPerSample, 1)?;
        tiff.interpretation = tiff.number(Tag::PhotometricInterpretation, WHITE_IS_ZERO)?;
        tiff.colours = match (tiff.interpretation, tiff.bits) {
            (PALETTE, 1 | 2 | 4 | 8) => tiff.stored_palette()?,
            (WHITE_IS_ZERO, 1 | 2 | 4) => greys(tiff.bits).rev().collect(),
            (BLACK_IS_ZERO, 1 | 2 | 4) => greys(tiff.bits).collect(),
            _ => return Ok(None),
        };
        Ok(Some(tiff))
    }

    fn number(&mut self, tag: Tag, default: u32) -> Outcome<u32> {
        Ok(self.tags.find_tag_unsigned(tag)?.unwrap_or(default))
    }

    /// The file has all the reds, then the greens and then the blues, in 16 bits each.
    fn stored_palette(&mut self) -> Outcome<Vec<[u8; 3]>> {
        let (values, count) = (self.tags.get_tag_u16_vec(Tag::ColorMap)?, 1 << self.bits);
        if values.len() != 3 * count {
            return Err("its palette has the wrong size".into());
        }
        // Some programs write 8 bits all the same.
        let shift = if values.iter().all(|&value| value <= 255) { 0 } else { 8 };
        let colour = |index| [0, 1, 2].map(|channel| (values[channel * count + index] >> shift) as u8);
        Ok((0..count).map(colour).collect())
    }

    /// The stored value of each pixel.
    fn values(&mut self) -> Outcome<Vec<u8>> {
        let is_reversed = self.number(Tag::FillOrder, 1)? == LOWEST_BIT_FIRST;
        match self.number(Tag::Compression, 1)? {
            coding @ FAX_RUNS..=FAX_GROUP_4 => self.fax_values(coding, is_reversed),
            _ if is_reversed => Err("its bit order is not supported".into()),
            _ => self.packed_values(),
        }
    }

    fn fax_values(&mut self, coding: u32, is_reversed: bool) -> Outcome<Vec<u8>> {
        let encoding = match coding {
            FAX_GROUP_4 => EncodingMode::Group4,
            FAX_GROUP_3 if self.number(Tag::from_u16_exhaustive(GROUP_3_OPTIONS), 0)? & 1 == 1 => {
                EncodingMode::Group3_2D
            }
            _ => EncodingMode::Group3_1D,
        };
        let rows_per_strip = self.number(Tag::RowsPerStrip, u32::MAX)?;
        let offsets = self.tags.get_tag_u32_vec(Tag::StripOffsets)?;
        let lengths = self.tags.get_tag_u32_vec(Tag::StripByteCounts)?;
        let mut rows = FaxRows { width: self.width as usize, values: Vec::new() };
        let mut rows_left = self.height;
        for (offset, length) in offsets.into_iter().zip(lengths) {
            let strip = self.file.get(offset as usize..).and_then(|rest| rest.get(..length as usize));
            let mut strip = strip.ok_or("it is cut short")?.to_vec();
            if is_reversed {
                strip.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
            }
            let settings = DecodeSettings {
                columns: self.width,
                rows: rows_per_strip.min(rows_left),
                end_of_block: false,
                end_of_line: coding == FAX_GROUP_3,
                rows_are_byte_aligned: coding == FAX_RUNS,
                encoding,
                strict: true,
                cancel: None,
            };
            // To the decoder, no rows would mean any number of them.
            if settings.rows == 0 {
                break;
            }
            hayro_ccitt::decode(&strip, &mut rows, &settings)?;
            rows_left -= settings.rows;
        }
        Ok(rows.values)
    }

    fn packed_values(&mut self) -> Outcome<Vec<u8>> {
        let file = self.as_plain_grey().ok_or("its tags are not supported")?;
        let mut packed = Decoder::new(Cursor::new(file))?.read_image()?;
        let (width, bits) = (self.width as usize, self.bits as usize);
        let mut values = Vec::new();
        for row in packed.as_buffer(0).as_bytes().chunks_exact((width * bits).div_ceil(8)) {
            // Of two values in the byte 0x3A, the first is 3.
            values.extend((0..width).map(|x| (row[x * bits / 8] << (x * bits % 8)) >> (8 - bits)));
        }
        Ok(values)
    }

    /// A copy of the file that calls its values grey, because `tiff` gives only those unchanged.
    fn as_plain_grey(&mut self) -> Option<Vec<u8>> {
        let mut file = self.file.to_vec();
        if self.interpretation == BLACK_IS_ZERO {
            return Some(file);
        }
        // The tag 262, its type and its count, and the lower byte of its value after that.
        let (entry, value_at) = match file[0] {
            b'I' => ([6, 1, 3, 0, 1, 0, 0, 0], 8),
            _ => ([1, 6, 0, 3, 0, 0, 0, 1], 9),
        };
        let directory = self.tags.ifd_pointer()?.0 as usize;
        let entry_at = directory + memchr::memmem::find(file.get(directory..)?, &entry)?;
        let value =
            file.get_mut(entry_at + value_at).filter(|value| u32::from(**value) == self.interpretation)?;
        *value = BLACK_IS_ZERO as u8;
        Some(file)
    }

    fn fill(&mut self, pixels: &mut [u8]) -> Outcome<()> {
        let (values, channels) = (self.values()?, usize::from(self.color_type().channel_count()));
        if values.len() * channels != pixels.len() {
            return Err("it has not the rows that it declares".into());
        }
        for (pixel, value) in pixels.chunks_exact_mut(channels).zip(values) {
            pixel.copy_from_slice(&self.colours[usize::from(value)][..channels]);
        }
        Ok(())
    }
}

/// From black to white in even steps.
fn greys(bits: u32) -> impl DoubleEndedIterator<Item = [u8; 3]> {
    let highest = (1 << bits) - 1;
    (0..=highest).map(move |value: u8| [value * (255 / highest); 3])
}

/// Collects rows as 0 for what a fax calls white, and 1 for black.
struct FaxRows {
    width: usize,
    values: Vec<u8>,
}

impl hayro_ccitt::Decoder for FaxRows {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.values.len();
        let run_ends = changes.iter().map(|&change| self.width.min(change as usize)).chain([self.width]);
        for (run, end) in run_ends.enumerate() {
            self.values.resize(start + end, (run % 2) as u8);
        }
    }
}

impl ImageDecoder for NarrowTiff<'_> {
    fn dimensions(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    fn color_type(&self) -> ColorType {
        if palette::needed_by(&self.colours) == 1 { ColorType::L8 } else { ColorType::Rgb8 }
    }

    fn orientation(&mut self) -> ImageResult<Orientation> {
        let code = self.number(Tag::Orientation, 1).ok().and_then(|code| code.try_into().ok());
        Ok(code.and_then(Orientation::from_exif).unwrap_or(Orientation::NoTransforms))
    }

    fn read_image(mut self, pixels: &mut [u8]) -> ImageResult<()> {
        self.fill(pixels).map_err(|cause| ImageError::IoError(io::Error::other(cause)))
    }

    fn read_image_boxed(self: Box<Self>, pixels: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(pixels)
    }
}
