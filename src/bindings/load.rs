//! Fetches a schema's documents: the one place where Rust does I/O.

use gloo_net::http::{Headers, Request, Response};
use js_sys::{Reflect, Uint8Array};
use jsonschema::Draft;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, ReadableStreamDefaultReader, RequestRedirect, ResponseType, Url};

use crate::validate::{Bundle, BundleProgress, draft_named, without_secrets};

const MAX_REDIRECTS: usize = 5;

/// What to load, and within which bounds.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LoadPlan {
    url: String,
    /// The origins that may be asked. The first is the schema's own.
    origins: Vec<String>,
    draft: String,
    max_documents: f64,
    max_bytes: f64,
}

struct Loader {
    plan: LoadPlan,
    headers: web_sys::Headers,
    signal: AbortSignal,
    bytes_read: f64,
}

/// Loads and bundles a schema, giving its JSON text. Rejects with a sentence that names the cause.
#[wasm_bindgen(js_name = loadSchema)]
pub async fn load_schema(
    plan: Ts<LoadPlan>,
    headers: web_sys::Headers,
    signal: AbortSignal,
) -> Result<String, String> {
    let plan = plan.to_rust().map_err(|error| error.to_string())?;
    let mut bundle = Bundle::new(&plan.url, draft_named(&plan.draft).unwrap_or(Draft::Draft202012));
    let mut loader = Loader { plan, headers, signal, bytes_read: 0.0 };
    let mut documents = 0.0;
    loop {
        let urls = match bundle.progress().map_err(|error| error.0)? {
            BundleProgress::Done(schema) => return Ok(schema.to_string()),
            BundleProgress::Missing(urls) => urls,
        };
        documents += urls.len() as f64;
        if documents > loader.plan.max_documents {
            let limit = loader.plan.max_documents;
            return Err(format!("It spans more than {limit} documents. Raise `maxDocuments`."));
        }
        for url in urls {
            let failed = |cause: String| format!("{}: {cause}", without_secrets(&url));
            let (final_url, response) = loader.fetch(&url).await.map_err(failed)?;
            let body = loader.read(&response).await.map_err(failed)?;
            bundle.add(&url, &final_url, &body).map_err(|error| failed(error.0))?;
        }
    }
}

impl Loader {
    /// Follows redirects by hand, so that no request goes to an origin that is not allowed.
    async fn fetch(&self, url: &str) -> Result<(String, Response), String> {
        let mut url = Url::new(url).map_err(|_| "It is not a URL.")?;
        for _ in 0..=MAX_REDIRECTS {
            let response = self.request(&url).await?;
            if response.ok() {
                return Ok((url.href(), response));
            }
            if response.type_() == ResponseType::Opaqueredirect {
                return Err("It redirects, and a browser hides where to. Use the final URL.".into());
            }
            let status = response.status();
            let target =
                response.headers().get("location").filter(|_| (300..400).contains(&status));
            let target =
                target.ok_or_else(|| format!("The server answered with HTTP {status}."))?;
            url =
                Url::new_with_base(&target, &url.href()).map_err(|_| "It redirects to no URL.")?;
        }
        Err(format!("It redirects more than {MAX_REDIRECTS} times."))
    }

    async fn request(&self, url: &Url) -> Result<Response, String> {
        let origin = url.origin();
        if !matches!(url.protocol().as_str(), "http:" | "https:") {
            return Err("Only http and https URLs are loaded.".into());
        }
        if !url.username().is_empty() || !url.password().is_empty() {
            return Err("A URL may not hold credentials. Pass them in `headers`.".into());
        }
        let Some(rank) = self.plan.origins.iter().position(|allowed| *allowed == origin) else {
            return Err(format!(
                "{origin} is another origin. If you trust it, add it to `allowedOrigins`."
            ));
        };
        // The headers may hold a key, which is for the schema's own origin alone.
        let headers =
            if rank == 0 { Headers::from_raw(self.headers.clone()) } else { Headers::new() };
        let request = Request::get(&url.href()).headers(headers).redirect(RequestRedirect::Manual);
        // The platform's own message may quote the URL with its query.
        let sent = request.abort_signal(Some(&self.signal)).send().await;
        sent.map_err(|_| {
            "The request failed: check the address, the network and, in a browser, CORS.".into()
        })
    }

    /// Reads by chunks, so that an endless body is dropped at the limit.
    async fn read(&mut self, response: &Response) -> Result<Vec<u8>, String> {
        let mut body = Vec::new();
        let Some(stream) = response.body() else { return Ok(body) };
        let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
        loop {
            let chunk = JsFuture::from(reader.read())
                .await
                .and_then(|next| Reflect::get(&next, &"value".into()));
            let chunk = chunk.map_err(|_| "The connection broke before the document ended.")?;
            if chunk.is_undefined() {
                return Ok(body);
            }
            let chunk: Uint8Array = chunk.unchecked_into();
            self.bytes_read += f64::from(chunk.length());
            if self.bytes_read > self.plan.max_bytes {
                let limit = self.plan.max_bytes;
                return Err(format!(
                    "The documents hold more than {limit} bytes. Raise `maxBytes`."
                ));
            }
            body.extend(chunk.to_vec());
        }
    }
}
