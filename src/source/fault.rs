//! Why bytes could not be had.

use std::io;

use crate::model::{FindingKind, Message, limits, msg};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub enum Fault {
    /// A compressed stream stops before its end.
    Cut,
    /// Zeros or other filler stand in for the stored bytes from this offset. The bytes end before it.
    Filler(u64),
    /// The bytes are all there, and their checksum fails.
    Checksum,
    /// A compressed stream stops making sense.
    Corrupt,
    /// A whole compressed stream is followed by something else.
    Trailing,
    /// It unpacks to far more than any dataset does.
    Bomb,
    /// It has more bytes than this limit.
    TooLarge(u64),
    /// The file is not as it was when it was listed.
    Changed,
    Other(Message),
}

impl Fault {
    pub fn message(&self) -> Message {
        match self {
            Self::Cut => msg!("The compressed stream is cut short. Download the file again."),
            Self::Filler(offset) => msg!(
                "Zeros or other filler start at stored byte {0}, as an unfinished download leaves them. Only what comes before is read. Download the file again.",
                *offset
            ),
            Self::Checksum => {
                msg!("The checksum fails, so any sample may be wrong. Download the file again.")
            }
            Self::Corrupt => {
                msg!("The compressed stream is damaged, so any sample may be wrong. Download the file again.")
            }
            Self::Trailing => msg!("Other bytes follow the compressed stream."),
            Self::Bomb => msg!(
                "It unpacks to over {0} times its size, as no dataset does. Unpack it yourself if you trust it.",
                limits::UNPACK_RATIO
            ),
            Self::TooLarge(limit) => msg!("It is larger than the limit of {0} bytes.", *limit),
            Self::Changed => msg!("The file has changed or gone since it was opened. Open it again."),
            Self::Other(message) => message.clone(),
        }
    }

    pub fn kind(&self) -> FindingKind {
        match self {
            Self::Cut | Self::Filler(_) => FindingKind::Truncated,
            Self::Checksum | Self::Corrupt => FindingKind::Checksum,
            _ => FindingKind::Unreadable,
        }
    }

    pub fn casts_doubt_on_earlier_bytes(&self) -> bool {
        matches!(self, Self::Checksum | Self::Corrupt | Self::Changed)
    }
}

/// A fault travels through `Read` inside an `io::Error`, and comes out again here.
impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Other(msg!("{0}", error)))
    }
}

impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        Self::other(fault)
    }
}
