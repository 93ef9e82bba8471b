//! A profile, information set by information set: what is played, and what each action is worth.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::beliefs::Beliefs;
use super::public::states::PublicState;
use super::{Evaluator, TreeKind, flat, public};
use crate::game::public::Step;
use crate::game::{Place, PublicForm};
use crate::strategy::{Part, TabularStrategy};
use crate::tree::{Catalogue, Decisions, Tree};
use crate::{Error, Game, Profile, Result};

/// Beyond this, the lists of histories would dwarf the rest of a study.
const MAX_BELIEF_ENDINGS: usize = 1_000_000;
/// About how many decisions a study lists on the public tree.
const LISTED_DECISIONS: usize = 20_000;

/// What a profile does at one information set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The acting player.
    pub player: usize,
    /// The number of the information set among that player's, as in a strategy list. It is 0
    /// on the public tree, and in a report that has only a sample of the sets.
    #[serde(default)]
    pub infoset: u64,
    /// The label of what they see.
    pub view: String,
    /// The labels of the legal actions.
    pub actions: Vec<String>,
    /// The probability of each action.
    pub probabilities: Vec<f64>,
    /// The player's expected payoff after each action, if all then keep to the profile. `None`
    /// where chance and the other players never lead, since the player can form no belief there.
    pub action_values: Option<Vec<f64>>,
    /// The probability that play comes here.
    pub reach: f64,
    /// Each history of the information set, with its probability given that play comes here. `None`
    /// where there are no `action_values`, on the public tree, and in a game of over a million endings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beliefs: Option<Vec<(String, f64)>>,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |label: &str| label.replace(char::is_control, " ");
        write!(f, "player {} at {}:", self.player, plain(&self.view))?;
        for (index, (action, share)) in self.actions.iter().zip(&self.probabilities).enumerate() {
            let comma = if index == 0 { "" } else { "," };
            write!(f, "{comma} {} {:.1}%", plain(action), share * 100.0)?;
            if let Some(value) = self.action_values.as_ref().and_then(|values| values.get(index)) {
                match value.abs() {
                    1e15.. => write!(f, " (worth {value:+.3e})")?,
                    _ => write!(f, " (worth {value:+.3})")?,
                }
            }
        }
        Ok(())
    }
}

/// Every [`Decision`] of a profile. It prints one a line, and is serialised as their list.
///
/// ```
/// use parlour::{Evaluator, Solver, games::Kuhn};
///
/// let game = Kuhn::new(2)?;
/// let solution = Solver::new(&game).solve()?;
/// let study = Evaluator::new(&game).study(solution.profile())?;
/// assert_eq!(study.decisions().count(), 12);
/// println!("{study}");
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct Study<'a, G: Game> {
    game: &'a G,
    /// Empty on the public tree.
    players: Vec<PlayerStudy<G>>,
    beliefs: Option<Beliefs>,
    /// It is only read, so a panic cannot leave it half changed.
    public: Option<AssertUnwindSafe<PublicStudy<'a, G>>>,
}

struct PublicStudy<'a, G: Game> {
    evaluator: Evaluator<'a, G>,
    profile: Profile<G>,
    likeliest: Vec<(G::View, Decision)>,
}

impl<G: Game> PublicStudy<'_, G> {
    fn decision(&self, player: usize, view: &G::View) -> Option<Decision> {
        let (game, evaluator) = (self.evaluator.game, &self.evaluator);
        let form = game.public_form()?;
        let Place::Turn { path, hand } = (form.locate)(game, player, view)? else { return None };
        let state = evaluator.with_states(&self.profile, |all| all.at(&path, player)).ok()??;
        let actions = evaluator.view_in(&form, &state, hand)?.1;
        Some(public_decision(game, &form, &state, hand, (view, &actions)))
    }
}

fn public_decision<G: Game>(
    game: &G,
    form: &PublicForm<G>,
    state: &PublicState,
    hand: usize,
    (view, actions): (&G::View, &[G::Action]),
) -> Decision {
    let mut cursor = form.rules.cursor();
    state.path.iter().for_each(|&action| cursor.push(action as Step));
    let legal = |all: &Array2<f64>| -> Vec<f64> {
        let is_legal = |action: Step| cursor.legal_hands(action).is_none_or(|legal| legal[hand]);
        (0..).zip(all.row(hand)).filter(|own| is_legal(own.0)).map(|own| *own.1).collect()
    };
    Decision {
        player: state.player,
        infoset: 0,
        view: game.view_label(view),
        actions: actions.iter().map(|action| game.action_label(action)).collect(),
        probabilities: legal(&state.probabilities),
        action_values: Some(legal(&state.values)).filter(|all| !all[0].is_nan()),
        reach: state.hand_reach[hand],
        beliefs: None,
    }
}

