//! The size that images are resized to, and how it is typed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::model::limits;

/// A size in pixels. It parses from, and displays as, `64` or `64x48`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    /// Columns.
    pub width: usize,
    /// Rows.
    pub height: usize,
}

impl Size {
    /// The longest side that an export resizes to.
    pub const LONGEST: usize = limits::RESIZED_SIDE;

    pub(super) fn is_within_limits(self) -> bool {
        let allowed = 1..=Self::LONGEST;
        allowed.contains(&self.width) && allowed.contains(&self.height)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        if let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) {
            let size = Self { width, height };
            if size.is_within_limits() {
                return Ok(size);
            }
        }
        Err(format!("give N or WxH, each from 1 to {}", Self::LONGEST))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.width == self.height {
            write!(f, "{}", self.width)
        } else {
            write!(f, "{}x{}", self.width, self.height)
        }
    }
}
