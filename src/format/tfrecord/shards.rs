//! A set is often cut into files such as `train-00001-of-00003`. This finds those that are missing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use crate::model::{Finding, FindingKind, file_name, msg};
use crate::source::{Listing, Source};

/// What the names of one set's shards share: `train-`, five digits, and `-of-00003.tfrecord`.
struct ShardSet {
    before: String,
    digits: usize,
    after: String,
    count: u64,
}

impl ShardSet {
    /// The set and the number of a shard.
    fn of(name: &str) -> Option<(Self, u64)> {
        let (name, _) = file_name::without_copy_number(file_name::without_compression(name));
        let (start, end) = name.rsplit_once("-of-")?;
        let before = start.trim_end_matches(|c: char| c.is_ascii_digit());
        let count = end.split(|c: char| !c.is_ascii_digit()).next()?;
        let number = &start[before.len()..];
        // Numbers that are not padded, as in `9-of-12`, have no fixed width.
        let digits = if number.len() > 1 && number.starts_with('0') || count.starts_with('0') {
            number.len()
        } else {
            0
        };
        let set = Self {
            before: before.to_owned(),
            digits,
            after: format!("-of-{end}"),
            count: count.parse().ok()?,
        };
        Some((set, number.parse().ok()?))
    }

    fn key(&self) -> (String, String) {
        (self.before.clone(), self.after.clone())
    }

    fn name(&self, number: u64) -> String {
        format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits)
    }
}

struct Shard<'a> {
    file: &'a Source,
    set: ShardSet,
    number: u64,
}

pub fn is_shard(name: &str) -> bool {
    ShardSet::of(name).is_some()
}

/// A finding for each set that lacks shards. Shards that the user named one by one are meant as a part.
pub fn find_missing(files: &[Arc<Source>], listing: &Listing) -> Vec<Finding> {
    let mut by_name: BTreeMap<_, Vec<Shard>> = BTreeMap::new();
    for file in files {
        if let Some((set, number)) = ShardSet::of(&file.name()) {
            by_name.entry(set.key()).or_default().push(Shard { file, set, number });
        }
    }
    let mut findings = Vec::new();
    for mut shards in by_name.into_values() {
        // One set may be spread over folders. Where a number comes twice, each folder is a set.
        let numbers: BTreeSet<u64> = shards.iter().map(|shard| shard.number).collect();
        let is_one_set = numbers.len() == shards.len();
        shards.sort_by_key(|shard| shard.file.folder());
        for set in shards.chunk_by(|a, b| is_one_set || a.file.folder() == b.file.folder()) {
            if set.iter().any(|shard| !shard.file.was_named()) {
                findings.extend(missing_from(set, listing));
            }
        }
    }
    findings
}

fn missing_from(shards: &[Shard], listing: &Listing) -> Option<Finding> {
    let (set, folder): (_, &Path) = (&shards[0].set, shards[0].file.folder());
    let mut present: BTreeSet<u64> = shards.iter().map(|shard| shard.number).collect();
    // A shard that is there and is no TFRecord has a finding of its own.
    let number_in_set =
        |name: &str| ShardSet::of(name).filter(|(other, _)| other.key() == set.key()).map(|(_, n)| n);
    let beside = listing.files_in(folder, |name| number_in_set(name).is_some());
    present.extend(beside.iter().filter_map(|file| number_in_set(&file.name())));

    let counts_from_one = present.contains(&set.count) && !present.contains(&0);
    let expected = if counts_from_one { 1..set.count.saturating_add(1) } else { 0..set.count };
    let first = expected.clone().find(|number| !present.contains(number))?;
    let missing = set.count - present.range(expected).count() as u64;
    let message = match missing {
        1 => msg!(
            "Shard {0} of {1} is missing. Download it, or name the shards that you want.",
            first,
            set.count
        ),
        _ => msg!(
            "Shard {0} of {1} is missing, and {2} more after it. Download them, or name the shards that you want.",
            first,
            set.count,
            missing - 1
        ),
    };
    Some(Finding::new(FindingKind::Missing, &folder.join(set.name(first)), message))
}
