//! Why a sample is not written.

use serde::Serialize;

use super::options::Options;
use crate::model::{Finding, FindingKind, Message, msg};

/// Why a sample is left out of an export. Where several apply, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The review rejects it.
    Rejected,
    /// Damage may have touched it.
    Doubtful,
    /// Its image cannot be decoded.
    Unreadable,
    /// Its label is invalid, or it has none where others have one.
    Unlabelled,
    /// The label map lacks its label.
    Unlisted,
    /// Only held-out writers have its class.
    OnlyInHoldout,
    /// The other side of a holdout has an exact copy of it.
    Leak,
    /// Its class has reached the limit in its split.
    OverClassLimit,
}

impl Reason {
    /// Why a sample with damaged pixels is left out, if it is.
    pub(super) fn for_finding(finding: &Finding, options: &Options) -> Option<Self> {
        match finding.kind {
            FindingKind::Zeroed if options.keep_doubtful => None,
            FindingKind::Zeroed => Some(Self::Doubtful),
            _ => Some(Self::Unreadable),
        }
    }

    /// A count with this reason, such as "3 rejected".
    pub fn describe(self, count: u64) -> Message {
        match self {
            Self::Rejected => msg!("{0} rejected", count),
            Self::Doubtful => msg!("{0} doubtful", count),
            Self::Unreadable => msg!("{0} unreadable", count),
            Self::Unlabelled => msg!("{0} with no valid label", count),
            Self::Unlisted => msg!("{0} not in the label map", count),
            Self::OnlyInHoldout => msg!("{0} whose class only held-out writers have", count),
            Self::Leak => msg!("{0} with an exact copy on the other side of the holdout", count),
            Self::OverClassLimit => msg!("{0} over the limit per class", count),
        }
    }
}
