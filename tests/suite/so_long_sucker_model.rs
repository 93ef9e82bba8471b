//! So Long Sucker written plainly, apart from the library's packed rules, and solved by recursion
//! over every decision with no table.

use std::collections::BTreeSet;

use parlour::games::so_long_sucker::{Action, Deals, Position};

#[derive(Clone, Debug, PartialEq)]
enum Due {
    /// Who is still to have a go, or to be asked.
    Deals(Vec<usize>),
    Place,
    Kill(Vec<usize>),
    Pass(Vec<usize>),
}

#[derive(Clone, Debug)]
pub struct Model {
    pub hands: [[usize; 4]; 4],
    pub piles: Vec<Vec<usize>>,
    /// The living players, latest placer first.
    pub recent: Vec<usize>,
    pub mover: usize,
    deals: Deals,
    due: Due,
}

impl Model {
    pub fn new(position: &Position, deals: Deals) -> Self {
        let hands = [0, 1, 2, 3].map(|player| position.hand(player));
        let (piles, recent) = (position.piles(), position.recent_placers());
        let mut model = Self { hands, piles, recent, mover: 0, deals, due: Due::Place };
        model.give_move(position.mover());
        model
    }

    fn give_move(&mut self, mover: usize) {
        self.mover = mover;
        let seats = (1..=4).map(|seats| (mover + seats) % 4).filter(|p| self.recent.contains(p));
        self.due = Due::Deals(match self.deals {
            Deals::All => seats.collect(),
            Deals::Rescue if self.hands[mover] == [0; 4] => seats.filter(|&p| p != mover).collect(),
            _ => Vec::new(),
        });
        self.skip_empty_goes();
    }

    fn held(&self, player: usize) -> impl Iterator<Item = usize> {
        (0..4).filter(move |&colour| self.hands[player][colour] > 0)
    }

    fn skip_empty_goes(&mut self) {
        let Due::Deals(queue) = &self.due else { return };
        let idle = |player: &&usize| self.held(**player).all(|colour| colour == **player);
        let queue: Vec<usize> = queue.iter().skip_while(idle).copied().collect();
        if !queue.is_empty() {
            self.due = Due::Deals(queue);
        } else if self.hands[self.mover] == [0; 4] && self.recent.len() > 1 {
            self.recent.retain(|&player| player != self.mover);
            self.give_move(self.recent[0]);
        } else {
            self.due = Due::Place;
        }
    }

    pub fn actor(&self) -> Option<usize> {
        match &self.due {
            _ if self.recent.len() == 1 => None,
            Due::Deals(queue) => Some(queue[0]),
            _ => Some(self.mover),
        }
    }

    pub fn actions(&self) -> Vec<Action> {
        let Some(actor) = self.actor() else { return Vec::new() };
        let mut actions = Vec::new();
        match &self.due {
            Due::Deals(_) => {
                actions.push(Action::EndGo);
                for colour in self.held(actor).filter(|&colour| colour != actor) {
                    if self.deals == Deals::All {
                        actions.push(Action::Kill { colour });
                        let others = self.recent.iter().filter(|&&to| to != actor);
                        actions.extend(others.map(|&to| Action::Give { colour, to }));
                    } else {
                        actions.push(Action::Give { colour, to: self.mover });
                    }
                }
            }
            Due::Place => {
                let first = |&i: &usize| !self.piles[..i].contains(&self.piles[i]);
                for pile in (0..self.piles.len()).filter(first).map(Some).chain([None]) {
                    actions.extend(self.held(actor).map(|colour| Action::Place { colour, pile }));
                }
            }
            Due::Kill(pile) => {
                let colours = BTreeSet::from_iter(pile);
                actions.extend(colours.into_iter().map(|&colour| Action::Kill { colour }));
            }
            Due::Pass(players) => actions.extend(players.iter().map(|&to| Action::Pass { to })),
        }
        actions
    }

