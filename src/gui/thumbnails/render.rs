//! Reads a sample or averages a class, and shrinks the result to a thumbnail.

use egui::Color32;

use super::atlas::PAGE_HEIGHT;
use super::key::{Subject, ThumbnailKey};
use crate::dataset::{Dataset, ReadError, mean_of_some};
use crate::model::{ClassId, Image, Resample, SampleId, msg, printable};

pub struct Thumbnail {
    pub image: Image,
    /// What to fill the rest of the tile with; `None` for a photograph.
    pub paper: Option<Color32>,
}

/// What a tile shows.
pub enum TileContent {
    Picture(Thumbnail),
    /// The key and a preview of a record that holds no image.
    Text(SampleId, String),
}

pub fn render(dataset: &Dataset, key: ThumbnailKey) -> Result<TileContent, ReadError> {
    match key.subject {
        Subject::Sample(id) if dataset.entry(id).has_pixels() => {
            let image = dataset.read_image(id)?;
            Ok(TileContent::Picture(thumbnail(dataset, id, image, key)))
        }
        Subject::Sample(id) => Ok(TileContent::Text(id, preview_text(dataset, id)?)),
        Subject::Mean(class) => match class_mean(dataset, class) {
            Some((member, mean)) => Ok(TileContent::Picture(thumbnail(dataset, member, mean, key))),
            None => Err(ReadError::Record(msg!("No sample could be read."))),
        },
    }
}

/// `image` on the paper of the sample `id`. A small image stays as it is: drawing enlarges it.
fn thumbnail(dataset: &Dataset, id: SampleId, image: Image, key: ThumbnailKey) -> Thumbnail {
    let paper = key.look.paper(dataset, id, &image);
    let mut image = key.look.apply(image);
    let side = usize::from(key.side);
    let (width, height) = image.size_within(side, side.min(PAGE_HEIGHT));
    if width < image.width || height < image.height {
        image = image.resized(width, height, Resample::Area);
    }
    Thumbnail { image, paper }
}

fn preview_text(dataset: &Dataset, id: SampleId) -> Result<String, ReadError> {
    const MOST_LINES: usize = 4;
    const LONGEST_LINE: usize = 120;
    let record = dataset.record(id).map_err(ReadError::File)?;
    let details = dataset.details_in(id, &record);
    let values = details.fields.iter().map(|(_, value)| value);
    let mut lines: Vec<String> = Vec::new();
    for line in details.key.iter().chain(values).take(MOST_LINES) {
        lines.push(printable(line).chars().take(LONGEST_LINE).collect());
    }
    Ok(lines.join("\n"))
}

/// The first member of a class, and the mean of its members.
fn class_mean(dataset: &Dataset, class: ClassId) -> Option<(SampleId, Image)> {
    // The class may have gone with a relabelling since its mean was asked for.
    let label = dataset.labels().get(class.index())?;
    let members = dataset.samples_of(label);
    let mut mean = mean_of_some(dataset, &members)?;
    if mean.channels == 1 {
        let [paper, ..] = dataset.paper(members[0]);
        stretch_contrast(&mut mean.pixels, paper);
    }
    Some((members[0], mean))
}

/// Thin strokes average out to a faint haze, so the strongest value is stretched to full ink.
fn stretch_contrast(pixels: &mut [u8], paper: u8) {
    const DARK_INK: u8 = 30;
    const LIGHT_INK: u8 = 235;
    const MOST_GAIN: f32 = 4.0;
    let strongest = pixels.iter().copied().max_by_key(|value| value.abs_diff(paper)).unwrap_or(paper);
    let ink = if strongest < paper { DARK_INK } else { LIGHT_INK };
    let gain = f32::from(ink.abs_diff(paper)) / f32::from(strongest.abs_diff(paper).max(1));
    let gain = gain.clamp(1.0, MOST_GAIN);
    let paper = f32::from(paper);
    for value in pixels {
        *value = (paper + (f32::from(*value) - paper) * gain) as u8;
    }
}
