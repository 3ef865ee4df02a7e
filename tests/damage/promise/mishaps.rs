//! What happens to a set on its way into a user's folder: names, packing, damage and links.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::sets::{Kind, SoundSet, sound_set};
use crate::fixtures::*;
use crate::packed::Packing;

/// One set as it arrives.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub kind: Kind,
    folder: &'static str,
    name: Name,
    packing: Option<Packing>,
    pub damage: Option<(Damage, Index)>,
    /// Whether its files are links to files elsewhere, where the set is not zipped.
    pub is_linked: bool,
}

#[derive(Clone, Copy, Debug)]
enum Name {
    Usual,
    Capitals,
    SecondDownload,
    NoSuffix,
}

/// Only damage that can be seen: a changed pixel in a file with no checksum cannot.
#[derive(Clone, Copy, Debug)]
pub enum Damage {
    Cut(Index),
    /// An interrupted download of a packed file that was allocated in full.
    ZeroedTail(Index),
    /// One changed bit in a packed file.
    Flip(Index),
    Emptied,
    ErrorPage,
}

impl Arrival {
    pub fn any() -> impl Strategy<Value = Self> {
        let folder = select(&["set", "my set (1)", "手写 数据", "v1.1", "-x"][..]);
        let name = select(&[Name::Usual, Name::Capitals, Name::SecondDownload, Name::NoSuffix][..]);
        let packing = prop::option::of(select(&Packing::ALL[..]));
        let damage = prop_oneof![
            any::<Index>().prop_map(Damage::Cut),
            any::<Index>().prop_map(Damage::ZeroedTail),
            any::<Index>().prop_map(Damage::Flip),
            Just(Damage::Emptied),
            Just(Damage::ErrorPage),
        ];
        let damage = prop::option::weighted(0.4, (damage, any::<Index>()));
        (select(&Kind::ALL[..]), folder, name, packing, damage, prop::bool::weighted(0.2)).prop_map(
            |(kind, folder, name, packing, damage, is_linked)| Self {
                kind,
                folder,
                name,
                packing,
                damage,
                is_linked,
            },
        )
    }

    /// The set's folder, which no other set of the same test has.
    pub fn folder(&self, seed: usize) -> String {
        format!("{}{}", self.folder, ["", " b", " c", " d"][seed])
    }

    pub fn set(&self, seed: usize) -> SoundSet {
        let mut set = sound_set(self.kind, seed);
        let packing = self.packing.filter(|&packing| match packing {
            _ if self.kind.is_pictures() || self.kind == Kind::Npz => false,
            Packing::Zip => set.files.len() == 1,
            Packing::Gzip | Packing::Xz => true,
        });
        for (name, bytes) in &mut set.files {
            if let Some(packing) = packing {
                *bytes = packing.pack(name, bytes);
                *name += match packing {
                    Packing::Gzip => ".gz",
                    Packing::Xz => ".xz",
                    Packing::Zip => ".zip",
                };
            }
            *name = format!("{}/{}", self.folder(seed), self.renamed(name));
        }
        if let Some((damage, file)) = self.damage {
            let (name, bytes) = file.get_mut(&mut set.files);
            let has_checksum = packing.is_some() || name.ends_with(".png") || self.kind == Kind::Npz;
            // Plain text that is cut looks like a shorter text.
            let is_plain_text = !has_checksum && bytes.is_ascii();
            if !is_plain_text || matches!(damage, Damage::Emptied | Damage::ErrorPage) {
                damage.apply(bytes, has_checksum);
            }
        }
        set
    }

    fn renamed(&self, name: &str) -> String {
        match self.name {
            _ if self.kind.is_pictures() => name.to_owned(),
            Name::Capitals => name.to_uppercase(),
            Name::SecondDownload => name.replacen('.', " (1).", 1),
            // With neither a name nor sound content, a file cannot be told from any other.
            Name::NoSuffix if self.kind.stands_alone() && self.damage.is_none() => "download".to_owned(),
            Name::Usual | Name::NoSuffix => name.to_owned(),
        }
    }
}

impl Damage {
    fn apply(self, bytes: &mut Vec<u8>, has_checksum: bool) {
        match self {
            Self::ZeroedTail(at) if has_checksum => {
                let start = at.index(bytes.len());
                bytes[start..].fill(0);
            }
            Self::Flip(at) if has_checksum => *bytes = flipped(bytes, at.index(bytes.len())),
            Self::Cut(at) | Self::ZeroedTail(at) | Self::Flip(at) => bytes.truncate(at.index(bytes.len())),
            Self::Emptied => bytes.clear(),
            Self::ErrorPage => *bytes = b"<!DOCTYPE html><html><body>Sign in</body></html>".to_vec(),
        }
    }
}

/// Files that lie beside data and hold none.
pub fn strays() -> Vec<(String, Vec<u8>)> {
    let files: [(&str, &[u8]); 5] = [
        ("README.md", b"# Handwriting\n\nSee the paper.\n"),
        ("LICENSE", b"Permission is hereby granted, free of charge.\n"),
        ("load.py", b"import numpy\n"),
        (".DS_Store", &noise(1, 300)),
        ("__MACOSX/._train.gnt", &noise(2, 300)),
    ];
    files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect()
}
