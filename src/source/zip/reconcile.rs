//! Compares a zip's directory with its local headers. Where one is damaged, the other stands in.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::directory::Directory;
use super::header::MemberHeader;
use super::member::MemberBytes;
use super::recovery;
use crate::source::storage::Storage;

/// Every member, and whether the zip's two accounts of them disagree.
pub fn members(zip: &Arc<dyn Storage>, directory: Directory) -> (Vec<MemberHeader>, bool) {
    let mut members = Vec::with_capacity(directory.entries.len());
    let mut disputed = Vec::new();
    for mut entry in directory.entries {
        let local = MemberHeader::read_local(&**zip, entry.offset);
        entry.data_offset = local.as_ref().and_then(|local| local.data_offset);
        if local.is_some_and(|local| agree(&entry, &local)) {
            members.push(entry);
        } else {
            disputed.push(entry);
        }
    }
    if directory.is_whole && disputed.is_empty() {
        return (members, false);
    }

    members.sort_by_key(|member| member.offset);
    let mut unlisted = recovery::read_from_front(zip);
    unlisted.retain(|local| !lies_in_one_of(&members, local.offset));
    let mut disputed: FxHashMap<_, _> = disputed.into_iter().map(|entry| (entry.offset, entry)).collect();
    let recovered_names: FxHashSet<_> = unlisted.iter().map(|local| local.name.clone()).collect();
    let recovered_contents: FxHashSet<_> = unlisted.iter().map(|local| (local.crc, local.size)).collect();
    let is_disputed = !directory.is_whole || !unlisted.is_empty();
    for local in unlisted {
        members.push(match disputed.remove(&local.offset) {
            Some(entry) => settle(zip, entry, local),
            None => local,
        });
    }
    // An entry that stands for none of those has lost its local header, and says so when it is read.
    members.extend(disputed.into_values().filter(|entry| {
        entry.data_offset.is_some()
            || !(recovered_names.contains(&entry.name)
                || recovered_contents.contains(&(entry.crc, entry.size)))
    }));
    (members, is_disputed)
}

fn agree(entry: &MemberHeader, local: &MemberHeader) -> bool {
    let forward = |byte: &u8| if *byte == b'\\' { b'/' } else { *byte };
    entry.name.iter().map(forward).eq(local.name.iter().map(forward))
        && (entry.method, entry.is_encrypted) == (local.method, local.is_encrypted)
        && (local.awaits_descriptor || numbers(entry) == numbers(local))
}

/// `members` are in the order of their offsets.
fn lies_in_one_of(members: &[MemberHeader], offset: u64) -> bool {
    let starting_before = members.partition_point(|member| member.offset <= offset);
    members[..starting_before].last().is_some_and(|member| offset < member.end())
}

/// The checksum tells whose numbers are right. Nothing vouches for a name, so the plainer one wins.
fn settle(zip: &Arc<dyn Storage>, entry: MemberHeader, local: MemberHeader) -> MemberHeader {
    let odd_bytes = |name: &[u8]| name.iter().filter(|byte| !matches!(byte, b' '..=b'~')).count();
    let is_sound = |header| MemberBytes::new(zip, header).is_some_and(|bytes| bytes.is_sound());
    if numbers(&entry) != numbers(&local) {
        if !is_sound(&local) && is_sound(&entry) { entry } else { local }
    } else if odd_bytes(&local.name) < odd_bytes(&entry.name) {
        local
    } else {
        entry
    }
}

fn numbers(header: &MemberHeader) -> (u16, bool, u32, u64, u64) {
    (header.method, header.is_encrypted, header.crc, header.stored_size, header.size)
}
