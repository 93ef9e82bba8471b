//! The opening abstraction, which merges the quiet openings.
//!
//! A *quiet opening* is a first action that hardly changes the game, such as a bid that is almost
//! surely true. Each would need a subtree nearly as large as the whole game.
//!
//! If the restricted player opens, those actions are left out. If the restricted player answers,
//! one quiet opening represents them all, and only those answers are allowed that lead to the same
//! state after each. Both cases limit only the restricted player, so the guarantee of that player's
//! strategy holds in the whole game.

use crate::Turn;
use crate::game::public::{Cursor, Defaults, Grouping, Hands, Rules, StateKey, Step};
use crate::strategy::PublicStrategy;

/// The actions that are allowed at the root, and after the representative opening.
pub(crate) struct OpeningAbstraction {
    opening: Cut,
    reply: Option<Reply>,
}

struct Cut {
    is_open: Vec<bool>,
    default: Step,
    /// `false` for each of the mover's hands.
    nobody: Vec<bool>,
}

struct Reply {
    /// The last quiet opening, which represents them all.
    representative: Step,
    cut: Cut,
    /// For each earlier opening, the number that each reply to the representative has after it.
    numbers: Vec<Vec<Option<Step>>>,
}

impl Cut {
    /// The default is the open action that is cheapest to store. `None` if there is none.
    fn new(cursor: &dyn Cursor, is_open: Vec<bool>, hands: usize) -> Option<Self> {
        let open =
            (0..cursor.actions()).filter(|&a| is_open[usize::from(a)] && is_plain(cursor, a));
        let default = open.max_by(|&a, &b| cursor.priority(a).total_cmp(&cursor.priority(b)))?;
        Some(Self { is_open, default, nobody: vec![false; hands] })
    }
}

/// Whether every hand may take the action, and keeps its cards.
fn is_plain(cursor: &dyn Cursor, action: Step) -> bool {
    cursor.legal_hands(action).is_none() && cursor.redeal(action).is_none()
}

impl OpeningAbstraction {
    /// Merges the first `quiet` openings. `None` if there are none, or if the game's openings do
    /// not allow it.
    pub fn new(rules: &dyn Rules, restricted: Option<usize>, quiet: usize) -> Option<Self> {
        let (restricted, mut cursor) = (restricted?, rules.cursor());
        let Turn::Player(opener) = cursor.turn() else { return None };
        let representative =
            Step::try_from(quiet.checked_sub(1)?).ok().filter(|&a| a < cursor.actions())?;
        let is_open =
            |action| action > representative || (action == representative && opener != restricted);
        let is_open = (0..cursor.actions()).map(is_open).collect();
        let opening = Cut::new(&*cursor, is_open, rules.hands(opener).count())?;
        if opener == restricted {
            return Some(Self { opening, reply: None });
        }

        let states =
            (0..=representative).map(|quiet| states_after(&mut *cursor, quiet, restricted));
        let mut states: Vec<_> = states.collect::<Option<_>>()?;
        let model = states.pop()?;
        let numbers: Vec<_> = states.iter().map(|states| match_in_order(&model, states)).collect();
        let is_common = |reply: usize| numbers.iter().all(|numbers| numbers[reply].is_some());
        cursor.push(representative);
        let is_open = (0..model.len()).map(is_common).collect();
        let cut = Cut::new(&*cursor, is_open, rules.hands(restricted).count())?;
        Some(Self { opening, reply: Some(Reply { representative, cut, numbers }) })
    }

    /// The actions that must be stored from the start, because the real game has other defaults.
    pub fn first_path(&self) -> Vec<Step> {
        self.reply.iter().flat_map(|reply| [reply.representative, reply.cut.default]).collect()
    }

    /// Copies the answer to the representative opening to the other quiet openings.
    pub fn complete(&self, strategy: &mut PublicStrategy) {
        let Some(reply) = &self.reply else { return };
        for (opening, numbers) in (0..).zip(&reply.numbers) {
            strategy.copy_reply(reply.representative, opening, numbers);
        }
    }

    fn cut_at(&self, path: &[Step]) -> Option<&Cut> {
        match (path, &self.reply) {
            ([], _) => Some(&self.opening),
            (&[opening], Some(reply)) if opening == reply.representative => Some(&reply.cut),
            _ => None,
        }
    }
}

