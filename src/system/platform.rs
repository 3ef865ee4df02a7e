//! Everything that differs between operating systems.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// Where Glyphscope keeps its own files.
#[derive(Clone, Debug)]
pub struct Folders {
    /// Saved indexes, downloads, the demo set and scratch space. Safe to delete.
    pub cache: PathBuf,
    /// Settings and review marks.
    pub data: PathBuf,
}

impl Folders {
    /// The system's folders for this user, or those under `GLYPHSCOPE_HOME` if it is set.
    pub fn of_user() -> Self {
        if let Some(home) = std::env::var_os("GLYPHSCOPE_HOME") {
            return Self::under(Path::new(&home));
        }
        match directories::ProjectDirs::from("", "", "glyphscope") {
            Some(system) => Self { cache: system.cache_dir().into(), data: system.data_dir().into() },
            None => Self::under(&std::env::temp_dir().join("glyphscope")),
        }
    }

    /// `cache` and `data` inside one folder.
    pub fn under(home: &Path) -> Self {
        Self { cache: home.join("cache"), data: home.join("data") }
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{FileExt, MetadataExt};

    use super::*;

    pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        // Indexing makes millions of these calls, and the C library adds a tenth to each.
        Ok(rustix::io::pread(file, buffer, offset)?)
    }

    pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<usize> {
        file.write_at(bytes, offset)
    }

    /// Tells a file from another that took its name.
    pub fn identity(metadata: &Metadata) -> u64 {
        metadata.ino()
    }

    /// Changes with every write, even one that puts the modification time back.
    pub fn revision(metadata: &Metadata) -> i64 {
        metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec())
    }

    /// How a quote is written inside single quotes, in `sh`.
    pub const QUOTED_QUOTE: &str = r"'\''";
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::{FileExt, MetadataExt};

    use super::*;

    pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.seek_read(buffer, offset)
    }

    pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<usize> {
        file.seek_write(bytes, offset)
    }

    pub fn identity(metadata: &Metadata) -> u64 {
        metadata.creation_time()
    }

    pub fn revision(metadata: &Metadata) -> i64 {
        metadata.last_write_time() as i64
    }

    /// How a quote is written inside single quotes, in PowerShell.
    pub const QUOTED_QUOTE: &str = "''";
}

pub use system::{identity, read_at, revision};

/// Lets the window's own threads go before this one and those that it starts.
pub fn work_in_background() {
    // Only a little, or a training run on every core would starve it.
    // Elsewhere this would lower the whole process, and the desktop favours the window anyway.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}

/// The signals that ask the program to stop.
pub fn stop_signals() -> Vec<std::ffi::c_int> {
    #[cfg_attr(not(unix), allow(unused_mut, reason = "only Unix has a further signal"))]
    let mut signals = vec![signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM];
    // `nohup` has the program ignore a closed terminal, and a handler would undo that.
    #[cfg(unix)]
    if !ignores_hangup() {
        signals.push(signal_hook::consts::SIGHUP);
    }
    signals
}

#[cfg(unix)]
fn ignores_hangup() -> bool {
    use std::io::IsTerminal;
    // Linux lists the ignored signals as a mask in hexadecimal. SIGHUP is its lowest bit.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    match status.lines().find_map(|line| line.strip_prefix("SigIgn:")) {
        Some(mask) => u128::from_str_radix(mask.trim(), 16).is_ok_and(|mask| mask & 1 == 1),
        // Elsewhere, the sign of `nohup` is that it has taken the terminal away.
        None => !io::stderr().is_terminal(),
    }
}

pub fn write_all_at(file: &File, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        let written = system::write_at(file, bytes, offset)?;
        if written == 0 {
            return Err(io::ErrorKind::WriteZero.into());
        }
        bytes = &bytes[written..];
        offset += written as u64;
    }
    Ok(())
}

/// One argument for `sh`, or for PowerShell on Windows.
pub fn shell_quoted(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./=+:".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', system::QUOTED_QUOTE))
}

/// A path as typed or pasted: `~` is the home folder, and quotes around it are dropped.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let unquoted = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let path = Path::new(unquoted.unwrap_or(text));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
