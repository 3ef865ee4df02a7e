//! Takes a fair selection of many items, and the same one every time.

/// At most `most` of `items`, evenly spaced.
pub fn evenly_spaced<T>(items: &[T], most: usize) -> impl ExactSizeIterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |step| {
        let position = step as u64 * items.len() as u64 / count as u64;
        &items[position as usize]
    })
}
