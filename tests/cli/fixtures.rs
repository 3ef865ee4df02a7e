//! Writes each format from its description, with none of the product's own code.

use std::io::{Cursor, Write};

use flate2::Compression;
use image::{ExtendedColorType, ImageFormat};
use zip::write::SimpleFileOptions;

/// Noise that never compresses and is never zero. Each seed gives other bytes.
pub fn noise(seed: usize, length: usize) -> Vec<u8> {
    let byte = |index: usize| xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed as u64) as u8;
    (0..length).map(|index| byte(index).max(1)).collect()
}

pub fn gbk_tag(character: char) -> [u8; 2] {
    let text = character.to_string();
    let bytes = encoding_rs::GBK.encode(&text).0;
    [bytes[0], bytes.get(1).copied().unwrap_or(0)]
}

/// A GNT record, or a GNTX record if the tag has four bytes.
pub fn tagged_record(tag: &[u8], width: usize, pixels: &[u8]) -> Vec<u8> {
    let size = (8 + tag.len() + pixels.len()) as u32;
    let [width, height] = [width, pixels.len() / width].map(|side| (side as u16).to_le_bytes());
    [&size.to_le_bytes(), tag, &width, &height, pixels].concat()
}

pub fn gnt_record(label: char, width: usize, pixels: &[u8]) -> Vec<u8> {
    tagged_record(&gbk_tag(label), width, pixels)
}

/// A 1,000-byte record for each character. Record `i` holds `noise(i, 990)`, 30 wide.
pub fn gnt(labels: &str) -> Vec<u8> {
    labels.chars().enumerate().flat_map(|(index, label)| gnt_record(label, 30, &noise(index, 990))).collect()
}

/// The 52 bytes that come before a page's lines.
pub fn dgrl_header(lines: usize) -> Vec<u8> {
    let page = [2000, 2000, lines as u32].map(u32::to_le_bytes).concat();
    [&40u32.to_le_bytes()[..], b"DGRL\0\0\0\0", b"note", b"GB", &[0; 18], &[2, 0, 8, 0], &page].concat()
}

pub fn dgrl_line(transcript: &str, width: usize, pixels: &[u8]) -> Vec<u8> {
    let tags: Vec<_> = transcript.chars().map(gbk_tag).collect();
    let place = [-3, 40, (pixels.len() / width) as i32, width as i32].map(i32::to_le_bytes).concat();
    [&(tags.len() as u32).to_le_bytes(), tags.as_flattened(), &place, pixels].concat()
}

pub fn pot_record(label: char, strokes: &[&[[i16; 2]]]) -> Vec<u8> {
    let points = strokes.iter().flat_map(|stroke| stroke.iter().chain(&[[-1, 0]])).chain(&[[-1, -1]]);
    let points: Vec<u8> = points.flatten().flat_map(|number| number.to_le_bytes()).collect();
    let [lead, trail] = gbk_tag(label);
    let [size, count] = [8 + points.len(), strokes.len()].map(|number| (number as u16).to_le_bytes());
    [&size[..], &[trail, lead, 0, 0], &count, &points].concat()
}

pub fn idx(element: u8, dimensions: &[u32], values: &[u8]) -> Vec<u8> {
    let sizes: Vec<u8> = dimensions.iter().flat_map(|size| size.to_be_bytes()).collect();
    [&[0, 0, element, dimensions.len() as u8], &sizes[..], values].concat()
}

/// `count` images of 10 × 10, which together hold `noise(seed, count * 100)`.
pub fn idx_images(seed: usize, count: usize) -> Vec<u8> {
    idx(0x08, &[count as u32, 10, 10], &noise(seed, count * 100))
}

pub fn idx_labels(labels: &[u8]) -> Vec<u8> {
    idx(0x08, &[labels.len() as u32], labels)
}

pub fn npy(element: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{element}', 'fortran_order': False, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes(), values].concat()
}

fn varint(number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::encode_varint(number, &mut bytes);
    bytes
}

