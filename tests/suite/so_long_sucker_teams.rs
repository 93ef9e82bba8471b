//! The contest of two teams, with its pools, keys and counts, against recursion over the rules.

use std::collections::{BTreeSet, HashMap};

use parlour::game::{Contest, PerfectInformation, PlayerSet};
use parlour::games::so_long_sucker::{
    CHIP_LETTERS, Deals, PLAYER_LETTERS, Position, SoLongSucker, State,
};
use parlour::{Game, Turn};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::so_long_sucker::{DEALS, random_position};

/// A number from the environment asks for a longer run.
fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn set(mask: usize) -> PlayerSet {
    (0..4).filter(|player| mask >> player & 1 == 1).collect()
}

/// Whether the side to choose wins, by the contest's moves.
fn by_moves<C: Contest>(at: &C, known: &mut HashMap<[u64; 2], bool>) -> bool {
    if let Some(&wins) = known.get(&at.key()) {
        return wins;
    }
    let (mut moves, keeps_turn) =
        (Vec::new(), |next: &C| next.coalition_acts() == at.coalition_acts());
    at.moves(&mut moves);
    // Estimates are slow without full optimisation, so they are made only where they can help.
    let told = |next: &C| next.settled().or_else(|| known.get(&next.key()).copied());
    if let Some(&winning) = moves.iter().find(|next| told(next) == Some(keeps_turn(next))) {
        moves = vec![winning];
    }
    moves.retain(|next| told(next) != Some(!keeps_turn(next)));
    moves.sort_by_cached_key(|next| next.promise() * if keeps_turn(next) { -1 } else { 1 });
    let wins = moves
        .iter()
        .any(|next| next.settled().unwrap_or_else(|| by_moves(next, known)) == keeps_turn(next));
    known.insert(at.key(), wins);
    wins
}

/// Tries every action, and compares each position on the way with its contests.
#[derive(Default)]
struct Comparison {
    /// A bit for each coalition that forces a win.
    plain: HashMap<Position, u16>,
    by_key: HashMap<[u64; 2], bool>,
    by_moves: HashMap<[u64; 2], bool>,
    contests: usize,
    counted: usize,
}

impl Comparison {
    fn forces(&mut self, game: &SoLongSucker, state: &State) -> u16 {
        let with = |player: usize| (0..16).map(|mask| (mask >> player & 1) << mask).sum::<u16>();
        let position = state.position();
        let Turn::Player(actor) = game.turn(state) else { return with(position.winner().unwrap()) };
        if let Some(&known) = self.plain.get(position) {
            return known;
        }
        let (mut any, mut all) = (0, u16::MAX);
        for action in game.actions(state) {
            let after = self.forces(game, &game.next(state, &action));
            (any, all) = (any | after, all & after);
        }
        let forces = all | any & with(actor);
        self.plain.insert(*position, forces);
        for mask in (1..16).filter(|&mask| set(mask).is_subset(position.living())) {
            let Some(contest) = game.contest(state, set(mask)) else { continue };
            let wins = (forces >> mask & 1 == 1) == contest.coalition_acts();
            let by_key = *self.by_key.entry(contest.key()).or_insert(wins);
            assert_eq!(by_key, wins, "the key of {position} for {mask}");
            match contest.settled() {
                Some(counted) => assert_eq!(counted, wins, "the count of {position} for {mask}"),
                None => assert_eq!(
                    by_moves(&contest, &mut self.by_moves),
                    wins,
                    "the moves of {position} for {mask}"
                ),
            }
            self.contests += 1;
            self.counted += usize::from(contest.settled().is_some());
        }
        forces
    }

    fn add(&mut self, position: Position, deals: Deals) {
        let game = SoLongSucker::new(position).deals(deals);
        self.forces(&game, &game.start());
    }
}

