//! Finds out from its content what a file is.

use std::sync::Arc;

use super::{FORMATS, Format, foreign, images};
use crate::limits;
use crate::message::{Message, msg};
use crate::source::{Codec, Input, Source};

pub enum Identity {
    /// The source is the unpacked one, if the file was compressed.
    Data(&'static dyn Format, Arc<Source>),
    Zip(Arc<Source>),
    /// Nothing that can be opened, for this reason.
    Foreign(Message),
}

/// How far to look for records behind a damaged start, in files that promise data and in others.
const DEEP_REACH: u64 = 16 << 20;
const SHALLOW_REACH: u64 = 64 << 10;

/// Whether a file of this lower-case name must be reported if it turns out not to be data.
pub fn is_named_like_data(name: &str) -> bool {
    let is_archive = [".zip", ".alz", ".rar", ".mpf"].iter().any(|suffix| name.ends_with(suffix));
    is_archive || FORMATS.iter().any(|format| format.name() != images::Images.name() && format.is_named(name))
}

pub fn identify(source: &Arc<Source>) -> Identity {
    // Opening a million images twice would double the wait; their scan looks at each one's content.
    if !source.was_named() && images::Images.is_named(&source.name().to_lowercase()) {
        return Identity::Data(&images::Images, source.clone());
    }
    identify_within(source, limits::NESTING)
}

fn identify_within(source: &Arc<Source>, layers_left: usize) -> Identity {
    let mut input = Input::new(source);
    if let Some(format) = FORMATS.iter().find(|format| format.recognise(&mut input)) {
        return Identity::Data(*format, source.clone());
    }
    let head = input.bytes(0, foreign::HEAD).to_vec();
    if Source::is_zip(&head) {
        return Identity::Zip(source.clone());
    }
    if let Some(codec) = Codec::of(&head).filter(|_| layers_left > 0) {
        let inside = identify_within(&source.unpacked(codec), layers_left - 1);
        // zlib's two bytes may be chance.
        if codec != Codec::Zlib || !matches!(inside, Identity::Foreign(_)) {
            return inside;
        }
    }
    let fault = |input: &Input| input.finish().err().map(|fault| fault.message());
    if let Some(what) = foreign::explain(&head) {
        return Identity::Foreign(fault(&input).filter(|_| head.is_empty()).unwrap_or(what));
    }
    let name = source.plain_name();
    if name.ends_with(".zip") && source.has_zip_directory() {
        return Identity::Zip(source.clone());
    }
    let promising = source.was_named() || is_named_like_data(&name);
    if promising || !foreign::is_text(&head) {
        // Near first, so that one format does not search far while another starts at once.
        for reach in [SHALLOW_REACH, DEEP_REACH].into_iter().take(1 + usize::from(promising)) {
            let plausible = |format: &&&dyn Format| {
                reach == SHALLOW_REACH || format.is_named(&name) || !is_named_like_data(&name)
            };
            if let Some(format) =
                FORMATS.iter().filter(plausible).find(|format| format.recognise_damaged(&mut input, reach))
            {
                return Identity::Data(*format, source.clone());
            }
        }
    }
    Identity::Foreign(fault(&input).unwrap_or_else(|| match head.len() {
        length @ ..16 => msg!("It has only {0} bytes, too few for a record. Download it again.", length),
        _ if foreign::is_text(&head) => msg!(
            "It is a text file, not image data. It starts: {0}",
            super::preview(&head[..head.len().min(40)])
        ),
        _ => msg!(
            "It is in no format that Glyphscope reads, or its header is damaged. It starts: {0}",
            super::preview(&head)
        ),
    }))
}
