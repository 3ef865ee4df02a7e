//! A small sound set of each format, with the samples that it holds.

use image::ImageFormat;

use crate::fixtures::*;
use crate::reading::{Reading, Sample};

pub const SAMPLES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Gnt,
    Gntx,
    Dgrl,
    Pot,
    Binfile,
    TfRecord,
    Cifar,
    Idx,
    Npy,
    Npz,
    PixelCsv,
    ClassFolders,
    PicturesWithList,
}

impl Kind {
    pub const ALL: [Self; 13] = [
        Self::Gnt,
        Self::Gntx,
        Self::Dgrl,
        Self::Pot,
        Self::Binfile,
        Self::TfRecord,
        Self::Cifar,
        Self::Idx,
        Self::Npy,
        Self::Npz,
        Self::PixelCsv,
        Self::ClassFolders,
        Self::PicturesWithList,
    ];

    /// Whether one file holds the whole set, and its content alone says what it is.
    pub fn stands_alone(self) -> bool {
        matches!(self, Self::Gnt | Self::Gntx | Self::Dgrl | Self::Pot | Self::Binfile | Self::TfRecord)
    }

    pub fn is_pictures(self) -> bool {
        matches!(self, Self::ClassFolders | Self::PicturesWithList)
    }
}

pub struct SoundSet {
    /// Each with its path.
    pub files: Vec<(String, Vec<u8>)>,
    pub samples: Vec<Sample>,
}

/// Sets with different seeds share no sample.
pub fn sound_set(kind: Kind, seed: usize) -> SoundSet {
    let pixels = |index: usize| noise(seed * 100 + index, 28 * 28);
    let character = |index: usize| "啊A宬/埃z".chars().nth(index).unwrap();
    let class = |index: usize| (index + seed) as u8 % 3 + 1;
    let grey = |label: &dyn Fn(usize) -> String| -> Vec<Sample> {
        (0..SAMPLES).map(|index| Sample { label: label(index), width: 28, pixels: pixels(index) }).collect()
    };
    let (characters, numbers) = (grey(&|i| character(i).to_string()), grey(&|i| class(i).to_string()));
    let joined = |record: &dyn Fn(usize) -> Vec<u8>| -> Vec<u8> { (0..SAMPLES).flat_map(record).collect() };
    let set = |files: &[(&str, Vec<u8>)], samples| SoundSet {
        files: files.iter().map(|(name, bytes)| (name.to_string(), bytes.clone())).collect(),
        samples,
    };
    let classes: Vec<u8> = (0..SAMPLES).map(class).collect();
    let (x, y) = (npy("|u1", "(6, 28, 28)", &joined(&pixels)), npy("|u1", "(6,)", &classes));
    let png = |index| picture(ImageFormat::Png, 28, &pixels(index));

    match kind {
        Kind::Gnt => {
            set(&[("1001-c.gnt", joined(&|i| gnt_record(character(i), 28, &pixels(i))))], characters)
        }
        Kind::Gntx => {
            let record = |i| tagged_record(&u32::from(character(i)).to_le_bytes(), 28, &pixels(i));
            set(&[("1002.gntx", joined(&record))], characters)
        }
        Kind::Dgrl => {
            let transcript = |index| format!("第{index}行");
            let lines = joined(&|i| dgrl_line(&transcript(i), 28, &pixels(i)));
            set(&[("003-P16.dgrl", [dgrl_header(SAMPLES), lines].concat())], grey(&transcript))
        }
        Kind::Pot => {
            let point = |bytes: &[u8]| [i16::from(bytes[0]), i16::from(bytes[1])];
            let stroke = |index| pixels(index)[..16].chunks(2).map(point).collect::<Vec<_>>();
            let file = joined(&|i| pot_record(character(i), &[&stroke(i)]));
            // Strokes have no pixels of their own, so those of the file alone stand in.
            let drawn =
                Reading::of(&[("a.pot", &file)]).samples.into_iter().map(|(sample, _)| sample).collect();
            set(&[("004.pot", file)], drawn)
        }
        Kind::Binfile => {
            let value = |i| image_record(&[28, 28], Some(class(i).into()), &pixels(i));
            set(&[("train.bin", joined(&|i| binfile_record(Some("key"), &value(i))))], numbers)
        }
        Kind::TfRecord => {
            let record = |i| {
                example(&[("image", Feature::Bytes(&png(i))), ("label", Feature::Integer(class(i).into()))])
            };
            set(&[("train.tfrecord", joined(&record))], numbers)
        }
        Kind::Cifar => {
            let plane = |index: usize| noise(seed * 100 + index, 1024);
            let sample = |index| Sample {
                label: class(index).to_string(),
                width: 32,
                pixels: plane(index).into_iter().flat_map(|value| [value; 3]).collect(),
            };
            let file = joined(&|i| cifar_record(class(i), &plane(i).repeat(3)));
            set(&[("data_batch_1.bin", file)], (0..SAMPLES).map(sample).collect())
        }
        Kind::Idx => {
            let images = idx(0x08, &[SAMPLES as u32, 28, 28], &joined(&pixels));
            set(
                &[("t10k-images-idx3-ubyte", images), ("t10k-labels-idx1-ubyte", idx_labels(&classes))],
                numbers,
            )
        }
        Kind::Npy => set(&[("x_train.npy", x), ("y_train.npy", y)], numbers),
        Kind::Npz => set(&[("data.npz", zip(&[("arr_0.npy", &x), ("arr_1.npy", &y)]))], numbers),
        Kind::PixelCsv => {
            let header: String = (0..28 * 28).map(|column| format!(",pixel{column}")).collect();
            let cells = |index| pixels(index).iter().map(|value| format!(",{value}")).collect::<String>();
            let rows: String =
                (0..SAMPLES).map(|index| format!("{}{}\n", class(index), cells(index))).collect();
            set(&[("train.csv", format!("label{header}\n{rows}").into_bytes())], numbers)
        }
        Kind::ClassFolders => {
            let folder = |index: usize| ["cat", "2019_dog", "啊"][index % 3].to_owned();
            let files =
                (0..SAMPLES).map(|index| (format!("{}/{index}.png", folder(index)), png(index))).collect();
            SoundSet { files, samples: grey(&folder) }
        }
        Kind::PicturesWithList => {
            let word = |index| format!("word {seed}-{index}");
            let name = |index| format!("crops/{seed}-{index}.png");
            let list: String =
                (0..SAMPLES).map(|index| format!("{}\t{}\n", name(index), word(index))).collect();
            let mut files: Vec<_> = (0..SAMPLES).map(|index| (name(index), png(index))).collect();
            files.push(("gt.txt".to_owned(), list.into_bytes()));
            SoundSet { files, samples: grey(&word) }
        }
    }
}
