//! Lets a walk visit only one of the histories that have the same future.
//!
//! The values at a node are fixed by its summary, the walking player's class, and the strategy's
//! node and the reach of each player with a secret. The reach of the revealed players only scales
//! them. All of that is in the key, so the walk stays exact for any stored strategy.
//!
//! In a game without summaries, the public state takes their place, and histories are merged only
//! where another player's strategy shares a node among them.

use rustc_hash::FxHashMap;

use super::reach::Position;
use crate::strategy::Spot;
use crate::{Bytes, Error, Result};

/// Memory of up to this many bytes is not worth counting.
const LEAST_BYTES: usize = 16 << 20;
/// What an entry takes beside its key and values, with the table's spare room.
const ENTRY_BYTES: usize = 160;
/// A walk that fills its memory more often than this would not end in reasonable time.
const MAX_CLEARINGS: usize = 32;
/// Values are not divided by a scale that is smaller, since they may have underflowed.
const LEAST_SCALE: f64 = 1e-150;

/// The values at a node, for revealed players with a reach of 1.
pub(super) struct Known {
    pub values: Box<[f64]>,
    /// The most arithmetic operations that one of their terms has gone through.
    pub operations: usize,
}

pub(super) struct Memo {
    known: FxHashMap<Vec<u8>, Known>,
    /// For each player, whether each stored node is shared. Empty if the game has summaries.
    shared: Vec<Vec<bool>>,
    /// A number for each vector of reach, by its bits.
    reaches: FxHashMap<Box<[u64]>, u64>,
    numbered: u64,
    bytes: usize,
    most_bytes: usize,
    clearings: usize,
}

impl Memo {
    /// One of the walks that share `memory`.
    pub fn new(memory: Bytes, shared: Vec<Vec<bool>>) -> Self {
        let share = memory.get() as usize / (4 * rayon::current_num_threads());
        Self {
            known: FxHashMap::default(),
            shared,
            reaches: FxHashMap::default(),
            numbered: 0,
            bytes: 0,
            most_bytes: share.max(LEAST_BYTES),
            clearings: 0,
        }
    }

    /// The key of the node, and the scale of its values.
    pub fn key(&mut self, at: &Position, spots: &[Spot], responds: bool) -> Option<(Vec<u8>, f64)> {
        let is_shared =
            |(shared, spot): (&Vec<bool>, &Spot)| shared.get(spot.index()) == Some(&true);
        let (has_summaries, mut scale) = (self.shared.is_empty(), 1.0);
        let mut key = match has_summaries {
            true => at.cursor.summary()?,
            false => {
                self.shared.iter().zip(spots).any(is_shared).then(|| at.cursor.key().to_vec())?
            }
        };
        for player in 0..at.players() {
            let spot = spots.get(player).unwrap_or(&Spot::OUTSIDE).bytes();
            match (at.cursor.revealed(player).filter(|_| has_summaries), player == at.player) {
                (Some(class), true) => key.extend(class.to_le_bytes()),
                (Some(_), false) => scale *= at.reach(player).iter().sum::<f64>(),
                (None, true) if responds => {}
                (None, true) => key.extend(spot),
                (None, false) => {
                    key.extend(spot);
                    key.extend(self.number(at.reach(player)).to_le_bytes());
                }
            }
        }
        (scale >= LEAST_SCALE).then_some((key, scale))
    }

    fn number(&mut self, reach: &[f64]) -> u64 {
        let bits: &[u64] = bytemuck::cast_slice(reach);
        self.reaches.get(bits).copied().unwrap_or_else(|| {
            // No number is given twice, since keys under way outlast a clearing.
            self.numbered += 1;
            self.bytes += ENTRY_BYTES + size_of_val(bits);
            self.reaches.insert(bits.into(), self.numbered);
            self.numbered
        })
    }

    pub fn get(&self, key: &[u8]) -> Option<&Known> {
        self.known.get(key)
    }

    pub fn insert(&mut self, key: Vec<u8>, known: Known) -> Result<()> {
        if self.bytes > self.most_bytes {
            self.known.clear();
            self.reaches.clear();
            (self.bytes, self.clearings) = (0, self.clearings + 1);
        }
        if self.clearings > MAX_CLEARINGS {
            return Err(Error::too_large(
                "an exact best response meets too many public states and beliefs",
                "try more memory, the algorithm mccfr, or a smaller game",
            ));
        }
        self.bytes += ENTRY_BYTES + key.capacity() + size_of_val(&*known.values);
        self.known.insert(key, known);
        Ok(())
    }
}
