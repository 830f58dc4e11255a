//! Gives each node of the graph a wire that an enforced dialect can spell.

use foldhash::{HashMap, HashSet};

use super::budget::{Budget, TOO_LARGE};
use super::support::Dialect;
use super::wire::{Field, Lowered, NEVER, Presence, Wire, WireId, WireKind};
use crate::json::Json;
use crate::schema::{
    Admits, Constraint, Edge, Graph, JSON_KEY, Keyword, ListNode, NOTHING, OMIT_KEY, ObjectNode,
    SchemaNode, SchemaNodeId, Site, Typed, Types, UndeclaredKeys, Union, Widening, add_note,
    is_safe_integer_bound, without_private_keywords,
};

/// Keeps the count of wires to some tens of thousands.
const WIRE_COST: usize = 1400;
/// A rule that is longer than this is not worth its tokens in a description.
const MAX_NOTE_BYTES: usize = 400;

const FOREIGN_REFERENCE: &str = "it has a reference that is not a JSON Pointer from its root";
const OPEN_OBJECT: &str = "an object has declared keys and also allows others";
const CONDITIONAL_KEY: &str = "an object has keys that only a condition declares";
const PATTERNED_MAP: &str = "what a map holds depends on which pattern a key matches";
const RESERVED_KEY: &str = "the keys $omit and $json are reserved";

struct Lowering<'a, 'g> {
    graph: &'g Graph<'a>,
    dialect: Dialect,
    budget: &'g mut Budget,
    wires: Vec<Wire<'a>>,
    unenforced: HashSet<Site>,
    /// The wires that references led to. Any other node is written out wherever it is used.
    referred: HashMap<SchemaNodeId, WireId>,
}

pub fn lower<'a>(graph: &Graph<'a>, dialect: Dialect, budget: &mut Budget) -> Lowered<'a> {
    if graph.has_foreign_reference {
        budget.give_up(FOREIGN_REFERENCE, None);
    }
    let (unenforced, referred) = Default::default();
    let mut lowering =
        Lowering { graph, dialect, budget, wires: vec![Wire::never()], unenforced, referred };
    let root = lowering.wire(graph.root);
    if lowering.is_never(root) {
        lowering.budget.give_up("it allows no value", None);
    }
    Lowered { wires: lowering.wires, unenforced: lowering.unenforced }
}

