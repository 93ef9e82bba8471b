//! The capability of games whose actions are all public and whose only secrets are hands.

mod cursor;
mod ranking;

pub(crate) use cursor::{Cursor, Defaults, Rules, StateKey, Step, name_actions};
pub use ranking::Ranking;

use super::{Game, Turn};
use crate::{Error, Result};

/// A game in which everyone sees every action, and each player's one secret is a *hand*.
///
/// Its public tree is walked once for all hands, and need not be stored whole, so far larger games
/// can be solved. Hand it over from [`Game::public_form`]; `check` tests that it describes the same
/// game as the base trait.
///
/// Hands and public actions are numbered from 0. The public actions that are legal for a hand must
/// be, in order, the base trait's actions at the matching view.
pub trait PublicGame: Game {
    /// What everyone knows. Histories that lead to one state share work. States are told apart by
    /// all that they feed to a hasher, so derive `Hash`, or hash every field.
    type Public: Clone + Send + std::hash::Hash;

    /// How `player` comes by a hand before the public play begins.
    fn hands(&self, player: usize) -> Hands<'_>;

    /// The public state once all have their hands.
    fn public_start(&self) -> Self::Public;

    /// Who acts.
    fn public_turn(&self, public: &Self::Public) -> Turn;

    /// The number of actions, for all hands together: from 1 to 65,535.
    fn public_actions(&self, public: &Self::Public) -> usize;

    /// The state after an action.
    fn public_next(&self, public: &Self::Public, action: usize) -> Self::Public;

    /// Writes what each of `player`'s hands wins at an ending: the sum, over the others' hands, of
    /// the payoff times the product of their `reach`. Where [`grouping`](Self::grouping) gives
    /// groups, they take the place of hands in both `reach` and `values`.
    ///
    /// Hands are dealt independently. To deal from one deck, weight each combination here by how
    /// much likelier it really is, which is 0 where two players hold the same card. [`Ranking`]
    /// does that for ranked hands, in linear time.
    fn showdown(&self, public: &Self::Public, player: usize, reach: &[&[f64]], values: &mut [f64]);

    /// Where a view lies in the public tree, or `None` if it is no view of this game.
    fn locate(&self, player: usize, view: &Self::View) -> Option<Place>;

    /// The inverse of [`locate`](Self::locate), with the actions there; `None` if the place cannot
    /// occur. It is not asked about places after the player's hand was [redealt](Self::redeal).
    fn view_at(&self, player: usize, place: &Place) -> Option<(Self::View, Vec<Self::Action>)>;

    /// What [`showdown`](Self::showdown) would write, by hands, if the game ended here and every
    /// payoff were 1. A game that deals from one deck gives it so that a
    /// [`Subgame`](crate::Subgame) has its values in payoff units.
    fn deal_weights(
        &self,
        _public: &Self::Public,
        player: usize,
        reach: &[&[f64]],
        weights: &mut [f64],
    ) {
        let others = reach.iter().enumerate().filter(|&(other, _)| other != player);
        weights.fill(others.map(|(_, reach)| reach.iter().sum::<f64>()).product());
    }

    /// At an ending of a duel whose [`showdown`](Self::showdown) is one call of
    /// [`Ranking::showdown`]: the ranking, and what a win, a tie and a loss pay `player`. A solver
    /// then values eight endings of one ranking at a time. It affects speed alone.
    fn ranking(&self, _public: &Self::Public, _player: usize) -> Option<(&Ranking, [f64; 3])> {
        None
    }

    /// The probability of an action of chance. Uniform by default.
    fn public_chance(&self, public: &Self::Public, _action: usize) -> f64 {
        1.0 / self.public_actions(public) as f64
    }

    /// For each of the mover's hands, whether it may take the action; `None` if all may. Every hand
    /// needs a legal action, even one that the earlier actions rule out.
    fn legal_hands(&self, _public: &Self::Public, _action: usize) -> Option<&[bool]> {
        None
    }

    /// If the action replaces the mover's whole hand, the probability of each new hand.
    fn redeal(&self, _public: &Self::Public, _action: usize) -> Option<&[f64]> {
        None
    }

    /// The groups of `player`'s hands that this ending does not tell apart, if that saves work.
    fn grouping(&self, _public: &Self::Public, _player: usize) -> Option<&Grouping> {
        None
    }

    /// What a strategy does outside its stored tree. An action that soon ends play, such as a call,
    /// keeps the exact best response cheap. By default, each hand's first legal action.
    fn default_action(&self, _public: &Self::Public) -> DefaultAction {
        DefaultAction::ByHand
    }

