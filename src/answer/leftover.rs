//! Looks after the answer for anything that seems to be a part of it.

use foldhash::HashSet;

use super::options::Options;
use super::standing::{Standing, is_template, standing};
use crate::align::{Aligner, Context, may_be_wrapper};
use crate::flaw::{Flaw, FlawKind};
use crate::json::hash;
use crate::json::number::{Decimal, is_json_number};
use crate::locate::{Role, Span, prose_end, role};
use crate::read::{Document, Kind, NodeId, SyntaxFlaw};
use crate::shape::{Schema, fold_key};

/// How many restated values are looked up in the answer, which bounds the work.
const MAX_LOOKUPS: usize = 256;
/// The longest key or value that is recognised in prose.
const MAX_MENTION_BYTES: usize = 200;

/// The first thing after the answer, whose spans are `own`, that would be lost with the prose.
/// `later` is the spans that follow it.
pub(super) fn leftover(
    document: Document,
    own: &[Span],
    later: &[Span],
    schema: &Schema,
    options: Options,
) -> Option<Flaw> {
    let (text, last) = (document.text, own.last()?);
    let flaw = |kind, at| Some(Flaw { kind, path: Vec::new(), at: Some(at) });
    let after = text[last.end..].trim_start();
    if after.starts_with("...") || after.starts_with('…') {
        return flaw(FlawKind::Syntax(SyntaxFlaw::Placeholder), text.len() - after.len());
    }
    let context = Context { document, schema, settings: options.settings() };
    let mut search = Search { context, own, values: HashSet::default(), lookups: 0 };
    let mut start = last.end;
    for span in later.iter().map(Some).chain([None]) {
        let end = prose_end(text, start, span.map_or(text.len(), |span| span.start));
        if let Some(at) = search.other_value(start, end) {
            return flaw(FlawKind::LeftoverValue, at);
        }
        let span = span?;
        start = span.end;
        // The validator judges an attempt, and an echo or a template says nothing.
        if matches!(standing(document, span, schema), Standing::Attempt | Standing::Echo)
            || is_template(document, span, false)
        {
            continue;
        }
        if search.has_new_item(span) {
            return flaw(FlawKind::LeftoverItems, span.start);
        }
        if search.contests(span) {
            return flaw(FlawKind::SeveralAnswers, span.start);
        }
    }
    None
}

struct Search<'a> {
    context: Context<'a>,
    own: &'a [Span],
    /// The fingerprint of each value in the answer, once one is needed.
    values: HashSet<u64>,
    lookups: usize,
}

impl Search<'_> {
    /// Whether a span is an item, or a list with one, that fits one of the answer's lists and is
    /// not in it.
    fn has_new_item(&mut self, span: &Span) -> bool {
        let (Context { document, schema, .. }, root) = (self.context, span.nodes.start);
        if span.is_scalar || span.nodes.is_empty() || schema.outline.items.is_empty() {
            return false;
        }
        if span.halt.is_some() {
            // A broken item is known by its keys.
            let mut keys = span.nodes.clone().filter(|&id| document.node(id).is_key());
            let has_value = |key: &NodeId| key + 1 < span.nodes.end;
            return keys
                .next()
                .filter(has_value)
                .is_some_and(|key| self.is_item_key(&document.string(key)));
        }
        if role(document, span) != Role::Candidate {
            return false;
        }
        let is_list = document.node(root).kind == Kind::List;
        let is_set_apart = is_set_apart(document.text, span);
        let mut aligner = Aligner::new(self.context, root);
        let mut values = document.children(root).filter(|_| is_list).chain([root]);
        values.any(|value| {
            let kind = document.node(value).kind;
            // Numbers in brackets are all over ordinary prose.
            let may_be_item = is_set_apart || matches!(kind, Kind::Object | Kind::String);
            let has_keys = kind == Kind::Object
                && document.children(value).all(|key| self.is_item_key(&document.string(key)))
                && document.children(value).nth(1).is_some();
            may_be_item
                && (has_keys
                    || schema.outline.items.iter().any(|&item| aligner.is_item(value, item)))
                && !self.restates(value)
        })
    }

    fn is_item_key(&self, key: &str) -> bool {
        let schema = self.context.schema;
        let mut objects = schema.outline.items.iter().flat_map(|&item| &schema.shape(item).objects);
        schema.outline.declares_anywhere(key) && objects.any(|object| object.names.contains(key))
    }

    /// Whether the answer has this value already.
    fn restates(&mut self, value: NodeId) -> bool {
        let document = self.context.document;
        if self.values.is_empty() {
            for span in self.own {
                fingerprint(document, span.nodes.start, &mut self.values);
            }
        }
        self.values.contains(&fingerprint(document, value, &mut HashSet::default()))
    }

    /// Whether a span is put forward as the answer more plainly than the one in a sentence before
    /// it, as in `Example: {…} Answer: {"error": "…"}`.
    fn contests(&self, span: &Span) -> bool {
        let (Context { document, schema, .. }, root) = (self.context, span.nodes.start);
        let first = &self.own[0];
        if span.halt.is_some() || span.nodes.is_empty() || first.leads || first.fenced {
            return false;
        }
        let is_object = document.node(root).kind == Kind::Object;
        let key = document.children(root).next().filter(|_| is_object);
        let is_report = key.is_some_and(|key| !may_be_wrapper(schema, &document.string(key)));
        let is_value = is_object || span.fenced;
        is_report
            || is_value && is_set_apart(document.text, span) && !is_set_apart(document.text, first)
    }

    /// Where the prose gives a declared key a value that the answer does not: `Actually "qty": 5`.
    fn other_value(&mut self, start: usize, end: usize) -> Option<usize> {
        let Context { document, schema, .. } = self.context;
        let prose = &document.text[start..end];
        prose.match_indices([':', '=']).find_map(|(at, _)| {
            let (key, is_quoted) = key_before(&prose[..at])?;
            let (value, rest) = value_after(&prose[at + 1..])?;
            // A bare word is a key only as the schema spells it, and with nothing after its value.
            let rest = rest.trim_start_matches([' ', '*', '`', '.']);
            let is_member = schema.outline.declares_anywhere(key)
                && (is_quoted
                    || (rest.is_empty() || rest.starts_with(['\n', '\r']))
                        && schema.names.iter().any(|name| name == key));
            self.lookups += usize::from(is_member);
            (is_member && self.lookups <= MAX_LOOKUPS && !self.has_member(key, value))
                .then(|| start + prose[..at].rfind(key).unwrap_or(at))
        })
    }

    /// Whether the answer has this scalar anywhere under this key.
    fn has_member(&self, key: &str, value: &str) -> bool {
        let (document, key) = (self.context.document, fold_key(key));
        let is_same = |id: NodeId| {
            let is_text = document.node(id).kind == Kind::String;
            let own = if is_text { document.content(id) } else { document.raw(id) };
            own.eq_ignore_ascii_case(value)
                || is_json_number(own)
                    && is_json_number(value)
                    && Decimal::new(own) == Decimal::new(value)
        };
        let mut under_key_until = 0;
        (self.own[0].nodes.start..self.own[self.own.len() - 1].nodes.end).any(|id| {
            let node = document.node(id);
            if node.is_key() && fold_key(&document.string(id)) == key {
                under_key_until = under_key_until.max(document.node(id + 1).next);
            }
            id < under_key_until && !node.is_key() && !node.is_container() && is_same(id)
        })
    }
}