/// The state after each plain reply of `replier` to `opening`, if it is then that player's turn.
fn states_after(
    cursor: &mut dyn Cursor,
    opening: Step,
    replier: usize,
) -> Option<Vec<Option<StateKey>>> {
    is_plain(cursor, opening).then(|| cursor.push(opening))?;
    (cursor.turn() == Turn::Player(replier)).then_some(())?;
    let replies = 0..cursor.actions();
    let state = |reply| {
        let is_plain = is_plain(cursor, reply);
        cursor.push(reply);
        let key = is_plain.then(|| cursor.key());
        cursor.pop();
        key
    };
    let states = replies.map(state).collect();
    cursor.pop();
    Some(states)
}

/// The index in `states` of each state of `model`. The indices ascend.
fn match_in_order(model: &[Option<StateKey>], states: &[Option<StateKey>]) -> Vec<Option<Step>> {
    let mut next = 0;
    let place = |state: &Option<StateKey>| {
        next += 1 + states[next..].iter().position(|other| other.is_some() && other == state)?;
        Some(next as Step - 1)
    };
    model.iter().map(place).collect()
}

/// Calls `work` with the rules as `abstraction` leaves them.
pub(crate) fn abstracted<T>(
    rules: &dyn Rules,
    abstraction: Option<&OpeningAbstraction>,
    work: impl FnOnce(&dyn Rules) -> T,
) -> T {
    match abstraction {
        Some(abstraction) => work(&Abstracted { whole: rules, abstraction }),
        None => work(rules),
    }
}

/// The rules, or a cursor on them.
struct Abstracted<'g, T> {
    whole: T,
    abstraction: &'g OpeningAbstraction,
}

impl Rules for Abstracted<'_, &dyn Rules> {
    fn players(&self) -> usize {
        self.whole.players()
    }

    fn hands(&self, player: usize) -> Hands<'_> {
        self.whole.hands(player)
    }

    fn constant_sum(&self) -> Option<f64> {
        self.whole.constant_sum()
    }

    fn quiet_openings(&self) -> Vec<usize> {
        Vec::new()
    }

    fn cursor(&self) -> Box<dyn Cursor<'_> + '_> {
        Box::new(Abstracted { whole: self.whole.cursor(), abstraction: self.abstraction })
    }
}

impl<'g> Cursor<'g> for Abstracted<'g, Box<dyn Cursor<'g> + 'g>> {
    fn legal_hands(&self, action: Step) -> Option<&'g [bool]> {
        match self.abstraction.cut_at(self.path()) {
            Some(cut) if !cut.is_open[usize::from(action)] => Some(&cut.nobody),
            _ => self.whole.legal_hands(action),
        }
    }

    fn defaults(&mut self, hands: usize) -> Defaults<'_> {
        match self.abstraction.cut_at(self.path()) {
            Some(cut) => Defaults::Always(cut.default),
            None => self.whole.defaults(hands),
        }
    }

    fn settle(&mut self, except: Option<usize>) -> bool {
        self.abstraction.cut_at(self.path()).is_none() && self.whole.settle(except)
    }

    fn claimed_total(&self) -> Option<usize> {
        None
    }

    fn key(&self) -> StateKey {
        let mut key = self.whole.key();
        key.push(self.abstraction.cut_at(self.path()).is_some().into());
        key
    }

    fn path(&self) -> &[Step] {
        self.whole.path()
    }

    fn push(&mut self, action: Step) {
        self.whole.push(action);
    }

    fn rewind(&mut self, depth: usize) {
        self.whole.rewind(depth);
    }

    fn pop(&mut self) {
        self.whole.pop();
    }

    fn turn(&self) -> Turn {
        self.whole.turn()
    }

    fn actions(&self) -> Step {
        self.whole.actions()
    }

    fn chance(&self, action: Step) -> f64 {
        self.whole.chance(action)
    }

    fn redeal(&self, action: Step) -> Option<&'g [f64]> {
        self.whole.redeal(action)
    }

    fn priority(&self, action: Step) -> f64 {
        self.whole.priority(action)
    }

    fn grouping(&self, player: usize) -> Option<&'g Grouping> {
        self.whole.grouping(player)
    }

    fn showdown(&self, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        self.whole.showdown(player, reach, values);
    }
}
