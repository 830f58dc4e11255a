//! Gives equal rules one node, so that recursion ends, and queues the nodes still to be read.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::graph::{ANYTHING, Edge, NOTHING, SchemaNodeId, Widening};
use super::rules::Rules;
use super::site::Site;
use super::types::Types;

/// Past either bound, the rest of a schema is left to the validator.
const MAX_NODES: usize = 100_000;
/// In rules gathered.
const MAX_WORK: usize = 2_000_000;

/// The node of all that lies past those bounds.
pub const UNREAD: SchemaNodeId = 2;

type Identity = (Types, Option<Widening>, Vec<(Site, bool)>);

/// Nodes are read breadth first, so that what a bound cuts off is the deepest part.
#[derive(Default)]
pub struct Interner<'a> {
    ids: HashMap<Identity, SchemaNodeId>,
    queue: VecDeque<Rules<'a>>,
    work: usize,
    pub uses_nullable: bool,
}

impl<'a> Interner<'a> {
    /// The way to the node of these rules.
    pub fn edge(&mut self, rules: Rules<'a>) -> Edge<'a> {
        self.work += rules.cost();
        self.uses_nullable |= rules.uses_nullable;
        Edge { via: rules.via, written: rules.written, node: self.id(rules) }
    }

    /// The rules of the next node, in the order of their ids.
    pub fn pop(&mut self) -> Option<Rules<'a>> {
        self.queue.pop_front()
    }

    /// Whether no further node will be read.
    pub fn is_spent(&self) -> bool {
        self.ids.len() >= MAX_NODES || self.work > MAX_WORK
    }

    fn id(&mut self, rules: Rules<'a>) -> SchemaNodeId {
        if rules.types == Types::NONE {
            return NOTHING;
        }
        if rules.types == Types::ALL && rules.list.is_empty() && rules.widened.is_none() {
            return ANYTHING;
        }
        let sites = rules.list.iter().map(|rule| (rule.written.site(), rule.spares_null));
        let identity = (rules.types, rules.widened, sites.collect());
        if let Some(&id) = self.ids.get(&identity) {
            return id;
        }
        if self.is_spent() {
            return UNREAD;
        }
        let id = UNREAD + 1 + self.ids.len();
        self.ids.insert(identity, id);
        self.queue.push_back(rules);
        id
    }
}
