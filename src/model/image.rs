//! Pixels in memory.

use std::borrow::Cow;

use super::shape::Shape;

/// Bytes row by row, with channels interleaved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Columns; never 0.
    pub width: usize,
    /// Rows; never 0.
    pub height: usize,
    /// 1 for grey, 3 for RGB, 4 for RGBA.
    pub channels: usize,
    /// `width * height * channels` bytes.
    pub pixels: Vec<u8>,
}

/// A colour as RGBA. A grey image uses the first byte.
pub type Colour = [u8; 4];

pub const WHITE: Colour = [255; 4];

impl Image {
    pub(crate) fn grey(width: usize, height: usize, pixels: Vec<u8>) -> Self {
        Self { width, height, channels: 1, pixels }
    }

    pub(crate) fn new(shape: Shape, pixels: Vec<u8>) -> Self {
        Self { width: shape.width(), height: shape.height(), channels: shape.channels(), pixels }
    }

    pub(crate) fn pixel(&self, x: usize, y: usize) -> &[u8] {
        &self.pixels[(y * self.width + x) * self.channels..][..self.channels]
    }

    pub(crate) fn colour(&self, x: usize, y: usize) -> Colour {
        rgba(self.pixel(x, y))
    }

    pub(crate) fn colours(&self) -> impl Iterator<Item = Colour> {
        self.pixels.chunks_exact(self.channels).map(rgba)
    }

    /// The colours along the four edges.
    pub(crate) fn border(&self) -> impl Iterator<Item = Colour> {
        let (right, bottom) = (self.width - 1, self.height - 1);
        let rows = (0..self.width).flat_map(move |x| [(x, 0), (x, bottom)]);
        let columns = (0..self.height).flat_map(move |y| [(0, y), (right, y)]);
        rows.chain(columns).map(|(x, y)| self.colour(x, y))
    }

    /// Whether every pixel has the same colour.
    pub(crate) fn is_blank(&self) -> bool {
        // Compares each pixel with the one before it, in a single pass over the bytes.
        self.pixels[self.channels..] == self.pixels[..self.pixels.len() - self.channels]
    }

    /// A hash of the size and the pixels. Review files store it, so it must never change.
    pub(crate) fn digest(&self) -> u128 {
        let shape = (self.width as u64) << 32 | self.height as u64;
        xxhash_rust::xxh3::xxh3_128_with_seed(&self.pixels, shape)
    }

    pub(crate) fn to_grey(&self) -> Cow<'_, Self> {
        if self.channels == 1 {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self::grey(self.width, self.height, self.colours().map(luma).collect()))
    }

    /// Swaps ink and paper. Opacity stays.
    pub(crate) fn invert(&mut self) {
        if self.channels == 4 {
            for pixel in self.pixels.as_chunks_mut().0 {
                *pixel = inverted(*pixel);
            }
        } else {
            self.pixels.iter_mut().for_each(|value| *value = !*value);
        }
    }

    pub(crate) fn transposed(&self) -> Self {
        let mut pixels = Vec::with_capacity(self.pixels.len());
        for x in 0..self.width {
            for y in 0..self.height {
                pixels.extend(self.pixel(x, y).iter().copied());
            }
        }
        Self { width: self.height, height: self.width, channels: self.channels, pixels }
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> std::io::Result<Vec<u8>> {
        let mut file = Vec::with_capacity(self.pixels.len() / 2 + 128);
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(match self.channels {
            1 => png::ColorType::Grayscale,
            3 => png::ColorType::Rgb,
            _ => png::ColorType::Rgba,
        });
        encoder.set_compression(png::Compression::Fast);
        // Trying every filter on each row takes half as long again, and saves 4% at most.
        encoder.set_filter(png::Filter::Paeth);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(file)
    }
}

fn rgba(pixel: &[u8]) -> Colour {
    match *pixel {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [red, green, blue] => [red, green, blue, 255],
        _ => [pixel[0], pixel[0], pixel[0], 255],
    }
}

/// Brightness by the BT.601 weights that OpenCV and Pillow use, as seen on white paper.
pub fn luma(colour: Colour) -> u8 {
    let [red, green, blue, alpha] = colour.map(u32::from);
    let opaque = (299 * red + 587 * green + 114 * blue + 500) / 1000;
    (255 - (255 - opaque) * alpha / 255) as u8
}

fn inverted([red, green, blue, alpha]: Colour) -> Colour {
    [!red, !green, !blue, alpha]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposing_swaps_rows_and_columns() {
        let turned = Image::grey(3, 2, vec![1, 2, 3, 4, 5, 6]).transposed();
        assert_eq!(turned, Image::grey(2, 3, vec![1, 4, 2, 5, 3, 6]));
    }

    #[test]
    fn inverting_keeps_opacity() {
        let mut image = Image { width: 1, height: 1, channels: 4, pixels: vec![0, 1, 2, 200] };
        image.invert();
        assert_eq!(image.pixels, [255, 254, 253, 200]);
    }
}
