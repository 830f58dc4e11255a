//! The schema that flaws are looked for by.

use std::cell::RefCell;
use std::collections::HashMap;

use jsonschema::{Draft, Validator};
use serde_json::Value;

use crate::validate::options::options;
use crate::validate::tape::{TapeJson, TapeNode};

/// A flattened schema, whose rules can be asked one at a time.
pub struct FlatSchema {
    pub schema: Value,
    check_formats: bool,
    /// A validator for each single rule met so far, by the rule's address in `schema`.
    rules: RefCell<HashMap<usize, Option<Validator<TapeJson>>>>,
}

impl FlatSchema {
    pub fn new(schema: Value, check_formats: bool) -> Self {
        Self { schema, check_formats, rules: RefCell::default() }
    }

    /// Whether `value` meets one rule. `name` is the rule's own text in the schema.
    pub fn meets(&self, name: &String, rule: impl FnOnce() -> Value, value: TapeNode) -> bool {
        let mut rules = self.rules.borrow_mut();
        let validator = rules
            .entry(std::ptr::from_ref(name).addr())
            .or_insert_with(|| options(Draft::Draft202012, self.check_formats).build(&rule()).ok());
        validator.as_ref().is_none_or(|validator| validator.is_valid(value))
    }

    /// The schema that a `$ref` names.
    pub fn target(&self, reference: &Value) -> &Value {
        match reference.as_str().and_then(|uri| uri.strip_prefix("#/$defs/")) {
            Some(name) => &self.schema["$defs"][name],
            None => &self.schema,
        }
    }
}

/// The entries of a keyword that holds a list.
pub fn parts(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