/// One player's figures, one for each sequence.
struct PlayerStudy<G: Game> {
    catalogue: Arc<Catalogue<G::View, G::Action>>,
    probabilities: Vec<f64>,
    plan: Vec<f64>,
    /// Counterfactual values.
    values: Vec<f64>,
    /// The probability that chance and the others lead to the sequence's set.
    reach: Vec<f64>,
    /// What the tree has taken off the payoffs.
    shift: f64,
}

impl<G: Game> Study<'_, G> {
    /// The decision of `player` on seeing `view`, if the game has that information set.
    pub fn decision(&self, player: usize, view: &G::View) -> Option<Decision> {
        if let Some(public) = &self.public {
            return public.decision(player, view);
        }
        let set = self.players.get(player)?.catalogue.views.get_index_of(view)?;
        Some(self.describe(player, set))
    }

    /// All decisions with their views, player by player, each after those that lead to it. On the
    /// public tree they are the 20,000 or so of the likeliest public states, in that order.
    pub fn decisions(&self) -> impl Iterator<Item = (&G::View, Decision)> {
        let public = self.public.iter().flat_map(|public| &public.likeliest);
        let flat = self.players.iter().enumerate().flat_map(move |(player, own)| {
            let views = own.catalogue.views.iter().enumerate();
            views.map(move |(set, view)| (view, self.describe(player, set)))
        });
        flat.chain(public.map(|(view, decision)| (view, decision.clone())))
    }

    fn describe(&self, player: usize, index: usize) -> Decision {
        let own = &self.players[player];
        let set = own.catalogue.decisions.sets[index];
        let reach = own.reach[set.sequences().start];
        let values = own.values[set.sequences()].iter().map(|value| value / reach + own.shift);
        let view = &own.catalogue.views[index];
        let number = self.game.presenter().and_then(|presenter| presenter.view_number(view));
        let beliefs = self.beliefs.as_ref().filter(|_| reach > 0.0);
        Decision {
            player,
            infoset: number.unwrap_or(index as u64 + 1),
            beliefs: beliefs.map(|beliefs| beliefs.at(self.game, player, index)),
            view: self.game.view_label(view),
            actions: own
                .catalogue
                .actions(index)
                .iter()
                .map(|a| self.game.action_label(a))
                .collect(),
            probabilities: own.probabilities[set.sequences()].to_vec(),
            action_values: (reach > 0.0).then(|| values.collect()),
            reach: reach * own.plan[set.parent as usize],
        }
    }
}

impl<G: Game> fmt::Display for Study<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.decisions().try_for_each(|(_, decision)| writeln!(f, "{decision}"))
    }
}

impl<G: Game> fmt::Debug for Study<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.decisions().map(|(_, decision)| decision)).finish()
    }
}

impl<G: Game> Serialize for Study<'_, G> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let decisions: Vec<_> = self.decisions().map(|(_, decision)| decision).collect();
        decisions.serialize(serializer)
    }
}

