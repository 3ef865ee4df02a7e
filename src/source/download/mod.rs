//! Fetches an address into the cache. A file appears there only once it is whole.

mod transfer;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::model::{Error, Message, Result, file_name, msg};
use crate::system::{Progress, save};
use transfer::{Answer, Transfer};

/// How much of a download's start is looked at to tell whether it is an error page.
const HEAD: usize = 1024;

/// The address, if `path` is one.
pub fn as_url(path: &Path) -> Option<&str> {
    let text = path.to_str()?;
    let (scheme, _) = text.split_once("://")?;
    (scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")).then_some(text)
}

/// An address in three pieces, so that a neighbour's can be made from it:
/// `https://host/folder`, `name.gz` and `?query`.
#[derive(Clone)]
pub struct Download {
    base: String,
    pub name: String,
    query: String,
    downloads_folder: PathBuf,
}

/// What a server that could be reached had to give.
pub enum Fetched {
    /// The file is at this local path.
    File(PathBuf),
    /// It has no such file, for this reason.
    Missing(Message),
}

impl Download {
    pub fn new(url: &str, cache: &Path) -> Self {
        let url = url.split('#').next().unwrap_or(url).replace(' ', "%20");
        let (address, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let has_path = address.matches('/').count() > 2;
        let (base, name) = match address.rsplit_once('/') {
            Some(pieces) if has_path => pieces,
            _ => (address, ""),
        };
        Self {
            base: base.into(),
            name: name.into(),
            query: query.into(),
            downloads_folder: cache.join("downloads"),
        }
    }

    /// Another file in the same remote folder.
    pub fn beside(&self, name: String) -> Self {
        Self { name, ..self.clone() }
    }

    fn url(&self) -> String {
        format!("{}/{}{}", self.base, self.name, self.query)
    }

    /// The address for messages, without a password or a token in its query.
    pub fn shown(&self) -> PathBuf {
        let (scheme, rest) = self.base.split_once("://").unwrap_or_default();
        let (login_and_host, folders) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let host = login_and_host.rsplit('@').next().unwrap_or(login_and_host);
        format!("{scheme}://{host}{folders}/{}", self.name).into()
    }

    /// Addresses in one remote folder share a local one, so pairs find each other.
    fn local_folder(&self) -> PathBuf {
        let hash = xxh3_128(format!("{}{}", self.base, self.query).as_bytes());
        self.downloads_folder.join(format!("{hash:032x}"))
    }

    fn local_name(&self) -> String {
        let name = percent_encoding::percent_decode_str(&self.name).decode_utf8_lossy();
        let safe = file_name::portable(&name);
        if safe == name {
            return safe;
        }
        // Two names that differ only in what was replaced must stay two files.
        format!("{:08x}-{safe}", xxh3_64(name.as_bytes()) as u32)
    }

    /// Fetches the file, unless the server says that the local copy is current. `error_page` sees the
    /// first bytes, and says what they are if they are no data.
    pub fn fetch(&self, error_page: fn(&[u8]) -> Option<Message>, progress: &Progress) -> Result<Fetched> {
        let folder = self.local_folder();
        let local = folder.join(self.local_name());
        // It holds the request header that asks whether the file has changed.
        let validator_file = folder.join(format!(".{}.validator", self.local_name()));
        let known_validator = if local.is_file() { fs::read_to_string(&validator_file).ok() } else { None };

        let stage = msg!("Downloading {0}", &self.name);
        progress.begin(stage.clone(), 0);
        let transfer = Transfer::start(self.url(), self.shown(), known_validator, progress);
        let (size, validator) = match transfer.answer()? {
            Answer::Unchanged => return Ok(Fetched::File(local)),
            Answer::Status(status) => {
                let why = msg!("The server answers {0}. Check the address.", status.to_string());
                return Ok(Fetched::Missing(why));
            }
            Answer::Body { size, validator } => (size, validator),
        };
        progress.begin(stage, size.unwrap_or(0));
        let (body, head) = receive(&transfer, &folder, progress)?;
        if let Some(why) = error_page(&head) {
            return Ok(Fetched::Missing(why));
        }
        // The validator goes first and comes back last, so that it never vouches for another file.
        _ = fs::remove_file(&validator_file);
        save::replace_own_file(&local, body)?;
        if let Some(validator) = validator {
            fs::write(&validator_file, validator).map_err(|error| Error::output(&folder, error))?;
        }
        Ok(Fetched::File(local))
    }

    /// Deletes the local copy of a file that the server no longer has.
    pub fn forget(&self) {
        _ = fs::remove_file(self.local_folder().join(self.local_name()));
    }
}

/// The body and its first bytes. Its file has no name, so not even a killed process leaves half of it.
fn receive(transfer: &Transfer, folder: &Path, progress: &Progress) -> Result<(File, Vec<u8>)> {
    let cannot_write = |error| Error::output(folder, error);
    fs::create_dir_all(folder).map_err(cannot_write)?;
    let mut body = tempfile::tempfile_in(folder).map_err(cannot_write)?;
    let mut head = Vec::new();
    while let Some(bytes) = transfer.next_bytes()? {
        head.extend(bytes.iter().take(HEAD - head.len()));
        body.write_all(&bytes).map_err(cannot_write)?;
        progress.advance(bytes.len() as u64)?;
    }
    body.rewind().map_err(cannot_write)?;
    Ok((body, head))
}