    pub fn after(&self, action: Action) -> Self {
        let (mut next, actor) = (self.clone(), self.actor().unwrap());
        match (action, &self.due) {
            (Action::EndGo, Due::Deals(queue)) => next.due = Due::Deals(queue[1..].to_vec()),
            (Action::Kill { colour }, due) => {
                next.hands[actor][colour] -= 1;
                if let Due::Kill(_) = due {
                    next.give_move(actor);
                }
            }
            (Action::Give { colour, to }, _) => {
                next.hands[actor][colour] -= 1;
                next.hands[to][colour] += 1;
                if self.deals == Deals::Rescue {
                    next.due = Due::Place;
                }
            }
            (Action::Place { colour, pile }, _) => next.place(colour, pile),
            (Action::Pass { to }, _) => next.give_move(to),
            illegal => panic!("{illegal:?}"),
        }
        next.skip_empty_goes();
        next
    }

    fn place(&mut self, colour: usize, index: Option<usize>) {
        let mover = self.mover;
        self.hands[mover][colour] -= 1;
        self.recent.sort_by_key(|&player| player != mover);
        let index = index.unwrap_or_else(|| {
            self.piles.push(Vec::new());
            self.piles.len() - 1
        });
        self.piles[index].push(colour);
        let pile = self.piles[index].clone();
        let absent: Vec<usize> =
            self.recent.iter().copied().filter(|p| !pile.contains(p)).collect();
        if pile.ends_with(&[colour, colour]) {
            self.piles.remove(index);
            if self.recent.contains(&colour) {
                pile.iter().for_each(|&chip| self.hands[colour][chip] += 1);
                (self.mover, self.due) = (colour, Due::Kill(pile));
            } else {
                self.give_move(mover);
            }
        } else if absent.is_empty() {
            let height = |player: &usize| pile.iter().rposition(|chip| chip == player);
            self.give_move(self.recent.iter().copied().min_by_key(height).unwrap());
        } else {
            self.due = Due::Pass(absent);
        }
    }

    /// The answers, or `None` if the tree has more nodes than `budget`.
    pub fn solve(&self, budget: &mut u32) -> Option<Solved> {
        *budget = budget.checked_sub(1)?;
        let Some(actor) = self.actor() else {
            let winner = self.recent[0];
            return Some(Solved {
                forces: std::array::from_fn(|coalition| coalition >> winner & 1 == 1),
                winners: 1 << winner,
                deciders: 0,
                chances: std::array::from_fn(|player| f64::from(player == winner)),
            });
        };
        let solve = |action| self.after(action).solve(budget);
        let all: Vec<Solved> = self.actions().into_iter().map(solve).collect::<Option<_>>()?;
        let forces = std::array::from_fn(|coalition| match coalition >> actor & 1 {
            1 => all.iter().any(|child| child.forces[coalition]),
            _ => all.iter().all(|child| child.forces[coalition]),
        });
        let can_win = all.iter().any(|child| child.winners == 1 << actor);
        let played = || all.iter().filter(|child| !can_win || child.winners == 1 << actor);
        let winners = played().fold(0, |set, child| set | child.winners);
        let decides = all.iter().any(|child| child.winners != winners);
        let deciders = played().fold(usize::from(decides) << actor, |set, c| set | c.deciders);
        let best = all.iter().map(|child| child.chances[actor]).fold(0.0, f64::max);
        let picked = || all.iter().filter(|child| child.chances[actor] > best - 1e-12);
        let mean =
            |p| picked().map(|c: &Solved| c.chances[p]).sum::<f64>() / picked().count() as f64;
        Some(Solved { forces, winners, deciders, chances: [0, 1, 2, 3].map(mean) })
    }
}

/// Sets of players are bit masks.
pub struct Solved {
    pub forces: [bool; 16],
    pub winners: usize,
    /// Who has choices with different possible winners on an equilibrium path.
    pub deciders: usize,
    pub chances: [f64; 4],
}
