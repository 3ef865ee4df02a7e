//! What people download by mistake, and what to do about each.

use crate::model::{Message, msg};

/// How many bytes [`explain`] wants to see.
pub const HEAD: usize = 1024;

/// What a file is, if it is what a failed download leaves.
pub fn error_page(head: &[u8]) -> Option<Message> {
    let text = encoding_rs::UTF_8.decode(head).0.trim_start().to_lowercase();
    Some(if head.is_empty() {
        msg!("The file is empty. Download it again.")
    } else if text.starts_with('<')
        && ["<!doctype html", "<html", "<head", "<body", "<error"].iter().any(|tag| text.contains(tag))
    {
        msg!("It is an HTML web page, not data. Download the file itself, from its raw or direct link.")
    } else if text.starts_with("404") && text.contains("not found") || text.trim_end() == "not found" {
        msg!(
            "It holds the text “404: Not Found” from a failed download. Check the address and download it again."
        )
    } else if text.starts_with("version https://git-lfs") {
        msg!("It is a Git LFS pointer, not the data. Run `git lfs pull` in its repository.")
    } else if text.lines().next().is_some_and(|line| line.contains("annex/objects/")) {
        msg!("It is a git-annex link, not the data. Run `git annex get` on it.")
    } else {
        return None;
    })
}

/// What a file is, if it is something well known that cannot be opened.
pub fn explain(head: &[u8]) -> Option<Message> {
    let has =
        |offset: usize, signature: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(signature));
    let archives: [(usize, &[u8], &str, &str); 6] = [
        (0, b"ALZ\x01", "ALZ", "`unar` / `unalz`"),
        (0, b"Rar!\x1A\x07", "RAR", "`unar` / `unrar`"),
        (0, b"7z\xBC\xAF\x27\x1C", "7z", "`7z x`"),
        (0, b"\x28\xB5\x2F\xFD", "Zstandard", "`unzstd`"),
        (4, b"1AY&SY", "bzip2", "`bunzip2`"),
        (257, b"ustar", "tar", "`tar xf`"),
    ];
    if let Some(&(_, _, kind, tool)) = archives.iter().find(|(offset, signature, ..)| has(*offset, signature))
    {
        return Some(msg!(
            "It is an archive in the {0} format. Unpack it with {1}, then open what was inside.",
            kind,
            tool
        ));
    }
    if has(4, b"MPF\0") {
        return Some(msg!(
            "It is a CASIA MPF file, which holds feature vectors and no images. Download the GNT files."
        ));
    }
    error_page(head)
}
