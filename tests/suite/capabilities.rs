//! `check` holds each capability to the base trait: on every built-in game, and on wrong ones.

use ndarray::array;
use parlour::formats::gambit::GambitGame;
use parlour::game::{
    DefaultAction, Grouping, Hands, PerfectInformation, Place, PlayerSet, PublicForm, PublicGame,
    Ranking, Stage, StagedForm, StagedGame,
};
use parlour::games::liars_dice::{Match, MatchKind};
use parlour::games::so_long_sucker::Deals;
use parlour::games::{Leduc, LiarsDice, MatrixGame, SevenFields, SoLongSucker};
use parlour::{Error, Game, Number, Profile, Solver, Turn, check, evaluate};

use crate::gambit::BLUFF;
use crate::so_long_sucker::{DEALS, game};

#[track_caller]
fn assert_conforms<G: Game>(game: &G, is_small: bool) {
    assert_eq!(check(game).unwrap().is_complete, is_small);
}

#[test]
fn liars_dice_conforms() {
    let round = |dice: &[usize], faces| LiarsDice::builder().dice(dice.to_vec()).faces(faces);
    assert_conforms(&round(&[2, 1], 3).build().unwrap(), true);
    assert_conforms(&round(&[1, 1, 1], 2).build().unwrap(), true);
    assert_conforms(&round(&[3, 1], 2).reroll(true).build().unwrap(), true);
    assert_conforms(&round(&[5, 5], 6).build().unwrap(), false);
    assert_conforms(&round(&[2, 1, 1], 2).calza(true).build().unwrap(), true);
    let with_calza = Match::builder(MatchKind::Dice).round(round(&[2, 2], 3).calza(true));
    assert_conforms(&with_calza.build().unwrap(), false);
}

#[test]
fn seven_fields_conforms() {
    let table = |budgets: &[usize]| SevenFields::builder().budgets(budgets.to_vec());
    assert_conforms(&table(&[2, 1]).build().unwrap(), true);
    assert_conforms(&table(&[1, 1, 1]).fields(4).teams([0, 1, 0]).build().unwrap(), true);
    assert_conforms(&table(&[9, 9, 9, 9]).build().unwrap(), false);
}

#[test]
fn so_long_sucker_conforms() {
    for deals in DEALS {
        assert_conforms(&game("R:ry,B:y,Y: b Y BRY", deals), true);
    }
    assert_conforms(&SoLongSucker::opening(4, 1).unwrap(), true);
    assert_conforms(&SoLongSucker::opening(4, 7).unwrap(), false);
}

#[test]
fn games_from_tables_and_files_conform() {
    assert_conforms(&MatrixGame::zero_sum(&array![[2, -1], [-1, 1]]).unwrap(), true);
    assert_conforms(&BLUFF.parse::<GambitGame>().unwrap(), true);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    Showdown,
    Prior,
    Turn,
    Legality,
    Locate,
    Default,
    Outcomes,
    WrongSum,
    NoSum,
    NotANumber,
    LostPrior,
    LostChance,
    Doubled,
    OffByOne,
    Ranking,
    Claim,
    FinalPayoffs,
    Score,
    Key,
    CanonicalKey,
    Successors,
    SuccessorsOfASide,
    PlayersLeft,
    Winner,
}

/// A built-in game whose capability has one fault.
struct Wrong<G>(G, Fault);

macro_rules! base_trait_of {
    ($game:ty) => {
        type State = <$game as Game>::State;
        type Action = <$game as Game>::Action;
        type View = <$game as Game>::View;

        fn players(&self) -> usize {
            self.0.players()
        }
        fn start(&self) -> Self::State {
            self.0.start()
        }
        fn turn(&self, state: &Self::State) -> Turn {
            self.0.turn(state)
        }
        fn actions(&self, state: &Self::State) -> Vec<Self::Action> {
            self.0.actions(state)
        }
        fn chances(&self, state: &Self::State) -> Vec<Number> {
            self.0.chances(state)
        }
        fn next(&self, state: &Self::State, action: &Self::Action) -> Self::State {
            self.0.next(state, action)
        }
        fn view(&self, state: &Self::State) -> Self::View {
            self.0.view(state)
        }
        fn payoff(&self, state: &Self::State, player: usize) -> Number {
            self.0.payoff(state, player)
        }
    };
}

