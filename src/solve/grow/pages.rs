//! A table whose entries are filled once, by any thread, while others read it.

use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The entries of the first page. Each further page has as many as all before it and the first.
const FIRST: usize = 64;

pub struct Pages<T>([OnceLock<Box<[OnceLock<T>]>>; 27]);

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| OnceLock::new()))
    }
}

/// The page of an entry, and its place there.
#[inline(always)]
fn locate(index: u32) -> (usize, usize) {
    let number = index as usize + FIRST;
    ((number.ilog2() - FIRST.ilog2()) as usize, number - (1 << number.ilog2()))
}

impl<T> Pages<T> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        let (page, place) = locate(index);
        self.0[page].get()?[place].get()
    }

    #[inline(always)]
    pub fn get_or_init(&self, index: u32, make: impl FnOnce() -> T) -> &T {
        self.get(index).unwrap_or_else(|| self.fill(index, make))
    }

    #[cold]
    fn fill(&self, index: u32, make: impl FnOnce() -> T) -> &T {
        let (page, place) = locate(index);
        let empty = || (0..FIRST << page).map(|_| OnceLock::new()).collect();
        self.0[page].get_or_init(empty)[place].get_or_init(make)
    }

    /// The entries up to the first that is empty.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..).map_while(|index| self.get(index))
    }
}

impl<T> std::ops::Index<u32> for Pages<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        self.get(index).expect("an entry is filled before its number is given out")
    }
}

impl<T: Serialize> Serialize for Pages<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pages<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pages = Self::default();
        for (index, entry) in (0..).zip(Vec::<T>::deserialize(deserializer)?) {
            pages.fill(index, || entry);
        }
        Ok(pages)
    }
}
