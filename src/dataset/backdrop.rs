//! The paper that is put behind transparent images.

use crate::model::{Message, msg};

/// What shows through the transparent images of one part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Backdrop {
    White,
    Black,
    /// For a part that has both black and white ink.
    Grey,
}

impl Backdrop {
    pub fn level(self) -> u32 {
        match self {
            Self::White => 255,
            Self::Black => 0,
            Self::Grey => 128,
        }
    }

    pub fn note(self) -> Message {
        match self {
            Self::White => msg!("Transparent images are laid on white paper, so that their ink shows."),
            Self::Black => msg!("Transparent images with light ink are laid on black paper."),
            Self::Grey => msg!("Transparent images with both light and dark ink are laid on grey paper."),
        }
    }
}
