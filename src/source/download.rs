//! Fetches an address into the cache. A file appears there only once it is whole.

use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use ureq::http::{StatusCode, header};

use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::progress::Progress;

/// How long a server may stay silent.
const PATIENCE: Duration = Duration::from_secs(30);

/// The address, if `path` is one.
pub fn as_url(path: &Path) -> Option<&str> {
    let is_web =
        |(scheme, _): (&str, &str)| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    path.to_str().filter(|text| text.split_once("://").is_some_and(is_web))
}

/// An address in three pieces, so that a neighbour's can be made from it.
#[derive(Clone)]
pub struct Download {
    base: String,
    pub name: String,
    query: String,
    cache: PathBuf,
}

/// What the network thread reports.
enum Event {
    Unchanged,
    Missing(StatusCode),
    Started { size: Option<u64>, validator: Option<String> },
    Bytes(Vec<u8>),
    Finished,
}

impl Download {
    pub fn new(url: &str, cache: &Path) -> Self {
        let url = url.split('#').next().unwrap_or(url).replace(' ', "%20");
        let (address, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let has_path = address.matches('/').count() > 2;
        let (base, name) = address.rsplit_once('/').filter(|_| has_path).unwrap_or((address, ""));
        Self { base: base.into(), name: name.into(), query: query.into(), cache: cache.join("downloads") }
    }

    pub fn beside(&self, name: String) -> Self {
        Self { name, ..self.clone() }
    }

    fn url(&self) -> String {
        format!("{}/{}{}", self.base, self.name, self.query)
    }

    /// The address for messages, without a password or a token in its query.
    pub fn shown(&self) -> PathBuf {
        let (scheme, rest) = self.base.split_once("://").unwrap_or_default();
        let (host, folders) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        format!("{scheme}://{}{folders}/{}", host.rsplit('@').next().unwrap_or(host), self.name).into()
    }

    /// Addresses in one remote folder share a local one, so pairs find each other.
    fn target(&self) -> PathBuf {
        let place = xxhash_rust::xxh3::xxh3_128(format!("{}{}", self.base, self.query).as_bytes());
        let name = percent_encoding::percent_decode_str(&self.name).decode_utf8_lossy();
        let mut safe = crate::file_name::portable(&name);
        if safe != name {
            // Two names that differ only in what was replaced must stay two files.
            safe = format!("{:08x}-{safe}", xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32);
        }
        self.cache.join(format!("{place:032x}")).join(safe)
    }

    /// The local copy, fetched unless the server says that it is current; `Err` inside if the
    /// server has no such file. `vet` sees the first bytes and names what is wrong with them.
    pub fn fetch(
        &self,
        vet: fn(&[u8]) -> Option<Message>,
        progress: &Progress,
    ) -> Result<std::result::Result<PathBuf, Message>> {
        let target = self.target();
        let folder = target.parent().unwrap_or(&self.cache);
        let validator_file =
            folder.join(format!(".{}.validator", target.file_name().unwrap_or_default().display()));
        let known = fs::read_to_string(&validator_file).ok().filter(|_| target.is_file());
        let stage = msg!("Downloading {0}", &self.name);
        progress.begin(stage.clone(), 0);
        let next = request(self.url(), known, progress);
        let (size, validator) = match next()? {
            Event::Started { size, validator } => (size, validator),
            Event::Missing(status) => {
                return Ok(Err(msg!("The server answers {0}. Check the address.", status.to_string())));
            }
            _ => return Ok(Ok(target)),
        };
        progress.begin(stage, size.unwrap_or(0));
        let local = |error: io::Error| Error::at(folder, error);
        fs::create_dir_all(folder).map_err(local)?;
        // Nameless until it is whole, so that not even a killed process leaves half a file.
        let mut partial = tempfile::tempfile_in(folder).map_err(local)?;
        let mut head = Vec::new();
        while let Event::Bytes(bytes) = next()? {
            head.extend(bytes.iter().take(1024 - head.len()));
            partial.write_all(&bytes).map_err(local)?;
            progress.advance(bytes.len() as u64)?;
        }
        if let Some(why) = vet(&head) {
            return Ok(Err(why));
        }
        _ = fs::remove_file(&validator_file);
        partial.rewind().map_err(local)?;
        crate::save::own_file(&target, &mut partial)?;
        if let Some(validator) = validator {
            fs::write(&validator_file, validator).map_err(local)?;
        }
        Ok(Ok(target))
    }

    /// Deletes the local copy of a file that the server no longer has.
    pub fn forget(&self) {
        _ = fs::remove_file(self.target());
    }
}

/// Starts the request on its own thread, so that Cancel never waits for a silent server.
fn request(url: String, validator: Option<String>, progress: &Progress) -> impl Fn() -> Result<Event> {
    let (sender, events) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        if let Err(error) = transfer(&url, validator, &sender) {
            _ = sender.send(Err(error.to_string()));
        }
    });
    move || {
        let waiting_since = Instant::now();
        loop {
            progress.advance(0)?;
            let why = match events.recv_timeout(Duration::from_millis(50)) {
                Ok(Ok(event)) => return Ok(event),
                Ok(Err(cause)) => msg!("The download failed: {0}", cause),
                Err(RecvTimeoutError::Timeout) if waiting_since.elapsed() < PATIENCE => continue,
                Err(_) => msg!("The server sent nothing for {0} seconds.", PATIENCE.as_secs()),
            };
            return Err(why.into());
        }
    }
}

type Report = std::result::Result<Event, String>;

fn transfer(
    url: &str,
    validator: Option<String>,
    events: &SyncSender<Report>,
) -> std::result::Result<(), ureq::Error> {
    let agent = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .user_agent(concat!("glyphscope/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent();
    let mut request = agent.get(url);
    if let Some((name, value)) = validator.as_ref().and_then(|line| line.split_once(": ")) {
        request = request.header(name, value);
    }
    let response = request.call()?;
    let send = |event| events.send(Ok(event)).map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe));
    match response.status() {
        StatusCode::OK => {}
        StatusCode::NOT_MODIFIED if validator.is_some() => return Ok(send(Event::Unchanged)?),
        status => return Ok(send(Event::Missing(status))?),
    }
    let conditions =
        [(header::ETAG, header::IF_NONE_MATCH), (header::LAST_MODIFIED, header::IF_MODIFIED_SINCE)];
    let validator = conditions.iter().find_map(|(given, asked)| {
        Some(format!("{asked}: {}", response.headers().get(given)?.to_str().ok()?))
    });
    send(Event::Started { size: response.body().content_length(), validator })?;
    // The reader fails if the connection ends before the declared length or the last chunk.
    let mut body = response.into_body().into_reader();
    let mut buffer = vec![0; 128 << 10];
    loop {
        match body.read(&mut buffer)? {
            0 => return Ok(send(Event::Finished)?),
            count => send(Event::Bytes(buffer[..count].to_vec()))?,
        }
    }
}
