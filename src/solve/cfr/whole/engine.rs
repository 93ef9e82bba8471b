//! Checks a run now and then, and keeps its answer.

use std::time::{Duration, Instant};

use super::layout::Layout;
use super::recipe::Recipe;
use super::state::{Probabilities, WholeState};
use super::sweep::CompiledRule;
use super::training::Training;
use crate::eval::Rounded;
use crate::limits::unless_stopped;
use crate::solve::engine::{Engine, Iterate, Iterates, Outcome};
use crate::solve::locks::{self, GivenLock};
use crate::solve::options::Options;
use crate::solve::rules::UpdateRule;
use crate::solve::tuning::flat::{
    ATTEMPT_GROWTH, CHEAP_ENDINGS, CHECK_SHARE, FIRST_ATTEMPT, MAX_PREDICTED_SEQUENCES,
    MIN_CHECK_INTERVAL, STEEPEST_FALL,
};
use crate::solve::warm::Start;
use crate::tree::SequenceForm;
use crate::{Algorithm, Bounds, Budget, Error, Evaluation, Game, Profile, Result};

/// The iterations of a schedule if the run has no set length, as in its paper.
const USUAL_SCHEDULE: u64 = 1000;
/// The most by which the iterations grow between two checks.
const LONGEST_SKIP: f64 = 3.0;
/// The iteration from which `eval` is asked at each doubling.
const FIRST_REPORT: u64 = 8 * MIN_CHECK_INTERVAL;

/// What the caller adds to a run, beyond its options.
pub(crate) struct Additions<'a, G: Game> {
    rule: Option<Box<dyn CompiledRule + 'a>>,
    pub locks: Vec<GivenLock<G::View>>,
}

impl<'a, G: Game> Additions<'a, G> {
    pub fn set_rule(&mut self, rule: impl UpdateRule + Clone + 'a) {
        self.rule = Some(Box::new(rule));
    }

    pub fn has_rule(&self) -> bool {
        self.rule.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.rule.is_none() && self.locks.is_empty()
    }

    fn rule(&self) -> Option<Box<dyn CompiledRule + 'a>> {
        self.rule.as_ref().map(|rule| rule.duplicate())
    }
}

impl<G: Game> Default for Additions<'_, G> {
    fn default() -> Self {
        Self { rule: None, locks: Vec::new() }
    }
}

impl<G: Game> Clone for Additions<'_, G> {
    fn clone(&self) -> Self {
        Self { rule: self.rule(), locks: self.locks.clone() }
    }
}

/// The part of an engine that knows no game.
pub(crate) struct Checked<'a> {
    pub training: Training<'a>,
    /// The solver's own figure for the answer in the state.
    gap: f64,
    /// The figures of `eval` for that answer, if it has been asked.
    evaluation: Option<Evaluation>,
    /// Whether the last iteration ended with a check.
    is_checked: bool,
}

impl Checked<'_> {
    /// A new answer with its gap, unless the one in the state stays. Under the predictive rule the
    /// last iterate often converges, and sooner than the average.
    fn challenger(&self) -> Result<Option<(Probabilities, f64)>> {
        let (training, state) = (&self.training, &self.training.state);
        let last = matches!(state.recipe, Recipe::Predictive(_)).then_some(Iterate::Last);
        let mut least = state.best.as_ref().filter(|_| state.recipe.keeps_best()).map(|_| self.gap);
        let mut found = None;
        for iterate in [training.answer()].into_iter().chain(last) {
            let probabilities = training.probabilities(iterate)?;
            let gap = training.gap(&probabilities);
            if least.is_none_or(|least| gap < least) {
                (least, found) = (Some(gap), Some((probabilities, gap)));
            }
        }
        Ok(found)
    }

    /// The target only skips checks, and moves none. So a run that is resumed with a lower target
    /// ends where one run to that target would.
    fn next_check(&self, target: f64) -> u64 {
        let WholeState { age, ref recipe, .. } = self.training.state;
        let after = |age: u64| age + (age / CHECK_SHARE).max(MIN_CHECK_INTERVAL);
        let mut next = after(age);
        if *recipe == Recipe::Blended {
            let fall = STEEPEST_FALL[usize::from(self.training.is_huge())];
            let soonest = age as f64 * (self.gap / target).powf(fall.recip()).min(LONGEST_SKIP);
            while (next as f64) < soonest {
                next = after(next);
            }
        }
        next
    }

    pub fn step(&mut self) {
        self.training.iterate();
        self.is_checked = false;
    }

    /// Runs an iteration. If it ends with a check, returns the gap of the answer.
    pub fn advance(&mut self, target: f64) -> Result<Option<f64>> {
        self.step();
        if self.training.state.age < self.training.state.next_check {
            return Ok(None);
        }
        self.training.make_room();
        if let Some((probabilities, gap)) = self.challenger()? {
            (self.training.state.best, self.gap, self.evaluation) =
                (Some(probabilities), gap, None);
        }
        (self.training.state.next_check, self.is_checked) = (self.next_check(target), true);
        let state = &mut self.training.state;
        let allowed = FIRST_ATTEMPT as f64 * ATTEMPT_GROWTH.powf(state.attempt as f64);
        if state.restarts && state.age as f64 >= allowed {
            state.attempt += 1;
            self.training.start_afresh();
        }
        Ok(Some(self.gap))
    }

    /// The answer now, with its figures if they are at hand.
    pub fn answer(&self) -> Result<(Probabilities, Option<Evaluation>)> {
        Ok(match if self.is_checked { None } else { self.challenger()? } {
            Some((probabilities, _)) => (probabilities, None),
            None => (self.training.state.best.clone().unwrap_or_default(), self.evaluation.clone()),
        })
    }

    /// Starts again, and forgets the answer.
    pub fn reset(&mut self) {
        (self.training.state.best, self.is_checked) = (None, false);
        self.training.start_afresh();
    }

    fn locks(&self) -> usize {
        self.training.state.locked.iter().flatten().filter(|&&is_locked| is_locked).count()
    }

    /// The figures of the game in which the locked sets cannot be changed.
    fn evaluate_locked(&self, probabilities: &[Vec<f64>]) -> Result<Evaluation> {
        let figures = |&[value, best]: &[f64; 2]| {
            (Rounded::new(value, 0.0, 0), Rounded::new(best.max(value), 0.0, 0))
        };
        let (values, best): (Vec<_>, Vec<_>) =
            self.training.responses(probabilities).iter().map(figures).unzip();
        Evaluation::new(&values, &best, None)
    }

    fn variant(&self) -> Option<String> {
        let state = &self.training.state;
        let parts =
            [state.recipe.variant(), state.parameters.describe(), locks::variant(self.locks())];
        parts.into_iter().flatten().reduce(|all, part| format!("{all}; {part}"))
    }
}

