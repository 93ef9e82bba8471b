//! `check` passes sound games, and shows where a faulty one goes wrong.

use std::sync::atomic::{AtomicI32, Ordering};

use parlour::games::{Kuhn, Leduc};
use parlour::{Game, Number, Turn, check};

use crate::sampling::{Padded, VAST};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Chances,
    Actions,
    Repeats,
    Stuck,
    Stranger,
    Sum,
    Impure,
}

/// Chance, player 0 and then chance again, `tosses` times, pick 0 or 1. Faults lie after a first 1.
struct Faulty {
    fault: Fault,
    tosses: usize,
    calls: AtomicI32,
}

impl Faulty {
    fn has(&self, fault: Fault, state: &[u8]) -> bool {
        self.fault == fault && state.first() == Some(&1)
    }
}

impl Game for Faulty {
    type State = Vec<u8>;
    type Action = u8;
    type View = ();

    fn players(&self) -> usize {
        1
    }

    fn start(&self) -> Vec<u8> {
        vec![]
    }

    fn turn(&self, state: &Vec<u8>) -> Turn {
        match state.len() {
            1 => Turn::Player(self.has(Fault::Stranger, state).into()),
            moves if moves < 2 + self.tosses => Turn::Chance,
            _ => Turn::Over,
        }
    }

    fn actions(&self, state: &Vec<u8>) -> Vec<u8> {
        match state.len() {
            1 if self.has(Fault::Actions, state) => vec![1, 0],
            1 if self.fault == Fault::Repeats => vec![1, 1],
            1 if self.has(Fault::Stuck, state) => vec![],
            _ => vec![0, 1],
        }
    }

    fn chances(&self, state: &Vec<u8>) -> Vec<Number> {
        vec![0.5.into(), if self.has(Fault::Chances, state) { 0.25 } else { 0.5 }.into()]
    }

    fn next(&self, state: &Vec<u8>, &action: &u8) -> Vec<u8> {
        state.iter().copied().chain([action]).collect()
    }

    fn view(&self, _: &Vec<u8>) {}

    fn payoff(&self, state: &Vec<u8>, _: usize) -> Number {
        match self.has(Fault::Impure, state) {
            true => self.calls.fetch_add(1, Ordering::Relaxed).into(),
            false => i32::from(self.has(Fault::Sum, state)).into(),
        }
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(0.0)
    }
}

#[test]
fn sound_games_pass() {
    let kuhn = check(&Kuhn::new(2).unwrap()).unwrap();
    assert_eq!((kuhn.histories, kuhn.is_complete), (58, true));
    assert!(check(&Leduc::new()).unwrap().is_complete);
    assert!(!check(&VAST).unwrap().is_complete);
}

#[test]
fn each_fault_is_shown_with_its_history_in_small_and_large_games() {
    let faults = [
        (Fault::Chances, "sum to 0.75, not 1, after the history [1, "),
        (Fault::Actions, "actions"),
        (Fault::Repeats, "the action 1 is listed twice, after the history ["),
        (Fault::Stuck, "after the history [1]"),
        (Fault::Stranger, "player 1"),
        (Fault::Sum, "sum to 1, but constant_sum says 0, after the history [1, "),
        (Fault::Impure, "two answers about one state, after the history [1, "),
    ];
    for (fault, expected) in faults {
        // With 15, the fault comes after the compiler's first batches.
        for tosses in [1, 15, 40] {
            let message =
                check(&Faulty { fault, tosses, calls: 0.into() }).unwrap_err().to_string();
            assert!(message.starts_with("invalid game") && message.contains(expected), "{message}");
        }
    }
    for tosses in [1, 15, 40] {
        let message = check(&Padded { tosses, forgetful: true }).unwrap_err().to_string();
        assert!(message.starts_with("imperfect recall: player 0"), "{message}");
    }
}
