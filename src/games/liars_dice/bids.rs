//! Bids, and their order under each rule for raising.

use std::fmt;
use std::str::FromStr;

use super::options::{Options, Raise};
use crate::{Error, Result};

/// The claim that at least so many of all the dice in play count as one face.
///
/// It prints as `3x6`, and parses from `3x6`, `3X6` or `3 x 6`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bid {
    quantity: u8,
    face: u8,
}

impl Bid {
    /// The bid of `quantity` dice of `face`.
    pub const fn new(quantity: u8, face: u8) -> Self {
        Self { quantity, face }
    }

    /// How many dice it claims.
    #[inline]
    pub fn quantity(self) -> u8 {
        self.quantity
    }

    /// The face it claims.
    #[inline]
    pub fn face(self) -> u8 {
        self.face
    }
}

impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.quantity, self.face))
    }
}

impl fmt::Debug for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Bid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |(quantity, face): (&str, &str)| {
            Some(Self::new(quantity.trim().parse().ok()?, face.trim().parse().ok()?))
        };
        let bid = text.split_once(['x', 'X', '×']).and_then(parse);
        bid.ok_or_else(|| {
            Error::option("bid", format!("{text:?} is not a quantity and a face, such as 3x6"))
        })
    }
}

/// All the bids of a game, from the lowest. A bid's place on it is its *rung*.
#[derive(Debug)]
pub(super) struct Ladder {
    pub bids: Vec<Bid>,
    /// For each rung, the rungs of higher rank; last, the rungs that may open.
    raises: Vec<Vec<u16>>,
    /// By quantity and face.
    rungs: Vec<[u16; 11]>,
}

impl Ladder {
    pub fn new(options: &Options) -> Self {
        let Options { ref faces, raise, wild, is_palifico, .. } = *options;
        let dice = options.total_dice() as u8;
        let lowest = *faces.start();
        let rank = |bid: Bid| {
            let (quantity, face) = (u16::from(bid.quantity), u16::from(bid.face + 1 - lowest));
            match raise {
                Raise::Max => (quantity.max(face), 0),
                Raise::Face => (face, quantity),
                Raise::Perudo if Some(bid.face) == wild => (2 * quantity, u16::MAX),
                Raise::Bluff if Some(bid.face) == wild => (2 * quantity - 1, u16::MAX),
                Raise::Quantity | Raise::Perudo | Raise::Bluff => (quantity, face),
            }
        };
        let mut bids: Vec<Bid> =
            (1..=dice).flat_map(|q| faces.clone().map(move |face| Bid::new(q, face))).collect();
        bids.sort_by_key(|&bid| rank(bid));
        let those = |keep: &dyn Fn(Bid) -> bool| {
            (0..).zip(&bids).filter(|(_, bid)| keep(**bid)).map(|(rung, _)| rung).collect()
        };
        let outranks =
            |high: Bid, low: Bid| rank(high) > rank(low) && (!is_palifico || high.face == low.face);
        let mut raises: Vec<Vec<u16>> =
            bids.iter().map(|&bid| those(&|other| outranks(other, bid))).collect();
        raises.push(those(&|bid| raise != Raise::Perudo || Some(bid.face) != wild));
        let mut rungs = vec![[u16::MAX; 11]; usize::from(dice) + 1];
        for (rung, bid) in (0..).zip(&bids) {
            rungs[usize::from(bid.quantity)][usize::from(bid.face)] = rung;
        }
        Self { bids, raises, rungs }
    }

    /// The rungs that may follow the `standing` one, ascending.
    #[inline]
    pub fn raises(&self, standing: Option<u16>) -> &[u16] {
        &self.raises[standing.map_or(self.bids.len(), usize::from)]
    }

    #[inline]
    pub fn bid(&self, rung: u16) -> Bid {
        self.bids[usize::from(rung)]
    }

    #[inline]
    pub fn rung(&self, bid: Bid) -> Option<u16> {
        let rung = *self.rungs.get(usize::from(bid.quantity))?.get(usize::from(bid.face))?;
        (rung != u16::MAX).then_some(rung)
    }
}