pub(crate) struct WholeEngine<'a, G: Game> {
    game: &'a G,
    pub layout: Layout<'a, G>,
    pub run: Checked<'a>,
    is_locked: bool,
    /// `eval` is asked at this gap, and else whenever the iterations pass `next_report`.
    target: f64,
    next_report: u64,
    /// How long the last iteration with a report took.
    check_time: Duration,
}

impl<'a, G: Game> WholeEngine<'a, G> {
    pub fn start(
        game: &'a G,
        layout: Layout<'a, G>,
        options: &Options,
        additions: &Additions<'a, G>,
    ) -> Result<Self> {
        let sequences: usize = layout.decisions().iter().map(|own| own.sequences()).sum();
        let is_duel = layout.duel_sum().is_some();
        let recipe = match (&additions.rule, options.algorithm) {
            (Some(rule), _) => Recipe::Own(rule.name()),
            (_, Algorithm::Auto) if is_duel && sequences > MAX_PREDICTED_SEQUENCES => {
                Recipe::Blended
            }
            (_, Algorithm::Auto) => Recipe::Predictive(0),
            (_, named @ (Algorithm::HsDcfr | Algorithm::HsPcfrPlus)) => {
                let length = options.iterations.or(options.trace.last().copied());
                Recipe::Scheduled(named, length.unwrap_or(USUAL_SCHEDULE))
            }
            (_, named) => Recipe::Published(named),
        };
        let state = WholeState {
            is_public: layout.form().is_none(),
            parameters: options.parameters,
            restarts: recipe.keeps_best() && !is_duel,
            ..WholeState::new(recipe, options.seed, game.players())
        };
        let mut engine = Self::new(game, layout, state, options, additions)?;
        if !additions.locks.is_empty() {
            additions.locks.iter().try_for_each(|lock| engine.lock(lock))?;
            engine.run.reset();
        }
        Ok(engine)
    }

    pub fn resume(
        game: &'a G,
        layout: Layout<'a, G>,
        state: WholeState,
        options: &Options,
        additions: &Additions<'a, G>,
    ) -> Result<Self> {
        if !additions.locks.is_empty() {
            return Err(Error::option("lock", "a resumed run keeps the locks that it has"));
        }
        options.parameters.require_within(&state.parameters)?;
        state.parameters.validate(state.recipe.algorithm())?;
        Self::new(game, layout, state, options, additions)
    }

    fn new(
        game: &'a G,
        layout: Layout<'a, G>,
        state: WholeState,
        options: &Options,
        additions: &Additions<'a, G>,
    ) -> Result<Self> {
        let training =
            Training::new(layout.decisions(), layout.payoffs(), state, additions.rule())?;
        let gap = training.state.best.as_ref().map_or(f64::INFINITY, |best| training.gap(best));
        let mut run = Checked { training, gap, evaluation: None, is_checked: false };
        let target = layout.form().map_or(0.0, |form| options.target_for(form));
        let (is_locked, check_time) = (run.locks() > 0, Duration::ZERO);
        let target = if is_locked || layout.form().is_none() { options.target() } else { target };
        // Under a time limit, the first report tells how much time to keep for the last.
        let waits = run.training.is_huge() && options.limits.time.is_none();
        if waits && run.training.state.age == 0 {
            run.training.state.next_check += MIN_CHECK_INTERVAL;
        }
        let next_report = if waits { FIRST_REPORT } else { 0 };
        Ok(Self { game, layout, run, is_locked, target, next_report, check_time })
    }

