//! What a bot makes of its view.

use smallvec::{SmallVec, smallvec};

use crate::Game;
use crate::games::liars_dice::{Action, Bid, Dice, LiarsDice, View};

/// For each count, the chance that at least so many random dice match.
type Tail = SmallVec<[f64; 32]>;

pub(super) struct Seen<'a> {
    pub game: &'a LiarsDice,
    pub standing: Option<Bid>,
    /// The own dice and the open ones.
    known: Dice,
    /// The bids of the others, each with how many seats before this one its bidder sits.
    others: SmallVec<[(usize, Bid); 16]>,
}

/// The chances of the bids.
pub(super) struct Odds {
    /// By face: the dice that are taken to match, and the place of the rest's tail.
    faces: [(u8, u8); 11],
    tails: SmallVec<[((u8, usize), Tail); 2]>,
}

impl<'a> Seen<'a> {
    pub fn new(game: &'a LiarsDice, view: &View) -> Self {
        let (mut known, mut bids) = (game.hand(view), SmallVec::<[Bid; 32]>::new());
        for action in game.history(view) {
            match action {
                Action::Bid(bid) => bids.push(bid),
                Action::LayOpen(dice) => known = known.plus(&dice),
                _ => {}
            }
        }
        let back = bids.iter().rev().zip(1..).map(|(&bid, back)| (back % game.players(), bid));
        let others = back.filter(|&(back, _)| back != 0).collect();
        Self { game, standing: bids.last().copied(), known, others }
    }

    fn unknown(&self) -> usize {
        self.game.shared.options.total_dice().saturating_sub(self.known.len())
    }

    fn hit(&self, face: u8) -> f64 {
        let options = &self.game.shared.options;
        f64::from(options.sides(face)) / options.faces.len() as f64
    }

    /// The expected count of `face`.
    pub fn expected(&self, face: u8) -> f64 {
        f64::from(self.game.matching(&self.known, face)) + self.unknown() as f64 * self.hit(face)
    }

    /// The last bid on `face` of each other player who has made one.
    fn last_bids(&self, face: u8) -> impl Iterator<Item = Bid> {
        let last = move |seat| self.others.iter().find(|it| it.0 == seat && it.1.face() == face);
        (1..self.game.players()).filter_map(last).map(|&(_, bid)| bid)
    }

    /// How many of the others have bid `face`.
    pub fn bidders(&self, face: u8) -> u8 {
        self.last_bids(face).count() as u8
    }

    /// How many of `face` the others' bids suggest: half of what each claims beyond a usual count.
    pub fn implied(&self, face: u8) -> u8 {
        let usual = self.game.shared.options.total_dice() as f64 * self.hit(face);
        let beyond = |bid: Bid| ((f64::from(bid.quantity()) - usual + 1.5) / 2.0).clamp(0.0, 1.5);
        self.last_bids(face).map(beyond).sum::<f64>().round() as u8
    }

    /// The odds, if so many unknown dice are `credited` with each face and the rest are random.
    pub fn odds(&self, credited: impl Fn(u8) -> u8) -> Odds {
        let mut odds = Odds { faces: [(0, 0); 11], tails: SmallVec::new() };
        for face in self.game.faces() {
            let credited = usize::from(credited(face)).min(self.unknown());
            let key = (self.game.shared.options.sides(face), self.unknown() - credited);
            let place = odds.tails.iter().position(|known| known.0 == key).unwrap_or_else(|| {
                odds.tails.push((key, tail(key.1, self.hit(face))));
                odds.tails.len() - 1
            });
            let held = self.game.matching(&self.known, face) + credited as u8;
            odds.faces[usize::from(face)] = (held, place as u8);
        }
        odds
    }
}

impl Odds {
    pub fn of(&self, bid: Bid) -> f64 {
        let (held, place) = self.faces[usize::from(bid.face())];
        let missing = bid.quantity().saturating_sub(held);
        self.tails[usize::from(place)].1.get(usize::from(missing)).copied().unwrap_or(0.0)
    }
}

/// From the top down, so that small chances keep their digits.
fn tail(dice: usize, hit: f64) -> Tail {
    let mut tail: Tail = smallvec![1.0; dice + 1];
    let (mut exactly, mut at_least) = (hit.powi(dice as i32), 0.0);
    for count in (1..=dice).rev() {
        at_least += exactly;
        tail[count] = at_least.min(1.0);
        exactly *= count as f64 / (dice + 1 - count) as f64 * (1.0 - hit) / hit;
    }
    tail
}
