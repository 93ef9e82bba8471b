//! [`StoredGame`] as a game of its own. A program that takes any built-in game then compiles the
//! solvers once, and not once for each.
//!
//! The public tree is handed over as it is, so only the flat tree and sampling pay for a `match`.

use std::time::Duration;

use serde_json::Value;
use smallbox::SmallBox;
use smallbox::space::S2;

use super::games::{StoredGame, built_in_games};
use crate::formats::gambit::GambitGame;
use crate::game::presentation::{HandPresenter, NamedBot, Presenter, ScorePresenter};
use crate::game::stages::Viewer;
use crate::game::{Place, Presentation, PublicForm, StagedForm};
use crate::games::{self, liars_dice};
use crate::strategy::Part;
use crate::{Error, Game, Number, Profile, Result, Turn};

/// A game that a [`StoredGame`] can hold, with the way between its types and the stored game's.
/// Each method that gives an `Option` gives `None` for a value of another game.
#[doc(hidden)]
pub trait BuiltIn: Game + 'static {
    /// As a state of the stored game.
    fn stored_state(state: Self::State) -> StoredState;
    /// As an action of the stored game.
    fn stored_action(action: Self::Action) -> StoredAction;
    /// As a view of the stored game.
    fn stored_view(view: Self::View) -> StoredView;
    /// As a state of this game.
    fn own_state(state: &StoredState) -> Option<&Self::State>;
    /// As an action of this game.
    fn own_action(action: &StoredAction) -> Option<&Self::Action>;
    /// As a view of this game.
    fn own_view(view: &StoredView) -> Option<&Self::View>;
}

macro_rules! stored_types {
    ($($name:literal => $variant:ident($game:ty) $(, $command:ident in $module:ident)?;)*) => {
        #[derive(Clone)]
        enum AnyState {
            $($variant(<$game as Game>::State),)*
        }

        #[derive(Clone, Debug, PartialEq)]
        enum AnyAction {
            $($variant(<$game as Game>::Action),)*
        }

        /// A flat tree stores a view for each information set, so small ones must stay small.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        enum AnyView {
            $($variant(SmallBox<<$game as Game>::View, S2>),)*
        }

        $(impl BuiltIn for $game {
            fn stored_state(state: Self::State) -> StoredState {
                StoredState(AnyState::$variant(state))
            }

            fn stored_action(action: Self::Action) -> StoredAction {
                StoredAction(AnyAction::$variant(action))
            }

            fn stored_view(view: Self::View) -> StoredView {
                StoredView(AnyView::$variant(SmallBox::new(view)))
            }

            fn own_state(state: &StoredState) -> Option<&Self::State> {
                if let AnyState::$variant(own) = &state.0 { Some(own) } else { None }
            }

            fn own_action(action: &StoredAction) -> Option<&Self::Action> {
                if let AnyAction::$variant(own) = &action.0 { Some(own) } else { None }
            }

            fn own_view(view: &StoredView) -> Option<&Self::View> {
                if let AnyView::$variant(own) = &view.0 { Some(own) } else { None }
            }
        })*

        /// Evaluates `$work` with `$own` as the game that is stored, in a [`Held`].
        macro_rules! with_game {
            ($stored:expr, |$own:ident| $work:expr) => {
                match $stored {
                    $(StoredGame::$variant(game) => {
                        let $own = Held(game);
                        $work
                    })*
                }
            };
        }
    };
}

built_in_games!(stored_types);

/// A point of play in a [`StoredGame`].
#[derive(Clone)]
pub struct StoredState(AnyState);

/// A move in a [`StoredGame`].
#[derive(Clone, Debug, PartialEq)]
pub struct StoredAction(AnyAction);

/// What a player of a [`StoredGame`] sees.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StoredView(AnyView);

const FOREIGN: &str = "a game is given only its own states, actions and views";

/// A built-in game, which takes and gives the stored game's types.
struct Held<'a, G>(&'a G);

type Turned = (StoredView, Vec<StoredAction>);

