//! The promise as a whole. In any folder or zip of sets, each sample arrives with its own pixels and
//! label or is covered by a finding, and nothing else arrives.

mod mishaps;
mod sets;

use std::fs;
use std::path::{Path, PathBuf};

use glyphscope::{Dataset, Finding, OpenOptions, Progress, check};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestCaseResult;

use crate::fixtures::zip;
use crate::reading::Sample;
use crate::wound::holds;
use mishaps::{Arrival, strays};
use sets::SoundSet;

/// How all the sets together reach the user.
#[derive(Clone, Copy, Debug)]
enum Delivery {
    Folder,
    Zip,
    CutZip(Index),
}

impl Delivery {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![2 => Just(Self::Folder), 1 => Just(Self::Zip), 1 => any::<Index>().prop_map(Self::CutZip)]
    }
}

#[test]
fn each_sample_arrives_or_is_covered_by_a_finding_and_nothing_else_arrives() {
    // All pictures in a folder are one set, so two sets of them would change each other's labels.
    let arrivals = prop::collection::vec(Arrival::any(), 1..=4)
        .prop_filter("one set of pictures", |arrivals| {
            arrivals.iter().filter(|arrival| arrival.kind.is_pictures()).count() <= 1
        });
    let cases = (arrivals, any::<bool>(), Delivery::any());
    holds("a folder of sets", cases, |(mut arrivals, has_strays, delivery)| {
        if let Delivery::CutZip(_) = delivery {
            // The cut could take away the checksum that shows other damage.
            arrivals.iter_mut().for_each(|arrival| arrival.damage = None);
        }
        let home = tempfile::tempdir().unwrap();
        let sets: Vec<SoundSet> =
            arrivals.iter().enumerate().map(|(seed, arrival)| arrival.set(seed)).collect();
        let strays = if has_strays { strays() } else { Vec::new() };
        let root = match delivery {
            Delivery::Folder => write_folder(home.path(), &arrivals, &sets, &strays),
            Delivery::Zip => write_zip(home.path(), &sets, &strays, None),
            Delivery::CutZip(at) => write_zip(home.path(), &sets, &strays, Some(at)),
        };
        let is_damaged =
            |arrival: &Arrival| arrival.damage.is_some() || matches!(delivery, Delivery::CutZip(_));
        let (arrived, errors) = read(&root, home.path());

        for (seed, (arrival, set)) in arrivals.iter().zip(&sets).enumerate() {
            let folder = root.join(arrival.folder(seed));
            let is_covered = errors.iter().any(|error| error.path.starts_with(&folder) || error.path == root);
            check_set(&arrival.folder(seed), set, &arrived, is_covered && is_damaged(arrival))?;
        }
        for sample in &arrived {
            let is_known = sets.iter().flat_map(|set| &set.samples).any(|own| own.pixels == sample.pixels);
            prop_assert!(is_known, "a sample labelled {:?} was invented", sample.label);
        }
        let is_all_sound = !arrivals.iter().any(is_damaged);
        prop_assert!(!is_all_sound || errors.is_empty(), "{:?}", errors[0].to_string());
        Ok(())
    });
}

fn check_set(folder: &str, set: &SoundSet, arrived: &[Sample], is_excused: bool) -> TestCaseResult {
    for (index, own) in set.samples.iter().enumerate() {
        let copies: Vec<_> = arrived.iter().filter(|sample| sample.pixels == own.pixels).collect();
        match copies[..] {
            [] => prop_assert!(is_excused, "sample {index} of {folder} is lost"),
            // Damage may cost a sample its label, and must never give it another.
            [sample] if is_excused && sample.label.is_empty() => {}
            [sample] => prop_assert_eq!((&sample.label, sample.width), (&own.label, own.width)),
            _ => prop_assert!(false, "sample {index} of {folder} came twice"),
        }
    }
    Ok(())
}

fn write_zip(home: &Path, sets: &[SoundSet], strays: &[(String, Vec<u8>)], cut: Option<Index>) -> PathBuf {
    let files = sets.iter().flat_map(|set| &set.files).chain(strays);
    let members: Vec<(&str, &[u8])> = files.map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
    let path = home.join("sets.zip");
    let mut bytes = zip(&members);
    if let Some(at) = cut {
        bytes.truncate(at.index(bytes.len()));
    }
    fs::write(&path, bytes).unwrap();
    path
}

fn write_folder(
    home: &Path,
    arrivals: &[Arrival],
    sets: &[SoundSet],
    strays: &[(String, Vec<u8>)],
) -> PathBuf {
    let root = home.join("sets");
    let place = |folder: &Path, name: &str| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    };
    for (arrival, set) in arrivals.iter().zip(sets) {
        for (name, bytes) in &set.files {
            if arrival.is_linked {
                let target = place(&home.join("elsewhere"), name);
                fs::write(&target, bytes).unwrap();
                link(&target, &place(&root, name));
            } else {
                fs::write(place(&root, name), bytes).unwrap();
            }
        }
    }
    for (name, bytes) in strays {
        fs::write(place(&root, name), bytes).unwrap();
    }
    root
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) {
    std::os::unix::fs::symlink(target, path).unwrap();
}

/// Symbolic links need a privilege there.
#[cfg(not(unix))]
fn link(target: &Path, path: &Path) {
    fs::hard_link(target, path).unwrap();
}

/// The samples that an export would write, and the errors that `check` reports.
fn read(root: &Path, home: &Path) -> (Vec<Sample>, Vec<Finding>) {
    let options = OpenOptions { cache: home.join("cache"), rescan: true, ..OpenOptions::default() };
    let dataset = Dataset::open(&[root.to_owned()], &options, &Progress::default()).unwrap();
    let report = check::run(&dataset, &Progress::default()).unwrap();
    let mut arrived = Vec::new();
    for id in dataset.samples() {
        if dataset.is_doubtful(id) || report.damage().iter().any(|finding| finding.sample == Some(id)) {
            continue;
        }
        let image = dataset.image(id).unwrap();
        let label = dataset.label(id);
        // A numbered class may be shown with the name of its set.
        let label = label.as_number().map_or_else(|| label.to_string(), |number| number.to_string());
        arrived.push(Sample { label, width: image.width, pixels: image.pixels });
    }
    (arrived, report.errors().cloned().collect())
}
