//! What the inspector reads from the disk for one entry.

use egui::{Color32, Context, TextureHandle};

use crate::dataset::Dataset;
use crate::format::Details;
use crate::gui::settings::Look;
use crate::gui::thumbnails::crisp_texture;
use crate::gui::widgets::hex;
use crate::model::{Image, Message, Result, SampleId};

const SHOWN_BYTES: usize = 16 * hex::ROW;

#[derive(Default)]
pub struct LoadedEntry {
    pub picture: Option<FullPicture>,
    pub details: Details,
    pub first_bytes: Vec<u8>,
    pub failure: Option<Message>,
}

pub struct FullPicture {
    /// As it is stored.
    pub image: Image,
    /// As it is shown.
    pub texture: TextureHandle,
    pub look: Look,
    pub paper: Option<Color32>,
}

impl LoadedEntry {
    pub fn load(ctx: &Context, dataset: &Dataset, id: SampleId, look: Look) -> Self {
        let entry = dataset.entry(id);
        let record = if entry.is_damage() { start_of_damage(dataset, id) } else { dataset.record(id) };
        let record = match record {
            Ok(record) => record,
            Err(error) => return Self { failure: Some(error.message()), ..Self::default() },
        };
        let mut loaded =
            Self { first_bytes: record[..record.len().min(SHOWN_BYTES)].to_vec(), ..Self::default() };
        if !entry.is_damage() {
            loaded.details = dataset.details_in(id, &record);
        }
        if entry.has_pixels() {
            match dataset.decode(id, &record) {
                Ok(image) => {
                    let paper = look.paper(dataset, id, &image);
                    let texture = crisp_texture(ctx, &look.apply(image.clone()));
                    loaded.picture = Some(FullPicture { image, texture, look, paper });
                }
                Err(cause) => loaded.failure = Some(cause),
            }
        }
        loaded
    }
}

/// A stretch of damage may be gigabytes long, so only what is shown is read.
fn start_of_damage(dataset: &Dataset, id: SampleId) -> Result<Vec<u8>> {
    let place = dataset.place(id);
    let length = SHOWN_BYTES.min(dataset.entry(id).length as usize);
    dataset.bytes_at(dataset.part_of(id), place.path, place.offset.unwrap_or(0), length)
}
