//! Why a job did not finish. Damage in a file is not an error but a [`Finding`](crate::Finding).

use std::path::Path;

use crate::message::{Message, Value, msg};

/// Why a job did not finish.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The user stopped it.
    #[error("Cancelled")]
    Cancelled,
    /// It could not be done, for the reason given.
    #[error("{0}")]
    Failed(Message),
}

/// The result of a job.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A failure that names its file.
    pub(crate) fn at(path: &Path, cause: impl Into<Value>) -> Self {
        Self::Failed(msg!("{0}: {1}", path, cause))
    }

    pub(crate) fn into_message(self) -> Message {
        match self {
            Self::Cancelled => msg!("Cancelled"),
            Self::Failed(message) => message,
        }
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Failed(message)
    }
}

/// Returns early with an [`Error::Failed`].
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::message::msg!($($message)+).into())
    };
}
pub(crate) use refuse;
