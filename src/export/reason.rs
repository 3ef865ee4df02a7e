//! Why a sample is not written.

use serde::Serialize;

use super::Options;
use crate::finding::{Finding, FindingKind};
use crate::message::{Message, msg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Rejected,
    Doubtful,
    Unreadable,
    Unlabelled,
    Unlisted,
    OnlyInHoldout,
    OverClassLimit,
}

impl Reason {
    /// Why a sample with damaged pixels is left out, if it is.
    pub fn for_finding(finding: &Finding, options: &Options) -> Option<Self> {
        match finding.kind {
            FindingKind::Zeroed => (!options.keep_doubtful).then_some(Self::Doubtful),
            _ => Some(Self::Unreadable),
        }
    }

    pub fn describe(self, count: u64) -> Message {
        match self {
            Self::Rejected => msg!("{0} rejected", count),
            Self::Doubtful => msg!("{0} doubtful", count),
            Self::Unreadable => msg!("{0} unreadable", count),
            Self::Unlabelled => msg!("{0} with no valid label", count),
            Self::Unlisted => msg!("{0} not in the label map", count),
            Self::OnlyInHoldout => msg!("{0} whose class only held-out writers have", count),
            Self::OverClassLimit => msg!("{0} over the limit per class", count),
        }
    }
}
