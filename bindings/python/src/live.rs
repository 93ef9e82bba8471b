//! A game whose rules stay in Python, so that it can be sampled without a walk of its tree.
//!
//! The Python code keeps an exception of the rules, and raises it when the call has ended. Here the
//! game then ends with payoffs that are no numbers, which stops any solver.

use std::sync::Arc;

use parlour::game::Presentation;
use parlour::game::presentation::Presenter;
use parlour::{Game, Number, Turn};
use pyo3::prelude::*;

/// In place of a player's number.
const CHANCE: i64 = -1;

pub struct Live {
    /// A `parlour._live.Stepper`.
    pub stepper: Py<PyAny>,
    pub title: String,
    pub players: usize,
}

/// A node, with all that can be asked of it. One call into Python gives it all.
#[derive(FromPyObject)]
pub struct Node(Py<PyAny>, i64, String, Vec<u32>, Vec<f64>);

impl Live {
    fn node(
        &self,
        call: impl for<'py> FnOnce(&Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>>,
    ) -> Arc<Node> {
        Python::attach(|py| {
            let failed = |_| {
                Node(py.None(), CHANCE, String::new(), Vec::new(), vec![f64::NAN; self.players])
            };
            Arc::new(
                call(self.stepper.bind(py)).and_then(|node| node.extract()).unwrap_or_else(failed),
            )
        })
    }
}

impl Game for Live {
    type State = Arc<Node>;
    /// The number that the stepper has given it.
    type Action = u32;
    type View = String;

    fn players(&self) -> usize {
        self.players
    }

    fn start(&self) -> Arc<Node> {
        self.node(|stepper| stepper.call_method0("start"))
    }

    fn turn(&self, node: &Arc<Node>) -> Turn {
        match **node {
            Node(_, _, _, ref actions, _) if actions.is_empty() => Turn::Over,
            Node(_, CHANCE, ..) => Turn::Chance,
            Node(_, player, ..) => Turn::Player(player as usize),
        }
    }

    fn actions(&self, node: &Arc<Node>) -> Vec<u32> {
        node.3.clone()
    }

    fn next(&self, node: &Arc<Node>, action: &u32) -> Arc<Node> {
        let index = node.3.iter().position(|legal| legal == action);
        self.node(|stepper| stepper.call_method1("next", (&node.0, index)))
    }

    fn view(&self, node: &Arc<Node>) -> String {
        node.2.clone()
    }

    fn payoff(&self, node: &Arc<Node>, player: usize) -> Number {
        node.4.get(player).copied().unwrap_or(f64::NAN).into()
    }

    fn chances(&self, node: &Arc<Node>) -> Vec<Number> {
        node.4.iter().copied().map(Number::from).collect()
    }

    fn action_label(&self, action: &u32) -> String {
        let ask = |py: Python| self.stepper.bind(py).call_method1("label", (action,))?.extract();
        Python::attach(ask).unwrap_or_else(|_: PyErr| action.to_string())
    }

    fn view_label(&self, view: &String) -> String {
        view.clone()
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}

impl Presenter<Arc<Node>, u32, String> for Live {
    fn title(&self) -> String {
        self.title.clone()
    }
}
