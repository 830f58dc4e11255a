//! The frame of an answer: the objects that lead to its lists and fields. The parts of a document are
//! joined along it, and each part is asked for an answer whose frame may be empty.

use foldhash::{HashMap, HashSet};

use crate::json::Json;
use crate::schema::{Admits, Edge, Graph, NOTHING, ObjectNode, SchemaNodeId, Typed, Types};

const ROOT_KEYWORDS: [&str; 4] = ["$schema", "$id", "$defs", "definitions"];
/// The definition that holds the whole schema, for pointers that lead into its frame.
const WHOLE: &str = "wholeAnswer";
/// A frame that is deeper than this is written in several definitions.
const MAX_INLINE_DEPTH: usize = 24;

/// A schema, as the joining of parts sees it.
pub struct Frame<'a> {
    graph: Graph<'a>,
    /// The lists, and the objects that must lead to one.
    needs_list: HashSet<SchemaNodeId>,
}

/// The same schema, in which no pointer leads into the frame, so that the frame may be rewritten.
pub fn with_pointers_moved(mut schema: Json) -> Json {
    fn move_pointers(schema: &mut Json) -> bool {
        let move_member = |(key, value): &mut (String, Json)| match value {
            Json::String(to) if key == "$ref" && (to == "#" || to.starts_with("#/")) => {
                let stays = to.starts_with("#/$defs/") || to.starts_with("#/definitions/");
                if !stays {
                    *to = format!("#/$defs/{WHOLE}{}", &to[1..]);
                }
                !stays
            }
            value => move_pointers(value),
        };
        match schema {
            Json::List(items) => items.iter_mut().map(move_pointers).filter(|&it| it).count() > 0,
            Json::Object(members) => {
                members.iter_mut().map(move_member).filter(|&it| it).count() > 0
            }
            _ => false,
        }
    }
    if !move_pointers(&mut schema) {
        return schema;
    }
    as_root(&schema, schema.clone(), vec![(WHOLE.to_owned(), without_root_keywords(&schema))])
}

impl<'a> Frame<'a> {
    /// Reads a schema that has been through [`with_pointers_moved`].
    pub fn new(schema: &'a Json) -> Self {
        let mut frame = Frame { graph: Graph::new(schema), needs_list: HashSet::default() };
        let mut holders: HashMap<SchemaNodeId, Vec<SchemaNodeId>> = HashMap::default();
        let mut found = Vec::new();
        for id in 0..frame.graph.nodes.len() {
            let Some(typed) = frame.sole(id) else { continue };
            found.extend(Some(id).filter(|_| kind_of(typed) == "list"));
            let keys = typed.object.iter().flat_map(|object| &object.keys);
            for key in keys.filter(|key| key.required_by.is_some()) {
                holders.entry(key.value.node).or_default().push(id);
            }
        }
        while let Some(id) = found.pop() {
            frame.needs_list.insert(id);
            found.extend(holders.remove(&id).unwrap_or_default());
        }
        frame
    }

    /// The root's index and every node, as `FrameNode` in TypeScript describes them.
    pub fn table(&self) -> Json {
        let number = |count: usize| Json::Number(count.to_string());
        let node = |id: SchemaNodeId| {
            let typed = self.sole(id);
            let object = typed.and_then(|typed| typed.object.as_ref());
            let list = typed.and_then(|typed| typed.list.as_ref());
            let members = object.iter().flat_map(|object| &object.keys).map(|key| {
                let is_required = Json::Bool(key.required_by.is_some());
                Json::List(vec![key.name.into(), number(key.value.node), is_required])
            });
            let mut rules = typed.iter().flat_map(|typed| &typed.constraints);
            let is_unique =
                rules.any(|it| it.info.name == "uniqueItems" && *it.value == Json::Bool(true));
            Json::from_iter([
                ("kind", typed.map_or("open", kind_of).into()),
                ("takesNull", Json::Bool(self.takes_null(id))),
                ("needsList", Json::Bool(self.needs_list.contains(&id))),
                ("isMap", Json::Bool(object.is_none_or(is_map))),
                ("isUnique", Json::Bool(is_unique)),
                ("minItems", number(list.map_or(0, |list| list.min))),
                ("items", list.map_or(Json::Null, |list| number(list.rest.node))),
                ("members", Json::List(members.collect())),
            ])
        };
        let nodes = (0..self.graph.nodes.len()).map(node).collect();
        Json::List(vec![number(self.graph.root.node), Json::List(nodes)])
    }

