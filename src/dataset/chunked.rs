//! A list whose clones share their chunks, so that the window can hold one while it grows.

use std::ops::Range;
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

    pub fn get_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.chunks[index / CHUNK])[index % CHUNK]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// A range as contiguous slices, each with its first index.
    pub fn slices(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &[T])> {
        (range.start / CHUNK..range.end.div_ceil(CHUNK)).map(move |chunk| {
            let first = chunk * CHUNK;
            let (start, end) = (range.start.max(first), range.end.min(first + CHUNK));
            (start, &self.chunks[chunk][start - first..end - first])
        })
    }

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
