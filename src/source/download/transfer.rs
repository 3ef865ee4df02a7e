//! One HTTP request. It runs on its own thread, so that Cancel never waits for a silent server.

use std::io::Read;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use ureq::http::{Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::model::{Error, Result, msg};
use crate::system::Progress;

/// How long a server may stay silent.
const TIMEOUT: Duration = Duration::from_secs(30);
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// What the server says before any bytes of the file.
pub enum Answer {
    /// The copy that the validator stands for is current.
    Unchanged,
    /// It does not send the file.
    Status(StatusCode),
    /// The file follows. `validator` is the header that will ask whether it has changed.
    Body { size: Option<u64>, validator: Option<String> },
}

pub struct Transfer<'a> {
    /// The address for messages.
    shown: PathBuf,
    answer: Receiver<Result<Answer, ureq::Error>>,
    /// Pieces of the body. An empty one ends it.
    pieces: Receiver<Result<Vec<u8>, ureq::Error>>,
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

    fn wait_for<T>(&self, receiver: &Receiver<Result<T, ureq::Error>>) -> Result<T> {
        let waiting_since = Instant::now();
        loop {
            self.progress.stop_if_cancelled()?;
            let cause = match receiver.recv_timeout(CANCEL_CHECK_INTERVAL) {
                Ok(Ok(value)) => return Ok(value),
                Ok(Err(cause)) => msg!("The download failed: {0}", cause.to_string()),
                Err(RecvTimeoutError::Timeout) if waiting_since.elapsed() < TIMEOUT => continue,
                Err(_) => msg!("The server sent nothing for {0} seconds.", TIMEOUT.as_secs()),
            };
            return Err(Error::input(&self.shown, cause));
        }
    }
}

fn request(url: &str, validator: Option<&str>) -> Result<Response<Body>, ureq::Error> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let agent = Agent::config_builder()
        .http_status_as_error(false)
        .user_agent(concat!("glyphscope/", env!("CARGO_PKG_VERSION")))
        .tls_config(tls)
        .build()
        .new_agent();
    let mut request = agent.get(url);
    if let Some((name, value)) = validator.and_then(|line| line.split_once(": ")) {
        request = request.header(name, value);
    }
    request.call()
}

fn answer_in(response: &Response<Body>, sent_validator: bool) -> Answer {
    match response.status() {
        StatusCode::OK => {
            Answer::Body { size: response.body().content_length(), validator: validator_for(response) }
        }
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

fn send_body(body: Body, pieces: &SyncSender<Result<Vec<u8>, ureq::Error>>) {
    // The reader fails if the connection ends before the declared length or the last chunk.
    let mut reader = body.into_reader();
    let mut buffer = vec![0; 128 << 10];
    loop {
        let piece = reader.read(&mut buffer).map(|count| buffer[..count].to_vec());
        let is_last = !piece.as_ref().is_ok_and(|bytes| !bytes.is_empty());
        if pieces.send(piece.map_err(ureq::Error::from)).is_err() || is_last {
            return;
        }
    }
}
