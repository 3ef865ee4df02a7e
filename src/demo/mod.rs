//! A synthetic set of "handwriting": the embedded font, bent differently for each writer.

use std::path::{Path, PathBuf};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{PathBuilder, Transform};

use crate::error::Result;
use crate::format::gnt;
use crate::image::Image;
use crate::{gbk, pen, save};

/// A Noto Sans CJK SC subset with every GBK character.
pub(crate) static CJK_FONT: &[u8] = include_bytes!("../assets/fonts/GlyphscopeCJK.otf");

const CHARACTERS: &str = "安完宿守宝宙实宰室宏它容天地人山水火木金土日月星云雨风雪花草鸟鱼马牛羊龙春夏秋冬东南西北上下左右大小多少\
                          手写字书画文学语言你我他好爱家国中心永和平光明白黑红绿蓝江河海湖林森石田力刀门车米茶一二三四五六七八九十百千万\
                          己已巳未末AaBb0123.?/";
const WRITERS: u64 = 36;
const TRAIN_WRITERS: u64 = 30;
/// The writer, the character that was drawn, and the wrong label it gets, for Review to find.
const MISLABELLED: [(u64, char, char); 5] =
    [(3, '宝', '守'), (8, '马', '鸟'), (14, '未', '米'), (22, '星', '室'), (31, '白', '百')];

/// Writes the demo set under `cache` unless it is there, and returns its folder.
pub fn prepare(cache: &Path) -> Result<PathBuf> {
    let folder = cache.join(concat!("demo-", env!("CARGO_PKG_VERSION"))).join("synthetic-demo");
    (1..=WRITERS).into_par_iter().try_for_each(|writer| {
        let split = if writer <= TRAIN_WRITERS { "01-30-train" } else { "31-36-test" };
        let path = folder.join(split).join(format!("synthetic-{writer:02}.gnt"));
        if path.is_file() { Ok(()) } else { save::own_file(&path, demo_file(writer).as_slice()) }
    })?;
    Ok(folder)
}

fn demo_file(writer: u64) -> Vec<u8> {
    let mut hand = Hand::new(writer);
    let mut file = Vec::new();
    for character in CHARACTERS.chars() {
        // As in real files, each writer lacks a few classes.
        if hand.random.random_ratio(1, 60) {
            continue;
        }
        let wrong = MISLABELLED.iter().find(|&&(by, drawn, _)| (by, drawn) == (writer, character));
        let label = wrong.map_or(character, |&(.., label)| label);
        if let (Some(tag), Some(image)) = (gbk::tag(label), hand.write(character)) {
            // One repeated record gives Health something to show.
            let copies = if (writer, character) == (5, '永') { 2 } else { 1 };
            (0..copies).for_each(|_| gnt::encode(tag, &image, &mut file));
        }
    }
    file
}

/// A GNT file in which one synthetic writer writes each of `characters` that GBK has.
pub fn writer_file(writer: u64, characters: impl IntoIterator<Item = char>) -> Vec<u8> {
    let mut hand = Hand::new(writer);
    let mut file = Vec::new();
    for (tag, image) in
        characters.into_iter().filter_map(|character| Some((gbk::tag(character)?, hand.write(character)?)))
    {
        gnt::encode(tag, &image, &mut file);
    }
    file
}

/// One writer's habits.
struct Hand {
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
    fn new(writer: u64) -> Self {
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

    fn write(&mut self, character: char) -> Option<Image> {
        let mut near = |value: f32, spread: f32| value + self.random.random_range(-spread..spread);
        let size = near(self.size, 6.0);
        let mut bender = Bender {
            path: PathBuilder::new(),
            last: [0.0; 2],
            place: Transform::from_row(
                size * near(self.width, 0.08),
                -size * near(self.rise, 0.06),
                size * near(self.slant, 0.06),
                -size,
                0.0,
                0.0,
            ),
            waves: std::array::from_fn(|_| {
                [near(0.0, 9.0), near(0.0, 9.0), near(0.0, 3.2), near(self.wobble, 0.008)]
            }),
        };
        let pressure = [near(0.0, 0.12), near(0.0, 0.12), near(0.0, 3.2)];
        let glyph = self.font.outline_glyphs().get(self.font.charmap().map(character)?)?;
        glyph.draw((Size::unscaled(), LocationRef::default()), &mut bender).ok()?;

        let outline = bender.path.finish()?;
        let bounds = outline.bounds().outset(1.0, 1.0)?.round_out()?;
        let outline = outline.transform(Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32))?;
        let (width, height) = (bounds.width() as usize, bounds.height() as usize);
        // Shaving the outline makes print strokes as thin as a pen's.
        let shaved = pen::fill(width, height, pen::traced(&outline, -self.weight * size / 75.0).as_slice())?;
        let mut image = pen::fill(width, height, &[outline])?;
        for (index, (pixel, kept)) in
            image.pixels.iter_mut().zip(shaved.pixels).enumerate().filter(|(_, (pixel, _))| **pixel < 255)
        {
            let (x, y) = ((index % width) as f32, (index / width) as f32);
            let pressure =
                self.darkness * (0.88 + 0.12 * (x * pressure[0] + y * pressure[1] + pressure[2]).sin());
            *pixel = 255 - (f32::from(255 - *pixel) * f32::from(kept) / 255.0 * pressure) as u8;
        }
        Some(image)
    }
}

/// Receives a glyph's outline and sends every point through a few slow waves.
struct Bender {
    path: PathBuilder,
    last: pen::Point,
    place: Transform,
    /// Frequency in x and y, phase, and height. Half of them move x, and half y.
    waves: [[f32; 4]; 4],
}

impl Bender {
    fn bent(&mut self, x: f32, y: f32) -> tiny_skia::Point {
        const UNITS_PER_EM: f32 = 1000.0;
        self.last = [x, y];
        let (x, y) = (x / UNITS_PER_EM, y / UNITS_PER_EM);
        let [a, b, c, d] = self
            .waves
            .map(|[along_x, along_y, phase, height]| (x * along_x + y * along_y + phase).sin() * height);
        let mut point = tiny_skia::Point::from_xy(x + a + b, y + c + d);
        self.place.map_point(&mut point);
        point
    }
}

impl OutlinePen for Bender {
    fn move_to(&mut self, x: f32, y: f32) {
        let point = self.bent(x, y);
        self.path.move_to(point.x, point.y);
    }

    /// In short steps, or a straight stroke would stay straight.
    fn line_to(&mut self, x: f32, y: f32) {
        let [from_x, from_y] = self.last;
        let steps = ((x - from_x).hypot(y - from_y) / 60.0).ceil().max(1.0);
        for share in (1..=steps as u32).map(|step| step as f32 / steps) {
            let point = self.bent(from_x + (x - from_x) * share, from_y + (y - from_y) * share);
            self.path.line_to(point.x, point.y);
        }
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.curve_to(control_x, control_y, control_x, control_y, x, y);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let [first, second, end] =
            [(first_x, first_y), (second_x, second_y), (x, y)].map(|(x, y)| self.bent(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, end.x, end.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
