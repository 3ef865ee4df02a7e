//! Why a job did not finish. Damage in a file is not an error but a [`Finding`](crate::Finding).

use std::any::Any;
use std::path::{Path, PathBuf};

use super::message::{Argument, Message, msg};
use super::option_name::OptionName;

/// Why a job did not finish, sorted by what the caller can do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum Error {
    /// It was stopped through its [`Progress`](crate::Progress).
    Cancelled,
    /// A file cannot be read, or does not hold what it should. Mend or replace the file.
    Input {
        /// The file or address.
        path: PathBuf,
        /// What is wrong with it.
        cause: Message,
    },
    /// A file or folder cannot be written. Make room, or choose another place.
    Output {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: Message,
    },
    /// The job cannot be done as it was asked for. [`Error::options`] may say what to change.
    Refused(Message),
    /// A worker panicked with this text. That is a bug in Glyphscope.
    Panicked(String),
}

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn input(path: &Path, cause: impl Into<Argument>) -> Self {
        Self::Input { path: path.to_owned(), cause: msg!("{0}", cause) }
    }

    pub(crate) fn output(path: &Path, cause: impl Into<Argument>) -> Self {
        Self::Output { path: path.to_owned(), cause: msg!("{0}", cause) }
    }

    /// From what [`std::panic::catch_unwind`] caught.
    pub fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        if let Some(text) = payload.downcast_ref::<&str>() {
            return Self::Panicked((*text).to_owned());
        }
        Self::Panicked(payload.downcast::<String>().map(|text| *text).unwrap_or_default())
    }

    /// The whole sentence for the user, with the file's path if there is one.
    pub fn message(&self) -> Message {
        match self {
            Self::Cancelled => msg!("Cancelled"),
            Self::Input { path, cause } => msg!("{0}: {1}", path, cause.clone()),
            Self::Output { path, cause } => msg!("{0} cannot be written: {1}", path, cause.clone()),
            Self::Refused(reason) => reason.clone(),
            Self::Panicked(text) => msg!("Glyphscope met a bug of its own. Please report it: {0}", text),
        }
    }

    /// What is wrong, without the path of an input.
    pub(crate) fn cause(&self) -> Message {
        if let Self::Input { cause, .. } = self { cause.clone() } else { self.message() }
    }

    /// The options that the message names, as at fault or as a way out.
    pub fn options(&self) -> Vec<OptionName> {
        self.message().options()
    }
}

/// Returns early with an [`Error::Refused`].
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::model::Error::Refused($crate::model::msg!($($message)+)).into())
    };
}
pub(crate) use refuse;
