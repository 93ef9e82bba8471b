//! Plays the games of an arena.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::host::{Host, Knowledge};
use super::lbr::{Mixes, Responder};
use super::luck::{Ledger, Values, entropy};
use crate::game::walk::pick;
use crate::play::player::Seated;
use crate::{Budget, Error, Result, Turn};

pub(super) struct Referee<'h, 'g> {
    host: &'h mut dyn Host<'g>,
    budget: &'h Budget,
    /// For each turn of the seats, the entrant that is each player.
    seatings: Vec<Vec<usize>>,
    /// For each of them, if the game is small enough and luck is taken out.
    values: Vec<Values>,
    keeps_ledgers: bool,
    /// What the local best responses know, for each seating.
    mixes: Vec<Mixes>,
}

impl<'h, 'g> Referee<'h, 'g> {
    pub fn new(host: &'h mut dyn Host<'g>, cuts_luck: bool, budget: &'h Budget) -> Result<Self> {
        let players = host.players();
        let has_lbr = (0..players).any(|entrant| host.knowledge(entrant) == Knowledge::Lbr);
        if has_lbr && host.rounds().is_none() {
            return Err(Error::unsupported(
                "lbr needs a game with public actions and hidden hands",
            ));
        }
        let turned = |by: usize| (0..players).map(|it| (it + players - by) % players).collect();
        let seatings: Vec<Vec<usize>> = (0..players).map(turned).collect();
        let mut values = Vec::new();
        if cuts_luck && Values::is_affordable(host)? {
            for seating in &seatings {
                budget.check()?;
                host.restart()?;
                values.push(Values::new(host, seating)?);
            }
        }
        let keeps_ledgers = cuts_luck && values.is_empty() && host.rounds().is_some();
        let mixes = (0..players).map(|_| Mixes::default()).collect();
        Ok(Self { host, budget, seatings, values, keeps_ledgers, mixes })
    }

    /// What each entrant gets in the game with this number. Games that differ only in the turn of
    /// the seats share their lots.
    pub fn play(&mut self, seed: u64, game: usize) -> Result<Vec<f64>> {
        let Self { host, budget, seatings, values, keeps_ledgers, mixes } = self;
        let (players, turn) = (seatings.len(), game % seatings.len());
        let [mut dice, mut choices] = [0, 1].map(|stream| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(2 * (game / players) as u64 + stream);
            random
        });
        let (seating, mut values, mut total) =
            (&seatings[turn], values.get(turn), vec![0.0; players]);
        let (mut ledger, mut dealt) = (None::<Ledger>, 0.0);
        host.restart()?;
        loop {
            budget.check()?;
            let action = match host.turn() {
                Turn::Over => break,
                Turn::Chance => {
                    let chances = host.numbers();
                    dealt += entropy(&chances);
                    pick(chances.into_iter(), dice.random())
                }
                Turn::Player(player) => {
                    let mut turn = Move { host: &**host, seating, player, mixes: &mut mixes[turn] };
                    let is_placed = *keeps_ledgers || turn.knowledge() == Knowledge::Lbr;
                    let at = is_placed.then(|| host.seated(player)).transpose()?;
                    let mix = turn.mix(at.as_ref())?;
                    let action = pick(mix.iter().copied(), choices.random());
                    if let Some(at) = at.filter(|_| *keeps_ledgers) {
                        let ledger = turn.ledger(&mut ledger, &at, dealt, &mut total);
                        turn.enter(ledger, &at, (&mix, action), &mut total)?;
                    }
                    dealt = 0.0;
                    action
                }
            };
            if let Some(node) = values {
                values = node.children.get(action);
                let changes =
                    node.of_players.iter().zip(values.iter().flat_map(|it| &it.of_players));
                for (total, (before, after)) in
                    total.iter_mut().zip(changes).filter(|_| node.is_known)
                {
                    *total += before - after;
                }
            }
            host.take(action)?;
        }
        let payoffs = host.numbers();
        ledger.into_iter().for_each(|ledger| ledger.close(&payoffs, &mut total));
        let mut of_entrants = vec![0.0; players];
        for (player, &entrant) in seating.iter().enumerate() {
            of_entrants[entrant] = payoffs[player] + total[player];
        }
        Ok(of_entrants)
    }
}

/// A player's turn.
struct Move<'a, 'g> {
    host: &'a dyn Host<'g>,
    seating: &'a [usize],
    player: usize,
    mixes: &'a mut Mixes,
}

impl<'g> Move<'_, 'g> {
    fn knowledge(&self) -> Knowledge {
        self.host.knowledge(self.seating[self.player])
    }

    fn responder<'r>(&'r mut self, at: &'r Seated<'g>) -> Responder<'r, 'g> {
        let Self { host, seating, mixes, .. } = self;
        Responder { host: *host, round: &at.round, seating, seat: at.seat, mixes }
    }

    fn mix(&mut self, at: Option<&Seated<'g>>) -> Result<Vec<f64>> {
        let Some(at) = at.filter(|_| self.knowledge() == Knowledge::Lbr) else {
            return self.host.ask(self.seating[self.player], self.player);
        };
        let Some(hand) = at.hand else { return self.responder(at).choice() };
        let mix = self.responder(at).mix(&at.path)?;
        Ok(at.steps().into_iter().map(|step| mix.chance(step, hand)).collect())
    }

    /// The ledger of the round of `at`. That of an earlier round is closed.
    fn ledger<'l>(
        &self,
        ledger: &'l mut Option<Ledger<'g>>,
        at: &Seated<'g>,
        dealt: f64,
        total: &mut [f64],
    ) -> &'l mut Ledger<'g> {
        let usual = || {
            let share = self.host.constant_sum().unwrap_or(0.0) / self.seating.len() as f64;
            let estimated = self.host.rounds().and_then(|rounds| rounds.values_at(at.round.score));
            estimated.unwrap_or_else(|| vec![share; self.seating.len()])
        };
        if let Some(earlier) =
            ledger.take_if(|it| it.has_ended() || it.round.score != at.round.score)
        {
            earlier.close(&usual(), total);
        }
        ledger.get_or_insert_with(|| Ledger::new(at.round.clone(), dealt, usual()))
    }

    fn enter(
        &mut self,
        ledger: &mut Ledger,
        at: &Seated<'g>,
        (mix, action): (&[f64], usize),
        total: &mut [f64],
    ) -> Result<()> {
        let Some(range) = ledger.range(at.seat, &at.path) else { return Ok(()) };
        let (entrant, knowledge) = (self.seating[self.player], self.knowledge());
        let Some(hand) = at.hand else {
            match knowledge {
                Knowledge::ByRounds => ledger.set_range(at.seat, mix),
                _ => ledger.reveal(at.seat, action),
            }
            return Ok(());
        };
        let of_all = match knowledge {
            Knowledge::ByRounds => self.host.mix(entrant, &at.round, &at.path, range)?,
            Knowledge::Lbr => Some(self.responder(at).mix(&at.path)?),
            _ => None,
        };
        if of_all.is_none() {
            ledger.reveal(at.seat, hand);
        }
        ledger.follow(at.seat, at.steps()[action], of_all.as_deref(), total);
        Ok(())
    }
}
