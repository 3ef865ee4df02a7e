//! Every file under one path that the user gave, and what each one is. Zips are looked into.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::format::{self, Foreign, Format, Identity};
use crate::model::{Finding, Message, Result, limits, msg};
use crate::source::{Fault, Listed, Listing, Skip, Source, zip};
use crate::system::Progress;

#[derive(Default)]
pub struct Inventory {
    /// The path that was listed.
    pub root: PathBuf,
    /// In natural order. The members of a zip come right after it.
    pub files: Vec<FoundFile>,
    /// What was guessed or changed in the names inside zips.
    pub notes: Vec<Message>,
    /// How much more the zips inside the current outermost zip may unpack to.
    nested_bytes_left: u64,
}

pub enum FoundFile {
    /// A file of a format that can be read. The source is the unpacked one, if it was compressed.
    Data(&'static dyn Format, Arc<Source>),
    /// A zip, with whatever is wrong with it as a whole.
    Zip(Vec<Finding>),
    /// A file of no such format, and what it is instead.
    Foreign(Arc<Source>, Foreign),
    /// A name that gives no bytes to look at.
    Skipped(PathBuf, Skip),
}

impl Inventory {
    pub fn take(root: &Path, listing: &mut Listing, progress: &Progress) -> Result<Self> {
        progress.begin(msg!("Looking for files"), 0);
        let mut inventory = Self { root: root.to_owned(), ..Self::default() };
        let listed = listing.walk(root, progress)?;
        inventory.add(listed, limits::NESTING, listing, progress)?;
        Ok(inventory)
    }

    /// For a path that could not even be listed, such as an address that does not answer.
    pub fn of_failure(root: &Path, why: Message) -> Self {
        Self {
            root: root.to_owned(),
            files: vec![FoundFile::Skipped(root.to_owned(), Skip::Unreadable(why))],
            ..Self::default()
        }
    }

    /// `zips_left` is how many more zips within zips may be looked into.
    fn add(
        &mut self,
        listed: Vec<Listed>,
        zips_left: usize,
        listing: &mut Listing,
        progress: &Progress,
    ) -> Result<()> {
        let examine = |listed| {
            progress.stop_if_cancelled()?;
            Ok(examine(listed))
        };
        for examined in listed.into_par_iter().map(examine).collect::<Result<Vec<_>>>()? {
            match examined {
                Examined::File(file) => self.files.push(file),
                Examined::Zip(zip) if zips_left == 0 => {
                    let why = msg!("It lies more than {0} archives deep. Unpack it first.", limits::NESTING);
                    self.files.push(FoundFile::Skipped(zip.path.clone(), Skip::Unreadable(why)));
                }
                Examined::Zip(zip) => {
                    let contents = zip::contents(&zip, listing.encoding);
                    if zips_left == limits::NESTING {
                        self.nested_bytes_left = limits::unpack_allowance(zip.stored_size());
                    } else if contents.unpacked_size <= self.nested_bytes_left {
                        self.nested_bytes_left -= contents.unpacked_size;
                    } else {
                        let skip = Skip::Unreadable(Fault::Bomb.message());
                        self.files.push(FoundFile::Skipped(zip.path.clone(), skip));
                        continue;
                    }
                    self.notes.extend(contents.notes);
                    self.files.push(FoundFile::Zip(contents.damage));
                    listing.add_members(&contents.members);
                    self.add(contents.members, zips_left - 1, listing, progress)?;
                }
            }
        }
        Ok(())
    }

    /// The files of formats that can be read.
    pub fn data(&self) -> impl Iterator<Item = (&'static dyn Format, &Arc<Source>)> {
        self.files.iter().filter_map(|file| match file {
            FoundFile::Data(format, source) => Some((*format, source)),
            _ => None,
        })
    }

    /// The files that have bytes to read, apart from pictures and zips.
    pub fn other_than_pictures(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.files.iter().filter_map(|file| match file {
            FoundFile::Data(format, source) if !format.is_one_picture() => Some(source),
            FoundFile::Foreign(source, _) => Some(source),
            _ => None,
        })
    }
}

enum Examined {
    File(FoundFile),
    Zip(Arc<Source>),
}

fn examine(listed: Listed) -> Examined {
    let file = match listed {
        Listed::File(file) => file,
        Listed::Skipped(path, skip) => return Examined::File(FoundFile::Skipped(path, skip)),
    };
    if let Some(why) = zip::explain_piece(&file) {
        return Examined::File(FoundFile::Skipped(file.path.clone(), Skip::SplitZip(why)));
    }
    match format::identify(&file) {
        Identity::Data(format, source) => Examined::File(FoundFile::Data(format, source)),
        Identity::Foreign(why) => Examined::File(FoundFile::Foreign(file, why)),
        Identity::Zip(zip) => Examined::Zip(zip),
    }
}
