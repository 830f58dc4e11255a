//! Shows a schema's graph as TypeScript types, which take fewer tokens than its JSON Schema.
//!
//! A list is `Array<T>` and a free object is a `Record`: in a reply that repeats the types, a `[]`
//! or `{}` would pass for a value.

use foldhash::{HashMap, HashSet};

use super::graph::{
    Admits, Edge, Graph, ListNode, NOTHING, ObjectNode, SchemaNode, SchemaNodeId, Typed,
};
use super::shown::{add_note, shown_value};
use super::types::Types;
use crate::json::{Json, one_line, quoted};

/// The name of the whole answer's type.
pub const ROOT_TYPE: &str = "Answer";
/// A part that lies deeper becomes a type of its own, which bounds the stack.
const MAX_DEPTH: usize = 32;

struct TypeWriter<'g, 'a> {
    graph: &'g Graph<'a>,
    reuse: Reuse,
    names: HashMap<SchemaNodeId, String>,
    taken: HashSet<String>,
    /// The nodes that have a name, in the order that they got it.
    named: Vec<SchemaNodeId>,
    uses_integer: bool,
}

/// The types, or nothing if they would leave out a rule of the schema.
pub fn typescript(graph: &Graph) -> Option<String> {
    let root = graph.root.node;
    let mut writer = TypeWriter {
        graph,
        reuse: find_reuse(graph)?,
        names: HashMap::from_iter([(root, ROOT_TYPE.to_owned())]),
        taken: [ROOT_TYPE, "Array", "Record"].into_iter().map(str::to_owned).collect(),
        named: vec![root],
        uses_integer: false,
    };
    let mut lines = Vec::new();
    while let Some(&id) = writer.named.get(lines.len()) {
        let (text, comment) = writer.spell(id, 0);
        let is_commented_at_uses = writer.reuse.same_type.contains_key(&id);
        let body = if is_commented_at_uses { text } else { with_line_comment((text, comment)) };
        lines.push(format!("type {} = {body}", writer.names[&id]));
    }
    lines.extend(writer.uses_integer.then(|| "type integer = number".to_owned()));
    Some(lines.join("\n"))
}

/// The types that are written once, under a name.
#[derive(Default)]
struct Reuse {
    /// The nodes that more than one way leads to.
    shared: HashSet<SchemaNodeId>,
    /// Nodes of one reference that differ only in their comments, each with the first of them.
    /// Pydantic puts a field's description beside its `$ref`, which makes a node for each use.
    same_type: HashMap<SchemaNodeId, SchemaNodeId>,
}

/// Nothing if any node that the root leads to cannot be shown.
fn find_reuse(graph: &Graph) -> Option<Reuse> {
    let (mut reuse, mut seen) = (Reuse::default(), HashSet::default());
    let mut first_uses: HashMap<&str, SchemaNodeId> = HashMap::default();
    let mut waiting = vec![graph.root];
    while let Some(Edge { node: id, via, .. }) = waiting.pop() {
        let parts = parts(&graph.nodes[id])?;
        if !seen.insert(id) {
            reuse.shared.extend((via.is_some() || !parts.is_empty()).then_some(id));
            continue;
        }
        let reference = via.and_then(Json::as_str).filter(|_| id != graph.root.node);
        let first = reference.map_or(id, |it| *first_uses.entry(it).or_insert(id));
        if first != id && is_same_type(&graph.nodes[first], &graph.nodes[id]) {
            reuse.same_type.extend([(first, first), (id, first)]);
        } else {
            waiting.extend(parts.into_iter().rev());
        }
    }
    (!graph.has_foreign_reference).then_some(reuse)
}

/// Whether two nodes are spelt alike, as an object, a list or an enum.
fn is_same_type(one: &SchemaNode, other: &SchemaNode) -> bool {
    fn outline<'a>(node: &SchemaNode<'a>) -> Option<impl PartialEq + use<'a>> {
        let Admits::Typed(typed) = &node.admits else { return None };
        let parts: Vec<_> = parts(node)?.iter().map(|edge| edge.node).collect();
        let keys = typed.object.iter().flat_map(|object| &object.keys);
        let keys: Vec<_> = keys.map(|key| (key.name, key.required_by.is_some())).collect();
        let literals = typed.literals.as_ref().map(|(values, rule)| (values.len(), rule.site()));
        let min = typed.list.as_ref().map(|list| list.min.min(list.prefix.len()));
        (!parts.is_empty() || literals.is_some()).then_some((
            typed.types,
            parts,
            keys,
            literals,
            min,
        ))
    }
    outline(one).is_some_and(|one| Some(one) == outline(other))
}

/// The ways on from a node, or nothing if it has a rule that neither a type nor a comment can say.
fn parts<'a>(node: &SchemaNode<'a>) -> Option<Vec<Edge<'a>>> {
    let typed = match &node.admits {
        _ if node.widened.is_some() => return None,
        Admits::Union(union) => return Some(union.branches.clone()),
        Admits::Typed(typed) => typed,
        _ => return Some(Vec::new()),
    };
    let refers = |value: &Json| value.to_string().contains(r#""$ref":"#);
    if !typed.narrower_literals.is_empty()
        || typed.object.as_ref().is_some_and(|object| object.others.by_pattern.is_some())
        || typed.constraints.iter().any(|rule| refers(rule.value))
    {
        return None;
    }
    let mut parts = Vec::new();
    if let Some(object) = &typed.object {
        parts.extend(object.keys.iter().map(|key| key.value).chain([object.others.value]));
    }
    if let Some(list) = &typed.list {
        parts.extend(list.prefix.iter().copied().chain([list.rest]));
    }
    Some(parts)
}

