//! The list of formats, and finding out from its content what a file is.

use std::sync::Arc;

use super::images::Images;
use super::opener::{Foreign, Format, Holds, Identity};
use super::pixel_csv::PixelCsv;
use super::text::is_text;
use super::{binfile, cifar, dgrl, foreign, gnt, idx, npy, pot, tfrecord, unread_formats};
use crate::model::{limits, msg};
use crate::source::{Codec, Fault, Input, Source, zip};

/// In the order they are tried. TFRecord is first because its checksum outranks any signature.
pub static FORMATS: &[&dyn Format] = &[
    &tfrecord::TfRecord,
    &gnt::GNT,
    &gnt::GNTX,
    &binfile::Binfile,
    &dgrl::Dgrl,
    &pot::Pot,
    &idx::IDX,
    &npy::NPY,
    &Images,
    &cifar::CIFAR_10,
    &cifar::CIFAR_100,
    &PixelCsv,
];

/// How far to look for records behind a damaged start in any file.
const SHALLOW_REACH: u64 = 64 << 10;
/// How far to look in a file that the user named, or that is named like data.
const DEEP_REACH: u64 = 16 << 20;

/// Whether a lower-case name is that of an image file.
pub fn is_named_like_picture(name: &str) -> bool {
    Images.is_named(name)
}

/// Whether a lower-case name promises a file of many samples.
fn is_named_like_data(name: &str) -> bool {
    let is_archive = [".zip", ".alz", ".rar", ".mpf"].iter().any(|suffix| name.ends_with(suffix));
    is_archive || FORMATS.iter().any(|format| !format.is_one_picture() && format.is_named(name))
}

/// Whether a lower-case name promises samples or labels, in any format at all.
pub fn is_named_like_any_data(name: &str) -> bool {
    is_named_like_data(name) || unread_formats::is_named(name)
}

pub fn identify(source: &Arc<Source>) -> Identity {
    // Opening a million images twice would double the wait; their scan looks at each one's content.
    if !source.was_named() && is_named_like_picture(&source.name().to_lowercase()) {
        return Identity::Data(&Images, source.clone());
    }
    // TensorBoard frames its events as TFRecord frames examples.
    if !source.was_named() && source.name().contains(".tfevents.") {
        let why = msg!("It is a file in the {0} format, not image data.", "TensorBoard");
        return Identity::Foreign(Foreign { why, holds: Holds::NoData });
    }
    identify_by_content(source, limits::NESTING)
}

/// `layers_left` is how many more layers of compression may be taken off.
fn identify_by_content(source: &Arc<Source>, layers_left: usize) -> Identity {
    let mut input = Input::new(source);
    if let Some(format) = FORMATS.iter().find(|format| format.recognise(&mut input)) {
        return Identity::Data(*format, source.clone());
    }
    let head = input.bytes(0, foreign::HEAD).to_vec();
    let name = source.name().to_lowercase();
    if zip::has_signature(&head) {
        return match unread_formats::stored_as_zip(&name, &head) {
            Some(foreign) => Identity::Foreign(foreign),
            None => Identity::Zip(source.clone()),
        };
    }
    if layers_left > 0
        && let Some(codec) = Codec::of(&head)
    {
        let inside = identify_by_content(&source.unpacked(codec), layers_left - 1);
        // zlib's two bytes may be chance.
        if codec != Codec::Zlib || !matches!(inside, Identity::Foreign(_)) {
            return inside;
        }
    }
    if head.is_empty()
        && let Err(fault) = input.finish()
    {
        return unreadable(&fault);
    }
    if let Some(what_it_is) = foreign::recognise(&name, &head) {
        return Identity::Foreign(what_it_is);
    }
    if source.plain_name().ends_with(".zip") && zip::has_directory(source) {
        return Identity::Zip(source.clone());
    }
    if let Some(format) = format_behind_damage(&mut input, &head) {
        return Identity::Data(format, source.clone());
    }
    match input.finish() {
        Ok(()) => Identity::Foreign(foreign::describe(&source.plain_name(), &head)),
        Err(fault) => unreadable(&fault),
    }
}

fn unreadable(fault: &Fault) -> Identity {
    Identity::Foreign(Foreign { why: fault.message(), holds: Holds::Unreadable })
}

/// The format whose records turn up after a start that is damaged.
fn format_behind_damage(input: &mut Input, head: &[u8]) -> Option<&'static dyn Format> {
    let name = input.source().plain_name();
    let has_data_name = is_named_like_data(&name);
    let should_be_data = has_data_name || input.source().was_named();
    if !should_be_data && is_text(head) {
        return None;
    }
    // Every format looks near first, so that one does not search far while another starts at once.
    if let Some(format) = FORMATS.iter().find(|format| format.recognise_damaged(input, SHALLOW_REACH)) {
        return Some(*format);
    }
    if !should_be_data {
        return None;
    }
    let mut plausible = FORMATS.iter().filter(|format| !has_data_name || format.is_named(&name));
    plausible.find(|format| format.recognise_damaged(input, DEEP_REACH)).copied()
}