impl<'a, G: Game> Evaluator<'a, G> {
    /// Lists what `profile` does, with the value of each action. Where the flat tree does not fit, it
    /// uses the public tree, and finds a decision when it is asked for.
    pub fn study(&self, profile: &Profile<G>) -> Result<Study<'a, G>> {
        let is_public = self.tree != TreeKind::Flat && self.game.public_form().is_some();
        match (self.tree != TreeKind::Public).then(|| self.study_with(profile, true)) {
            None => self.public_study(profile),
            Some(Err(Error::TooLarge { .. })) if is_public => self.public_study(profile),
            Some(flat) => flat,
        }
    }

    fn public_study(&self, profile: &Profile<G>) -> Result<Study<'a, G>> {
        let (game, form, mut likeliest) = (self.game, PublicForm::of(self.game)?, Vec::new());
        for state in self.with_states(profile, |all| all.likeliest(LISTED_DECISIONS))? {
            for hand in 0..state.hand_reach.len() {
                if let Some((view, actions)) = self.view_in(&form, &state, hand) {
                    let decision = public_decision(game, &form, &state, hand, (&view, &actions));
                    likeliest.push((view, decision));
                }
            }
        }
        let evaluator = Evaluator::new(game).memory(self.budget.memory);
        let public =
            Some(AssertUnwindSafe(PublicStudy { evaluator, profile: profile.clone(), likeliest }));
        Ok(Study { game, players: Vec::new(), beliefs: None, public })
    }

    /// The study on the flat tree, for callers that may have no use for beliefs.
    pub(crate) fn study_with(
        &self,
        profile: &Profile<G>,
        has_beliefs: bool,
    ) -> Result<Study<'a, G>> {
        let mut tree = Tree::compile_within(self.game, &self.budget)?;
        let probabilities = profile.to_sequences(self.game, &tree, &self.budget)?;
        let plans = flat::plans(&tree.form, &probabilities);
        let counterfactual = |tree: &Tree<G>| -> Vec<Vec<f64>> {
            let of_player = |(player, mix): (usize, &Vec<f64>)| {
                let mut values = flat::utilities(&tree.form, &plans, player);
                add_continuations(&tree.form.decisions[player], mix, &mut values);
                values
            };
            probabilities.iter().enumerate().map(of_player).collect()
        };
        let beliefs = (has_beliefs && tree.form.endings.len() <= MAX_BELIEF_ENDINGS)
            .then(|| Beliefs::new(self.game, &tree, &probabilities, &self.budget));
        let values = counterfactual(&tree);
        // Where every ending pays 1, a counterfactual value is a probability.
        tree.form.endings.set_all_payoffs(1.0);
        let reaches = counterfactual(&tree);
        let figures = probabilities.into_iter().zip(plans).zip(values.into_iter().zip(reaches));
        let study = |((catalogue, shift), ((probabilities, plan), (values, reach)))| PlayerStudy {
            catalogue,
            probabilities,
            plan,
            values,
            reach,
            shift,
        };
        Ok(Study {
            game: self.game,
            public: None,
            beliefs: beliefs.transpose()?,
            players: tree
                .catalogues
                .into_iter()
                .zip(tree.form.shifts)
                .zip(figures)
                .map(study)
                .collect(),
        })
    }

    /// `profile`, with `player` playing a pure best response to the others instead. Of equally
    /// good actions the first is taken.
    pub fn best_response(&self, profile: &Profile<G>, player: usize) -> Result<Profile<G>> {
        profile.part(player)?;
        if self.goes_by_stages(profile) {
            return profile.clone().with_part(player, self.staged_response(profile, player)?);
        }
        if let Some(form) = self.public_form_for(profile)? {
            let response = public::with_policies(self.game, &form, profile, |policies| {
                public::require_affordable_against(form.rules, &profile.parts)?;
                public::respond(form.rules, policies, player, &self.budget)
            })?;
            return profile.clone().with_part(player, Part::Public(Arc::new(response)));
        }
        let tree = Tree::compile_within(self.game, &self.budget)?;
        let plans = flat::plans(&tree.form, &profile.to_sequences(self.game, &tree, &self.budget)?);
        let catalogue = tree.catalogues[player].clone();
        let mut values = flat::utilities(&tree.form, &plans, player);
        flat::add_best_continuations(&catalogue.decisions, &mut values);
        let mut probabilities = vec![0.0; values.len()];
        for set in &catalogue.decisions.sets {
            let best = set.sequences().reduce(|a, b| if values[b] > values[a] { b } else { a });
            probabilities[best.unwrap_or_default()] = 1.0;
        }
        let probabilities = catalogue.decisions.normalised(&probabilities);
        profile
            .clone()
            .with_part(player, Part::Table(Arc::new(TabularStrategy { catalogue, probabilities })))
    }
}

/// Adds to each sequence's utility what the player's own `probabilities` make of what follows it.
fn add_continuations(decisions: &Decisions, probabilities: &[f64], utilities: &mut [f64]) {
    for set in decisions.sets.iter().rev() {
        let value: f64 = set.sequences().map(|own| probabilities[own] * utilities[own]).sum();
        utilities[set.parent as usize] += value;
    }
}
