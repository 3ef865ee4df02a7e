//! How fast the ranking is, and how many labels flipped at random it puts at the top.
//!
//! `cargo bench --bench suspects -- PATH...`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use glyphscope::similar::{Descriptions, Ranking, describe, rank, rank_described};
use glyphscope::{Dataset, Label, Mark, OpenOptions, Progress, SampleId};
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
    let options = OpenOptions { cache: cache.path().into(), ..OpenOptions::default() };
    let dataset = Dataset::open(&paths, &options, &Progress::default())?;
    println!("{} samples, {} labels", dataset.sample_count(), dataset.labels().len());

    let start = Instant::now();
    let ranking = rank(&dataset, &Progress::default())?;
    println!("ranked in {:.2?}", start.elapsed());
    time_look_alikes(&dataset, &ranking);
    print_suspects(&dataset, &ranking, top);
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

fn print_suspects(dataset: &Dataset, ranking: &Ranking, top: usize) {
    for found in ranking.disagreeing_parts() {
        println!("part {}, {:.0}% disagree: {}", found.part.get(), 100.0 * found.share, found.message);
    }
    if let Some(why) = ranking.too_little() {
        println!("{why}");
        return;
    }
    let positive = ranking.suspects().partition_point(|suspect| suspect.score > 0.0);
    println!("{positive} fit another class better, {} unjudged", ranking.unjudged());
    for (place, suspect) in (1..).zip(ranking.suspects()).take(top) {
        let label = dataset.label(suspect.sample);
        let suggestion = dataset.label_of_class(suspect.suggestion);
        println!(
            "{place:4}. {:5.2}  sample {:<8} {label} → {suggestion}",
            suspect.score,
            suspect.sample.get()
        );
    }
}

fn measure_recall(dataset: &Dataset, seeds: u64) -> glyphscope::Result<()> {
    let descriptions = describe(dataset, &Progress::default())?;
    let mut mean = Recall::default();
    for seed in 0..seeds {
        let flips = flips(dataset, seed);
        let recall = recall(dataset, &descriptions, &flips)?;
        println!(
            "seed {seed}: {:.1}% of {} flips in the top 1%, {:.1}% in the top 2%",
            recall.in_top_one,
            flips.len(),
            recall.in_top_two
        );
        mean.in_top_one += recall.in_top_one / seeds as f64;
        mean.in_top_two += recall.in_top_two / seeds as f64;
    }
    println!("mean: {:.1}% in the top 1%, {:.1}% in the top 2%", mean.in_top_one, mean.in_top_two);
    Ok(())
}

/// The percentage of the flipped labels that reach the top 1% and the top 2% of the ranking.
#[derive(Default)]
struct Recall {
    in_top_one: f64,
    in_top_two: f64,
}

fn recall(
    dataset: &Dataset,
    descriptions: &Descriptions,
    flips: &BTreeMap<SampleId, &Label>,
) -> glyphscope::Result<Recall> {
    let marks = flips.iter().map(|(&sample, &label)| (sample, Mark::Relabel(label.clone()))).collect();
    let ranking = rank_described(&dataset.with_marks(marks), descriptions, &Progress::default())?;
    let percent_in_top = |places: usize| {
        let top = ranking.suspects().iter().take(places);
        let found = top.filter(|suspect| flips.contains_key(&suspect.sample)).count();
        100.0 * found as f64 / flips.len() as f64
    };
    Ok(Recall { in_top_one: percent_in_top(flips.len()), in_top_two: percent_in_top(2 * flips.len()) })
}

/// 1% of the labelled samples, each with another class taken at random.
fn flips(dataset: &Dataset, seed: u64) -> BTreeMap<SampleId, &Label> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let labelled: Vec<SampleId> =
        dataset.samples().filter(|&sample| dataset.label(sample).is_class()).collect();
    let classes: Vec<&Label> = dataset.labels().iter().filter(|label| label.is_class()).collect();
    let mut flips = BTreeMap::new();
    for &sample in labelled.sample(&mut random, (labelled.len() / 100).max(1)) {
        // Of two classes, at least one is not the sample's own.
        if let Some(&other) = classes.sample(&mut random, 2).find(|&&label| label != dataset.label(sample)) {
            flips.insert(sample, other);
        }
    }
    flips
}
