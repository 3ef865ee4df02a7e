//! Prints where each sample of some characters lies, and draws the first one as text.
//!
//! `cargo run --release --example browse -- 安完 Gnt1.1Test.zip`

use std::error::Error;
use std::path::PathBuf;

use glyphscope::{Dataset, Filter, Image, OpenOptions, Progress, Term};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let classes = arguments.next().ok_or("give some characters, and then the files to open")?;
    let paths: Vec<PathBuf> = arguments.map(PathBuf::from).collect();

    let dataset = Dataset::open(&paths, &OpenOptions::default(), &Progress::default())?;
    for finding in dataset.findings() {
        eprintln!("{finding}");
    }

    let named = dataset.classes_named(&classes);
    if named.classes.is_empty() {
        return Err(format!("no sample is labelled {classes}").into());
    }
    let samples = Filter::new(named.classes.into_iter().map(Term::class)).samples(&dataset)?;
    for id in samples.iter() {
        let split = dataset.split(id).map_or("no split", |split| split.name());
        let writer = dataset.writer(id).unwrap_or("unknown".into());
        println!("{} in {}: {split}, writer {writer}", dataset.label(id), dataset.path(id).display());
    }
    if let Some(first) = samples.first() {
        draw(&dataset.image(first)?);
    }
    Ok(())
}

/// Letters are about twice as high as wide, so every second row is left out.
fn draw(image: &Image) {
    for row in image.pixels.chunks(image.width * image.channels).step_by(2) {
        let first_channel = row.iter().step_by(image.channels);
        println!("{}", first_channel.map(|&value| if value < 160 { '#' } else { ' ' }).collect::<String>());
    }
}
