//! The rules and the notation of So Long Sucker.

use std::collections::HashSet;

use parlour::games::so_long_sucker::{
    Action, CHIP_LETTERS, Deals, PLAYER_LETTERS, Position, SoLongSucker,
};
use parlour::{Error, Game, Turn};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::so_long_sucker_model::Model;

pub const DEALS: [Deals; 3] = [Deals::All, Deals::Rescue, Deals::None];

pub fn game(position: &str, deals: Deals) -> SoLongSucker {
    SoLongSucker::new(position.parse().unwrap()).deals(deals)
}

/// Two to four living players, and `chips` of any colours spread over hands and piles.
pub fn random_position(random: &mut ChaCha8Rng, chips: usize) -> Position {
    let mut living = PLAYER_LETTERS.to_vec();
    living.shuffle(random);
    living.truncate(*[2, 3, 3, 4, 4].choose(random).unwrap());
    let mut hands: Vec<String> = living.iter().map(|player| format!("{player}:")).collect();
    let mut piles: Vec<String> = Vec::new();
    for _ in 0..chips {
        let (chip, holder) =
            (*CHIP_LETTERS.choose(random).unwrap(), random.random_range(0..hands.len()));
        let pile = random.random_range(0..=piles.len());
        match (random.random_range(0..5), piles.get_mut(pile)) {
            (0, _) => hands[holder].push(living[holder].to_ascii_lowercase()),
            (1 | 2, _) => hands[holder].push(chip),
            (_, Some(pile)) if !pile.ends_with(chip) => pile.push(chip),
            _ => piles.push(chip.into()),
        }
    }
    let piles = if piles.is_empty() { "-".into() } else { piles.join(",") };
    let (mover, order) = (living.choose(random).unwrap(), String::from_iter(&living));
    format!("{} {piles} {mover} {order}", hands.join(",")).parse().unwrap()
}

fn census(position: &Position) -> [usize; 4] {
    let piled = position.piles().concat();
    [0, 1, 2, 3].map(|colour| {
        let held: usize = (0..4).map(|player| position.hand(player)[colour]).sum();
        held + piled.iter().filter(|&&chip| chip == colour).count()
    })
}

#[test]
fn random_play_follows_the_plain_rules_and_ends_with_one_winner() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for round in 0..900 {
        let deals = DEALS[round % 3];
        let game = match round % 10 {
            0 => SoLongSucker::opening(4, 7).unwrap().deals(deals),
            _ => SoLongSucker::new(random_position(&mut random, round % 31)).deals(deals),
        };
        let (mut state, mut model) = (game.start(), Model::new(game.position(), deals));
        while let Turn::Player(actor) = game.turn(&state) {
            let (position, actions) = (*state.position(), game.actions(&state));
            assert_eq!(Some(actor), model.actor(), "{position}");
            assert_eq!([0, 1, 2, 3].map(|player| position.hand(player)), model.hands);
            assert_eq!((position.piles(), position.mover()), (model.piles.clone(), model.mover));
            assert_eq!(position.recent_placers(), model.recent);
            assert_eq!(actions.len(), model.actions().len(), "{position}");
            assert_eq!(
                HashSet::<Action>::from_iter(actions.clone()),
                model.actions().into_iter().collect()
            );

            let action = *actions.choose(&mut random).unwrap();
            let mut chips = census(&position);
            match action {
                Action::Kill { colour } => chips[colour] -= 1,
                Action::Place { colour, pile: Some(pile) }
                    if model.piles[pile].ends_with(&[colour])
                        && !model.recent.contains(&colour) =>
                {
                    model.piles[pile].iter().chain([&colour]).for_each(|&chip| chips[chip] -= 1);
                }
                _ => {}
            }
            (state, model) = (game.next(&state, &action), model.after(action));
            assert_eq!(census(state.position()), chips, "{position} {action:?}");

            let read: Position = state.position().to_string().parse().unwrap();
            assert_eq!(read.to_string(), state.position().to_string());
            if let Action::Pass { .. } = action {
                assert_eq!(
                    SoLongSucker::new(read).deals(deals).start().position(),
                    state.position()
                );
            }
        }
        assert_eq!(state.position().winner(), Some(model.recent[0]));
        for player in 0..game.players() {
            assert_eq!(
                game.payoff(&state, player).to_f64(),
                f64::from([player] == model.recent[..])
            );
        }
    }
}