    /// The schema of a part's answer: a list may be short, and any other field absent or null.
    pub fn for_part(&self) -> Json {
        let mut writer = PartWriter { frame: self, seen: HashSet::default(), defined: Vec::new() };
        let root = writer.relaxed(self.graph.root, 0);
        let mut definitions = Vec::new();
        while let Some(&edge) = writer.defined.get(definitions.len()) {
            definitions.push((format!("part{}", edge.node), writer.written_out(edge, 0)));
        }
        as_root(self.graph.source, root, definitions)
    }

    /// The schema of an answer that has only the fields at these paths, each a list of keys.
    pub fn for_fields(&self, paths: &[Json]) -> Json {
        let paths: Vec<_> = paths.iter().map(Json::items).collect();
        as_root(self.graph.source, self.pick(Some(self.graph.root), &paths), Vec::new())
    }

    fn pick(&self, edge: Option<Edge>, paths: &[&[Json]]) -> Json {
        if paths.iter().any(|path| path.is_empty()) {
            return edge.map_or(Json::Object(Vec::new()), as_written);
        }
        let object = edge.and_then(|edge| self.sole(edge.node)?.object.as_ref());
        let (mut properties, mut required) = (Vec::new(), Vec::new());
        // The paths come in the order of a walk, so those under one key are side by side.
        for under in paths.chunk_by(|a, b| a[0] == b[0]) {
            let name = under[0][0].as_str().unwrap_or_default();
            let key = object.and_then(|object| object.keys.iter().find(|key| key.name == name));
            let rests: Vec<_> = under.iter().map(|path| &path[1..]).collect();
            properties.push((name.to_owned(), self.pick(key.map(|key| key.value), &rests)));
            required.extend(key.is_none_or(|key| key.required_by.is_some()).then(|| name.into()));
        }
        let properties = ("properties", Json::Object(properties));
        Json::from_iter([("type", "object".into()), properties, ("required", Json::List(required))])
    }

    /// The one thing that a value is, unless it is null.
    fn sole(&self, mut id: SchemaNodeId) -> Option<&Typed<'a>> {
        for _ in 0..MAX_INLINE_DEPTH {
            match &self.graph.nodes[id].admits {
                Admits::Typed(typed) => return Some(typed),
                Admits::Union(union) => {
                    let mut others = union.branches.iter().filter(|it| !self.is_null(it.node));
                    id = others.next().filter(|_| others.next().is_none())?.node;
                }
                _ => break,
            }
        }
        None
    }

    fn is_null(&self, id: SchemaNodeId) -> bool {
        matches!(&self.graph.nodes[id].admits, Admits::Typed(typed) if typed.types == Types::NULL)
    }

    fn takes_null(&self, id: SchemaNodeId) -> bool {
        let says_so = |id: SchemaNodeId| match &self.graph.nodes[id].admits {
            Admits::Typed(typed) => typed.types != Types::ALL && typed.types.meets(Types::NULL),
            _ => false,
        };
        match &self.graph.nodes[id].admits {
            Admits::Union(union) => union.branches.iter().any(|branch| says_so(branch.node)),
            _ => says_so(id),
        }
    }
}

struct PartWriter<'f, 'a> {
    frame: &'f Frame<'a>,
    seen: HashSet<SchemaNodeId>,
    /// The nodes that are met again, and so are written once more as definitions.
    defined: Vec<Edge<'a>>,
}