    /// The default action of one hand, where it is [`DefaultAction::ByHand`].
    fn default_action_of(&self, public: &Self::Public, hand: usize) -> usize {
        let is_legal =
            |&action: &usize| self.legal_hands(public, action).is_none_or(|all| all[hand]);
        (0..self.public_actions(public)).find(is_legal).unwrap_or(0)
    }

    /// How eagerly the tree should grow by this action, above 0 and at most 1: about one over the
    /// number of lines that must be stored to play on well after it. It affects speed alone.
    fn priority(&self, _public: &Self::Public, _action: usize) -> f64 {
        1.0
    }

    /// What the rest of the game depends on, if that is less than the public state. Histories with
    /// one summary and the same beliefs are then solved and evaluated once, which pays where many
    /// players are [revealed](Self::revealed) in turn. Give one for every state, or for none.
    ///
    /// States with one summary must agree in the turn, the actions, their legal hands, chances and
    /// defaults, the summary after each, who is revealed, and the showdowns of those who are not.
    /// No summary may be the beginning of a longer one.
    fn summary(&self, _public: &Self::Public) -> Option<Vec<u8>> {
        None
    }

    /// The class of `player`, once an action of their own has shown their whole hand and ended
    /// their turns. The class then stays, and no showdown looks at that hand again. At endings with
    /// one [summary](Self::summary), all revealed players of one class must get the same.
    fn revealed(&self, _public: &Self::Public, _player: usize) -> Option<u64> {
        None
    }

    /// Numbers `n` such that the first `n` opening actions are so safe, and so little of a threat,
    /// that it hardly matters which of them is taken. A solver for two players then stores one
    /// answer to all of them, and goes on to a smaller `n` once that holds it back. It affects
    /// speed alone.
    fn quiet_openings(&self) -> Vec<usize> {
        Vec::new()
    }

    /// At an ending that settles a claim that all players' [groups](Self::grouping) add up to at
    /// least `n`: `n`. A tree that grows then knows how likely each bid is, and tries the plausible
    /// ones first. It affects speed alone.
    fn claimed_total(&self, _public: &Self::Public) -> Option<usize> {
        None
    }
}

/// How a player comes by a hand.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Hands<'a> {
    /// By chance, with these probabilities.
    Dealt(&'a [f64]),
    /// By a secret choice among this many, knowing nothing.
    Chosen(usize),
}

impl Hands<'_> {
    pub(crate) fn count(self) -> usize {
        match self {
            Self::Dealt(prior) => prior.len(),
            Self::Chosen(count) => count,
        }
    }
}

/// What a strategy does outside its stored tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DefaultAction {
    /// This action, whatever the hand.
    Always(usize),
    /// The action that [`PublicGame::default_action_of`] names.
    ByHand,
}

/// An information set, in terms of the public tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The secret choice of a hand.
    Choice,
    /// A turn in the public play.
    Turn {
        /// The public actions so far, those of chance included.
        path: Vec<usize>,
        /// The player's hand.
        hand: usize,
    },
}

/// A partition of a player's hands into groups that an ending does not tell apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grouping {
    of_hand: Vec<u8>,
    groups: usize,
}

impl Grouping {
    /// From the group of each hand. The groups are numbered from 0.
    pub fn new(of_hand: impl IntoIterator<Item = u8>) -> Self {
        let of_hand: Vec<u8> = of_hand.into_iter().collect();
        let groups = of_hand.iter().max().map_or(0, |&last| usize::from(last) + 1);
        Self { of_hand, groups }
    }

    pub(crate) fn groups(&self) -> usize {
        self.groups
    }

    pub(crate) fn of_hand(&self) -> &[u8] {
        &self.of_hand
    }

    /// Identifies the grouping for as long as its game is borrowed.
    pub(crate) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

type ViewAt<G> = fn(&G, usize, &Place) -> Option<(<G as Game>::View, Vec<<G as Game>::Action>)>;

/// A [`PublicGame`], handed over by [`Game::public_form`].
pub struct PublicForm<'a, G: Game> {
    pub(crate) rules: &'a dyn Rules,
    pub(crate) locate: fn(&G, usize, &G::View) -> Option<Place>,
    pub(crate) view_at: ViewAt<G>,
}

impl<'a, G: PublicGame> PublicForm<'a, G> {
    /// Wraps the game.
    pub fn new(game: &'a G) -> Self {
        Self { rules: game, locate: G::locate, view_at: G::view_at }
    }
}

impl<'a, G: Game> PublicForm<'a, G> {
    pub(crate) fn of(game: &'a G) -> Result<Self> {
        game.public_form().ok_or_else(|| {
            Error::unsupported("this game has no public tree; use the flat tree instead")
        })
    }
}

impl<G: Game> std::fmt::Debug for PublicForm<'_, G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PublicForm").finish_non_exhaustive()
    }
}