#[test]
fn the_game_conforms_and_can_be_stored() {
    for deals in DEALS {
        let game = game("R:r,B:y,Y:y r Y", deals);
        parlour::check(&game).unwrap();
        let stored = serde_json::to_string(&game).unwrap();
        assert_eq!(stored, format!(r#"{{"position":"R:r,B:y,Y:y r Y YRB","deals":"{deals}"}}"#));
        let read: SoLongSucker = serde_json::from_str(&stored).unwrap();
        assert_eq!(read.to_string(), game.to_string());
    }
}

#[test]
fn positions_read_back_as_written() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for chips in (0..=Position::MAX_CHIPS).cycle().take(500) {
        let position = random_position(&mut random, chips);
        assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
    }
}

#[test]
fn positions_are_read_as_people_type_them() {
    let clean: Position = "R:r2y,B:y,Y: ry,b Y YRB".parse().unwrap();
    for text in ["R:ryr,B:y,Y: ry,b Y", "\u{feff} Y:, B:y1, R:yrr\t ry, b  Y GY\r\n"] {
        assert_eq!(text.parse::<Position>().unwrap(), clean, "{text}");
    }
    let opening = SoLongSucker::opening(3, 10).unwrap();
    assert_eq!(opening.position(), &"R:r10,B:b10,Y:y10 - R".parse().unwrap());
}

#[test]
fn a_bad_position_is_refused_at_the_fault() {
    for (text, place, cause) in [
        ("", 1, "found the end"),
        ("R:rx,B:b - R", 4, "'x'"),
        ("r:r,B:b - R", 1, "case matters"),
        ("R:R,B:b - R", 3, "case matters"),
        ("R:r,B:b - r", 11, "case matters"),
        ("R:r,B:b R", 9, "- stands for no piles"),
        ("R:r,B:b - Y", 11, "Yellow, is out"),
        ("R:r,B:b rbb R", 11, "adjacent"),
        ("R:r,B:b rb2 R", 10, "adjacent"),
        ("R:r,R:b - R", 5, "second hand"),
        ("Rr,B:b - R", 2, "':'"),
        ("R:r20,B:b11 - R", 9, "30 chips"),
        ("R:r99999999999999999999999,B: - R", 3, "30 chips"),
        ("R:r,B:b -", 10, "the mover"),
        ("R:r,B:b - RB", 12, "after the mover"),
        ("R:r,B:b - R BB", 14, "twice"),
        ("R:r,B:b - R B R", 15, "four words"),
    ] {
        let error = text.parse::<Position>().unwrap_err();
        assert!(matches!(error, Error::Parse { column, .. } if column == place), "{text}: {error}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
    for (players, chips) in [(1, 3), (5, 3), (2, 0), (4, 8), (2, usize::MAX)] {
        assert!(SoLongSucker::opening(players, chips).is_err());
    }
}

#[test]
fn a_line_is_told_in_words() {
    let game = game("R:r,B:,Y:b y,r Y", Deals::None);
    let line = [
        Action::Place { colour: 1, pile: Some(0) },
        Action::Pass { to: 0 },
        Action::Place { colour: 0, pile: Some(1) },
        Action::Kill { colour: 0 },
        Action::Place { colour: 0, pile: Some(0) },
    ];
    assert_eq!(
        game.narrate(&game.start(), &line),
        [
            "Yellow puts b on pile 1 and passes to Red",
            "Red puts r on pile 2; Red captures 2 chips and kills r",
            "Red puts r on pile 1; Yellow is out; Red is out; Blue wins",
        ]
    );
}
