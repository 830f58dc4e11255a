//! Spells a graph of forms in an enforced dialect, and holds it to that dialect's counted limits.

use super::Dialect;
use super::budget::{Budget, MAX_TEXT_BYTES, TOO_LARGE};
use super::form::{Field, Form, Graph, Id, Kind, NEVER, Presence, ROOT};
use super::keyword::{BOOLEAN, TYPE_NAMES};
use super::pointer::Marks;
use super::text::Text;
use crate::align::Undo;
use crate::json::Json;

const NULL: &str = r#"{"type":"null"}"#;
const OMIT: &str = r#"{"type":"object","properties":{"$omit":{"type":"boolean","enum":[true]}},"required":["$omit"],"additionalProperties":false,"description":"Leaves this key out."}"#;
const JSON_TEXT: &str = r#""type":"object","properties":{"$json":{"type":"string","description":"Any value, as JSON text."}},"required":["$json"],"additionalProperties":false,"#;

/// What providers count, as places in `LIMITS`.
#[derive(Clone, Copy)]
enum Count {
    Properties,
    Depth,
    Literals,
    Characters,
    LongEnumCharacters,
    Optional,
    Unions,
}

const LIMITS: [(Dialect, usize, &str); 7] = [
    (Dialect::OpenAiStrict, 5000, "it has more than 5,000 properties"),
    (Dialect::OpenAiStrict, 10, "its objects nest more than 10 deep"),
    (Dialect::OpenAiStrict, 1000, "it has more than 1,000 enum values"),
    (Dialect::OpenAiStrict, 120_000, "its keys and enum values exceed 120,000 characters"),
    (Dialect::OpenAiStrict, 15_000, "an enum of over 250 values exceeds 15,000 characters"),
    (Dialect::AnthropicStrict, 24, "it has more than 24 optional keys"),
    (Dialect::AnthropicStrict, 16, "it has more than 16 keys that hold a union"),
];

/// How far a shared form has been written.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unwritten,
    Open,
    /// With how deep its objects nest.
    Written(usize),
}

struct Writer<'a, 'b> {
    forms: &'b [Form<'a>],
    dialect: Dialect,
    budget: &'b mut Budget<'a>,
    unenforced: &'b mut Marks,
    out: Text,
    definitions: Text,
    progress: Vec<Progress>,
    counts: [usize; 7],
    undo: u8,
    /// How many objects are open, and the most that have been since the open definition began.
    depth: usize,
    deepest: usize,
    /// Whether the open key leads back to an open definition. `None` where no key is open.
    key_recurs: Option<bool>,
}

/// The schema's text, and what must be undone in its answers.
pub fn write<'a>(graph: &mut Graph<'a>, dialect: Dialect, budget: &mut Budget<'a>) -> (String, u8) {
    if !budget.spend(0) {
        return (String::new(), 0);
    }
    let Graph { forms, unenforced } = graph;
    let mut writer = Writer {
        unenforced,
        forms,
        dialect,
        budget,
        out: Text(String::from("{")),
        definitions: Text::default(),
        progress: vec![Progress::Unwritten; forms.len()],
        counts: [0; 7],
        undo: 0,
        depth: 0,
        deepest: 0,
        key_recurs: None,
    };
    if forms[ROOT].kind == Kind::Object {
        writer.progress[ROOT] = Progress::Open;
        writer.keywords(&forms[ROOT]);
    } else {
        writer.undo = Undo::ROOT_VALUE;
        writer.object(&[Field { key: "value", ..Field::unnamed(ROOT) }], false, None);
    }
    let definitions = std::mem::take(&mut writer.definitions.0);
    if !definitions.is_empty() {
        writer.out.push(r#""$defs":{"#);
        writer.out.push(&definitions);
        writer.out.close("},");
    }
    writer.out.close("}");
    writer.counts[Count::Depth as usize] = writer.deepest;
    for (&(limited, most, reason), count) in LIMITS.iter().zip(writer.counts) {
        if limited == dialect && count > most {
            writer.budget.refuse(reason, None);
        }
    }
    (writer.out.0, writer.undo)
}

