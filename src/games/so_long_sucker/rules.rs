//! The rules: which decisions are legal, and what each one does.

use serde::{Deserialize, Serialize};

use super::piles::Pile;
use super::position::{COLOURS, Phase, Position};
use crate::game::PlayerSet;

/// When prisoners may be killed or given away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Deals {
    /// Whenever the move is given, everyone has a go, the mover last.
    #[default]
    All,
    /// Only a mover with no chip may be given one.
    Rescue,
    /// Never.
    None,
}

crate::names::named!(Deals, "deals");

/// One decision. Colours and players are numbered 0 to 3, and piles from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// End a go at dealing, or decline to rescue the mover.
    EndGo,
    /// Kill a prisoner, or a chip of the pile just captured.
    Kill {
        /// The chip's colour.
        colour: usize,
    },
    /// Give a prisoner away.
    Give {
        /// The chip's colour.
        colour: usize,
        /// Who gets it.
        to: usize,
    },
    /// Place a chip.
    Place {
        /// The chip's colour.
        colour: usize,
        /// The first of any identical piles, or `None` to start a new one.
        pile: Option<usize>,
    },
    /// Give the move to a player.
    Pass {
        /// Who gets it.
        to: usize,
    },
}

impl Position {
    /// Visits the legal actions without allocating.
    #[inline]
    pub(super) fn for_each_action(&self, deals: Deals, mut visit: impl FnMut(Action)) {
        let actor = self.actor();
        match self.phase {
            Phase::Deal(_) => {
                visit(Action::EndGo);
                for colour in self.prisoners(actor).iter() {
                    if deals == Deals::Rescue {
                        visit(Action::Give { colour, to: self.mover() });
                        continue;
                    }
                    visit(Action::Kill { colour });
                    let others = self.living - PlayerSet::only(actor);
                    others.iter().for_each(|to| visit(Action::Give { colour, to }));
                }
            }
            Phase::Place => self.for_each_placing(|colour, pile, _| {
                visit(Action::Place { colour, pile });
            }),
            Phase::Kill(colours) => {
                colours.iter().for_each(|colour| visit(Action::Kill { colour }))
            }
            Phase::Pass(players) => players.iter().for_each(|to| visit(Action::Pass { to })),
            Phase::Given | Phase::Over => {}
        }
    }

    /// Visits each colour in the mover's hand with each different pile, a new one included.
    #[inline]
    pub(super) fn for_each_placing(&self, mut visit: impl FnMut(usize, Option<usize>, Pile)) {
        let held = self.colours_held(self.mover());
        held.iter().for_each(|colour| visit(colour, None, self.piles.vacant()));
        for (index, pile) in self.piles.iter().enumerate() {
            if !self.piles.iter().take(index).any(|earlier| earlier.is_like(pile)) {
                held.iter().for_each(|colour| visit(colour, Some(index), pile));
            }
        }
    }

    /// The position at the next decision after a legal action.
    #[inline]
    pub(super) fn after(mut self, action: Action, deals: Deals) -> Self {
        let actor = self.actor();
        match action {
            Action::EndGo => self.end_go(deals),
            Action::Kill { colour } => {
                self.hands[actor][colour] -= 1;
                match self.phase {
                    Phase::Kill(_) => self.give_move(actor, deals),
                    _ if self.prisoners(actor).is_empty() => self.end_go(deals),
                    _ => {}
                }
            }
            Action::Give { colour, to } => {
                self.hands[actor][colour] -= 1;
                self.hands[to][colour] += 1;
                if deals == Deals::Rescue {
                    self.phase = Phase::Place;
                } else if self.prisoners(actor).is_empty() {
                    self.end_go(deals);
                }
            }
            Action::Place { colour, pile } => self.place(colour, self.pile(pile), deals),
            Action::Pass { to } => self.give_move(to, deals),
        }
        self
    }

    pub(super) fn pile(&self, index: Option<usize>) -> Pile {
        index.and_then(|index| self.piles.iter().nth(index)).unwrap_or(self.piles.vacant())
    }

    #[inline]
    pub(super) fn place(&mut self, colour: usize, pile: Pile, deals: Deals) {
        let mover = self.mover();
        self.hands[mover][colour] -= 1;
        self.recent = self.recent.led_by(mover);
        if pile.top() == Some(colour) {
            return self.capture(colour, pile, deals);
        }
        let (mut absent, mut deepest) = (self.living, mover);
        for chip in self.piles.push(pile, colour).bottom_up().rev() {
            if absent.contains(chip) {
                (absent, deepest) = (absent - PlayerSet::only(chip), chip);
            }
        }
        if absent.is_empty() {
            self.give_move(deepest, deals);
        } else {
            self.phase = Phase::Pass(absent);
        }
    }

    fn capture(&mut self, owner: usize, pile: Pile, deals: Deals) {
        self.piles.remove(pile);
        if !self.living.contains(owner) {
            return self.give_move(self.mover(), deals);
        }
        pile.bottom_up().chain([owner]).for_each(|chip| self.hands[owner][chip] += 1);
        self.mover = owner as u8;
        self.phase = Phase::Kill(pile.bottom_up().collect());
    }

    #[inline]
    pub(super) fn give_move(&mut self, player: usize, deals: Deals) {
        self.mover = player as u8;
        if self.living == PlayerSet::only(player) {
            self.phase = Phase::Over;
        } else if deals == Deals::All || deals == Deals::Rescue && self.is_empty_handed(player) {
            self.offer_go(1, deals);
        } else {
            self.close_deals(deals);
        }
    }

    /// Whether things stand just as if the mover had been given the move a moment ago.
    #[inline]
    pub(super) fn begins_move(&self, deals: Deals) -> bool {
        let mut given = *self;
        given.give_move(self.mover(), deals);
        given == *self
    }

    fn end_go(&mut self, deals: Deals) {
        let seats_after_mover = (self.actor() + COLOURS - 1 - self.mover()) % COLOURS + 1;
        self.offer_go(seats_after_mover + 1, deals);
    }

    /// Finds the next player to deal, `seats` or more after the mover. One who holds no prisoner
    /// has nothing to decide.
    fn offer_go(&mut self, seats: usize, deals: Deals) {
        let mut players = (seats..=COLOURS).map(|seats| (self.mover() + seats) % COLOURS);
        match players.find(|&player| !self.prisoners(player).is_empty()) {
            Some(player) => self.phase = Phase::Deal(player as u8),
            None => self.close_deals(deals),
        }
    }

    #[inline]
    fn close_deals(&mut self, deals: Deals) {
        self.phase = Phase::Place;
        if self.is_empty_handed(self.mover()) {
            self.defeat_mover(deals);
        }
    }

    fn defeat_mover(&mut self, deals: Deals) {
        self.living = self.living - PlayerSet::only(self.mover());
        self.recent = self.recent.without(self.mover());
        let latest = self.recent.iter().next().expect("the last player left is never defeated");
        self.give_move(latest, deals);
    }
}
