//! Lays transparent images on paper that shows their ink.
//!
//! A drawing program often keeps the strokes in the opacity alone: every pixel is black, and the paper
//! is black that cannot be seen. Most loaders drop the opacity, and would get a blank image.

use super::backdrop::Backdrop;
use super::part::Part;
use super::snapshot::Dataset;
use crate::model::{Image, SampleId, luma};

/// How many of a part's transparent images decide its paper.
const SAMPLES_LOOKED_AT: usize = 64;
const DARK: u8 = 100;
const LIGHT: u8 = 200;

impl Dataset {
    /// Makes an image opaque. It keeps its four channels, so its shape stays as the index has it.
    pub(super) fn flatten(&self, part: &Part, image: &mut Image) {
        if !is_transparent(image) {
            return;
        }
        // Where nothing at all could be seen, the fourth channel is padding and no opacity.
        let is_padding = !image.is_blank() && image.colours().all(|[.., opacity]| opacity == 0);
        let paper = if is_padding { None } else { Some(self.backdrop(part).level()) };
        for [colour @ .., opacity] in image.pixels.as_chunks_mut::<4>().0 {
            if let Some(paper) = paper {
                let opacity = u32::from(*opacity);
                for value in colour {
                    *value = ((u32::from(*value) * opacity + paper * (255 - opacity) + 127) / 255) as u8;
                }
            }
            *opacity = u8::MAX;
        }
    }

    fn backdrop(&self, part: &Part) -> Backdrop {
        *part.backdrop.get_or_init(|| {
            let has_opacity = |&id: &SampleId| self.entry(id).shape().channels() == 4;
            let ids: Vec<_> = part.entries().iter().filter(has_opacity).collect();
            let spread: Vec<_> = ids.iter().copied().step_by(ids.len() / SAMPLES_LOOKED_AT + 1).collect();
            let mut inks = self.inks_of_transparent(&spread);
            if inks.is_empty() {
                inks = self.inks_of_transparent(&ids);
            }
            match (inks.contains(&Ink::Light), inks.contains(&Ink::Dark)) {
                (true, true) => Backdrop::Grey,
                (true, false) => Backdrop::Black,
                (false, _) => Backdrop::White,
            }
        })
    }

    /// The inks of the first transparent images among `ids`.
    fn inks_of_transparent(&self, ids: &[SampleId]) -> Vec<Ink> {
        let mut inks = Vec::new();
        for batch in self.batches(ids, SAMPLES_LOOKED_AT) {
            // Whoever needs such a sample reads it too, and reports the failure.
            let Ok(records) = batch.read() else { continue };
            for (id, record) in records.iter() {
                if let Ok(image) = self.decode_unflattened(id, record)
                    && is_transparent(&image)
                {
                    inks.extend(Ink::of(&image));
                }
            }
            if inks.len() >= SAMPLES_LOOKED_AT {
                break;
            }
        }
        inks
    }
}

fn is_transparent(image: &Image) -> bool {
    image.channels == 4 && image.pixels.as_chunks::<4>().0.iter().any(|&[.., opacity]| opacity < u8::MAX)
}

#[derive(PartialEq)]
enum Ink {
    /// It would vanish on white.
    Light,
    /// It would vanish on black.
    Dark,
    /// It shows on any paper, as a black stroke on a white card with rounded corners does.
    Mixed,
}

impl Ink {
    /// Judges by the more opaque pixels. `None` if nothing can be seen.
    fn of(image: &Image) -> Option<Self> {
        let most_opaque = image.colours().map(|[.., opacity]| opacity).max()?;
        let levels = || {
            let visible = image.colours().filter(|&[.., opacity]| opacity > most_opaque / 2);
            visible.map(|[red, green, blue, _]| luma([red, green, blue, u8::MAX]))
        };
        Some(match (levels().min()?, levels().max()?) {
            (DARK.., LIGHT..) => Self::Light,
            (_, ..DARK) => Self::Dark,
            _ => Self::Mixed,
        })
    }
}