    fn lock(&mut self, lock: &GivenLock<G::View>) -> Result<()> {
        let set = self.layout.set_of(self.game, lock.player, &lock.view);
        let actions =
            set.map(|set| self.layout.decisions()[lock.player].sets[set].sequences().len());
        let mix = lock.mix(self.game, actions)?;
        set.into_iter().for_each(|set| self.run.training.lock(lock.player, set, &mix));
        self.is_locked = true;
        Ok(())
    }

    fn figures(&self, probabilities: &[Vec<f64>], budget: &Budget) -> Result<Evaluation> {
        match self.is_locked {
            true => Ok(self.run.evaluate_locked(probabilities)?.shifted(self.layout.shifts())),
            false => self.layout.evaluate(probabilities, budget),
        }
    }

    pub fn state(&self) -> WholeState {
        self.run.training.state.clone()
    }

    pub fn into_state(self) -> WholeState {
        self.run.training.state
    }
}

impl<G: Game> Engine<G> for WholeEngine<'_, G> {
    fn iterations(&self) -> u64 {
        self.run.training.state.iterations
    }

    fn start_from(&mut self, start: &Start<G>, _: &Budget) -> Result<()> {
        let of_player = |player| self.layout.probabilities(self.game, start.profile, player);
        let probabilities = (0..self.game.players()).map(of_player).collect::<Result<_>>()?;
        self.run.training.start_from(probabilities);
        Ok(())
    }

    fn advance(&mut self, _most: u64, budget: &Budget) -> Result<Option<f64>> {
        let started = Instant::now();
        let Some(gap) = self.run.advance(self.target)? else { return Ok(None) };
        let is_cheap = self.layout.form().is_some_and(|form| form.endings.len() <= CHEAP_ENDINGS);
        let ends_soon = self.next_report > 0 && gap <= 2.0 * self.target;
        let is_due = self.iterations() >= self.next_report && !ends_soon;
        if !(is_cheap || gap <= self.target || is_due) {
            return Ok(None);
        }
        self.next_report = (2 * self.iterations()).max(FIRST_REPORT);
        if let (None, Some(best)) = (&self.run.evaluation, &self.run.training.state.best) {
            self.run.evaluation = Some(self.figures(best, budget)?);
            self.check_time = started.elapsed();
        }
        Ok(self.run.evaluation.as_ref().map(Evaluation::nash_conv))
    }

    fn step(&mut self, _: &Budget) -> Result<()> {
        self.run.step();
        Ok(())
    }

    fn iterates(&self) -> Option<&dyn Iterates<G>> {
        Some(self)
    }

    fn is_confirmed(&self) -> bool {
        true
    }

    fn bounds(&self) -> Option<Bounds> {
        self.run.evaluation.as_ref()?.bounds()
    }

    fn flat_form(&self) -> Option<(&SequenceForm, bool)> {
        Some((self.layout.form().filter(|_| !self.is_locked)?, self.run.training.state.restarts))
    }

    fn is_own_choice(&self) -> bool {
        self.run.training.state.recipe.keeps_best()
    }

    fn time_to_finish(&self) -> Duration {
        self.check_time
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let (probabilities, evaluation) = match self.run.answer()? {
            (answer, None) => {
                let evaluation = unless_stopped(self.figures(&answer, budget))?;
                (answer, evaluation)
            }
            known => known,
        };
        let profile = self.layout.profile(probabilities);
        let public_edges = self.layout.form().is_none().then(|| profile.public_actions());
        let algorithm = self.run.training.state.recipe.algorithm();
        let variant = self.run.variant();
        Ok(Outcome { public_edges, variant, ..Outcome::new(profile, evaluation, algorithm) })
    }
}

impl<G: Game> Iterates<G> for WholeEngine<'_, G> {
    fn profile(&self, iterate: Iterate) -> Result<Profile<G>> {
        Ok(self.layout.profile(self.run.training.probabilities(iterate)?))
    }

    fn evaluate(&self, iterate: Iterate, budget: &Budget) -> Result<Evaluation> {
        self.figures(&self.run.training.probabilities(iterate)?, budget)
    }

    fn regrets(&self, player: usize, view: &G::View) -> Option<&[f64]> {
        let set = self.layout.set_of(self.game, player, view)?;
        let sequences = self.layout.decisions()[player].sets[set].sequences();
        Some(&self.run.training.state.learners[player].regrets[sequences])
    }
}