/// A type, and the comment that goes with it.
type Commented = (String, String);

impl<'a> TypeWriter<'_, 'a> {
    fn part(&mut self, Edge { node: id, via, .. }: Edge<'a>, depth: usize) -> Commented {
        let node = &self.graph.nodes[id];
        if let Some(&first) = self.reuse.same_type.get(&id) {
            return (self.name(first, via), comment(node));
        }
        let is_blank = matches!(node.admits, Admits::Anything(_) | Admits::Nothing);
        if is_blank || depth < MAX_DEPTH && !self.reuse.shared.contains(&id) {
            return self.spell(id, depth);
        }
        (self.name(id, via), String::new())
    }

    fn name(&mut self, id: SchemaNodeId, via: Option<&Json>) -> String {
        let name = self.names.entry(id).or_insert_with(|| {
            let mut name = type_name(via.and_then(Json::as_str).unwrap_or(""));
            if !self.taken.insert(name.clone()) {
                name += &format!("_{}", self.named.len());
            }
            self.named.push(id);
            name
        });
        name.clone()
    }

    /// A part that has no line of its own.
    fn inline(&mut self, edge: Edge<'a>, depth: usize) -> String {
        match self.part(edge, depth + 1) {
            (text, comment) if comment.is_empty() => text,
            (text, comment) => format!("{text} /* {} */", comment.replace("*/", "*\\/")),
        }
    }

    fn spell(&mut self, id: SchemaNodeId, depth: usize) -> Commented {
        let node = &self.graph.nodes[id];
        let choices = match &node.admits {
            Admits::Anything(_) => vec!["unknown".to_owned()],
            Admits::Nothing => Vec::new(),
            Admits::Union(union) => {
                union.branches.iter().map(|&it| self.inline(it, depth)).collect()
            }
            Admits::Typed(typed) => self.choices(typed, depth),
        };
        let text = if choices.is_empty() { "never".to_owned() } else { choices.join(" | ") };
        (text, comment(node))
    }

    fn choices(&mut self, typed: &Typed<'a>, depth: usize) -> Vec<String> {
        if let Some((values, _)) = &typed.literals {
            return values.iter().map(|value| value.to_string()).collect();
        }
        let spell = |one_type| match (one_type, &typed.object, &typed.list) {
            (Types::OBJECT, Some(object), _) => self.object(object, depth),
            (Types::ARRAY, _, Some(list)) => self.list(list, depth),
            _ => {
                self.uses_integer |= one_type == Types::INTEGER;
                one_type.name().unwrap_or("unknown").to_owned()
            }
        };
        typed.types.split().map(spell).collect()
    }

    fn object(&mut self, object: &ObjectNode<'a>, depth: usize) -> String {
        let others = &object.others;
        if object.keys.is_empty() {
            return format!("Record<string, {}>", self.inline(others.value, depth));
        }
        let indent = " ".repeat(depth);
        let mut members: Vec<_> = (object.keys.iter())
            .map(|key| {
                let name = if is_identifier(key.name) { key.name.into() } else { quoted(key.name) };
                (if key.required_by.is_some() { name } else { name + "?" }, key.value)
            })
            .collect();
        if others.described_by.is_some() && others.value.node != NOTHING && !object.is_exhaustive {
            members.push(("[key: string]".to_owned(), others.value));
        }
        let lines = members.into_iter().map(|(name, value)| {
            format!("{indent} {name}: {}\n", with_line_comment(self.part(value, depth + 1)))
        });
        format!("{{\n{}{indent}}}", lines.collect::<String>())
    }

    fn list(&mut self, list: &ListNode<'a>, depth: usize) -> String {
        let mut places = Vec::new();
        for (index, &item) in list.prefix.iter().enumerate() {
            let item = self.inline(item, depth);
            places.push(if index < list.min { item } else { format!("({item})?") });
        }
        let rest = format!("Array<{}>", self.inline(list.rest, depth));
        if places.is_empty() {
            return rest;
        }
        places.extend((list.rest.node != NOTHING).then(|| format!("...{rest}")));
        format!("[{}]", places.join(", "))
    }
}

/// A node's description, and the rules that its type does not say.
fn comment(node: &SchemaNode) -> String {
    let mut comment = node.description.unwrap_or("").to_owned();
    let mut rules = Vec::new();
    if let Admits::Typed(typed) = &node.admits {
        rules.extend(typed.constraints.iter().filter(|it| it.info.types.meets(typed.types)));
    }
    for rule in rules.into_iter().chain(&node.default) {
        // Zod says of every record that its keys are strings, as its type does.
        let is_said =
            rule.info.name == "propertyNames" && rule.value.to_string() == r#"{"type":"string"}"#;
        if let Some(value) = shown_value(rule).filter(|_| !is_said) {
            add_note(&mut comment, rule.info.name, &value);
        }
    }
    one_line(&comment, usize::MAX)
}

/// The comment ends the type's first line, which for an object is that of its `{`.
fn with_line_comment((mut text, comment): Commented) -> String {
    if !comment.is_empty() {
        text.insert_str(text.find('\n').unwrap_or(text.len()), &format!(" // {comment}"));
    }
    text
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| !c.is_ascii_digit())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The last word of a reference, with a capital so that it is no keyword.
fn type_name(reference: &str) -> String {
    let word = reference.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
    if is_identifier(word) {
        word[..1].to_ascii_uppercase() + &word[1..]
    } else {
        "Part".to_owned()
    }
}
