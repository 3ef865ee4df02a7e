//! Turns an address into a local file.

use std::path::PathBuf;

use crate::format::{FORMATS, error_page};
use crate::model::{Error, Message, Result, msg};
use crate::source::{Download, Fetched};
use crate::system::Progress;

/// Downloads an address and, for half of an IDX pair, the other half.
pub fn fetch(download: &Download, notes: &mut Vec<Message>, progress: &Progress) -> Result<PathBuf> {
    let partner_names: Vec<_> =
        FORMATS.iter().flat_map(|format| format.partner_names(&download.name)).collect();
    let mut download = download.clone();
    // The two files of a pair find each other by the names in their addresses.
    download.keeps_name = !partner_names.is_empty();
    let partners: Vec<_> = partner_names.into_iter().map(|name| download.beside(name)).collect();

    match download.fetch(error_page, progress)? {
        Fetched::File(local) => {
            notes.extend(fetch_one_of(&partners, progress)?);
            Ok(local)
        }
        Fetched::Unreachable(why) => match download.cached() {
            Some(local) if is_settled(&partners) => {
                notes.push(msg!(
                    "{0} cannot be reached, so the copy from an earlier download is open. {1}",
                    &download.shown(),
                    why
                ));
                Ok(local)
            }
            _ => Err(Error::input(&download.shown(), why)),
        },
        Fetched::Missing(why) | Fetched::Withheld(why) => Err(Error::input(&download.shown(), why)),
    }
}

/// Fetches the first partner that the server has. Returns a note if it has none.
fn fetch_one_of(partners: &[Download], progress: &Progress) -> Result<Option<Message>> {
    let mut first_miss = None;
    for partner in partners {
        let why = match partner.fetch(error_page, progress)? {
            Fetched::File(_) => return Ok(None),
            Fetched::Missing(why) => why,
            Fetched::Withheld(why) if partner.cached().is_none() => why,
            // The file may well be there, and images must not open without their labels.
            Fetched::Withheld(why) | Fetched::Unreachable(why) => {
                return Err(Error::input(&partner.shown(), why));
            }
        };
        partner.note_missing();
        first_miss.get_or_insert(msg!("{0}: {1}", &partner.shown(), why));
    }
    Ok(first_miss)
}

/// Whether an earlier download got a partner, or learnt that there is none.
fn is_settled(partners: &[Download]) -> bool {
    partners.iter().any(|partner| partner.cached().is_some())
        || partners.iter().all(Download::is_known_missing)
}
