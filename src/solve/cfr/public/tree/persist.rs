//! Saves and restores a stored tree.
//!
//! The file holds a flat list of the nodes, so that writing needs no copy. What follows from the
//! game's rules is left out, and built again on loading.

use std::borrow::Cow;

use serde::de::Error as _;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::build::Builder;
use super::node::{Edge, Node, Target};
use crate::Turn;
use crate::game::public::Step;
use crate::solve::cfr::public::simd::vector::{Block, floats};
use crate::strategy::MAX_PUBLIC_DEPTH;

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    /// Each edge's action, and whether a node follows it.
    edges: Vec<(Step, bool)>,
    numbers: Cow<'a, [Block]>,
    flushed: Cow<'a, [Block]>,
}

pub(crate) fn serialize<S: Serializer>(root: &Node, serializer: S) -> Result<S::Ok, S::Error> {
    let (mut preorder, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        preorder.push(node);
        pending.extend(node.edges.iter().rev().filter_map(Edge::child));
    }
    let mut list = serializer.serialize_seq(Some(preorder.len()))?;
    for node in preorder {
        let edges = node.edges.iter().map(|edge| (edge.action, edge.child().is_some())).collect();
        let (numbers, flushed) = (Cow::from(&node.numbers), Cow::from(&node.flushed));
        list.serialize_element(&Record { edges, numbers, flushed })?;
    }
    list.end()
}

/// The tree is of no use until it has been [attached](attach) to its game.
pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Node, D::Error> {
    let mut records = Vec::<Record>::deserialize(deserializer)?.into_iter();
    let root = assemble(&mut records, 0).filter(|_| records.next().is_none());
    root.ok_or_else(|| D::Error::custom("the nodes do not form a tree"))
}

fn assemble(records: &mut std::vec::IntoIter<Record>, depth: usize) -> Option<Node> {
    let record = records.next().filter(|_| depth <= MAX_PUBLIC_DEPTH)?;
    let edge = |(action, has_child)| {
        let target = match has_child {
            true => Target::Node(Box::new(assemble(records, depth + 1)?)),
            false => Target::Playout(Box::default()),
        };
        Some(Edge::new(action, target))
    };
    let edges = record.edges.into_iter().map(edge).collect::<Option<_>>()?;
    let (numbers, flushed) = (record.numbers.into_owned(), record.flushed.into_owned());
    Some(Node { edges, numbers, flushed, ..Node::default() })
}

/// Builds `saved` again at the builder's node, with what the rules determine. `None` if it does not
/// fit them.
pub(crate) fn attach(builder: &mut Builder, saved: Node) -> Option<Node> {
    if builder.cursor.turn() == Turn::Over {
        return None;
    }
    let mut node = builder.bare_node();
    let mut fits = saved.numbers.len() == 3 * saved.edges.len() * node.blocks()
        && [0, saved.numbers.len() / 3].contains(&saved.flushed.len())
        && floats(&saved.numbers)
            .iter()
            .chain(floats(&saved.flushed))
            .all(|number| number.is_finite())
        && saved.edges.is_sorted_by(|a, b| a.action < b.action)
        && saved.edges.last().is_some_and(|last| last.action < builder.cursor.actions())
        && builder.default_actions().iter().all(|&action| saved.find(action).is_ok());
    for Edge { action, target, .. } in saved.edges {
        if !fits {
            break;
        }
        builder.add_edge(&mut node, action, |builder| match target {
            Target::Node(child) => {
                let child = attach(builder, *child);
                fits = child.is_some();
                Target::Node(Box::new(child.unwrap_or_default()))
            }
            _ => builder.leaf(),
        });
    }
    fits.then_some(Node { numbers: saved.numbers, flushed: saved.flushed, ..node })
}
