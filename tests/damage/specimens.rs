//! A small sound file of each format, and where its records lie.

use std::ops::Range;

use image::ImageFormat;

use crate::fixtures::*;
use crate::reading::Reading;

const RECORDS: usize = 8;

pub struct Specimen {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    pub records: Vec<Range<usize>>,
    /// The places within a record that frame it. A format with none cannot find its way back in.
    pub framing: Vec<usize>,
    /// The other file of a pair.
    pub partner: Option<(&'static str, Vec<u8>)>,
}

impl Specimen {
    fn new(name: &'static str, header: Vec<u8>, record: impl Fn(usize) -> Vec<u8>) -> Self {
        let mut specimen =
            Self { name, bytes: header, records: Vec::new(), framing: Vec::new(), partner: None };
        for record in (0..RECORDS).map(record) {
            specimen.records.push(specimen.bytes.len()..specimen.bytes.len() + record.len());
            specimen.bytes.extend(record);
        }
        specimen
    }

    fn framed_by(self, framing: impl IntoIterator<Item = usize>) -> Self {
        Self { framing: framing.into_iter().collect(), ..self }
    }

    fn beside(self, name: &'static str, bytes: Vec<u8>) -> Self {
        Self { partner: Some((name, bytes)), ..self }
    }

    /// Reads `bytes` in this file's place.
    pub fn read(&self, bytes: &[u8]) -> Reading {
        let partner = self.partner.iter().map(|(name, bytes)| (*name, &bytes[..]));
        Reading::of(&partner.chain([(self.name, bytes)]).collect::<Vec<_>>())
    }

    /// Reads the file as it should be.
    pub fn read_sound(&self) -> Reading {
        let sound = self.read(&self.bytes);
        assert_eq!((sound.trusted().count(), &sound.findings[..]), (RECORDS, &[][..]), "{}", self.name);
        sound
    }

    pub fn is_boundary(&self, offset: usize) -> bool {
        self.records.iter().any(|record| record.start == offset || record.end == offset)
    }
}

/// White paper, black paper and ink, so that the bytes compress and hold runs of zeros.
fn ink(seed: usize, length: usize) -> Vec<u8> {
    let shade = |(at, grey)| [255, 0, grey][at / 14 % 3];
    noise(seed, length).into_iter().enumerate().map(shade).collect()
}

pub fn all() -> Vec<Specimen> {
    let label = |index| "啊A宬/埃.挨z".chars().nth(index).unwrap();
    let width = |index: usize| 9 + index * 5 % 8;
    let pixels = |index| ink(index, width(index) * 12);
    let code_point = |index| u32::from(label(index)).to_le_bytes();
    let value = |index, pixels: &[u8]| image_record(&[12, width(index) as u64], Some(index as u64), pixels);
    let encoded = |format, index| picture(format, width(index), &pixels(index));
    let stroke =
        |index: usize| (0..5 + index as i16).map(|step| [300 + step * 7, 900 - step * step]).collect();
    let pot = |index| {
        let strokes: [Vec<_>; 2] = [stroke(index), stroke(index * 3 % 5)];
        pot_record(label(index), &[&strokes[0], &strokes[1]])
    };
    let tf = |index| {
        let image = encoded(ImageFormat::Png, index);
        example(&[("image", Feature::Bytes(&image)), ("label", Feature::Integer(index as u64))])
    };
    let (count, classes) = (RECORDS as u32, [0, 1, 2, 3, 4, 5, 6, 7]);
    let binfile_framing = || (0..3).chain(4..12);
    vec![
        Specimen::new("a.gnt", vec![], |i| gnt_record(label(i), width(i), &pixels(i)))
            .framed_by((0..4).chain(6..10)),
        Specimen::new("a.gntx", vec![], |i| tagged_record(&code_point(i), width(i), &pixels(i)))
            .framed_by((0..4).chain(8..12)),
        Specimen::new("raw.bin", vec![], |i| {
            binfile_record((i % 3 > 0).then_some("key"), &value(i, &pixels(i)))
        })
        .framed_by(binfile_framing()),
        Specimen::new("jpeg.bin", vec![], |i| {
            binfile_record(None, &value(i, &encoded(ImageFormat::Jpeg, i)))
        })
        .framed_by(binfile_framing()),
        Specimen::new("a.dgrl", dgrl_header(RECORDS), |i| {
            dgrl_line(&format!("第{i}行"), width(i), &pixels(i))
        })
        .framed_by(0..4),
        Specimen::new("a.pot", vec![], pot).framed_by((0..2).chain(4..8)),
        Specimen::new("a.tfrecord", vec![], tf).framed_by(0..100),
        Specimen::new("test_batch.bin", vec![], |i| cifar_record(i as u8, &noise(i, 3072))),
        Specimen::new("images-idx3-ubyte", idx(0x08, &[count, 10, 10], &[]), |i| ink(i, 100))
            .beside("labels-idx1-ubyte", idx_labels(&classes)),
        Specimen::new("labels-idx1-ubyte", idx(0x08, &[count], &[]), |i| vec![classes[i]])
            .beside("images-idx3-ubyte", idx_images(0, RECORDS)),
        Specimen::new("x.npy", npy("|u1", "(8, 10, 10)", &[]), |i| ink(i, 100))
            .beside("y.npy", npy("|u1", "(8,)", &classes)),
    ]
}
