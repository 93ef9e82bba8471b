//! What a run begins from: nothing, a profile, or an earlier run.

use super::cfr::whole::Additions;
use super::checkpoint::{Checkpoint, FIRST_FLAT_STATE};
use super::choose::{self, RawEngine};
use super::engine::{Outcome, Quality};
use super::finish::optional;
use super::options::Options;
use super::warm::Start;
use super::{Algorithm, Progress, Solution, Summary};
use crate::strategy::Part;
use crate::{Error, Evaluation, Evaluator, Game, Profile, Result, TreeKind};

pub(super) enum Origin<G: Game> {
    Nothing,
    Profile(Profile<G>),
    Run(Box<Solution<G>>),
}

/// What a run has before its engine's next iteration.
pub(super) struct Past<G: Game> {
    /// The iterations that were run before the engine was made.
    pub iterations: u64,
    pub seconds: f64,
    /// Unknown in a run from a file that does not record it.
    pub seed: Option<u64>,
    pub history: Vec<Progress>,
    /// The method that gave the answer so far.
    pub algorithm: Option<Algorithm>,
    /// The NashConv, if it may end the run. Only a regular check does, so that a pause does not
    /// change where a run ends.
    pub nash_conv: Option<f64>,
    pub is_warm: bool,
    /// The profile of a warm start, which stays the answer until the engine has a better one.
    start: Option<(Profile<G>, Evaluation)>,
}

/// The functions that start an engine and that resume one.
type Choice<'a, G, E> = (
    fn(&'a G, &Options, &Additions<'a, G>) -> Result<Box<E>>,
    fn(&'a G, &Options, &Additions<'a, G>, Checkpoint) -> Result<Box<E>>,
);

impl<G: Game> Origin<G> {
    pub fn summary(&self) -> Option<&Summary> {
        match self {
            Self::Run(earlier) => Some(&earlier.summary),
            _ => None,
        }
    }

    /// Whichever engine suits the game and the options.
    pub fn any_engine<'a>(
        self,
        game: &'a G,
        options: &Options,
        additions: &Additions<'a, G>,
    ) -> Result<(choose::AnyEngine<'a, G>, Past<G>)> {
        self.engine(game, options, additions, (choose::start, choose::resume))
    }

    /// An engine whose state can be read as it is.
    pub fn raw_engine<'a>(
        self,
        game: &'a G,
        options: &Options,
        additions: &Additions<'a, G>,
    ) -> Result<(RawEngine<'a, G>, Past<G>)> {
        self.engine(game, options, additions, (choose::start_raw, choose::resume_raw))
    }

    fn engine<'a, E: super::engine::Engine<G> + ?Sized>(
        self,
        game: &'a G,
        options: &Options,
        additions: &Additions<'a, G>,
        (start, resume): Choice<'a, G, E>,
    ) -> Result<(Box<E>, Past<G>)> {
        // A trace and locks ask for the method's own figures, and an answer must fit in a file.
        let judge = |profile: &Profile<G>| {
            let is_code = profile.parts.iter().any(|part| matches!(part, Part::Custom(_)));
            if is_code || !options.trace.is_empty() || !additions.locks.is_empty() {
                return Ok(None);
            }
            optional(Evaluator::new(game).budget(options.budget.clone()).evaluate(profile))
        };
        let warm = |options: &Options, profile: Profile<G>| {
            profile.require_players_of(game)?;
            let (mut engine, found) = (start(game, options, additions)?, judge(&profile)?);
            let from = Start { game, profile: &profile, evaluation: found.as_ref() };
            engine.start_from(&from, &options.budget)?;
            Ok::<_, Error>((engine, Some((profile, found))))
        };
        let mut past = Past::new(options.seed);
        let (engine, profile) = match self {
            Self::Nothing => (start(game, options, additions)?, None),
            Self::Profile(profile) => warm(options, profile)?,
            Self::Run(earlier) => {
                let Solution { profile, summary, history, ends_with_check, checkpoint, .. } =
                    *earlier;
                let (engine, profile) = match checkpoint {
                    None => return Err(Error::unsupported("this solution holds no run to resume")),
                    Some(Checkpoint::Unknown(kind)) => {
                        warm(&successor(options, &summary, kind), profile)?
                    }
                    Some(checkpoint) => {
                        let engine = resume(game, options, additions, checkpoint)?;
                        let found = summary.warm_start.then(|| judge(&profile)).transpose()?;
                        (engine, found.map(|found| (profile, found)))
                    }
                };
                past.iterations = summary.iterations.saturating_sub(engine.iterations());
                (past.seconds, past.seed, past.history) = (summary.seconds, summary.seed, history);
                past.algorithm = Some(summary.algorithm);
                past.nash_conv = summary.nash_conv.filter(|_| ends_with_check);
                (engine, profile)
            }
        };
        past.is_warm = profile.is_some();
        if let Some((profile, Some(evaluation))) = profile {
            past.nash_conv = Some(evaluation.nash_conv());
            past.start = Some((profile, evaluation));
        }
        Ok((engine, past))
    }
}

/// The options with which a run goes on whose solver is gone.
fn successor(options: &Options, earlier: &Summary, kind: u32) -> Options {
    let (tree, algorithm) = match kind {
        FIRST_FLAT_STATE if earlier.algorithm.is_update_rule() => {
            (TreeKind::Flat, earlier.algorithm)
        }
        FIRST_FLAT_STATE => (TreeKind::Flat, Algorithm::Auto),
        _ if earlier.public_edges.is_some() => (TreeKind::Public, Algorithm::Auto),
        _ => (TreeKind::Auto, Algorithm::Auto),
    };
    Options { tree, algorithm, seed: earlier.seed.unwrap_or(0), ..options.clone() }
}

impl<G: Game> Past<G> {
    fn new(seed: u64) -> Self {
        let (history, seed) = (Vec::new(), Some(seed));
        let (algorithm, nash_conv, start) = (None, None, None);
        Self {
            iterations: 0,
            seconds: 0.0,
            seed,
            history,
            algorithm,
            nash_conv,
            is_warm: false,
            start,
        }
    }

    /// The figures of the warm start, if they are better than a NashConv of the engine.
    pub fn better_than(&self, nash_conv: f64) -> Option<&Evaluation> {
        self.start.as_ref().map(|start| &start.1).filter(|start| start.nash_conv() < nash_conv)
    }

    /// The engine's `outcome`, or the warm start if that is still better.
    pub fn best(&self, outcome: Outcome<G>) -> Outcome<G> {
        let own = match &outcome.quality {
            Quality::Exact(own) => own.nash_conv(),
            _ => f64::INFINITY,
        };
        match self.start.clone().filter(|_| self.better_than(own).is_some()) {
            Some((profile, start)) => Outcome { profile, quality: start.into(), ..outcome },
            None => outcome,
        }
    }

    /// Adds what the engine does not know to a summary.
    pub fn sign(&self, summary: &mut Summary) {
        (summary.seed, summary.warm_start) = (self.seed, self.is_warm);
    }
}
