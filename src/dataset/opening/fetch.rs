//! Turns an address into a local file.

use std::path::PathBuf;

use crate::format::{error_page, idx};
use crate::model::{Error, Message, Result, msg};
use crate::source::{Download, Fetched};
use crate::system::Progress;

/// Downloads an address and, for half of an IDX pair, the other half.
pub fn fetch(download: &Download, notes: &mut Vec<Message>, progress: &Progress) -> Result<PathBuf> {
    let local = match download.fetch(error_page, progress)? {
        Fetched::File(local) => local,
        Fetched::Missing(why) => return Err(Error::input(&download.shown(), why)),
    };
    let mut first_miss = None;
    for name in idx::partner_names(&download.name) {
        let partner = download.beside(name);
        match partner.fetch(error_page, progress)? {
            Fetched::File(_) => return Ok(local),
            Fetched::Missing(why) => {
                partner.forget();
                first_miss.get_or_insert(msg!("{0}: {1}", &partner.shown(), why));
            }
        }
    }
    notes.extend(first_miss);
    Ok(local)
}
