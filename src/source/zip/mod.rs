//! Zip members, read in place. The data goes through our own decoder, which keeps what comes before
//! any damage.

mod directory;
mod header;
mod member;
mod names;
mod reconcile;
mod recovery;
mod split;

pub use split::explain_piece;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::listed::{Listed, Skip, is_clutter, natural_order};
use super::named::Source;
use super::text_encoding::TextEncoding;
use crate::model::{Finding, FindingKind, Message, file_name, msg};
use header::{LOCAL_HEADER, LOCAL_SIGNATURE, MemberHeader};
use member::{Member, MemberBytes};

/// What a zip holds.
#[derive(Default)]
pub struct Contents {
    /// The members that can be read are in name order.
    pub members: Vec<Listed>,
    /// What is wrong with the zip as a whole.
    pub damage: Vec<Finding>,
    /// What was guessed or changed in the members' names.
    pub notes: Vec<Message>,
    /// What the members say that they unpack to, all together.
    pub unpacked_size: u64,
}

pub fn has_signature(head: &[u8]) -> bool {
    const EMPTY_ZIP: &[u8] = b"PK\x05\x06";
    head.starts_with(LOCAL_SIGNATURE) || head.starts_with(EMPTY_ZIP)
}

/// Whether it ends as a zip does, whatever has become of its start.
pub fn has_directory(zip: &Source) -> bool {
    directory::EndRecord::find(&*zip.storage).is_some_and(|end| end.is_in_place())
}

/// `encoding` is that of the names which do not state their own, if the user has chosen one.
pub fn contents(zip: &Source, encoding: Option<TextEncoding>) -> Contents {
    let mut contents = Contents::default();
    if let Err(fault) = zip.storage.exact_size() {
        contents.damage.push(Finding::new(fault.kind(), &zip.path, fault.message()));
        return contents;
    }
    let headers = read_headers(zip, &mut contents.damage);
    let (names, guess) = names::decode(&zip.path, &headers, encoding);
    contents.notes.extend(guess);

    let mut uses_of_path = FxHashMap::default();
    let mut renamed = 0usize;
    // The last member of a name keeps it, as it does when the zip is unpacked.
    for (header, name) in headers.iter().zip(names).rev() {
        let is_folder = name.ends_with(['/', '\\']) && header.size == 0;
        if is_folder {
            continue;
        }
        let names: Vec<_> =
            name.split(['/', '\\']).filter(|name| !matches!(*name, "" | "." | "..")).collect();
        let path = member_path(&zip.path, &names);
        if names.iter().any(|name| is_clutter(name)) {
            contents.members.push(Listed::Skipped(path, Skip::Clutter));
            continue;
        }
        renamed += usize::from(uses_of_path.contains_key(&path));
        contents.members.push(list_member(zip, header, unique_path(path, &mut uses_of_path)));
        contents.unpacked_size = contents.unpacked_size.saturating_add(header.size);
    }
    if renamed > 0 {
        contents.notes.push(msg!(
            "{0}: {1 member has|members have} the name of a later one. All are read, and a number is added to the earlier names.",
            &zip.path,
            renamed
        ));
    }
    contents.members.sort_by(|a, b| natural_order(a.path(), b.path()));
    contents
}

/// The headers in the order of their offsets.
fn read_headers(zip: &Source, damage: &mut Vec<Finding>) -> Vec<MemberHeader> {
    let mut headers = match directory::read(&*zip.storage) {
        Some(directory) => {
            let (headers, is_disputed) = reconcile::members(&zip.storage, directory);
            if is_disputed {
                let message = msg!(
                    "The zip's directory and its members' headers disagree, so a name may be wrong. Download it again."
                );
                damage.push(Finding::unreadable(&zip.path, message));
            }
            headers
        }
        None => {
            let message = msg!(
                "The zip's directory is missing or damaged, so members may be missing. Download it again."
            );
            damage.push(Finding::new(FindingKind::Truncated, &zip.path, message));
            recovery::read_from_front(&zip.storage)
        }
    };
    let overlapping = remove_overlapping(&mut headers);
    if overlapping > 0 {
        let message = msg!("{0} members overlap others and were not read.", overlapping);
        damage.push(Finding::unreadable(&zip.path, message));
    }
    headers
}

/// Members that share their bytes are a way to make a bomb. Returns how many were removed.
fn remove_overlapping(headers: &mut Vec<MemberHeader>) -> usize {
    let count = headers.len();
    // Those whose local header is lost have no bytes, and go first.
    headers.sort_by_key(|header| (header.data_offset.is_some(), header.offset));
    // Half of a member is allowed to be missing, as where a damaged zip has lost bytes.
    headers.dedup_by(|later, earlier| {
        let are_both_there = earlier.data_offset.is_some() && later.data_offset.is_some();
        are_both_there && later.offset - earlier.offset < LOCAL_HEADER as u64 + earlier.stored_size / 2
    });
    count - headers.len()
}

fn list_member(zip: &Source, header: &MemberHeader, path: PathBuf) -> Listed {
    let Some(bytes) = MemberBytes::new(&zip.storage, header) else {
        let why = msg!("It is encrypted, or packed by a method other than deflate. Unpack the zip first.");
        return Listed::Skipped(path, Skip::Unreadable(why));
    };
    Listed::File(Source::new(path, &zip.root, Member::new(bytes, header, &zip.root.scratch)))
}

/// `a.gnt` if it is free, and else `a (1).gnt`, `a (2).gnt` and so on, as a browser names downloads.
fn unique_path(wanted: PathBuf, uses: &mut FxHashMap<PathBuf, usize>) -> PathBuf {
    let mut path = wanted.clone();
    while uses.contains_key(&path) {
        let number = uses.entry(wanted.clone()).or_default();
        *number += 1;
        let name = wanted.file_name().unwrap_or_default().to_string_lossy();
        let (stem, suffix) = name.split_at(file_name::stem(&name).len());
        path.set_file_name(format!("{stem} ({number}){suffix}"));
    }
    uses.insert(path.clone(), 0);
    path
}

/// Joined as text, because `Path::join` would let a name such as `C:` replace the zip's path.
fn member_path(zip: &Path, names: &[&str]) -> PathBuf {
    let mut path = zip.as_os_str().to_owned();
    for name in names {
        path.push("/");
        path.push(name);
    }
    path.into()
}
