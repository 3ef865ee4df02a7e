//! A list whose clones share their chunks, so that the window can hold one while it grows.

use std::sync::Arc;

const CHUNK: usize = 1 << 13;

#[derive(Clone)]
pub struct Chunked<T> {
    chunks: Vec<Arc<Vec<T>>>,
}

impl<T> Default for Chunked<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T: Clone> Chunked<T> {
    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * CHUNK + last.len())
    }

    pub fn get(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK][index % CHUNK]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// The items as slices, each with the index of its first item.
    pub fn chunks(&self) -> impl Iterator<Item = (usize, &[T])> {
        self.chunks.iter().enumerate().map(|(number, chunk)| (number * CHUNK, chunk.as_slice()))
    }

    /// Only the last chunk is ever copied, and only if a clone still shares it.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        let mut items = items.into_iter().peekable();
        while items.peek().is_some() {
            if self.len() == self.chunks.len() * CHUNK {
                self.chunks.push(Arc::default());
            }
            let last = self.chunks.len() - 1;
            let chunk = Arc::make_mut(&mut self.chunks[last]);
            let room = CHUNK - chunk.len();
            chunk.reserve_exact(room);
            chunk.extend(items.by_ref().take(room));
        }
    }
}
