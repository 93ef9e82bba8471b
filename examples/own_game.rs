//! Defines a new game, checks it, solves it, and looks at the result.
//!
//! A smuggler has cargo one night in three, and sails or stays in port. A guard who sees the boat
//! sail may search it. Cargo that gets through earns 3, and cargo that is found costs 2. A search
//! of an empty boat costs the guard 2 in damages, and an empty trip costs the smuggler 1.

use parlour::{Algorithm, Evaluator, Game, Number, Solver, Turn};

struct Smuggling;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Move {
    Cargo,
    Empty,
    Sail,
    Stay,
    Search,
    Wave,
}

use Move::*;

impl Game for Smuggling {
    type State = Vec<Move>;
    type Action = Move;
    type View = Vec<Move>;

    fn players(&self) -> usize {
        2
    }

    fn start(&self) -> Vec<Move> {
        Vec::new()
    }

    fn turn(&self, moves: &Vec<Move>) -> Turn {
        match moves[..] {
            [] => Turn::Chance,
            [_] => Turn::Player(0),
            [_, Sail] => Turn::Player(1),
            _ => Turn::Over,
        }
    }

    fn actions(&self, moves: &Vec<Move>) -> Vec<Move> {
        [[Cargo, Empty], [Sail, Stay], [Search, Wave]][moves.len()].to_vec()
    }

    fn chances(&self, _: &Vec<Move>) -> Vec<Number> {
        vec![Number::ratio(1, 3), Number::ratio(2, 3)]
    }

    fn next(&self, moves: &Vec<Move>, action: &Move) -> Vec<Move> {
        [moves.as_slice(), &[*action]].concat()
    }

    /// The smuggler knows the load. The guard sees only the boat.
    fn view(&self, moves: &Vec<Move>) -> Vec<Move> {
        moves[moves.len() - 1..].to_vec()
    }

    fn payoff(&self, moves: &Vec<Move>, player: usize) -> Number {
        let smuggler = match moves[..] {
            [Cargo, Sail, Wave] => 3,
            [Cargo, Sail, Search] => -2,
            [Empty, Sail, Wave] => -1,
            [Empty, Sail, Search] => 2 - 1,
            _ => 0,
        };
        Number::from(if player == 0 { smuggler } else { -smuggler })
    }
}

fn main() -> parlour::Result<()> {
    let game = Smuggling;
    parlour::check(&game)?;

    let solution = Solver::new(&game).target(1e-6).solve()?;
    println!("The smuggler's value lies in {}", solution.bounds()?);
    print!("{}", Evaluator::new(&game).study(solution.profile())?);

    let exact = Solver::new(&game).algorithm(Algorithm::Exact).solve()?;
    println!("It is exactly {}", exact.summary().exact_value.as_deref().unwrap_or("unknown"));
    Ok(())
}
