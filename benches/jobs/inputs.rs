//! The same synthetic samples in each format.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use glyphscope::{Dataset, OpenOptions, Progress, demo};
use prost::Message;

use crate::{Bench, Result};

/// Drawing is slow, so a few hands stand behind all the writers.
const HANDS: u64 = 4;
/// As many as an HWDB1.1 writer has.
const CLASSES: usize = 3900;

#[derive(Message)]
struct ImageRecord {
    #[prost(int32, repeated, packed = "false", tag = "1")]
    shape: Vec<i32>,
    #[prost(int32, tag = "2")]
    label: i32,
    #[prost(bytes = "vec", tag = "3")]
    pixels: Vec<u8>,
}

pub fn generate(bench: &Bench) -> Result<Vec<PathBuf>> {
    let [gnt, zip, idx, tfrecord, binfile] =
        ["gnt", "gnt.zip", "idx", "tfrecord", "binfile.bin"].map(|name| bench.path(name));
    fs::create_dir(&gnt)?;
    let hands: Vec<_> = (0..HANDS).map(|hand| demo::writer_file(hand, ('一'..).take(CLASSES))).collect();
    let mut archive = zip::ZipWriter::new(BufWriter::new(File::create(&zip)?));
    for (writer, hand) in (1001..1001 + bench.arguments.writers).zip(hands.iter().cycle()) {
        let (name, file) = (format!("{writer}-f.gnt"), signed(hand, writer as u16));
        fs::write(gnt.join(&name), &file)?;
        archive.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(2)))?;
        archive.write_all(&file)?;
    }
    archive.finish()?.flush()?;
    for (out, flags) in
        [(&idx, &["--to", "idx", "--size", "64"][..]), (&tfrecord, &["--to", "tfrecord", "--schema", "raw"])]
    {
        let exported =
            bench.glyphscope().arg("export").arg(&gnt).args(flags).arg("--out").arg(out).output()?;
        exported
            .status
            .success()
            .then_some(())
            .ok_or_else(|| String::from_utf8_lossy(&exported.stderr).into_owned())?;
    }

    let options = OpenOptions { cache: bench.path("home/cache"), rescan: true, ..Default::default() };
    let dataset = Dataset::open(std::slice::from_ref(&gnt), &options, &Progress::default())?;
    let mut file = BufWriter::new(File::create(&binfile)?);
    for id in dataset.samples() {
        let image = dataset.image(id)?;
        let shape = vec![image.height as i32, image.width as i32];
        let value = ImageRecord { shape, label: dataset.class(id).get() as i32 + 1, pixels: image.pixels }
            .encode_to_vec();
        file.write_all(&[b"sg\0\0".as_slice(), &(value.len() as u64).to_le_bytes(), &value].concat())?;
    }
    file.flush()?;
    Ok(vec![gnt, zip, idx, binfile, tfrecord])
}

/// Puts the writer's number into each sample's first pixels, so that none is a duplicate.
fn signed(hand: &[u8], writer: u16) -> Vec<u8> {
    let (mut file, mut offset) = (hand.to_vec(), 0);
    while let Some(size) = file[offset..].first_chunk().copied().map(u32::from_le_bytes) {
        file[offset + 10..][..2].copy_from_slice(&writer.to_le_bytes());
        offset += size as usize;
    }
    file
}
