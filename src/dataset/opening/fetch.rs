//! Turns an address into a local file.

use std::path::PathBuf;

use super::account::Account;
use crate::format::{FORMATS, error_page};
use crate::model::{Error, Finding, FindingKind, Result, msg};
use crate::source::{Download, Fetched};
use crate::system::Progress;

/// Downloads an address and, for half of an IDX pair, the other half.
pub fn fetch(download: &Download, account: &mut Account, progress: &Progress) -> Result<PathBuf> {
    let partner_names: Vec<_> =
        FORMATS.iter().flat_map(|format| format.partner_names(&download.name)).collect();
    let mut download = download.clone();
    download.is_half_of_pair = !partner_names.is_empty();
    let partners: Vec<_> = partner_names.into_iter().map(|name| download.beside(name)).collect();

    match download.fetch(error_page, progress)? {
        Fetched::File(local) => {
            fetch_partner(&download, &partners, account, progress)?;
            Ok(local)
        }
        Fetched::Unreachable(why) => match download.cached() {
            Some(local) if is_settled(&download, &partners) => {
                account.notes.push(msg!(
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

/// Fetches the first of `partners` that the server has, or says why there is none.
fn fetch_partner(
    download: &Download,
    partners: &[Download],
    account: &mut Account,
    progress: &Progress,
) -> Result<()> {
    let (mut first_miss, mut first_refusal) = (None, None);
    for partner in partners {
        match partner.fetch(error_page, progress)? {
            Fetched::File(_) => {
                (first_miss, first_refusal) = (None, None);
                break;
            }
            Fetched::Missing(why) => {
                partner.note_missing();
                first_miss.get_or_insert(msg!("{0}: {1}", &partner.shown(), why));
            }
            // Some servers answer so for a file that they lack, so the next name is still tried.
            Fetched::Withheld(why) if partner.cached().is_none() => {
                download.note_unsettled()?;
                first_refusal.get_or_insert(Finding::new(FindingKind::Unused, &partner.shown(), why));
            }
            // The file may well be there, and images must not open without their labels.
            Fetched::Withheld(why) | Fetched::Unreachable(why) => {
                return Err(Error::input(&partner.shown(), why));
            }
        }
    }
    if let Some(refusal) = first_refusal {
        account.unused_labels.push(refusal.clone());
        account.findings.push(refusal);
        return Ok(());
    }
    account.notes.extend(first_miss);
    download.note_settled();
    partners.iter().for_each(Download::note_settled);
    Ok(())
}

/// Whether the cache holds the partner that belongs to its copy, or knows that there is none.
fn is_settled(download: &Download, partners: &[Download]) -> bool {
    if download.is_unsettled() || partners.iter().any(Download::is_unsettled) {
        return false;
    }
    partners.iter().any(|partner| partner.cached().is_some())
        || partners.iter().all(Download::is_known_missing)
}
