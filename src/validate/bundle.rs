//! Gathers a schema's documents. It fetches nothing: it says which are missing, and is given them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use jsonschema::{Draft, Registry, Retrieve, Uri};
use referencing::uri;
use serde_json::{Value, json};

use super::draft::draft_uri;
use super::error::JsonSchemaError;
use super::flatten::flatten;
use super::readings::first_reading;
use super::tidy::encode_uri;

/// A schema and the documents that it refers to, as far as they are known.
pub struct Bundle {
    root: String,
    /// The draft of a document that names none: the root's, once that is known.
    assumed: Draft,
    /// Each document under its id.
    documents: BTreeMap<String, (Value, Draft)>,
    /// The id of the document that each URL gave.
    ids: BTreeMap<String, String>,
}

/// What a bundle needs next.
pub enum BundleProgress {
    /// These documents must be added first.
    Missing(Vec<String>),
    /// The schema, self-contained.
    Done(Value),
}

impl Bundle {
    /// Starts on the schema at the absolute `url`, whose fragment may pick a part of the document.
    pub fn new(url: &str, assumed: Draft) -> Self {
        Self { root: encode_uri(url), assumed, documents: BTreeMap::new(), ids: BTreeMap::new() }
    }

    /// Adds the document that a request for `url` found at `final_url`.
    pub fn add(&mut self, url: &str, final_url: &str, body: &[u8]) -> Result<(), JsonSchemaError> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let written: Value = serde_json::from_slice(body).map_err(|error| {
            JsonSchemaError(format!("It is not JSON ({error}). Give the URL of the raw file."))
        })?;
        let (mut schema, draft) = first_reading(&written, self.assumed, |mut schema, draft| {
            if let Some(keywords) = schema.as_object_mut() {
                keywords.insert("$schema".to_owned(), draft_uri(draft).into());
            }
            jsonschema::meta::validate(&schema)
                .map_err(|error| JsonSchemaError::from_validation(&error, draft))?;
            Ok((schema, draft))
        })?;
        let address = uri::from_str(&encode_uri(final_url))?;
        // Files made by copying often keep the id of the first, and must not stand in for it.
        let id = (draft.create_resource_ref(&schema).id())
            .and_then(|id| uri::resolve_against(&address.borrow(), id).ok())
            .map(|id| id.strip_fragment().as_str().to_owned())
            .filter(|id| !self.documents.contains_key(id))
            .unwrap_or_else(|| address.strip_fragment().as_str().to_owned());
        if let Some(keywords) = schema.as_object_mut() {
            keywords.insert(
                if draft == Draft::Draft4 { "id" } else { "$id" }.into(),
                id.clone().into(),
            );
        }
        if self.documents.is_empty() {
            self.assumed = draft;
        }
        self.documents.entry(id.clone()).or_insert((schema, draft));
        self.ids.insert(url.to_owned(), id);
        Ok(())
    }

    /// Follows the schema's references as far as the documents at hand allow.
    pub fn progress(&self) -> Result<BundleProgress, JsonSchemaError> {
        let unloaded = Unloaded::default();
        let resources = self
            .documents
            .iter()
            .map(|(id, (schema, draft))| (id, draft.create_resource_ref(schema)));
        let registry = (Registry::new().retriever(unloaded.clone()).extend(resources))
            .and_then(|builder| builder.prepare())?;
        let root = uri::from_str(&self.root)?;
        let resolver = registry.resolver(root.strip_fragment().to_owned());
        let mut missing = BTreeSet::new();
        let flat = flatten(&resolver, root.as_str(), &mut |url| {
            if let Some(id) = self.ids.get(url) {
                return Some(id.clone());
            }
            if registry.contains_resource(url) && !unloaded.holds(url) {
                return Some(url.to_owned());
            }
            missing.insert(url.to_owned());
            None
        })?;
        Ok(if missing.is_empty() {
            BundleProgress::Done(flat)
        } else {
            BundleProgress::Missing(missing.into_iter().collect())
        })
    }
}

/// Flattens a schema that has compiled, and so needs no other document.
pub(super) fn flatten_alone(schema: &Value, draft: Draft) -> Option<Value> {
    let base = uri::from_str("json-schema:///").ok()?;
    let id = match draft.create_resource_ref(schema).id() {
        Some(id) => uri::resolve_against(&base.borrow(), id).ok()?,
        None => base,
    };
    let mut bundle = Bundle::new(id.strip_fragment().as_str(), draft);
    bundle.documents.insert(bundle.root.clone(), (schema.clone(), draft));
    match bundle.progress().ok()? {
        BundleProgress::Done(flat) => Some(flat),
        BundleProgress::Missing(_) => None,
    }
}

/// Stands an empty schema in for each document that the registry asks for. The registry asks for all
/// that any part names, while only those that the root reaches are worth fetching.
#[derive(Clone, Default)]
struct Unloaded(Arc<Mutex<BTreeSet<String>>>);

impl Unloaded {
    fn holds(&self, url: &str) -> bool {
        self.0.lock().is_ok_and(|urls| urls.contains(url))
    }
}

impl Retrieve for Unloaded {
    fn retrieve(
        &self,
        url: &Uri<String>,
    ) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        if let Ok(mut urls) = self.0.lock() {
            urls.insert(url.as_str().to_owned());
        }
        Ok(json!({}))
    }
}
