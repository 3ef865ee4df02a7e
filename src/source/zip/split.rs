//! Recognises the pieces of a zip that was split into several files.

use super::directory::EndRecord;
use super::header::{LOCAL_SIGNATURE, read_up_to};
use crate::model::{Message, msg};
use crate::source::named::Source;

/// What to do with `file`, if it is such a piece.
pub fn explain_piece(file: &Source) -> Option<Message> {
    let name = file.name();
    let (stem, suffix) = name.rsplit_once('.')?;
    let suffix = suffix.to_lowercase();
    let is_number = |text: &str| text.len() >= 2 && text.bytes().all(|byte| byte.is_ascii_digit());

    // Info-ZIP and WinZip write a.z01, a.z02 and so on, and last a.zip.
    if suffix.strip_prefix('z').is_some_and(is_number) || suffix == "zip" && is_last_piece(file) {
        return Some(msg!(
            "It is a piece of a split zip. Put all pieces in one folder, join them with `zip -s 0 {0} --out joined.zip` or unpack them with 7-Zip, and open the result.",
            format!("{stem}.zip")
        ));
    }
    // 7-Zip cuts a.zip into a.zip.001, a.zip.002 and so on. A small zip is whole in its first piece.
    let is_whole = || EndRecord::find(&*file.storage).is_some_and(|end| end.is_in_place());
    if is_number(&suffix) && stem.to_lowercase().ends_with(".zip") && !is_whole() {
        return Some(msg!(
            "It is a piece of a split zip. Put all pieces in one folder, join them with `cat {0}.* > joined.zip` or unpack them with 7-Zip, and open the result.",
            stem
        ));
    }
    None
}

fn is_last_piece(file: &Source) -> bool {
    let Some(end) = EndRecord::find(&*file.storage) else { return false };
    // One number alone may be damage in an ordinary zip.
    end.piece > 0 && (end.directory_piece == end.piece || read_up_to(&*file.storage, 0, 4) != LOCAL_SIGNATURE)
}
