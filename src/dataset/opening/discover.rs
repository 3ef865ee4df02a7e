//! Turns the paths that the user gave into a plan for each part.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::account::Account;
use super::fate::FileUses;
use super::inventory::Inventory;
use super::numbered_sets::{self, ExportSources};
use super::options::OpenOptions;
use super::overrides;
use super::{class_names, fetch, names_file};
use crate::format::{self, FORMATS, Opening, PartPlan, ReadingOptions};
use crate::model::{Error, Result};
use crate::source::{Download, Listing, Source, as_url};
use crate::system::Progress;

pub struct Discovery {
    /// The paths as they may be shown: addresses lose their secrets.
    pub sources: Vec<PathBuf>,
    /// In the order in which their files were listed.
    pub plans: Vec<PartPlan>,
    pub account: Account,
    pub export_sources: ExportSources,
}

pub fn discover(paths: &[PathBuf], options: &OpenOptions, progress: &Progress) -> Result<Discovery> {
    let mut listing = Listing::new(&options.cache, options.reading.encoding);
    // Read first, so that a mistake in it shows before a long download.
    let chosen_names = match &options.reading.class_names {
        Some(path) => {
            let file = listing.single(path)?;
            Some((class_names::read(&file, listing.encoding)?, file))
        }
        None => None,
    };

    let mut account = Account::default();
    let mut sources = Vec::new();
    let mut inventories = Vec::new();
    for path in paths {
        let Some(url) = as_url(path) else {
            sources.push(path.clone());
            inventories.push(Inventory::take(path, &mut listing, progress)?);
            continue;
        };
        let download = Download::new(url, &options.cache);
        sources.push(download.shown());
        inventories.push(match fetch::fetch(&download, &mut account, progress) {
            Ok(local) => Inventory::take(&local, &mut listing, progress)?,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(Error::Input { path, cause }) => Inventory::of_failure(&path, cause),
            Err(error) => Inventory::of_failure(&download.shown(), error.message()),
        });
    }
    account.notes.extend(inventories.iter().flat_map(|inventory| inventory.notes.clone()));

    let Opening { mut plans, findings, mut notes, set_aside, .. } =
        open_parts(&inventories, &options.reading, &listing)?;
    sort_as_listed(&mut plans, &inventories);
    let name_files = match chosen_names {
        Some((names, file)) => {
            for plan in &mut plans {
                names_file::apply(plan, &names, &file);
            }
            notes.extend(names_file::note(&names, &file));
            options.reading.class_names.iter().cloned().collect()
        }
        None => names_file::find_and_apply(&mut plans, &listing, &mut notes),
    };
    account.settle(&inventories, &FileUses::new(&plans, &name_files, &set_aside, &options.reading));
    account.findings.extend(findings);
    account.notes.extend(notes);
    for plan in &mut plans {
        overrides::apply_to_plan(plan, &options.reading);
    }
    let export_sources = numbered_sets::export_sources(&plans, &listing);
    Ok(Discovery { sources, plans, account, export_sources })
}

/// Lets each format group its own files into parts.
fn open_parts<'a>(
    inventories: &[Inventory],
    options: &'a ReadingOptions,
    listing: &'a Listing,
) -> Result<Opening<'a>> {
    let mut opening = Opening::new(options, listing, format::identify);
    // Pictures go last. Whether they are samples depends on what else has opened.
    let mut formats = FORMATS.to_vec();
    formats.sort_by_key(|format| format.is_one_picture());
    for format in formats {
        let data = inventories.iter().flat_map(Inventory::data);
        let of_format = data.filter(|(other, _)| other.name() == format.name());
        let files: Vec<Arc<Source>> = of_format.map(|(_, file)| file.clone()).collect();
        if format.is_one_picture() && !files.is_empty() {
            opening.other_files = unused_files(inventories, &opening.plans);
        }
        format.open(&files, &mut opening);
        if let Some(refusal) = opening.refusal {
            return Err(refusal);
        }
    }
    Ok(opening)
}

fn unused_files(inventories: &[Inventory], plans: &[PartPlan]) -> Vec<Arc<Source>> {
    let used: FxHashSet<&Path> =
        plans.iter().flat_map(PartPlan::files).map(|file| file.path.as_path()).collect();
    let files = inventories.iter().flat_map(Inventory::other_than_pictures);
    files.filter(|file| !used.contains(file.path.as_path())).cloned().collect()
}

/// A part goes where its first file was listed, or its label file if only that was.
fn sort_as_listed(plans: &mut [PartPlan], inventories: &[Inventory]) {
    let files = inventories.iter().flat_map(Inventory::data);
    let positions: FxHashMap<&Path, usize> =
        files.enumerate().map(|(position, (_, file))| (file.path.as_path(), position)).collect();
    plans
        .sort_by_cached_key(|plan| plan.files().find_map(|file| positions.get(file.path.as_path()).copied()));
}