/// A protobuf field that holds a number.
pub fn number_field(field: u8, number: u64) -> Vec<u8> {
    [vec![field << 3], varint(number)].concat()
}

/// A protobuf field that holds bytes, a message or packed numbers.
pub fn bytes_field(field: u8, bytes: &[u8]) -> Vec<u8> {
    [&[field << 3 | 2], &varint(bytes.len() as u64)[..], bytes].concat()
}

/// SINGA's `ImageRecord`.
pub fn image_record(shape: &[u64], label: Option<u64>, pixels: &[u8]) -> Vec<u8> {
    let shape = shape.iter().map(|&side| number_field(1, side));
    shape.chain(label.map(|label| number_field(2, label))).chain([bytes_field(3, pixels)]).flatten().collect()
}

pub fn binfile_record(key: Option<&str>, value: &[u8]) -> Vec<u8> {
    let sized = |bytes: &[u8]| [&(bytes.len() as u64).to_le_bytes(), bytes].concat();
    let key_bytes = key.map(|key| sized(key.as_bytes())).unwrap_or_default();
    [vec![b's', b'g', key.is_some().into(), 0], key_bytes, sized(value)].concat()
}

/// One feature of a `tf.train.Example`.
#[derive(Clone, Copy)]
pub enum Feature<'a> {
    Bytes(&'a [u8]),
    Floats(&'a [f32]),
    Integer(u64),
    Integers(&'a [u64]),
}

pub fn tfrecord(data: &[u8]) -> Vec<u8> {
    let crc = |bytes| crc_fast::crc32_iscsi(bytes).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes();
    let length = (data.len() as u64).to_le_bytes();
    [&length[..], &crc(&length), data, &crc(data)].concat()
}

/// A TFRecord record that holds an `Example`.
pub fn example(features: &[(&str, Feature)]) -> Vec<u8> {
    let pair = |&(key, feature): &(&str, Feature)| {
        let (kind, values) = match feature {
            Feature::Bytes(bytes) => (1, bytes.to_vec()),
            Feature::Floats(floats) => (2, floats.iter().flat_map(|float| float.to_le_bytes()).collect()),
            Feature::Integer(number) => (3, varint(number)),
            Feature::Integers(numbers) => (3, numbers.iter().copied().flat_map(varint).collect()),
        };
        let feature = bytes_field(kind, &bytes_field(1, &values));
        bytes_field(1, &[bytes_field(1, key.as_bytes()), bytes_field(2, &feature)].concat())
    };
    tfrecord(&bytes_field(1, &features.iter().flat_map(pair).collect::<Vec<_>>()))
}

pub fn cifar_record(label: u8, planes: &[u8]) -> Vec<u8> {
    [&[label], planes].concat()
}

/// A grey image file.
pub fn picture(format: ImageFormat, width: usize, pixels: &[u8]) -> Vec<u8> {
    let (mut file, height) = (Cursor::new(Vec::new()), (pixels.len() / width) as u32);
    image::write_buffer_with_format(&mut file, pixels, width as u32, height, ExtendedColorType::L8, format)
        .unwrap();
    file.into_inner()
}

/// 10 × 10 pixels of `noise(seed, 100)`.
pub fn png(seed: usize) -> Vec<u8> {
    picture(ImageFormat::Png, 10, &noise(seed, 100))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Deflated members.
pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(SimpleFileOptions::default(), members)
}

pub fn stored_zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored), members)
}

pub fn zip_with(options: SimpleFileOptions, members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// `bytes` with the lowest bit of one byte flipped.
pub fn flipped(bytes: &[u8], at: usize) -> Vec<u8> {
    spliced(bytes, at..at + 1, &[bytes[at] ^ 1])
}

/// `bytes` with `range` replaced.
pub fn spliced(bytes: &[u8], range: std::ops::Range<usize>, with: &[u8]) -> Vec<u8> {
    [&bytes[..range.start], with, &bytes[range.end..]].concat()
}

/// Where `pattern` first occurs.
pub fn position(bytes: &[u8], pattern: &[u8]) -> usize {
    memchr::memmem::find(bytes, pattern).unwrap()
}
