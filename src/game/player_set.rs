//! Sets of players: coalitions, possible winners, those still in the game.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A set of players, each numbered below [`PlayerSet::CAPACITY`]. It is serialised as their list.
///
/// ```
/// use parlour::game::PlayerSet;
///
/// let pair = PlayerSet::from_iter([0, 2]);
/// assert_eq!(PlayerSet::first(3) - pair, PlayerSet::only(1));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct PlayerSet(pub(crate) u16);

impl PlayerSet {
    /// The most players a set holds.
    pub const CAPACITY: usize = 16;
    /// Nobody.
    pub const EMPTY: Self = Self(0);

    /// One player.
    ///
    /// # Panics
    /// If `player` is not below [`CAPACITY`](Self::CAPACITY).
    #[inline]
    pub const fn only(player: usize) -> Self {
        assert!(player < Self::CAPACITY, "a PlayerSet holds players 0 to 15");
        Self(1 << player)
    }

    /// The first `count` players, or as many as a set holds.
    #[inline]
    pub const fn first(count: usize) -> Self {
        Self(if count < Self::CAPACITY { (1 << count) - 1 } else { u16::MAX })
    }

    /// Whether `player` is a member.
    #[inline]
    pub const fn contains(self, player: usize) -> bool {
        player < Self::CAPACITY && self.0 >> player & 1 == 1
    }

    /// Whether every member is also in `other`.
    #[inline]
    pub const fn is_subset(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// The number of members.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no member.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, in rising order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let player = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(player)
        })
    }
}

impl FromIterator<usize> for PlayerSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(players: I) -> Self {
        players.into_iter().fold(Self::EMPTY, |set, player| set | Self::only(player))
    }
}

impl BitOr for PlayerSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for PlayerSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for PlayerSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for PlayerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl Serialize for PlayerSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PlayerSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let players = Vec::<usize>::deserialize(deserializer)?;
        match players.iter().find(|&&player| player >= Self::CAPACITY) {
            Some(player) => Err(de::Error::custom(format!("no set holds player {player}"))),
            None => Ok(players.into_iter().collect()),
        }
    }
}
