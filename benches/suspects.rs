//! How fast the ranking is, and how many labels flipped at random it puts at the top.
//!
//! `cargo bench --bench suspects -- PATH...`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use glyphscope::similar::{Ranking, rank};
use glyphscope::{Dataset, Label, OpenOptions, Progress, SampleId};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

#[derive(Parser)]
struct Arguments {
    /// The files of one dataset
    paths: Vec<PathBuf>,
    /// How many times to flip 1% of the labels; 0 only measures speed
    #[arg(long, default_value_t = 10)]
    seeds: u64,
    /// How many suspects to list, with no label flipped
    #[arg(long, default_value_t = 20)]
    top: usize,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Arguments { paths, seeds, top, .. } = Arguments::parse();
    if paths.is_empty() {
        println!("Name a dataset: cargo bench --bench suspects -- PATH...");
        return Ok(());
    }
    let cache = tempfile::tempdir()?;
    let options = OpenOptions { cache: cache.path().into(), rescan: true, class_names: None };
    let dataset = Dataset::open(&paths, &options, &Progress::default())?;
    println!("{} samples, {} labels", dataset.sample_count(), dataset.labels().len());

    let start = Instant::now();
    let ranking = rank(&dataset, &Progress::default())?;
    println!("ranked in {:.2?}", start.elapsed());
    time_look_alikes(&dataset, &ranking);
    describe(&dataset, &ranking, top);
    if seeds > 0 && ranking.too_little().is_none() {
        measure_recall(&dataset, seeds)?;
    }
    Ok(())
}

fn time_look_alikes(dataset: &Dataset, ranking: &Ranking) {
    let time = |sample| {
        let start = Instant::now();
        std::hint::black_box(ranking.look_alikes(sample, 24));
        start.elapsed()
    };
    let slowest = dataset.samples().step_by(dataset.sample_count() / 10 + 1).map(time).max();
    println!("look-alikes in {:.1?} at most", slowest.unwrap_or_default());
}

fn describe(dataset: &Dataset, ranking: &Ranking, top: usize) {
    for found in ranking.disagreeing_parts() {
        println!("part {}, {:.0}% disagree: {}", found.part, 100.0 * found.share, found.message);
    }
    if let Some(why) = ranking.too_little() {
        return println!("{why}");
    }
    let positive = ranking.suspects().partition_point(|suspect| suspect.score > 0.0);
    println!("{positive} fit another class better, {} unjudged", ranking.unjudged());
    for (place, suspect) in (1..).zip(ranking.suspects()).take(top) {
        let (label, suggestion) =
            (dataset.label(suspect.sample), &dataset.labels()[suspect.suggestion as usize]);
        println!("{place:4}. {:5.2}  sample {:<8} {label} → {suggestion}", suspect.score, suspect.sample);
    }
}

fn measure_recall(dataset: &Dataset, seeds: u64) -> glyphscope::Result<()> {
    let mut mean = [0.0; 2];
    for seed in 0..seeds {
        let flips = flips(dataset, seed);
        let flipped = dataset.relabelled(flips.iter().map(|(&sample, &label)| (sample, label)));
        let ranking = rank(&flipped, &Progress::default())?;
        let recall = [1, 2].map(|percent| {
            let top = ranking.suspects().iter().take(percent * flips.len());
            100.0 * top.filter(|suspect| flips.contains_key(&suspect.sample)).count() as f64
                / flips.len() as f64
        });
        println!(
            "seed {seed}: {:.1}% of {} flips in the top 1%, {:.1}% in the top 2%",
            recall[0],
            flips.len(),
            recall[1]
        );
        mean = [0, 1].map(|place| mean[place] + recall[place] / seeds as f64);
    }
    println!("mean: {:.1}% in the top 1%, {:.1}% in the top 2%", mean[0], mean[1]);
    Ok(())
}

/// 1% of the labelled samples, each with another class taken at random.
fn flips(dataset: &Dataset, seed: u64) -> BTreeMap<SampleId, &Label> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let labelled: Vec<SampleId> =
        dataset.samples().filter(|&sample| dataset.label(sample).is_class()).collect();
    let classes: Vec<&Label> = dataset.labels().iter().filter(|label| label.is_class()).collect();
    let chosen = labelled.sample(&mut random, (labelled.len() / 100).max(1));
    let flip = |&sample| {
        let other = classes.sample(&mut random, 2).find(|&&label| label != dataset.label(sample))?;
        Some((sample, *other))
    };
    chosen.filter_map(flip).collect()
}
