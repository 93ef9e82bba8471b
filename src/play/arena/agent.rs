//! Players that the arena knows only by their answers, and outside programs among them.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use crate::{Error, Result};

/// How long a program may take over one answer, unless it is given another limit.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long it may take to end once its input has.
const FAREWELL: Duration = Duration::from_secs(1);
const LONGEST_ANSWER: u64 = 1 << 22;
/// How far from 1 the probabilities of an answer may sum, as rounded ones do.
const SUM_TOLERANCE: f64 = 1e-3;

/// A turn, in words. A [`Program`] gets it as one line of JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// The player to act.
    pub player: usize,
    /// The label of what they see.
    pub view: String,
    /// The labels of the legal actions.
    pub actions: Vec<String>,
    /// True if no move is made: a local best response asks what the player would do.
    pub hypothetical: bool,
}

/// What an [`Agent`] does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// The action with this label.
    Action(String),
    /// The action at this place in the list, from 0.
    Index(usize),
    /// A probability for each action. The arena draws one.
    Probabilities(Vec<f64>),
    /// The same by label. Actions that are left out get 0.
    ByLabel(Vec<(String, f64)>),
}

/// A player that the arena treats as a black box. It may remember, and draw its own lots.
pub trait Agent {
    /// Its move, or its mix.
    fn answer(&mut self, question: &Question) -> Result<Answer>;
}

impl<F: FnMut(&Question) -> Result<Answer>> Agent for F {
    fn answer(&mut self, question: &Question) -> Result<Answer> {
        self(question)
    }
}

impl Answer {
    /// Reads `{"action": ...}` with a label or an index, `{"probabilities": ...}` with a list or
    /// an object by label, or any of those four values alone.
    pub fn from_json(text: &str) -> Result<Self> {
        let read = || {
            let whole: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
            Some(match whole.get("probabilities").or(whole.get("action")).unwrap_or(&whole) {
                Value::String(label) => Self::Action(label.clone()),
                Value::Number(index) => Self::Index(index.as_u64()?.try_into().ok()?),
                Value::Array(all) => {
                    Self::Probabilities(all.iter().map(Value::as_f64).collect::<Option<_>>()?)
                }
                Value::Object(all) => {
                    let pairs = all.iter().map(|(label, p)| Some((label.clone(), p.as_f64()?)));
                    Self::ByLabel(pairs.collect::<Option<_>>()?)
                }
                _ => return None,
            })
        };
        read().ok_or_else(|| {
            let start: String = text.trim().chars().take(60).collect();
            Error::strategy(format!(
                r#"{start:?} is no answer such as {{"action": "call"}} or {{"probabilities": [1, 0]}}"#
            ))
        })
    }

    /// A probability for each of the actions with these `labels`.
    pub(super) fn mix(self, labels: &[String]) -> Result<Vec<f64>> {
        let illegal = |action: String| Error::strategy(format!("{action} is not a legal action"));
        let pairs = match self {
            Self::Probabilities(mix) => return checked(mix, labels.len()),
            Self::Index(index) if index >= labels.len() => return Err(illegal(index.to_string())),
            Self::Index(index) => {
                return Ok((0..labels.len()).map(|it| f64::from(it == index)).collect());
            }
            Self::Action(label) => vec![(label, 1.0)],
            Self::ByLabel(pairs) => pairs,
        };
        let places: FxHashMap<_, _> =
            labels.iter().enumerate().rev().map(|(place, label)| (label, place)).collect();
        let mut mix = vec![0.0; labels.len()];
        for (label, probability) in pairs {
            mix[*places.get(&label).ok_or_else(|| illegal(format!("{label:?}")))?] += probability;
        }
        checked(mix, labels.len())
    }
}

/// The mix, scaled to sum to 1, if it is a distribution over so many `actions`.
pub(super) fn checked(mix: Vec<f64>, actions: usize) -> Result<Vec<f64>> {
    let (given, total) = (mix.len(), mix.iter().sum::<f64>());
    if given != actions {
        Err(Error::strategy(format!("{given} probabilities for {actions} actions")))
    } else if let Some(bad) = mix.iter().find(|p| p.is_nan() || **p < 0.0) {
        Err(Error::strategy(format!("{bad} is no probability")))
    } else if (total - 1.0).abs() > SUM_TOLERANCE {
        Err(Error::strategy(format!("the probabilities sum to {total}, not 1")))
    } else if total == 1.0 {
        Ok(mix)
    } else {
        Ok(mix.into_iter().map(|probability| probability / total).collect())
    }
}

/// An outside program that reads a [`Question`] on each line, and writes an
/// [answer](Answer::from_json) on a line. Its input ends when it is dropped.
#[derive(Debug)]
pub struct Program {
    child: Child,
    questions: Option<Sender<String>>,
    answers: Receiver<io::Result<String>>,
    patience: Duration,
}

impl Program {
    /// Starts a command line in the system's shell. It shares this process's standard error.
    pub fn start(command: &str) -> Result<Self> {
        let [shell, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
        let mut child = (Command::new(shell).args([flag, command]))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|source| Error::Io { path: shell.into(), source })?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((questions, asked), (answered, answers)) =
            (mpsc::channel::<String>(), mpsc::channel());
        // A thread waits on the pipes, so that a program that hangs can be given up.
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            for question in asked {
                let mut line = String::new();
                let done = (input.write_all(question.as_bytes()))
                    .and_then(|()| (&mut output).take(LONGEST_ANSWER).read_line(&mut line));
                drop(answered.send(done.map(|_| line)));
            }
        });
        Ok(Self { child, questions: Some(questions), answers, patience: PATIENCE })
    }

    /// The longest wait for one answer: 30 seconds by default.
    pub fn patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }
}

impl Agent for Program {
    fn answer(&mut self, question: &Question) -> Result<Answer> {
        let line = serde_json::to_string(question).map_err(|it| Error::strategy(it.to_string()))?;
        self.questions.iter().for_each(|questions| drop(questions.send(format!("{line}\n"))));
        Err(Error::strategy(match self.answers.recv_timeout(self.patience) {
            Ok(Ok(line)) if !line.is_empty() => return Answer::from_json(&line),
            Ok(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => error.to_string(),
            Err(RecvTimeoutError::Timeout) => {
                format!("no answer came in {:?}; does the program flush its output?", self.patience)
            }
            _ => "the program ended without an answer".into(),
        }))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let asked = Instant::now();
        self.questions = None;
        while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < FAREWELL {
            std::thread::sleep(Duration::from_millis(2));
        }
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}