#[track_caller]
fn assert_refused<G: Game>(game: &G, cause: &str) {
    let Err(Error::InvalidGame { history, reason, .. }) = check(game) else {
        panic!("nothing found about {cause}")
    };
    assert!(reason.contains(cause) && !history.is_empty(), "{reason} after [{history}]");
}

type Table = <Leduc as PublicGame>::Public;

impl Game for Wrong<Leduc> {
    base_trait_of!(Leduc);

    fn constant_sum(&self) -> Option<f64> {
        (self.1 != Fault::NoSum).then_some(f64::from(self.1 == Fault::WrongSum))
    }

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm::new(self))
    }
}

impl PublicGame for Wrong<Leduc> {
    type Public = Table;

    fn hands(&self, player: usize) -> Hands<'_> {
        match self.1 {
            Fault::Prior => Hands::Dealt(&[0.2, 0.2, 0.2, 0.2, 0.1, 0.1]),
            Fault::LostPrior => Hands::Dealt(&[0.15; 6]),
            _ => self.0.hands(player),
        }
    }
    fn public_start(&self) -> Table {
        self.0.public_start()
    }
    fn public_turn(&self, table: &Table) -> Turn {
        match self.0.public_turn(table) {
            Turn::Player(_) if self.1 == Fault::Turn => Turn::Player(0),
            turn => turn,
        }
    }
    fn public_actions(&self, table: &Table) -> usize {
        self.0.public_actions(table)
    }
    fn public_next(&self, table: &Table, action: usize) -> Table {
        self.0.public_next(table, action)
    }
    fn public_chance(&self, table: &Table, action: usize) -> f64 {
        self.0.public_chance(table, action) * if self.1 == Fault::LostChance { 0.9 } else { 1.0 }
    }
    fn legal_hands(&self, _: &Table, action: usize) -> Option<&[bool]> {
        (self.1 == Fault::Legality && action == 2).then_some(&[true, true, true, true, true, false])
    }
    fn default_action(&self, _: &Table) -> DefaultAction {
        DefaultAction::Always(if self.1 == Fault::Default { 2 } else { 0 })
    }
    fn showdown(&self, table: &Table, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        self.0.showdown(table, player, reach, values);
        // This leaves the values of even play, and of the best responses to it, as they were.
        if self.1 == Fault::Showdown {
            values.reverse();
        } else if self.1 == Fault::NotANumber {
            values[0] = f64::NAN;
        }
    }
    fn ranking(&self, table: &Table, player: usize) -> Option<(&Ranking, [f64; 3])> {
        let (ranking, [win, tie, loss]) = self.0.ranking(table, player)?;
        (self.1 == Fault::Ranking).then_some((ranking, [loss - 1.0, tie, win]))
    }
    fn locate(&self, player: usize, view: &Self::View) -> Option<Place> {
        match self.0.locate(player, view)? {
            Place::Turn { path, hand } if self.1 == Fault::Locate => {
                Some(Place::Turn { path, hand: hand / 2 })
            }
            place => Some(place),
        }
    }
    fn view_at(&self, player: usize, place: &Place) -> Option<(Self::View, Vec<Self::Action>)> {
        self.0.view_at(player, place)
    }
}

#[test]
fn a_wrong_public_form_is_shown_with_a_history() {
    assert_conforms(&Wrong(Leduc::new(), Fault::None), true);
    for (fault, cause) in [
        (Fault::Showdown, "other payoffs or another probability"),
        (Fault::Prior, "other payoffs or another probability"),
        (Fault::Ranking, "the ranking does not give the showdown"),
        (Fault::Turn, "is Player(0), not Player(1)"),
        (Fault::Legality, "2 legal actions, but 3"),
        (Fault::Locate, "does not lead back to the view"),
        (Fault::Default, "the default action 2 is not legal"),
    ] {
        assert_refused(&Wrong(Leduc::new(), fault), cause);
    }
}

#[test]
fn a_faulty_public_form_gives_an_error_and_no_bound() {
    for (fault, cause) in [
        (Fault::WrongSum, "constant_sum says 1"),
        (Fault::NotANumber, "a showdown gives NaN"),
        (Fault::LostPrior, "hands sum to 0.9"),
        (Fault::LostChance, "chance's actions sum to 0."),
    ] {
        let game = Wrong(Leduc::new(), fault);
        let solved = Solver::new(&game).iterations(30).solve().map(drop);
        for found in [solved, evaluate(&game, &Profile::uniform(&game)).map(drop)] {
            let message = found.unwrap_err().to_string();
            assert!(message.starts_with("invalid game") && message.contains(cause), "{message}");
        }
    }
    let game = Wrong(Leduc::new(), Fault::NoSum);
    let refusal = Solver::new(&game).iterations(3).solve().unwrap().bounds().unwrap_err();
    assert!(refusal.to_string().contains("Game::constant_sum"), "{refusal}");
}

