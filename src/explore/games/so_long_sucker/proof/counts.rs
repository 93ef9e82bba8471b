//! The four counts of `docs/search.md`, as the check of a reduced proof makes them.

use rustc_hash::FxHashMap;

use super::board::{Board, Pile, Step};
use crate::game::PlayerSet;
use crate::games::so_long_sucker::Deals;

/// A player's own chips, and the other chips with which the player can pass the move.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Chips {
    own: usize,
    spare: usize,
}

/// Two allies against one rival.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Siege {
    allies: [Chips; 2],
    rival: Chips,
    /// Whether the allies' spare chips are one pool.
    shares: bool,
}

/// Remembers the sieges that it has worked out.
#[derive(Default)]
pub(super) struct Counts(FxHashMap<Siege, bool>);

impl Counts {
    /// Whether a count proves that the coalition wins. Each side has a living member.
    pub fn prove(&mut self, board: &Board) -> bool {
        if board.step != Step::Place {
            return false;
        }
        let (team, rivals) = (board.living() & board.coalition, board.living() - board.coalition);
        let (mover, moves) = (board.mover, team.contains(board.mover));
        let mut chips = [0, 1, 2, 3].map(|player| held(board, player, rivals));
        // Captures first.
        if let Some(source) = board.source(mover, mover).filter(|_| moves) {
            for (index, pile) in topped(board, mover).enumerate() {
                let borrowed = usize::from(index == 0 && source != mover);
                chips[mover].own += borrowed;
                chips[source].spare -= borrowed;
                let gain = gain(pile, mover, rivals);
                chips[mover].own += gain.own;
                chips[mover].spare += gain.spare;
            }
        }
        let total: usize = team.iter().map(|member| chips[member].own + chips[member].spare).sum();
        let Some(lone) = rivals.iter().next().filter(|_| rivals.len() == 1) else {
            // A race.
            let of_colour = |c: usize| rivals.iter().map(|r| board.hands[r][c]).sum::<u8>();
            let may_gain = |c| usize::from(of_colour(c)) + topped(board, c).take(1).count() > 1;
            let turns = usize::from((0..4).map(of_colour).sum::<u8>()) + rivals.len();
            return !rivals.iter().any(may_gain) && total + usize::from(!moves) >= turns;
        };

        // The rival is granted the piles that are not covered in time.
        let idle = if team.len() == 1 { team } else { PlayerSet::EMPTY };
        let mut rival = held(board, lone, idle);
        let piles = topped(board, lone).filter(|_| rival.own > 0);
        let mut gains: Vec<Chips> = piles.map(|pile| gain(pile, lone, idle)).collect();
        gains.sort_by_key(|gain| (gain.own + gain.spare, gain.own));
        let threat = moves && gains.pop().is_some();
        for gain in gains {
            rival = Chips { own: rival.own + gain.own, spare: rival.spare + gain.spare };
        }
        let turns = rival.own + rival.spare + usize::from(moves);
        let covers = rival.own.saturating_sub(usize::from(!threat));
        let mut members: Vec<usize> = team.iter().collect();
        members.sort_by_key(|&member| member != mover);
        match members[..] {
            _ if covers == 0 => total >= turns,
            [alone] => total >= turns + covers.saturating_sub(chips[alone].own),
            [first, second] => {
                let allies = [chips[first], chips[second]];
                let siege = Siege { allies, rival, shares: board.deals == Deals::All };
                if moves { self.holds_with_move(siege, threat) } else { self.holds(siege) }
            }
            _ => false,
        }
    }

    /// With the rival to move, who lays an own chip and so threatens a pile, or lays a spare one.
    fn holds(&mut self, siege: Siege) -> bool {
        if let Some(&known) = self.0.get(&siege) {
            return known;
        }
        let Chips { own, spare } = siege.rival;
        let mut answers = |rival, threat| {
            let siege = Siege { rival, ..siege };
            self.holds_with_move(siege, threat) && self.holds_with_move(siege.swapped(), threat)
        };
        let holds = (own == 0 || answers(Chips { own: own - 1, spare }, true))
            && (spare == 0 || answers(Chips { own, spare: spare - 1 }, false));
        self.0.insert(siege, holds);
        holds
    }

    /// With the first ally to move, who must cover a pile if there is a `threat`.
    fn holds_with_move(&mut self, siege: Siege, threat: bool) -> bool {
        let Siege { allies: [mover, ally], rival, .. } = siege;
        if rival.own <= usize::from(!threat) {
            return mover.own + mover.spare + ally.own + ally.spare > rival.own + rival.spare;
        }
        let mut passes = |siege: Siege| siege.spent().is_some_and(|siege| self.holds(siege));
        match siege.spent() {
            _ if !threat => passes(siege),
            None => false,
            // Under a spare chip, the move may fall to either ally.
            Some(covered) if mover.own == 0 => passes(covered) && passes(covered.swapped()),
            // The ally passes to the rival, or back to the mover, who captures the covered pile.
            Some(covered) => {
                let [mut captor, mut helper] = [mover, ally];
                (captor.own, helper.own) = (mover.own + 1, ally.own.saturating_sub(1));
                passes(covered.swapped())
                    || mover.own > 1
                        && ally.own > 0
                        && passes(Siege { allies: [captor, helper], ..siege })
            }
        }
    }
}

impl Siege {
    fn swapped(self) -> Self {
        Self { allies: [self.allies[1], self.allies[0]], ..self }
    }

    /// After the first ally has laid a chip, an own one if there is any.
    fn spent(mut self) -> Option<Self> {
        let [first, second] = &mut self.allies;
        let pooled = self.shares.then_some(&mut second.spare);
        let stocks = [Some(&mut first.own), Some(&mut first.spare), pooled];
        *stocks.into_iter().flatten().find(|stock| **stock > 0)? -= 1;
        Some(self)
    }
}

/// A player's hand, without the `useless` colours.
fn held(board: &Board, player: usize, useless: PlayerSet) -> Chips {
    let count = |colour: usize| usize::from(board.hands[player][colour]);
    let spare = (0..4).filter(|&colour| colour != player && !useless.contains(colour));
    Chips { own: count(player), spare: spare.map(count).sum() }
}

/// The piles of two chips or more that a colour tops.
fn topped(board: &Board, colour: usize) -> impl Iterator<Item = Pile> {
    let is_topped =
        move |pile: &Pile| pile.top_down().len() > 1 && pile.top_down().next() == Some(colour);
    board.piles.iter().copied().filter(is_topped)
}

/// What `player` gains by capturing a long pile. The chip to be killed is a `useless` one if there
/// is any, and else a spare one.
fn gain(pile: Pile, player: usize, useless: PlayerSet) -> Chips {
    let own = pile.top_down().filter(|&chip| chip == player).count();
    let wasted = pile.top_down().filter(|&chip| useless.contains(chip)).count();
    Chips { own, spare: pile.top_down().len() - own - wasted.max(1) }
}