impl<'a, G: BuiltIn> Held<'a, G> {
    fn state<'s>(&self, state: &'s StoredState) -> &'s G::State {
        G::own_state(state).expect(FOREIGN)
    }

    fn action<'s>(&self, action: &'s StoredAction) -> &'s G::Action {
        G::own_action(action).expect(FOREIGN)
    }

    fn view<'s>(&self, view: &'s StoredView) -> &'s G::View {
        G::own_view(view).expect(FOREIGN)
    }

    fn actions(&self, actions: &[StoredAction]) -> Vec<G::Action> {
        actions.iter().map(|action| self.action(action).clone()).collect()
    }

    fn start(&self) -> StoredState {
        G::stored_state(self.0.start())
    }

    fn legal(&self, state: &StoredState) -> Vec<StoredAction> {
        self.0.actions(self.state(state)).into_iter().map(G::stored_action).collect()
    }

    fn next(&self, state: &StoredState, action: &StoredAction) -> StoredState {
        G::stored_state(self.0.next(self.state(state), self.action(action)))
    }

    fn seen(&self, state: &StoredState) -> StoredView {
        G::stored_view(self.0.view(self.state(state)))
    }

    fn turned((view, actions): (G::View, Vec<G::Action>)) -> Turned {
        (G::stored_view(view), actions.into_iter().map(G::stored_action).collect())
    }

    fn view_label(&self, view: &StoredView) -> String {
        G::own_view(view).map_or_else(|| format!("{view:?}"), |own| self.0.view_label(own))
    }

    fn locate(&self, player: usize, view: &StoredView) -> Option<Place> {
        (self.0.public_form()?.locate)(self.0, player, G::own_view(view)?)
    }

    fn view_at(&self, player: usize, place: &Place) -> Option<Turned> {
        (self.0.public_form()?.view_at)(self.0, player, place).map(Self::turned)
    }

    fn locate_in_round(
        &self,
        player: usize,
        view: &StoredView,
    ) -> Option<crate::game::stages::Located> {
        (self.0.staged_form()?.locate)(self.0, player, G::own_view(view)?)
    }

    fn viewer(&self, score: u64) -> Viewer<'a, StoredGame> {
        let viewer = self.0.staged_form().map(|form| (form.viewer)(self.0, score));
        Box::new(move |seat, place| viewer.as_ref()?(seat, place).map(Self::turned))
    }

    fn presenter(&self) -> Presentation<'a, G> {
        self.0.presenter().expect("every built-in game has a presenter")
    }

    fn read_situation(
        &self,
        score: Option<u64>,
        hand: &str,
        history: &str,
    ) -> Result<(usize, StoredView, Vec<StoredAction>)> {
        let (player, view, actions) = self.presenter().read_situation(score, hand, history)?;
        let (view, actions) = Self::turned((view, actions));
        Ok((player, view, actions))
    }

    #[allow(clippy::type_complexity, reason = "it is the trait's signature")]
    fn average_over_earlier_hands(
        &self,
        (player, path, hand): (usize, &[usize], usize),
        ask: &dyn Fn(&StoredView, &[StoredAction]) -> Result<Vec<f64>>,
    ) -> Result<Option<Vec<f64>>> {
        self.presenter().average_over_earlier_hands(player, path, hand, &|view, actions| {
            let (view, actions) = Self::turned((view.clone(), actions.to_vec()));
            ask(&view, &actions)
        })
    }

    fn picture(
        &self,
        state: &StoredState,
        taken: &[(Turn, StoredAction)],
        viewer: Option<usize>,
    ) -> Option<Value> {
        let own = taken.iter().map(|(turn, action)| (*turn, self.action(action).clone()));
        self.presenter().picture(self.state(state), &own.collect::<Vec<_>>(), viewer)
    }

    fn bots(&self, think: Duration) -> Vec<NamedBot<'a, StoredView, StoredAction>> {
        let stored = |(name, bot): NamedBot<'a, G::View, G::Action>| {
            let own = Held(self.0);
            let ask = move |player, view: &StoredView, actions: &[StoredAction]| {
                bot(player, own.view(view), &own.actions(actions))
            };
            (name, Box::new(ask) as _)
        };
        self.presenter().bots(think).into_iter().map(stored).collect()
    }
}

/// It has no [`perfect_information`](Game::perfect_information): search the game that it holds.
impl Game for StoredGame {
    type State = StoredState;
    type Action = StoredAction;
    type View = StoredView;

    fn players(&self) -> usize {
        with_game!(self, |own| own.0.players())
    }

    fn start(&self) -> StoredState {
        with_game!(self, |own| own.start())
    }

    fn turn(&self, state: &StoredState) -> Turn {
        with_game!(self, |own| own.0.turn(own.state(state)))
    }

    fn actions(&self, state: &StoredState) -> Vec<StoredAction> {
        with_game!(self, |own| own.legal(state))
    }

    fn next(&self, state: &StoredState, action: &StoredAction) -> StoredState {
        with_game!(self, |own| own.next(state, action))
    }

    fn view(&self, state: &StoredState) -> StoredView {
        with_game!(self, |own| own.seen(state))
    }

    fn payoff(&self, state: &StoredState, player: usize) -> Number {
        with_game!(self, |own| own.0.payoff(own.state(state), player))
    }

    fn chances(&self, state: &StoredState) -> Vec<Number> {
        with_game!(self, |own| own.0.chances(own.state(state)))
    }

    fn action_label(&self, action: &StoredAction) -> String {
        with_game!(self, |own| own.0.action_label(own.action(action)))
    }

    fn view_label(&self, view: &StoredView) -> String {
        with_game!(self, |own| own.view_label(view))
    }

