//! Turns the paths that the user gave into a plan for each part.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{OpenOptions, class_names};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::format::{self, FORMATS, Format, Identity, Plan, images};
use crate::limits;
use crate::message::{Message, msg};
use crate::progress::Progress;
use crate::source::{Download, Listing, Source, as_url};

#[derive(Default)]
pub struct Discovery {
    /// The paths as they may be shown: addresses lose their secrets.
    pub sources: Vec<PathBuf>,
    pub plans: Vec<Plan>,
    pub findings: Vec<Finding>,
    pub notes: Vec<Message>,
}

/// What was found under one path.
#[derive(Default)]
struct Haul {
    data: Vec<(&'static dyn Format, Arc<Source>)>,
    findings: Vec<Finding>,
    /// Files that nobody would take for data. They are explained only if there is nothing else.
    strays: Vec<Finding>,
}

pub fn discover(paths: &[PathBuf], options: &OpenOptions, progress: &Progress) -> Result<Discovery> {
    let mut listing = Listing::new(&options.cache);
    let picked_names =
        options.class_names.as_ref().map(|path| class_names::read(&listing.single(path)?)).transpose()?;
    let mut found = Discovery::default();
    let mut data = Vec::new();
    for path in paths {
        let download = as_url(path).map(|url| Download::new(url, &options.cache));
        let shown = download.as_ref().map_or_else(|| path.clone(), Download::shown);
        found.sources.push(shown.clone());
        let fetched = download.map(|download| fetch(&download, &mut found.notes, progress));
        let local = match fetched.unwrap_or_else(|| Ok(path.clone())) {
            Ok(local) => local,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(Error::Failed(why)) => {
                found.findings.push(Finding::unreadable(&shown, why));
                continue;
            }
        };
        progress.begin(msg!("Looking for files"), 0);
        data.extend(gather(&local, &mut listing, &mut found, progress)?);
    }
    found.plans = arrange(&data, &listing, &mut found.findings);
    match picked_names {
        Some(names) => found.plans.iter_mut().for_each(|plan| plan.class_names = Some(names.clone())),
        None => class_names::attach(&mut found.plans, &listing, &mut found.notes),
    }
    Ok(found)
}

/// Downloads an address and, for half of an IDX pair, the other half.
fn fetch(download: &Download, notes: &mut Vec<Message>, progress: &Progress) -> Result<PathBuf> {
    let local = download.fetch(format::error_page, progress)?.map_err(Error::Failed)?;
    let mut first_miss = None;
    for partner in format::partner_names(&download.name) {
        let partner = download.beside(partner);
        match partner.fetch(format::error_page, progress) {
            Ok(Ok(_)) => return Ok(local),
            Ok(Err(why)) => {
                partner.forget();
                first_miss.get_or_insert(msg!("{0}: {1}", &partner.shown(), why));
            }
            Err(Error::Failed(why)) => return Err(msg!("{0}: {1}", &partner.name, why).into()),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
        }
    }
    notes.extend(first_miss);
    Ok(local)
}

fn gather(
    path: &Path,
    listing: &mut Listing,
    found: &mut Discovery,
    progress: &Progress,
) -> Result<Vec<(&'static dyn Format, Arc<Source>)>> {
    let mut haul = Haul::default();
    let listed = listing.walk(path, progress)?;
    for file in listed.unlisted {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let matters = file.matters
            || format::is_named_like_data(name.trim_end_matches(".gz"))
            || images::Images.is_named(&name);
        haul.reject(Finding::unreadable(&file.path, file.why), matters);
    }
    haul.take(&listed.files, listing, limits::NESTING, progress)?;

    // Beside archives, a picture is a preview or a plot.
    let is_image = |(format, _): &(&dyn Format, _)| format.name() == images::Images.name();
    let pictures = haul.data.iter().filter(|file| is_image(file)).count();
    if pictures > 0 && pictures < haul.data.len() {
        haul.data.retain(|file| !is_image(file));
        found.notes.push(msg!(
            "{0}: {1} image files beside the data were passed over. Open their own folder to see them.",
            path,
            pictures
        ));
    }
    if haul.data.is_empty() && haul.findings.is_empty() && !listed.repeats {
        let nothing = Finding::unreadable(path, msg!("It holds no data that Glyphscope reads."));
        haul.findings.extend([nothing].into_iter().chain(haul.strays.into_iter().take(10)));
    }
    found.findings.append(&mut haul.findings);
    Ok(haul.data)
}

impl Haul {
    fn reject(&mut self, finding: Finding, matters: bool) {
        if matters { &mut self.findings } else { &mut self.strays }.push(finding);
    }

    fn take(
        &mut self,
        files: &[Arc<Source>],
        listing: &Listing,
        layers_left: usize,
        progress: &Progress,
    ) -> Result<()> {
        let identities: Vec<_> = files
            .par_iter()
            .map(|file| progress.advance(0).map(|()| format::identify(file)))
            .collect::<Result<_>>()?;
        for (file, identity) in files.iter().zip(identities) {
            match identity {
                Identity::Data(format, source) => self.data.push((format, source)),
                Identity::Zip(zip) if layers_left > 0 => {
                    let members = zip.zip_members(&mut self.findings);
                    listing.add_members(&members);
                    self.take(&members, listing, layers_left - 1, progress)?;
                }
                Identity::Zip(_) => {
                    let message =
                        msg!("It lies more than {0} archives deep. Unpack it first.", limits::NESTING);
                    self.findings.push(Finding::unreadable(&file.path, message));
                }
                Identity::Foreign(why) => {
                    let matters = file.was_named() || format::is_named_like_data(&file.plain_name());
                    self.reject(Finding::unreadable(&file.path, why), matters);
                }
            }
        }
        Ok(())
    }
}

/// Lets each format group its own files, then restores the order in which they were listed.
fn arrange(
    data: &[(&'static dyn Format, Arc<Source>)],
    listing: &Listing,
    findings: &mut Vec<Finding>,
) -> Vec<Plan> {
    let mut plans = Vec::new();
    for format in FORMATS {
        let files: Vec<_> = data
            .iter()
            .filter(|(other, _)| other.name() == format.name())
            .map(|(_, file)| file.clone())
            .collect();
        let each_alone = || files.iter().map(|file| Plan::new(format, file.clone())).collect();
        plans.extend(format.arrange(&files, listing, findings).unwrap_or_else(each_alone));
    }
    let position: FxHashMap<_, _> =
        data.iter().enumerate().map(|(position, (_, file))| (Arc::as_ptr(file), position)).collect();
    plans.sort_by_cached_key(|plan| {
        let first_file = plan.source.joined_files().next().map(|(file, ..)| file);
        [first_file, Some(&plan.source), plan.label_source.as_ref()]
            .into_iter()
            .find_map(|file| position.get(&Arc::as_ptr(file?)).copied())
    });
    plans
}
