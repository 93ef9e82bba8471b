//! A position: hands, piles, who is left, and how far the current move has got.

use super::piles::Piles;
use crate::game::PlayerSet;

/// The number of colours, and so the most players.
pub(super) const COLOURS: usize = 4;

/// The decision that is due. A colour is numbered as its owner is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// The mover has just been given the move, and the form of deals says what follows.
    Given,
    /// This player has a go at dealing, or is asked for a rescue.
    Deal(u8),
    Place,
    /// The mover has taken a pile in hand, and kills a chip of one of its colours.
    Kill(PlayerSet),
    /// The mover passes to one of these players.
    Pass(PlayerSet),
    Over,
}

/// A position of So Long Sucker. Players and their colours are numbered 0 to 3: Red, Blue, Yellow,
/// Green.
///
/// It is read and written as hands, piles, mover and the order of the latest placings. That
/// notation stands for the moment a player is given the move; written in the middle of a move, it
/// does not tell how far the move has got.
///
/// ```
/// use parlour::games::so_long_sucker::Position;
///
/// let position: Position = "R:rry,B:y,Y: ry,b Y".parse()?;
/// assert_eq!(position.hand(0), [2, 0, 1, 0]);
/// assert_eq!(position.piles(), [vec![0, 2], vec![1]]);
/// assert_eq!(position.to_string(), "R:r2y,B:y,Y: ry,b Y YRB");
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Counts, by holder and then by colour.
    pub(super) hands: [[u8; COLOURS]; COLOURS],
    pub(super) piles: Piles,
    pub(super) living: PlayerSet,
    pub(super) recent: Recency,
    pub(super) mover: u8,
    pub(super) phase: Phase,
}

impl Position {
    /// The most chips a position holds, hands and piles together.
    pub const MAX_CHIPS: usize = 30;

    pub(super) fn opening(players: usize, chips: u8) -> Self {
        let mut hands = [[0; COLOURS]; COLOURS];
        (0..players).for_each(|player| hands[player][player] = chips);
        Self {
            hands,
            piles: Piles::default(),
            living: PlayerSet::first(players),
            recent: (0..players).collect(),
            mover: 0,
            phase: Phase::Given,
        }
    }

    /// The moment at which `mover` is given the move. `order` has the living players, the latest
    /// placer first, and each pile runs from the bottom up.
    pub(crate) fn from_parts(
        hands: [[u8; COLOURS]; COLOURS],
        stacks: impl Iterator<Item = impl Iterator<Item = usize>>,
        mover: usize,
        order: &[usize],
    ) -> Self {
        let mut piles = Piles::default();
        for stack in stacks {
            stack.fold(piles.vacant(), |pile, chip| piles.push(pile, chip));
        }
        let (living, recent) = (order.iter().copied().collect(), order.iter().copied().collect());
        Self { hands, piles, living, recent, mover: mover as u8, phase: Phase::Given }
    }

    /// How many chips of each colour `player` holds. A captured pile is in its captor's hand
    /// while the captor chooses the chip to kill.
    pub fn hand(&self, player: usize) -> [usize; 4] {
        self.hands.get(player).map_or([0; COLOURS], |hand| hand.map(usize::from))
    }

    /// The colours in each pile, from the bottom up.
    pub fn piles(&self) -> Vec<Vec<usize>> {
        self.piles.iter().map(|pile| pile.bottom_up().collect()).collect()
    }

    /// The players who are not out.
    pub fn living(&self) -> PlayerSet {
        self.living
    }

    /// Who has the move. During deals, others decide first.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 3)
    }

    /// The living players, the one who placed a chip most recently first.
    pub fn recent_placers(&self) -> Vec<usize> {
        self.recent.iter().collect()
    }

    /// The last player left, once the game is over.
    pub fn winner(&self) -> Option<usize> {
        self.living.iter().next().filter(|_| self.living.len() == 1)
    }

    /// Whether a player has a go at dealing, or is asked for a rescue.
    #[inline]
    pub(crate) fn is_dealing(&self) -> bool {
        matches!(self.phase, Phase::Deal(_))
    }

    /// Who makes the decision that is due.
    #[inline]
    pub(super) fn actor(&self) -> usize {
        match self.phase {
            Phase::Deal(player) => usize::from(player & 3),
            _ => self.mover(),
        }
    }

    #[inline]
    pub(super) fn is_empty_handed(&self, player: usize) -> bool {
        self.hands[player] == [0; COLOURS]
    }

    #[inline]
    pub(super) fn colours_held(&self, player: usize) -> PlayerSet {
        let [r, b, y, g] = self.hands[player].map(|count| u16::from(count > 0));
        PlayerSet(r | b << 1 | y << 2 | g << 3)
    }

    #[inline]
    pub(super) fn prisoners(&self, player: usize) -> PlayerSet {
        self.colours_held(player) - PlayerSet::only(player)
    }

    /// The seats up to the last one whose player or colour is on the table; two at least.
    pub(super) fn seats(&self) -> usize {
        let piled = self.piles.iter().flat_map(|pile| pile.bottom_up());
        let held = self.living.iter().flat_map(|player| self.colours_held(player).iter());
        piled.chain(held).chain(self.living.iter()).fold(1, usize::max) + 1
    }
}

/// The living players by their latest placing: four bits each, holding the number plus one, with
/// the most recent lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Recency(u16);

impl Recency {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let player = usize::from(rest & 15).checked_sub(1)?;
            rest >>= 4;
            Some(player & 3)
        })
    }

    /// The lowest bit that is set is in the player's group of four.
    #[inline]
    fn marks(self, player: usize) -> u32 {
        let differences = u32::from(self.0) ^ (0x1111 * (player as u32 + 1));
        // The borrow marks the first group of four bits that is zero.
        differences.wrapping_sub(0x1111) & !differences & 0x8888
    }

    /// Less for a later placer, and most for one who is out.
    #[inline]
    pub fn place(self, player: usize) -> u32 {
        self.marks(player).trailing_zeros()
    }

    #[inline]
    pub fn without(self, player: usize) -> Self {
        let marks = self.marks(player);
        let before = ((marks & marks.wrapping_neg()) >> 3).wrapping_sub(1) as u16;
        Self(self.0 & before | self.0 >> 4 & !before)
    }

    #[inline]
    pub fn led_by(self, player: usize) -> Self {
        Self(self.without(player).0 << 4 | (player as u16 + 1))
    }
}

impl FromIterator<usize> for Recency {
    fn from_iter<I: IntoIterator<Item = usize>>(players: I) -> Self {
        let places = players.into_iter().enumerate();
        Self(places.map(|(place, player)| (player as u16 + 1) << (4 * place)).sum())
    }
}
