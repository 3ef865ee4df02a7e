//! Every limit on input. `docs/formats.md` states them for users.

/// The longest side of an image.
pub const IMAGE_SIDE: usize = u16::MAX as usize;
/// The decoded size of one image. A phone's photograph of 200 megapixels takes 572 MiB.
pub const IMAGE_BYTES: usize = 640 << 20;
/// The longest side that an export resizes to.
pub const RESIZED_SIDE: usize = 4096;
/// One record. SINGA's largest, in snapshots, is 200 MiB.
pub const RECORD_BYTES: u64 = 256 << 20;
/// An IDX or NumPy label file.
pub const LABEL_FILE_BYTES: u64 = 1 << 30;
/// A label map or class-name file.
pub const TEXT_FILE_BYTES: usize = 32 << 20;
/// One row of a table of pixels.
pub const ROW_BYTES: usize = 16 << 20;
/// The labels in an array of texts. HWDB has 3.9 million samples.
pub const TEXT_LABELS: u64 = 16_000_000;
/// The objects in a pickle.
pub const PICKLE_OBJECTS: usize = 16_000_000;
/// Lists within lists in a pickle.
pub const PICKLE_DEPTH: usize = 100;
/// Bytes of text for each byte of a pickle, which takes two bytes to repeat a text.
pub const PICKLE_GROWTH: usize = 100;
/// The memory for all arrays whose images are interleaved. Any others are read from the disk.
pub const HELD_ARRAY_BYTES: u64 = 512 << 20;
/// The columns of a list that names images. A wider table holds features, not labels.
pub const LIST_COLUMNS: usize = 256;

/// Unpacked bytes that any stream may give, before [`UNPACK_RATIO`] applies.
pub const UNPACK_FREE_BYTES: u64 = 256 << 20;
/// Unpacked bytes per stored byte, through all layers. One layer of deflate gives at most 1,032, and
/// nearly blank images come close to that. A bomb gets further by packing its layers into each other.
pub const UNPACK_RATIO: u64 = 1100;
/// Bytes in a row that are no record, in a stream that unpacks by more than [`JUNK_RATIO`].
pub const JUNK_BYTES: u64 = 32 << 20;
pub const JUNK_RATIO: u64 = 200;
/// Records that any file may hold; each further one needs a stored byte.
pub const FREE_RECORDS: u64 = 250_000;
/// Archives within archives.
pub const NESTING: usize = 4;
/// Paths by which links may lead to one folder. Links to folders of links multiply without end.
pub const PATHS_TO_FOLDER: usize = 100;

/// Records open at once.
pub const RECORDS: usize = 200_000_000;
/// Distinct labels open at once, and the highest class number in an export.
pub const CLASSES: usize = 1_000_000;
/// Source files held open. With the export's own, this stays under macOS's default of 256.
pub const OPEN_FILES: usize = 96;

/// The most that this many stored bytes may unpack to.
pub fn unpack_allowance(stored_bytes: u64) -> u64 {
    stored_bytes.saturating_mul(UNPACK_RATIO).saturating_add(UNPACK_FREE_BYTES)
}