impl<'a> PartWriter<'_, 'a> {
    fn relaxed(&mut self, edge: Edge<'a>, depth: usize) -> Json {
        let frame = self.frame;
        match (frame.sole(edge.node).map(kind_of), &frame.graph.nodes[edge.node].admits) {
            (Some("field"), _) if !frame.takes_null(edge.node) => or_null(as_written(edge)),
            (Some("field" | "open"), _) | (_, Admits::Anything(_) | Admits::Nothing) => {
                as_written(edge)
            }
            _ if depth < MAX_INLINE_DEPTH && self.seen.insert(edge.node) => {
                self.written_out(edge, depth)
            }
            _ => {
                if self.defined.iter().all(|other| other.node != edge.node) {
                    self.defined.push(edge);
                }
                Json::from_iter([("$ref", Json::String(format!("#/$defs/part{}", edge.node)))])
            }
        }
    }

    fn written_out(&mut self, edge: Edge<'a>, depth: usize) -> Json {
        let node = &self.frame.graph.nodes[edge.node];
        let mut keywords: Vec<(&str, Json)> = Vec::new();
        keywords.extend(node.description.map(|text| ("description", text.into())));
        let typed = match &node.admits {
            Admits::Typed(typed) => typed,
            Admits::Union(union) => {
                let branches = union.branches.iter().map(|&branch| self.relaxed(branch, depth + 1));
                keywords.push(("anyOf", Json::List(branches.collect())));
                return Json::from_iter(keywords);
            }
            _ => return as_written(edge),
        };
        if let Some(list) = typed.list.as_ref().filter(|_| kind_of(typed) == "list") {
            keywords.extend([("type", "array".into()), ("items", as_written(list.rest))]);
        } else if let Some(object) = &typed.object {
            keywords.push(("type", "object".into()));
            let keys = || object.keys.iter();
            if object.lists_keys {
                let properties = keys().map(|key| (key.name, self.relaxed(key.value, depth + 1)));
                keywords.push(("properties", properties.collect()));
            }
            // A list stays required, or an answer under a wrong key would pass for an empty one.
            let lists = keys().filter(|key| self.frame.needs_list.contains(&key.value.node));
            let required = lists.filter(|key| key.required_by.is_some()).map(|key| key.name.into());
            keywords.push(("required", Json::List(required.collect())));
            keywords.extend(object.names.written.map(|names| ("propertyNames", names.clone())));
            if object.others.described_by.is_some() {
                keywords.push(("additionalProperties", as_written(object.others.value)));
            }
        }
        let schema = Json::from_iter(keywords);
        if self.frame.takes_null(edge.node) { or_null(schema) } else { schema }
    }
}

/// How the parts' values are joined. Where it is `open`, the values show it.
fn kind_of(typed: &Typed) -> &'static str {
    let is = |types: Types| typed.types & !Types::NULL == types;
    let is_untyped = typed.types == Types::ALL;
    match (&typed.list, &typed.object) {
        _ if typed.literals.is_some() => "field",
        // A tuple is one value.
        (Some(list), _) if is(Types::ARRAY) || is_untyped && list.is_stated => {
            if list.prefix.is_empty() { "list" } else { "field" }
        }
        (_, Some(object)) if is(Types::OBJECT) || is_untyped && object.lists_keys => "object",
        (None, None) => "field",
        _ => "open",
    }
}

/// Whether an object is meant to have keys that it does not name.
fn is_map(object: &ObjectNode) -> bool {
    !object.lists_keys
        || object.others.described_by.is_some() && object.others.value.node != NOTHING
}

fn as_written(edge: Edge) -> Json {
    edge.written.map_or(Json::Bool(edge.node != NOTHING), without_root_keywords)
}

fn or_null(schema: Json) -> Json {
    let null = Json::from_iter([("type", "null".into())]);
    Json::from_iter([("anyOf", Json::List(vec![schema, null]))])
}

fn without_root_keywords(schema: &Json) -> Json {
    let Json::Object(members) = schema else { return schema.clone() };
    members.iter().filter(|(key, _)| !ROOT_KEYWORDS.contains(&key.as_str())).cloned().collect()
}

/// `schema` with the root keywords of `source`, and with further definitions.
fn as_root(source: &Json, schema: Json, mut definitions: Vec<(String, Json)>) -> Json {
    let mut members = without_root_keywords(&schema).members().to_vec();
    for (key, value) in source.members().iter().filter(|it| ROOT_KEYWORDS.contains(&it.0.as_str()))
    {
        match key.as_str() {
            "$defs" => definitions.extend_from_slice(value.members()),
            _ => members.push((key.clone(), value.clone())),
        }
    }
    if !definitions.is_empty() {
        members.push(("$defs".to_owned(), Json::Object(definitions)));
    }
    Json::Object(members)
}
