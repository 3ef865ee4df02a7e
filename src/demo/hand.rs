//! One synthetic writer.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{Path, Transform};

use super::bender::{Bender, Wave};
use crate::model::{Image, pen};

/// A Noto Sans CJK SC subset with every GBK character.
pub static CJK_FONT: &[u8] = include_bytes!("../../assets/fonts/GlyphscopeCJK.otf");

/// One writer's habits.
pub struct Hand {
    random: ChaCha8Rng,
    font: FontRef<'static>,
    size: f32,
    width: f32,
    slant: f32,
    rise: f32,
    wobble: f32,
    /// Pixels added to each stroke's width, or taken from it.
    weight: f32,
    darkness: f32,
}

impl Hand {
    pub fn new(writer: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(writer);
        Self {
            font: FontRef::new(CJK_FONT).expect("the embedded font is sound"),
            size: random.random_range(62.0..88.0),
            width: random.random_range(0.72..1.0),
            slant: random.random_range(-0.06..0.2),
            rise: random.random_range(0.0..0.2),
            wobble: random.random_range(0.018..0.04),
            weight: random.random_range(-1.8..-0.3),
            darkness: random.random_range(0.7..0.95),
            random,
        }
    }

    /// As in real files, each writer lacks a few classes.
    pub fn skips_a_character(&mut self) -> bool {
        self.random.random_ratio(1, 60)
    }

    pub fn write(&mut self, character: char) -> Option<Image> {
        let size = self.near(self.size, 6.0);
        let (width, rise, slant) =
            (self.near(self.width, 0.08), self.near(self.rise, 0.06), self.near(self.slant, 0.06));
        // Fonts count y upwards, and images downwards.
        let placement = Transform::from_row(size * width, -size * rise, size * slant, -size, 0.0, 0.0);
        let waves = std::array::from_fn(|_| Wave {
            along_x: self.near(0.0, 9.0),
            along_y: self.near(0.0, 9.0),
            phase: self.near(0.0, 3.2),
            height: self.near(self.wobble, 0.008),
        });
        let pressure = Wave {
            along_x: self.near(0.0, 0.12),
            along_y: self.near(0.0, 0.12),
            phase: self.near(0.0, 3.2),
            height: 0.12,
        };

        let mut bender = Bender::new(placement, waves);
        let glyph = self.font.outline_glyphs().get(self.font.charmap().map(character)?)?;
        glyph.draw((Size::unscaled(), LocationRef::default()), &mut bender).ok()?;
        self.ink(bender.finish()?, size, pressure)
    }

    fn near(&mut self, value: f32, spread: f32) -> f32 {
        value + self.random.random_range(-spread..spread)
    }

    /// Fills `outline` with ink that is lighter where the `pressure` is low.
    fn ink(&self, outline: Path, size: f32, pressure: Wave) -> Option<Image> {
        let bounds = outline.bounds().outset(1.0, 1.0)?.round_out()?;
        let outline = outline.transform(Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32))?;
        let (width, height) = (bounds.width() as usize, bounds.height() as usize);
        // Taking a rim off the outline makes print strokes as thin as a pen's.
        let rim = pen::fill(width, height, pen::traced(&outline, -self.weight * size / 75.0).as_slice())?;
        let mut image = pen::fill(width, height, &[outline])?;
        for (index, (pixel, outside_rim)) in image.pixels.iter_mut().zip(rim.pixels).enumerate() {
            if *pixel == 255 {
                continue;
            }
            let darkness =
                self.darkness * (0.88 + pressure.at((index % width) as f32, (index / width) as f32));
            *pixel = 255 - (f32::from(255 - *pixel) * f32::from(outside_rim) / 255.0 * darkness) as u8;
        }
        Some(image)
    }
}
