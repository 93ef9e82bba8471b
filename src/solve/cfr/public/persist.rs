//! A stored tree in a saved run: a flat list of its nodes, so that reading one needs no deep
//! recursion and writing one needs no copy. What the game's rules determine is left out.

use std::borrow::Cow;

use serde::de::Error as _;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::build::Builder;
use super::kernels::{Block, floats};
use super::node::{Edge, Node, Target};
use crate::Turn;
use crate::game::public::Step;
use crate::strategy::MAX_PUBLIC_DEPTH;

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    /// Each edge's action, its idle rounds, and whether a node follows it.
    edges: Vec<(Step, u16, bool)>,
    numbers: Cow<'a, [Block]>,
}

pub(super) fn serialize<S: Serializer>(root: &Node, serializer: S) -> Result<S::Ok, S::Error> {
    let (mut preorder, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        preorder.push(node);
        pending.extend(node.edges.iter().rev().filter_map(Edge::child));
    }
    let mut list = serializer.serialize_seq(Some(preorder.len()))?;
    for node in preorder {
        let edges = node.edges.iter().map(|edge| (edge.action, edge.idle, edge.child().is_some()));
        list.serialize_element(&Record {
            edges: edges.collect(),
            numbers: Cow::Borrowed(&node.numbers),
        })?;
    }
    list.end()
}

/// The tree is of no use until it has been [attached](attach) to its game.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Node, D::Error> {
    let mut records = Vec::<Record>::deserialize(deserializer)?.into_iter();
    let root = assemble(&mut records, 0).filter(|_| records.next().is_none());
    root.ok_or_else(|| D::Error::custom("the nodes do not form a tree"))
}

fn assemble(records: &mut std::vec::IntoIter<Record>, depth: usize) -> Option<Node> {
    let record = records.next().filter(|_| depth <= MAX_PUBLIC_DEPTH)?;
    let edge = |(action, idle, has_child)| {
        let target = match has_child {
            true => Target::Node(Box::new(assemble(records, depth + 1)?)),
            false => Target::Table(0),
        };
        Some(Edge { action, idle, chance: 1.0, redeal: None, target })
    };
    let edges = record.edges.into_iter().map(edge).collect::<Option<_>>()?;
    Some(Node { edges, numbers: record.numbers.into_owned(), ..Node::default() })
}

/// Fills in what the rules determine at `node`, the builder's. Returns whether the tree fits them.
pub(super) fn attach(builder: &mut Builder, node: &mut Node) -> bool {
    if builder.cursor.turn() == Turn::Over {
        return false;
    }
    let Node { mover, hands, .. } = builder.bare_node();
    (node.mover, node.hands) = (mover, hands);
    let has = |action: &Step| node.edges.iter().any(|edge| edge.action == *action);
    let mut fits = node.numbers.len() == 3 * node.edges.len() * node.blocks()
        && floats(&node.numbers).iter().all(|number| number.is_finite())
        && node.edges.is_sorted_by(|a, b| a.action < b.action)
        && node.edges.last().is_some_and(|last| last.action < builder.cursor.actions())
        && builder.default_actions().iter().all(has);
    for edge in &mut node.edges {
        if !fits {
            return false;
        }
        let Edge { action, idle, .. } = *edge;
        let target = std::mem::replace(&mut edge.target, Target::Table(0));
        let attached = builder.edge(action, |builder| match target {
            Target::Node(mut child) => {
                fits = attach(builder, &mut child);
                Target::Node(child)
            }
            _ => builder.leaf(),
        });
        *edge = Edge { idle, ..attached };
    }
    if fits {
        builder.mark_legal(node);
    }
    fits
}
