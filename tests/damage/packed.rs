//! Wounds in the gzip, xz or zip around a sound file.

use std::io::Read;

use proptest::prelude::*;

use crate::fixtures::*;
use crate::reading::Sample;
use crate::specimens::{self, Specimen};
use crate::wound::{Wound, holds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    Gzip,
    Xz,
    Zip,
}

impl Packing {
    pub const ALL: [Self; 3] = [Self::Gzip, Self::Xz, Self::Zip];

    /// One file of a pair, alone in a zip, would no longer lie beside the other.
    pub fn suits(self, specimen: &Specimen) -> bool {
        self != Self::Zip || specimen.partner.is_none()
    }

    pub fn pack(self, name: &str, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::Gzip => gzip(bytes),
            Self::Xz => xz(bytes),
            Self::Zip => zip(&[(name, bytes)]),
        }
    }

    /// How many last bytes show that a file still has its end.
    fn end_mark(self) -> usize {
        if self == Self::Zip { 22 } else { 4 }
    }

    /// How many bytes an ordinary decoder gets from the start of a packed file.
    fn unpacked_length(self, name: &str, start: &[u8]) -> usize {
        const ZIP_HEADER: usize = 30;
        let decoder: Box<dyn Read> = match self {
            Self::Gzip => Box::new(flate2::read::GzDecoder::new(start)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new(start, false)),
            Self::Zip => Box::new(flate2::read::DeflateDecoder::new(
                start.get(ZIP_HEADER + name.len()..).unwrap_or(&[]),
            )),
        };
        std::io::BufReader::with_capacity(16, decoder).bytes().map_while(Result::ok).count()
    }
}

fn keeps_what_comes_before_the_wound(packing: Packing) {
    for specimen in specimens::all().into_iter().filter(|specimen| packing.suits(specimen)) {
        let sound = specimen.read_sound();
        let packed = packing.pack(specimen.name, &specimen.bytes);
        holds(specimen.name, Wound::any(&packed, vec![0, packed.len() - 16]), |wound| {
            let reading = specimen.read(&wound.apply(&packed));
            // Equal bytes just before a wound cannot be told from filler that starts there.
            let before = &packed[..wound.range.start];
            let run = before.iter().rev().take_while(|&byte| Some(byte) == before.last()).count();
            let is_in_run = run >= 4 || wound.with.first() == before.last();
            let intact = packing
                .unpacked_length(specimen.name, &before[..before.len() - if is_in_run { run } else { 0 }]);
            for (record, (sample, _)) in specimen.records.iter().zip(&sound.samples) {
                prop_assert!(record.end > intact || reading.has(sample), "the record at {record:?} is lost");
            }
            prop_assert!(reading.samples == sound.samples || reading.reports_damage());
            // Where other bytes follow a cut and the file's end is gone, nothing shows that they are foreign.
            let is_cut_with_leftovers = wound.range.end < packed.len()
                && wound.range.end + packing.end_mark() > packed.len()
                && wound.shifts();
            let is_right = |sample: &Sample| sound.has(sample) || sample.label.is_empty();
            prop_assert!(is_cut_with_leftovers || reading.trusted().all(is_right));
            Ok(())
        });
    }
}

#[test]
fn gzip_keeps_what_comes_before_the_wound() {
    keeps_what_comes_before_the_wound(Packing::Gzip);
}

#[test]
fn xz_keeps_what_comes_before_the_wound() {
    keeps_what_comes_before_the_wound(Packing::Xz);
}

#[test]
fn zip_keeps_what_comes_before_the_wound() {
    keeps_what_comes_before_the_wound(Packing::Zip);
}