impl<'a> Lowering<'a, '_> {
    fn wire(&mut self, Edge { node: node_id, via, .. }: Edge<'a>) -> WireId {
        let node = &self.graph.nodes[node_id];
        match node.widened {
            Some(Widening::TooLarge) => self.budget.give_up(TOO_LARGE, None),
            Some(Widening::Unresolved(site)) => {
                self.budget.give_up("a reference leads nowhere", Some(site));
            }
            None => {}
        }
        if let Some(reference) = via
            && let Some(&id) = self.referred.get(&node_id)
        {
            self.wires[id].reused_by.get_or_insert(Site::of(reference));
            return id;
        }
        if node_id == NOTHING || !self.budget.enter(WIRE_COST) {
            return NEVER;
        }
        // The place is taken first, for the references that lead back here.
        let id = self.add(Wire::new(WireKind::Any));
        if via.is_some() {
            self.referred.insert(node_id, id);
        }
        let mut wire = match &node.admits {
            Admits::Anything(dropped) => {
                self.unenforced.extend(dropped);
                Wire { node: node_id, ..Wire::new(WireKind::Any) }
            }
            Admits::Nothing => Wire::never(),
            Admits::Union(union) => self.union(union),
            Admits::Typed(typed) => self.by_type(node_id, typed),
        };
        self.annotate(&mut wire, node);
        wire.reference = via.and_then(Json::as_str).unwrap_or("root");
        wire.reused_by = self.wires[id].reused_by;
        self.wires[id] = wire;
        self.budget.leave();
        id
    }

    fn add(&mut self, wire: Wire<'a>) -> WireId {
        self.wires.push(wire);
        self.wires.len() - 1
    }

    fn is_never(&self, id: WireId) -> bool {
        self.wires[id].is_never()
    }

    /// The branches of a union, without those that allow nothing.
    fn branches(&mut self, edges: &[Edge<'a>]) -> Vec<Field<'a>> {
        let mut fields: Vec<_> = edges.iter().map(|&it| Field::unnamed(self.wire(it))).collect();
        fields.retain(|field| !self.is_never(field.wire));
        fields
    }

    fn union(&mut self, union: &Union<'a>) -> Wire<'a> {
        Wire {
            fields: self.branches(&union.branches),
            source: Some(union.site),
            is_exclusive: union.is_exclusive,
            ..Wire::new(WireKind::Union)
        }
    }

    /// One wire for each type that is allowed.
    fn by_type(&mut self, node: SchemaNodeId, typed: &Typed<'a>) -> Wire<'a> {
        self.unenforced.extend(&typed.narrower_literals);
        let mut wires = Vec::new();
        for one_type in typed.types.split() {
            let mut wire = match (one_type, &typed.object, &typed.list, &typed.literals) {
                (Types::OBJECT | Types::ARRAY, _, _, Some((_, rule))) => {
                    self.budget.give_up("a fixed value is an object or a list", Some(rule.site()));
                    continue;
                }
                (Types::OBJECT, Some(object), ..) => self.object(object),
                (Types::ARRAY, _, Some(list), _) => self.list(list),
                _ => self.scalar(one_type, typed),
            };
            wire.node = node;
            self.constrain(&mut wire, &typed.constraints, one_type);
            self.budget.spend(WIRE_COST);
            wires.extend((!wire.is_never()).then_some(wire));
        }
        if wires.len() == 1 {
            return wires.remove(0);
        }
        let fields = wires.into_iter().map(|wire| Field::unnamed(self.add(wire))).collect();
        Wire { fields, source: typed.site, ..Wire::new(WireKind::Union) }
    }

    fn scalar(&mut self, scalar: Types, typed: &Typed<'a>) -> Wire<'a> {
        let mut wire = Wire { scalar, ..Wire::new(WireKind::Scalar) };
        if let Some((values, rule)) = &typed.literals {
            self.budget.spend(50 * values.len());
            wire.literals.extend(values.iter().filter(|value| Types::of(value).meets(scalar)));
            if scalar == Types::BOOLEAN && self.dialect == Dialect::Gemini {
                self.loosen(&mut wire, rule);
            }
        }
        wire
    }

    fn object(&mut self, object: &ObjectNode<'a>) -> Wire<'a> {
        let is_strict = self.dialect.is_strict();
        let mut wire = Wire { rest: self.others(&object.others), ..Wire::new(WireKind::Object) };
        if is_strict {
            let is_open = wire.rest.is_some_and(|rest| !self.is_never(rest));
            let is_free_form = wire.rest.is_none() && !object.lists_keys;
            if object.keys.is_empty() && (is_open || is_free_form) {
                return self.map(object, wire.rest);
            }
            if let Some(key) =
                object.keys.iter().find(|key| [OMIT_KEY, JSON_KEY].contains(&key.name))
            {
                self.budget.give_up(RESERVED_KEY, Some(key.named_by));
            }
            if wire.rest.is_none() && object.conditional_key.is_some() {
                self.budget.give_up(CONDITIONAL_KEY, object.conditional_key);
            } else if object.is_exhaustive {
                wire.rest = None;
            } else if is_open {
                self.budget.give_up(OPEN_OBJECT, object.others.described_by);
            }
        }
        for key in &object.keys {
            let (value, required_by) = (self.wire(key.value), key.required_by);
            let presence =
                if required_by.is_some() { Presence::Required } else { Presence::Optional };
            if !self.is_never(value) {
                wire.fields.push(Field { key: key.name, wire: value, presence, required_by });
            } else if presence == Presence::Required {
                return Wire::never();
            }
        }
        wire
    }

    /// What undeclared keys may hold, if the dialect is to say so.
    fn others(&mut self, others: &UndeclaredKeys<'a>) -> Option<WireId> {
        others.described_by.filter(|_| self.dialect.is_strict() || others.are_all_described)?;
        let Some(by_pattern) = &others.by_pattern else { return Some(self.wire(others.value)) };
        // Alignment knows the value by one node, so where that is exact, that is what is sent.
        let is_exact = self.dialect.is_strict() && others.depends_on_key.is_none();
        let fields =
            self.branches(if is_exact { std::slice::from_ref(&others.value) } else { by_pattern });
        Some(self.add(Wire { fields, ..Wire::new(WireKind::Placed) }))
    }

    fn map(&mut self, object: &ObjectNode<'a>, value: Option<WireId>) -> Wire<'a> {
        if object.others.depends_on_key.is_some() {
            self.budget.give_up(PATTERNED_MAP, object.others.depends_on_key);
        }
        let fields = vec![Field::unnamed(self.wire(object.names))];
        let rest = value.or_else(|| Some(self.wire(object.others.value)));
        Wire { fields, rest, ..Wire::new(WireKind::Map) }
    }

    fn list(&mut self, list: &ListNode<'a>) -> Wire<'a> {
        let mut fields: Vec<_> =
            list.prefix.iter().map(|&it| Field::unnamed(self.wire(it))).collect();
        let rest = self.wire(list.rest);
        let (is_closed, length) = (self.is_never(rest), fields.len());
        if !self.dialect.is_strict() || length == 0 {
            let mut wire = Wire { fields, rest: Some(rest), ..Wire::new(WireKind::List) };
            if is_closed && list.max == usize::MAX && self.dialect == Dialect::Gemini {
                wire.kept.push(("maxItems", Json::Number(length.to_string())));
            }
            return wire;
        }
        if is_closed && list.min == length {
            return Wire { fields, ..Wire::new(WireKind::Tuple) };
        }
        // Its length varies, so it stays a list, whose items may be what any position holds.
        self.unenforced.extend(list.prefix_site);
        fields.extend((!is_closed).then_some(Field::unnamed(rest)));
        let item = self.add(Wire { fields, ..Wire::new(WireKind::Placed) });
        Wire { rest: Some(item), ..Wire::new(WireKind::List) }
    }

    /// Keeps or loosens each rule on values of this type that the wire does not already express.
    fn constrain(&mut self, wire: &mut Wire<'a>, rules: &[Constraint<'a>], one_type: Types) {
        for (index, rule) in rules.iter().enumerate() {
            let is_expressed = match rule.info.keyword {
                Keyword::MinItems | Keyword::MaxItems => wire.kind == WireKind::Tuple,
                Keyword::PropertyNames => wire.kind == WireKind::Map,
                _ => one_type == Types::NULL && rule.info.is_conditional(),
            };
            if is_expressed || !rule.info.types.meets(one_type) || !self.budget.spend(index) {
                continue;
            }
            match rules[..index].iter().find(|earlier| earlier.info.name == rule.info.name) {
                Some(same) if matches!(rule.value, Json::Number(_)) && same.value == rule.value => {
                }
                None if self.dialect.takes(rule.info, rule.value) => {
                    self.budget.spend(4 * rule.value.as_str().map_or(1, str::len));
                    wire.kept.push((rule.info.name, rule.value.clone()));
                }
                _ => self.loosen(wire, rule),
            }
        }
    }

    /// Lists a rule as not enforced, and tells the model of it in the description.
    fn loosen(&mut self, wire: &mut Wire<'a>, rule: &Constraint<'a>) {
        self.unenforced.insert(rule.site());
        // Zod bounds every integer by the safe range, and spells out every format as a pattern.
        let says_nothing = is_safe_integer_bound(rule.value)
            || rule.info.keyword == Keyword::Pattern && rule.owner.get("format").is_some();
        if !says_nothing {
            self.note(&mut wire.description, rule);
        }
    }

    fn note(&mut self, description: &mut String, rule: &Constraint) {
        if !self.budget.spend(100) {
            return;
        }
        let value = without_private_keywords(rule.value);
        let length = value.to_string().len();
        self.budget.spend(4 * length);
        if length <= MAX_NOTE_BYTES {
            add_note(description, rule.info.name, &value);
        }
    }

    /// Puts the description before the notes, and the default after them.
    fn annotate(&mut self, wire: &mut Wire<'a>, node: &SchemaNode<'a>) {
        if let Some(text) = node.description.filter(|text| self.budget.spend(4 * text.len())) {
            let gap = if wire.description.is_empty() { "" } else { " " };
            wire.description = format!("{text}{gap}{}", wire.description);
        }
        if let Some(default) = &node.default {
            self.note(&mut wire.description, default);
        }
    }
}