/// A hash that ignores layout and the order of keys. It is added to `all`, as are those of its parts.
fn fingerprint(document: Document, node: NodeId, all: &mut HashSet<u64>) -> u64 {
    let (kind, children) = (document.node(node).kind, document.children(node));
    let print = match kind {
        Kind::Object => children.fold(0, |sum: u64, key| {
            let value = fingerprint(document, key + 1, all);
            sum.wrapping_add(hash(value as usize, document.string(key).as_bytes()))
        }),
        Kind::List => children.fold(1, |print, item| {
            hash(print as usize, &fingerprint(document, item, all).to_le_bytes())
        }),
        Kind::String => hash(0, document.string(node).as_bytes()),
        _ => hash(kind as usize, document.raw(node).as_bytes()),
    };
    all.insert(print);
    print
}

/// Whether a span opens a fence, or has its lines to itself.
fn is_set_apart(text: &str, span: &Span) -> bool {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    match span.fenced {
        true => span.leads,
        false => before.ends_with('\n') && (after.is_empty() || after.starts_with(['\n', '\r'])),
    }
}

/// The name that a text ends with, and whether it is in quotes.
fn key_before(text: &str) -> Option<(&str, bool)> {
    let text = text.trim_end_matches([' ', '*', '`']);
    let quote = text.chars().next_back().filter(|c| matches!(c, '"' | '\''));
    let text = &text[..text.len() - usize::from(quote.is_some())];
    let is_border = |c: char| match quote {
        Some(quote) => c == quote,
        None => c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_',
    };
    let mut chars = text.char_indices().rev().take(MAX_MENTION_BYTES);
    let start = chars.find(|&(_, c)| is_border(c))?.0 + 1;
    Some((&text[start..], quote.is_some()))
}

/// The string, number or boolean that a text starts with, and the text after it.
fn value_after(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches([' ', '*', '`']);
    if let Some(rest) = text.strip_prefix(['"', '\'']) {
        let mut bytes = rest.bytes().take(MAX_MENTION_BYTES);
        let end = bytes.position(|byte| byte == text.as_bytes()[0])?;
        // An escape or an ellipsis makes it a loose quotation.
        let value =
            Some(&rest[..end]).filter(|it| !it.contains(['\\', '…', '<']) && !it.contains("..."));
        return Some((value?, &rest[end + 1..]));
    }
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | ',' | '/' | '%');
    let word =
        text[..text.len() - text.trim_start_matches(is_part).len()].trim_end_matches(['.', ',']);
    (is_json_number(word) || matches!(word, "true" | "false")).then(|| (word, &text[word.len()..]))
}