impl Game for Wrong<LiarsDice> {
    base_trait_of!(LiarsDice);

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm::new(self))
    }
}

type Bidding = <LiarsDice as PublicGame>::Public;

impl PublicGame for Wrong<LiarsDice> {
    type Public = Bidding;

    fn hands(&self, player: usize) -> Hands<'_> {
        self.0.hands(player)
    }
    fn public_start(&self) -> Bidding {
        self.0.public_start()
    }
    fn public_turn(&self, table: &Bidding) -> Turn {
        self.0.public_turn(table)
    }
    fn public_actions(&self, table: &Bidding) -> usize {
        self.0.public_actions(table)
    }
    fn public_next(&self, table: &Bidding, action: usize) -> Bidding {
        self.0.public_next(table, action)
    }
    fn claimed_total(&self, table: &Bidding) -> Option<usize> {
        self.0.claimed_total(table).filter(|_| self.1 == Fault::Claim).map(|total| total + 1)
    }
    fn grouping(&self, table: &Bidding, player: usize) -> Option<&Grouping> {
        self.0.grouping(table, player)
    }
    fn showdown(&self, table: &Bidding, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        self.0.showdown(table, player, reach, values);
        match self.1 {
            Fault::Doubled => values.iter_mut().for_each(|value| *value *= 2.0),
            Fault::OffByOne => values.rotate_left(1),
            _ => {}
        }
    }
    fn locate(&self, player: usize, view: &Self::View) -> Option<Place> {
        self.0.locate(player, view)
    }
    fn view_at(&self, player: usize, place: &Place) -> Option<(Self::View, Vec<Self::Action>)> {
        self.0.view_at(player, place)
    }
}

#[test]
fn a_wrong_showdown_is_shown_with_its_hands_in_small_and_large_games() {
    for (dice, faces) in [(1, 3), (5, 6)] {
        let game = LiarsDice::builder().dice([dice; 2]).faces(faces).build().unwrap();
        for cause in ["with the hands [", "but the base trait says ["] {
            assert_refused(&Wrong(game.clone(), Fault::OffByOne), cause);
        }
        assert_refused(&Wrong(game, Fault::Doubled), "2.0], but the base trait says [");
    }
}

#[test]
fn a_wrong_claim_is_found_and_does_not_stop_a_solve() {
    let game = Wrong(LiarsDice::builder().dice([2, 2]).faces(3).build().unwrap(), Fault::Claim);
    assert_refused(&game, "claimed_total is");
    assert!(Solver::new(&game).target(0.01).iterations(5000).solve().unwrap().converged());
}

impl Game for Wrong<Match> {
    base_trait_of!(Match);

    fn constant_sum(&self) -> Option<f64> {
        (self.1 == Fault::WrongSum).then_some(0.5)
    }

    fn staged_form(&self) -> Option<StagedForm<'_, Self>> {
        Some(StagedForm::new(self))
    }
}

impl StagedGame for Wrong<Match> {
    type Round = LiarsDice;

    fn first_score(&self) -> u64 {
        self.0.first_score()
    }
    fn stage(&self, score: u64) -> Stage {
        let mut stage = self.0.stage(score);
        match (&mut stage, self.1) {
            (Stage::Round { next, .. }, Fault::Outcomes) => next.reverse(),
            (Stage::Over(payoffs), Fault::FinalPayoffs) => payoffs[0] += 0.5,
            _ => {}
        }
        stage
    }
    fn round(&self, kind: u64, payoffs: &[Vec<f64>], sum: Option<f64>) -> LiarsDice {
        self.0.round(kind, payoffs, sum)
    }
    fn split_view(&self, view: &Self::View) -> (u64, <LiarsDice as Game>::View) {
        let (score, round) = self.0.split_view(view);
        (if self.1 == Fault::Score { self.first_score() } else { score }, round)
    }
    fn join_view(&self, score: u64, view: <LiarsDice as Game>::View) -> Self::View {
        self.0.join_view(score, view)
    }
}

