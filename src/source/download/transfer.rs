//! One HTTP request. It runs on its own thread, so that Cancel never waits for a silent server.

use std::io::Read;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::{headers, proxy};
use crate::model::{Error, Message, Result, msg};
use crate::system::Progress;

/// How long a server may stay silent.
const TIMEOUT: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 10;
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// What the server says before any bytes of the file.
pub enum Answer {
    /// The copy that the validator stands for is current.
    Unchanged,
    /// It does not send the file.
    Status(StatusCode),
    /// The file follows. `validator` is the header that will ask whether it has changed, and `name`
    /// is what the server calls the file.
    Body { size: Option<u64>, validator: Option<String>, name: Option<String> },
}

pub struct Transfer<'a> {
    /// The address for messages.
    shown: PathBuf,
    answer: Receiver<Result<Answer, Message>>,
    /// Pieces of the body. An empty one ends it.
    pieces: Receiver<Result<Vec<u8>, Message>>,
    progress: &'a Progress,
}

impl<'a> Transfer<'a> {
    pub fn start(url: String, shown: PathBuf, validator: Option<String>, progress: &'a Progress) -> Self {
        let (answer_sender, answer) = mpsc::sync_channel(1);
        let (piece_sender, pieces) = mpsc::sync_channel(16);
        // Sending fails only when nobody waits any more.
        std::thread::spawn(move || match request(&url, validator.as_deref()) {
            Ok(response) => {
                _ = answer_sender.send(Ok(answer_in(&response, validator.is_some())));
                if response.status() == StatusCode::OK {
                    send_body(response.into_body(), &piece_sender);
                }
            }
            Err(error) => _ = answer_sender.send(Err(error)),
        });
        Self { shown, answer, pieces, progress }
    }

    pub fn answer(&self) -> Result<Answer> {
        self.wait_for(&self.answer)
    }

    /// The next piece of the body, or `None` at its end.
    pub fn next_bytes(&self) -> Result<Option<Vec<u8>>> {
        let bytes = self.wait_for(&self.pieces)?;
        Ok((!bytes.is_empty()).then_some(bytes))
    }

    fn wait_for<T>(&self, receiver: &Receiver<Result<T, Message>>) -> Result<T> {
        let waiting_since = Instant::now();
        loop {
            self.progress.stop_if_cancelled()?;
            let cause = match receiver.recv_timeout(CANCEL_CHECK_INTERVAL) {
                Ok(Ok(value)) => return Ok(value),
                Ok(Err(cause)) => cause,
                Err(RecvTimeoutError::Timeout) if waiting_since.elapsed() < TIMEOUT => continue,
                Err(_) => msg!("The server sent nothing for {0} seconds.", TIMEOUT.as_secs()),
            };
            return Err(Error::input(&self.shown, cause));
        }
    }
}

fn failed(cause: impl ToString) -> Message {
    msg!("The download failed: {0}", cause.to_string())
}

/// Redirects are followed here, because each address may need another proxy.
fn request(url: &str, validator: Option<&str>) -> Result<Response<Body>, Message> {
    let mut address: Uri = url.parse().map_err(failed)?;
    for _ in 0..=MOST_REDIRECTS {
        let response = request_once(&address, validator)?;
        let location = match response.headers().get(header::LOCATION) {
            Some(location) if matches!(response.status().as_u16(), 301..=303 | 307 | 308) => location,
            _ => return Ok(response),
        };
        address = headers::redirect_target(&address, location.as_bytes())
            .ok_or_else(|| msg!("The server redirects to something that is not an address."))?;
    }
    Err(msg!("The server redirects more than {0} times.", MOST_REDIRECTS))
}

fn request_once(address: &Uri, validator: Option<&str>) -> Result<Response<Body>, Message> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let agent = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(proxy::for_address(address)?)
        .user_agent(concat!("glyphscope/", env!("CARGO_PKG_VERSION")))
        .tls_config(tls)
        .build()
        .new_agent();
    let mut request = agent.get(address);
    if let Some((name, value)) = validator.and_then(|line| line.split_once(": ")) {
        request = request.header(name, value);
    }
    request.call().map_err(failed)
}

fn answer_in(response: &Response<Body>, sent_validator: bool) -> Answer {
    let disposition = response.headers().get(header::CONTENT_DISPOSITION);
    match response.status() {
        StatusCode::OK => Answer::Body {
            size: response.body().content_length(),
            validator: validator_for(response),
            name: disposition.and_then(|value| headers::file_name(value.as_bytes())),
        },
        StatusCode::NOT_MODIFIED if sent_validator => Answer::Unchanged,
        status => Answer::Status(status),
    }
}

/// The header line that asks whether this response is still current.
fn validator_for(response: &Response<Body>) -> Option<String> {
    let pairs = [(header::ETAG, header::IF_NONE_MATCH), (header::LAST_MODIFIED, header::IF_MODIFIED_SINCE)];
    pairs.iter().find_map(|(given, asked)| {
        let value = response.headers().get(given)?.to_str().ok()?;
        Some(format!("{asked}: {value}"))
    })
}

fn send_body(body: Body, pieces: &SyncSender<Result<Vec<u8>, Message>>) {
    // The reader fails if the connection ends before the declared length or the last chunk.
    let mut reader = body.into_reader();
    let mut buffer = vec![0; 128 << 10];
    loop {
        let piece = reader.read(&mut buffer).map(|count| buffer[..count].to_vec());
        let is_last = !piece.as_ref().is_ok_and(|bytes| !bytes.is_empty());
        if pieces.send(piece.map_err(failed)).is_err() || is_last {
            return;
        }
    }
}