    fn constant_sum(&self) -> Option<f64> {
        with_game!(self, |own| own.0.constant_sum())
    }

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm {
            rules: with_game!(self, |own| own.0.public_form()?.rules),
            locate: |game, player, view| with_game!(game, |own| own.locate(player, view)),
            view_at: |game, player, place| with_game!(game, |own| own.view_at(player, place)),
        })
    }

    fn staged_form(&self) -> Option<StagedForm<'_, Self>> {
        Some(StagedForm {
            stages: with_game!(self, |own| own.0.staged_form()?.stages),
            locate: |game, player, view| with_game!(game, |own| own.locate_in_round(player, view)),
            viewer: |game, score| with_game!(game, |own| own.viewer(score)),
        })
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide the game's own method")]
impl Presenter<StoredState, StoredAction, StoredView> for StoredGame {
    fn title(&self) -> String {
        with_game!(self, |own| own.presenter().title())
    }

    fn player_name(&self, player: usize) -> String {
        with_game!(self, |own| own.presenter().player_name(player))
    }

    fn given_name(&self, player: usize) -> Option<String> {
        with_game!(self, |own| own.presenter().given_name(player))
    }

    fn view_number(&self, view: &StoredView) -> Option<u64> {
        with_game!(self, |own| own.presenter().view_number(own.view(view)))
    }

    fn read_situation(
        &self,
        score: Option<u64>,
        hand: &str,
        history: &str,
    ) -> Result<(usize, StoredView, Vec<StoredAction>)> {
        with_game!(self, |own| own.read_situation(score, hand, history))
    }

    fn read_action(&self, text: &str) -> Option<String> {
        with_game!(self, |own| own.presenter().read_action(text))
    }

    fn action_names(&self, actions: &[StoredAction]) -> Option<Vec<String>> {
        with_game!(self, |own| own.presenter().action_names(&own.actions(actions)))
    }

    fn typed_view_label(&self, view: &StoredView) -> Option<String> {
        with_game!(self, |own| own.presenter().typed_view_label(own.view(view)))
    }

    fn hand_presenter(&self) -> Option<&dyn HandPresenter> {
        with_game!(self, |own| own.presenter().hand_presenter())
    }

    fn score_presenter(&self) -> Option<&dyn ScorePresenter> {
        with_game!(self, |own| own.presenter().score_presenter())
    }

    fn average_over_earlier_hands(
        &self,
        player: usize,
        path: &[usize],
        hand: usize,
        ask: &dyn Fn(&StoredView, &[StoredAction]) -> Result<Vec<f64>>,
    ) -> Result<Option<Vec<f64>>> {
        with_game!(self, |own| own.average_over_earlier_hands((player, path, hand), ask))
    }

    fn bots(&self, think: Duration) -> Vec<NamedBot<'_, StoredView, StoredAction>> {
        with_game!(self, |own| own.bots(think))
    }

    fn playable(&self) -> Option<Vec<usize>> {
        with_game!(self, |own| own.presenter().playable())
    }

    fn skips_forced_moves(&self) -> bool {
        with_game!(self, |own| own.presenter().skips_forced_moves())
    }

    fn scene(&self, view: &StoredView) -> Option<String> {
        with_game!(self, |own| own.presenter().scene(own.view(view)))
    }

    fn options(&self, actions: &[StoredAction]) -> Option<String> {
        with_game!(self, |own| own.presenter().options(&own.actions(actions)))
    }

    fn tell(&self, state: &StoredState, action: &StoredAction, person: usize) -> String {
        with_game!(self, |own| own.presenter().tell(own.state(state), own.action(action), person))
    }

    fn ending(&self, state: &StoredState) -> Option<String> {
        with_game!(self, |own| own.presenter().ending(own.state(state)))
    }

    fn needs_solve(&self) -> bool {
        with_game!(self, |own| own.presenter().needs_solve())
    }

    fn score(&self, state: &StoredState) -> Option<u64> {
        with_game!(self, |own| own.presenter().score(own.state(state)))
    }

    fn picture(
        &self,
        state: &StoredState,
        taken: &[(Turn, StoredAction)],
        viewer: Option<usize>,
    ) -> Option<Value> {
        with_game!(self, |own| own.picture(state, taken, viewer))
    }
}

impl Profile<StoredGame> {
    /// This profile of `stored`, for the game of type `G` that it holds.
    #[doc(hidden)]
    pub fn of_game<G: BuiltIn>(&self, stored: &StoredGame) -> Result<Profile<G>> {
        if G::own_state(&stored.start()).is_none() {
            return Err(Error::strategy("it belongs to another game"));
        }
        let part = |(player, part): (usize, &Part<StoredGame>)| match part {
            Part::Uniform => Part::Uniform,
            Part::Public(strategy) => Part::Public(strategy.clone()),
            Part::Staged(strategy) => Part::Staged(strategy.clone()),
            _ => {
                let (profile, stored) = (self.clone(), stored.clone());
                // A fault leaves no probabilities, which every caller refuses.
                Part::Custom(std::sync::Arc::new(move |view: &G::View, actions: &[G::Action]| {
                    let (view, actions) = Held::<G>::turned((view.clone(), actions.to_vec()));
                    profile.probabilities(&stored, player, &view, &actions).unwrap_or_default()
                }))
            }
        };
        Ok(Profile { parts: self.parts.iter().enumerate().map(part).collect() })
    }
}
