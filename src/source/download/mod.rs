//! Fetches an address into the cache. A file appears there only once it is whole.

mod headers;
mod proxy;
mod transfer;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use ureq::http::StatusCode;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::listed::is_clutter;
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
    /// Such a file keeps the name in its address, because the two find each other by their names.
    pub is_half_of_pair: bool,
}

/// What came of asking for a file. A server that is there and fails gives an error.
pub enum Fetched {
    /// The file is at this local path.
    File(PathBuf),
    /// The server says that it has no such file.
    Missing(Message),
    /// It gives something else, such as a refusal or a web page. Some servers do so for a missing file.
    Withheld(Message),
    /// No answer came.
    Unreachable(Message),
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
            is_half_of_pair: false,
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

    /// A file that the server names lies alone in this folder, because two addresses may give one name.
    fn own_folder(&self) -> PathBuf {
        self.local_folder().join(format!("{:016x}", xxh3_64(self.name.as_bytes())))
    }

    /// A hidden file that holds one fact about the download.
    fn side_file(&self, suffix: &str) -> PathBuf {
        self.local_folder().join(format!(".{}.{suffix}", self.local_name()))
    }

    /// The local copy from an earlier download.
    pub fn cached(&self) -> Option<PathBuf> {
        let named_by_server = fs::read_dir(self.own_folder()).into_iter().flatten().flatten();
        let whole = named_by_server.filter(|entry| !is_clutter(&entry.file_name().to_string_lossy()));
        let mut paths = whole.map(|entry| entry.path()).chain([self.local_folder().join(self.local_name())]);
        paths.find(|path| path.is_file())
    }

    /// Fetches the file, unless the server says that the local copy is current. `error_page` sees the
    /// first bytes, and says what they are if they are no data.
    pub fn fetch(&self, error_page: fn(&[u8]) -> Option<Message>, progress: &Progress) -> Result<Fetched> {
        let folder = self.local_folder();
        let cached = self.cached();
        // It holds the request header that asks whether the file has changed.
        let validator_file = self.side_file("validator");
        let known_validator = if cached.is_some() { fs::read_to_string(&validator_file).ok() } else { None };

        let stage = msg!("Downloading {0}", &self.name);
        progress.begin(stage.clone(), 0);
        let transfer = Transfer::start(self.url(), self.shown(), known_validator, progress);
        let (size, validator, name) = match transfer.answer() {
            Ok(Answer::Unchanged) => return Ok(Fetched::File(cached.unwrap_or_default())),
            Ok(Answer::Status(status)) => return self.not_sent(status),
            Ok(Answer::Body { size, validator, name }) => (size, validator, name),
            Err(Error::Input { cause, .. }) => return Ok(Fetched::Unreachable(cause)),
            Err(error) => return Err(error),
        };
        progress.begin(stage, size.unwrap_or(0));
        let (body, head) = receive(&transfer, &folder, progress)?;
        if let Some(why) = error_page(&head) {
            return Ok(Fetched::Withheld(why));
        }
        let local = match name.map(|name| file_name::portable(&name)) {
            Some(name) if !self.is_half_of_pair && name != self.local_name() => self.own_folder().join(name),
            _ => folder.join(self.local_name()),
        };
        let cannot_write = |error| Error::output(&folder, error);
        fs::create_dir_all(local.parent().unwrap_or(&folder)).map_err(cannot_write)?;
        if self.is_half_of_pair {
            self.note_unsettled()?;
        }
        // The validator goes first and comes back last, so that it never vouches for another file.
        _ = fs::remove_file(&validator_file);
        _ = fs::remove_file(self.side_file("missing"));
        save::replace_own_file(&local, body)?;
        if let Some(earlier) = cached
            && earlier != local
        {
            fs::remove_file(earlier).map_err(cannot_write)?;
        }
        if let Some(validator) = validator {
            fs::write(&validator_file, validator).map_err(cannot_write)?;
        }
        Ok(Fetched::File(local))
    }

    fn not_sent(&self, status: StatusCode) -> Result<Fetched> {
        let is_busy = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT);
        if is_busy || status.is_server_error() {
            let why = msg!("The server answers {0}. Try again later.", status.to_string());
            return Err(Error::input(&self.shown(), why));
        }
        let why = msg!("The server answers {0}. Check the address.", status.to_string());
        Ok(match status {
            StatusCode::NOT_FOUND | StatusCode::GONE => Fetched::Missing(why),
            _ => Fetched::Withheld(why),
        })
    }

    /// Deletes any local copy of a file that the server does not have, and remembers that it has none.
    pub fn note_missing(&self) {
        if let Some(cached) = self.cached() {
            _ = fs::remove_file(cached);
        }
        _ = fs::write(self.side_file("missing"), []);
    }

    pub fn is_known_missing(&self) -> bool {
        self.side_file("missing").exists()
    }

    /// Remembers that the cache may not hold the partner that belongs to this file.
    pub fn note_unsettled(&self) -> Result<()> {
        let marker = self.side_file("unsettled");
        fs::write(&marker, []).map_err(|error| Error::output(&marker, error))
    }

    pub fn note_settled(&self) {
        _ = fs::remove_file(self.side_file("unsettled"));
    }

    pub fn is_unsettled(&self) -> bool {
        self.side_file("unsettled").exists()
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
