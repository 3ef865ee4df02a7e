//! Zip members, read in place. The `zip` crate reads the directory; the data goes through our own
//! decoder, which keeps what comes before any damage.

mod directory;
mod header;
mod member;
mod recovery;

use std::path::{Path, PathBuf};

use super::listed::{Listed, Skip, is_clutter, natural_order};
use super::named::Source;
use crate::model::{Finding, FindingKind, msg};
use header::{LOCAL_HEADER, LOCAL_SIGNATURE, MemberHeader};
use member::Member;

/// What a zip holds.
#[derive(Default)]
pub struct Contents {
    /// The members that can be read are in name order.
    pub members: Vec<Listed>,
    /// What is wrong with the zip as a whole.
    pub damage: Vec<Finding>,
}

pub fn has_signature(head: &[u8]) -> bool {
    const EMPTY_ZIP: &[u8] = b"PK\x05\x06";
    head.starts_with(LOCAL_SIGNATURE) || head.starts_with(EMPTY_ZIP)
}

/// Whether it ends as a zip does, whatever has become of its start.
pub fn has_directory(zip: &Source) -> bool {
    zip.storage.exact_size().is_ok_and(|size| directory::read(&zip.storage, size).is_some())
}

pub fn contents(zip: &Source) -> Contents {
    let mut contents = Contents::default();
    let size = match zip.storage.exact_size() {
        Ok(size) => size,
        Err(fault) => {
            contents.damage.push(Finding::new(fault.kind(), &zip.path, fault.message()));
            return contents;
        }
    };
    let mut headers = match directory::read(&zip.storage, size) {
        Some(headers) => headers,
        None => {
            let message = msg!(
                "The zip's directory is missing or damaged, so members may be missing. Download it again."
            );
            contents.damage.push(Finding::new(FindingKind::Truncated, &zip.path, message));
            recovery::read_from_front(&zip.storage)
        }
    };
    let overlapping = remove_overlapping(&mut headers);
    if overlapping > 0 {
        let message = msg!("{0} members overlap others and were not read.", overlapping);
        contents.damage.push(Finding::unreadable(&zip.path, message));
    }
    contents.members = headers.into_iter().filter_map(|header| list_member(zip, header)).collect();
    contents.members.sort_by(|a, b| natural_order(a.path(), b.path()));
    contents
}

/// Members that share their bytes are a way to make a bomb. Returns how many were removed.
fn remove_overlapping(headers: &mut Vec<MemberHeader>) -> usize {
    let count = headers.len();
    headers.sort_by_key(|header| header.offset);
    // Half of a member is allowed to be missing, as where a damaged zip has lost bytes.
    headers.dedup_by(|later, earlier| {
        later.offset - earlier.offset < LOCAL_HEADER as u64 + earlier.stored_size / 2
    });
    count - headers.len()
}

/// `None` for an entry that only names a folder.
fn list_member(zip: &Source, header: MemberHeader) -> Option<Listed> {
    // Windows writes names in the system's code page, which for this data is GBK.
    let name = match str::from_utf8(&header.name) {
        Ok(name) => name.into(),
        Err(_) => encoding_rs::GBK.decode_without_bom_handling(&header.name).0,
    };
    if name.ends_with(['/', '\\']) {
        return None;
    }
    let names: Vec<&str> = name.split(['/', '\\']).filter(|name| !matches!(*name, "" | "." | "..")).collect();
    let path = member_path(&zip.path, &names);
    if names.iter().any(|name| is_clutter(name)) {
        return Some(Listed::Skipped(path, Skip::Clutter));
    }
    Some(match Member::new(&zip.storage, &header, &zip.root.scratch) {
        Some(member) => Listed::File(Source::new(path, &zip.root, member)),
        None => {
            let why =
                msg!("It is encrypted, or packed by a method other than deflate. Unpack the zip first.");
            Listed::Skipped(path, Skip::Unreadable(why))
        }
    })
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