#[test]
fn wrong_stages_are_shown_with_a_history() {
    let of = |faces, limits: [usize; 2], fault| {
        let round = LiarsDice::builder().dice([1, 1]).faces(faces);
        let builder = Match::builder(MatchKind::LastStanding).round(round).limits(limits);
        Wrong(builder.build().unwrap(), fault)
    };
    assert_conforms(&of(2, [1, 2], Fault::None), true);
    assert_refused(&of(2, [1, 2], Fault::Outcomes), "other outcomes");
    assert_refused(&of(6, [3, 3], Fault::Outcomes), "with the hands [");
    let bounds = |fault| Solver::new(&of(2, [1, 2], fault)).iterations(50).solve()?.bounds();
    assert!(bounds(Fault::None).is_ok(), "the sum is found from the final scores");
    assert!(bounds(Fault::WrongSum).unwrap_err().to_string().contains("constant_sum says 0.5"));
    for (faces, limits) in [(2, [1, 2]), (6, [3, 3])] {
        assert_refused(&of(faces, limits, Fault::FinalPayoffs), "no outcome at the score");
        assert_refused(&of(faces, limits, Fault::Score), "in stages");
    }
}

impl Game for Wrong<SoLongSucker> {
    base_trait_of!(SoLongSucker);

    fn perfect_information(
        &self,
    ) -> Option<&impl PerfectInformation<State = Self::State, Action = Self::Action>> {
        Some(self)
    }
}

impl PerfectInformation for Wrong<SoLongSucker> {
    type Key = [u64; 2];

    fn key(&self, state: &Self::State) -> [u64; 2] {
        match self.1 {
            Fault::Key => {
                state.position().hand(0).map(|count| count as u64)[..2].try_into().unwrap()
            }
            _ => self.0.key(state),
        }
    }
    fn canonical_key(&self, state: &Self::State, players: PlayerSet) -> ([u64; 2], PlayerSet) {
        let (key, renumbered) = self.0.canonical_key(state, players);
        (key, if self.1 == Fault::CanonicalKey { PlayerSet::EMPTY } else { renumbered })
    }
    fn winner(&self, state: &Self::State) -> Option<usize> {
        if self.1 == Fault::Winner { Some(0) } else { self.0.winner(state) }
    }
    fn players_left(&self, state: &Self::State) -> PlayerSet {
        let left = self.0.players_left(state);
        let has_chips = |&player: &usize| state.position().hand(player) != [0; 4];
        if self.1 == Fault::PlayersLeft { left.iter().filter(has_chips).collect() } else { left }
    }
    fn successors(&self, state: &Self::State, side: Option<PlayerSet>, out: &mut Vec<Self::State>) {
        let first = out.len();
        self.0.successors(state, side, out);
        if self.1 == Fault::Successors || self.1 == Fault::SuccessorsOfASide && side.is_some() {
            out.truncate(first + 1);
        }
    }
}

#[test]
fn a_wrong_hint_to_the_search_is_shown_with_a_history() {
    let of = |position, fault| Wrong(game(position, Deals::None), fault);
    let (small, large) = ("R:r2,B:b,Y:y - R", "R:r7,B:b7,Y:y7 - R");
    assert_conforms(&of(small, Fault::None), true);
    for (fault, cause) in [
        (Fault::Key, "the key is that of ["),
        (Fault::CanonicalKey, "the canonical key for"),
        (Fault::Successors, "differ on who can win"),
        (Fault::SuccessorsOfASide, "leaves out a move"),
        (Fault::PlayersLeft, "players_left leaves out"),
        (Fault::Winner, "player 0 wins, but"),
    ] {
        for position in [small, large] {
            assert_refused(&of(position, fault), cause);
        }
    }
}

impl Game for Wrong<MatrixGame> {
    base_trait_of!(MatrixGame);

    fn perfect_information(
        &self,
    ) -> Option<&impl PerfectInformation<State = Self::State, Action = Self::Action>> {
        Some(self)
    }
}

impl PerfectInformation for Wrong<MatrixGame> {
    type Key = Option<usize>;

    fn key(&self, choices: &Vec<usize>) -> Option<usize> {
        choices.first().copied()
    }
}

#[test]
fn a_game_with_a_secret_cannot_claim_perfect_information() {
    let pennies = MatrixGame::zero_sum(&array![[2, -1], [-1, 1]]).unwrap();
    assert_refused(&Wrong(pennies, Fault::None), "player 1 cannot tell this state from [0]");
}