impl<'a> Writer<'a, '_> {
    fn count(&mut self, what: Count, amount: usize) {
        self.counts[what as usize] += amount;
    }

    fn schema(&mut self, id: Id) {
        if self.out.0.len() + self.definitions.0.len() > MAX_TEXT_BYTES {
            self.budget.refuse(TOO_LARGE, None);
        }
        if !self.budget.enter(0) {
            return;
        }
        self.out.push("{");
        if self.forms[id].shared {
            self.reference(id);
        } else {
            self.keywords(&self.forms[id]);
        }
        self.out.close("},");
        self.budget.leave();
    }

    fn reference(&mut self, id: Id) {
        let name = definition_name(self.forms, id);
        self.budget.spend(id);
        match self.progress[id] {
            Progress::Unwritten => self.define(id, &name),
            Progress::Written(depth) => self.deepest = self.deepest.max(self.depth + depth),
            Progress::Open if self.dialect == Dialect::AnthropicStrict => {
                self.budget.refuse("it is recursive", None);
            }
            Progress::Open if self.dialect == Dialect::Gemini && self.key_recurs.is_none() => {
                // Gemini follows a loop only through a key, so from here any value will do.
                self.unenforced.insert(self.forms[id].reused_by);
                return;
            }
            Progress::Open => self.key_recurs = Some(true),
        }
        self.out.push(r##""$ref":"#"##);
        if id != ROOT || self.undo & Undo::ROOT_VALUE != 0 {
            self.out.push("/$defs/");
            self.out.push(&name);
        }
        self.out.push("\"");
    }

    fn define(&mut self, id: Id, name: &str) {
        let outer = std::mem::take(&mut self.out);
        let (key_recurs, deepest) = (self.key_recurs.take(), self.deepest);
        self.deepest = self.depth;
        self.progress[id] = Progress::Open;
        self.count(Count::Characters, name.len());
        self.out.quote(name, ":{");
        self.keywords(&self.forms[id]);
        self.out.close("},");
        self.progress[id] = Progress::Written(self.deepest - self.depth);
        (self.key_recurs, self.deepest) = (key_recurs, self.deepest.max(deepest));
        self.definitions.push(&std::mem::replace(&mut self.out, outer).0);
    }

    fn keywords(&mut self, form: &Form<'a>) {
        match form.kind {
            Kind::Any if self.dialect.is_strict() => {
                self.undo |= Undo::JSON_TEXT;
                self.count(Count::Properties, 1);
                self.deepest = self.deepest.max(self.depth + 1);
                self.out.push(JSON_TEXT);
            }
            Kind::Any => {}
            Kind::Scalar => self.scalar(form),
            // No dialect can allow nothing.
            _ if form.is_never() => self.out.push(r#""type":"null","#),
            Kind::Union | Kind::Placed => {
                self.out.push(r#""anyOf":["#);
                form.fields.iter().for_each(|branch| self.branches(branch.form));
                self.out.close("],");
            }
            Kind::Object => self.object(&form.fields, false, form.rest),
            Kind::Tuple => {
                self.undo |= Undo::TUPLE_OBJECT;
                self.object(&form.fields, true, None);
            }
            Kind::Map => {
                self.undo |= Undo::MAP_ENTRIES;
                let key = Field { key: "key", ..form.fields[0] };
                let value = Field { key: "value", form: form.rest.unwrap_or(NEVER), ..key };
                self.out.push(r#""type":"array","items":{"#);
                self.object(&[key, value], false, None);
                self.out.close("},");
            }
            Kind::List => self.list(form),
        }
        self.out.push(&form.kept.0);
        if !form.description.0.is_empty() {
            self.out.push(r#""description":"#);
            self.out.quote(&form.description.0, ",");
        }
    }

    /// Writes a branch of a union, or its own branches if it is a plain union itself.
    fn branches(&mut self, id: Id) {
        let form = &self.forms[id];
        if form.is_union() && !form.is_never() && !form.shared && form.description.0.is_empty() {
            form.fields.iter().for_each(|branch| self.branches(branch.form));
        } else {
            self.schema(id);
        }
    }

    fn scalar(&mut self, form: &Form) {
        self.out.push(r#""type":""#);
        self.out.push(TYPE_NAMES[form.scalar.trailing_zeros() as usize]);
        self.out.push("\",");
        let unlisted = form.is_null() || form.scalar == BOOLEAN && self.dialect == Dialect::Gemini;
        if form.literals.is_empty() || unlisted {
            return;
        }
        self.out.push(r#""enum":["#);
        let mut length = 0;
        for literal in &form.literals {
            length += Json::as_str(literal).map_or(0, characters);
            self.out.value(literal);
        }
        self.out.close("],");
        self.count(Count::Literals, form.literals.len());
        self.count(Count::Characters, length);
        if form.literals.len() > 250 {
            let longest = &mut self.counts[Count::LongEnumCharacters as usize];
            *longest = length.max(*longest);
        }
    }

    fn list(&mut self, form: &Form) {
        self.out.push(r#""type":"array","#);
        if !form.fields.is_empty() {
            self.out.push(r#""prefixItems":["#);
            form.fields.iter().for_each(|item| self.schema(item.form));
            self.out.close("],");
        }
        let rest = form.rest.unwrap_or(NEVER);
        if self.dialect.is_strict() || !self.forms[rest].is_never() {
            self.out.push(r#""items":"#);
            self.schema(rest);
        }
    }

    fn object(&mut self, fields: &[Field], numbered: bool, rest: Option<Id>) {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        self.out.push(r#""type":"object","properties":{"#);
        let mut required = Text::default();
        for (index, field) in fields.iter().enumerate() {
            let mut number = Text::default();
            number.number(index);
            let key = if numbered { &number.0 } else { field.key };
            self.count(Count::Properties, 1);
            self.count(Count::Characters, characters(key));
            self.count(Count::Unions, usize::from(self.forms[field.form].is_union()));
            self.out.quote(key, ":");
            if self.property(field) {
                required.quote(key, ",");
            } else {
                self.count(Count::Optional, 1);
            }
        }
        self.out.close(r#"},"required":["#);
        self.out.push(&required.0);
        self.out.close("],");
        match rest {
            Some(rest) if !self.forms[rest].is_never() => {
                self.out.push(r#""additionalProperties":"#);
                self.schema(rest);
            }
            None if !self.dialect.is_strict() => {}
            _ => self.out.push(r#""additionalProperties":false,"#),
        }
        self.depth -= 1;
    }

    /// Writes a key's schema, and tells whether the key goes out as required.
    fn property(&mut self, field: &Field) -> bool {
        let required = field.presence == Presence::Required;
        if !required && self.dialect == Dialect::OpenAiStrict {
            self.undo |= Undo::OPTIONAL_KEYS;
            self.out.push(r#"{"anyOf":["#);
            self.branches(field.form);
            if field.presence == Presence::OmitMarked {
                self.count(Count::Properties, 1);
                self.count(Count::Literals, 1);
                self.deepest = self.deepest.max(self.depth + 1);
                self.out.push(OMIT);
            } else {
                self.out.push(NULL);
            }
            self.out.push("]},");
            return true;
        }
        let outer = self.key_recurs.replace(false);
        self.schema(field.form);
        let recurs = std::mem::replace(&mut self.key_recurs, outer) == Some(true);
        // Gemini follows a loop only through a key that is not required.
        if required && recurs && self.dialect == Dialect::Gemini {
            self.unenforced.insert(field.required_by);
            return false;
        }
        required
    }
}

fn characters(text: &str) -> usize {
    text.bytes().filter(|byte| byte & 0xc0 != 0x80).count()
}

/// The last word of the reference that led to a form, numbered if an earlier form has it too.
fn definition_name(forms: &[Form], id: Id) -> String {
    fn word<'a>(form: &Form<'a>) -> &'a [u8] {
        let bytes = form.reference.as_bytes();
        let length = bytes.iter().rev().take(64).take_while(|byte| byte.is_ascii_alphanumeric());
        &bytes[bytes.len() - length.count()..]
    }
    let own = word(&forms[id]);
    let mut name = Text::default();
    own.iter().for_each(|&byte| name.0.push(char::from(byte & 0x7f)));
    if own.is_empty() || forms[..id].iter().any(|other| other.shared && word(other) == own) {
        name.push("_");
        name.number(id);
    }
    name.0
}