/// Every way to hold and pile up to `chips` chips, as the hands and then the piles.
fn layouts(players: usize, chips: usize) -> BTreeSet<Vec<String>> {
    let mut all = BTreeSet::from([vec![String::new(); players]]);
    for _ in 0..chips {
        for layout in all.clone() {
            for (place, chip) in
                (0..=layout.len()).flat_map(|place| CHIP_LETTERS.map(|chip| (place, chip)))
            {
                let mut next = layout.clone();
                next.resize(layout.len().max(place + 1), String::new());
                // Hands are sorted, and no pile has two like chips together.
                let last = next[place].chars().last();
                if if place < players { last <= Some(chip) } else { last != Some(chip) } {
                    next[place].push(chip);
                    next[players..].sort();
                    all.insert(next);
                }
            }
        }
    }
    all
}

fn orders(players: PlayerSet) -> Vec<String> {
    let led_by = |first: usize| {
        orders(players - PlayerSet::only(first))
            .into_iter()
            .map(move |rest| format!("{}{rest}", PLAYER_LETTERS[first]))
    };
    if players.is_empty() { vec![String::new()] } else { players.iter().flat_map(led_by).collect() }
}

#[test]
fn contests_agree_with_the_rules_on_every_small_position() {
    DEALS.into_iter().for_each(compare_every_small_position);
}

/// Red is to move. Any other mover is the same, with the table turned.
fn compare_every_small_position(deals: Deals) {
    let (mut comparison, chips) = (Comparison::default(), setting("PARLOUR_CHIPS", 3));
    for living in (3..16).step_by(2).map(set) {
        for layout in layouts(living.len(), chips) {
            let (hands, piles) = layout.split_at(living.len());
            let hands =
                living.iter().zip(hands).map(|(p, hand)| format!("{}:{hand}", PLAYER_LETTERS[p]));
            let hands = hands.collect::<Vec<_>>().join(",");
            let piles = if piles.is_empty() { "-".into() } else { piles.join(",") };
            for order in orders(living) {
                comparison.add(format!("{hands} {piles} R {order}").parse().unwrap(), deals);
            }
        }
    }
    println!("{} contests, {} counted", comparison.contests, comparison.counted);
    assert!(comparison.contests - comparison.counted > 100_000 && comparison.counted > 100_000);
}

#[test]
fn contests_agree_with_the_rules_after_larger_positions() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for _ in 0..setting("PARLOUR_ROUNDS", 12) {
        let mut comparison = Comparison::default();
        comparison.add(random_position(&mut random, 5), Deals::All);
        assert!(comparison.contests > 0);
    }
    // With fewer deals the rules' own recursion goes further. Keys are compared across positions.
    for deals in [Deals::Rescue, Deals::None] {
        let mut comparison = Comparison::default();
        for _ in 0..setting("PARLOUR_ROUNDS", 12) {
            comparison.add(random_position(&mut random, 6), deals);
        }
        assert!(comparison.contests > 1000);
    }
}

/// If every count agrees with the moves from it, and so with counts further on, all are right. This
/// reaches sizes that the rules' own recursion cannot.
#[test]
fn a_count_agrees_with_the_moves_from_it() {
    let (mut random, mut compared) = (ChaCha8Rng::seed_from_u64(8), 0);
    for round in 0..setting("PARLOUR_ROUNDS", 150) * 20 {
        let position = random_position(&mut random, 7 + round % 10);
        let game = SoLongSucker::new(position).deals(DEALS[round % 3]);
        let start = game.start();
        let Some(mut at) = game.contest(&start, set(random.random_range(1..15))) else {
            continue;
        };
        let (mut known, mut moves) = (HashMap::new(), Vec::new());
        // The first count on a line is the narrowest.
        while at.settled().is_none() {
            at.moves(&mut moves);
            at = moves[random.random_range(0..moves.len())];
            moves.clear();
        }
        at.moves(&mut moves);
        if !moves.is_empty() {
            assert_eq!(
                at.settled(),
                Some(by_moves(&at, &mut known)),
                "after {game}, round {round}"
            );
            compared += 1;
        }
    }
    assert!(compared > 1000, "{compared}");
}
