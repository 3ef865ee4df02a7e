//! How a part was read, in words for the user. Whatever was guessed is kept in this form.

use serde::{Deserialize, Serialize};

use super::message::{Message, msg};

/// What a [`Decision`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topic {
    /// Where the labels come from.
    Labels,
    /// Where the names of numbered classes come from.
    ClassNames,
    /// Where the split comes from.
    Split,
    /// Where the writers come from.
    Writers,
    /// Where the size and the channels come from.
    Shape,
    /// Whether the images were turned.
    Orientation,
}

impl Topic {
    /// Every topic, in the order in which they are shown.
    pub const ALL: [Self; 6] =
        [Self::Labels, Self::ClassNames, Self::Split, Self::Writers, Self::Shape, Self::Orientation];

    /// Its heading.
    pub fn name(self) -> Message {
        match self {
            Self::Labels => msg!("Labels"),
            Self::ClassNames => msg!("Class names"),
            Self::Split => msg!("Split"),
            Self::Writers => msg!("Writers"),
            Self::Shape => msg!("Image shape"),
            Self::Orientation => msg!("Orientation"),
        }
    }
}

/// Where one thing about a part came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// Which thing.
    pub topic: Topic,
    /// A phrase that can follow the word "from", such as "the names of the folders".
    pub origin: Message,
}
