//! Schema dialects. A rewrite crosses as JSON text, since most of it is a schema.

use crate::dialect::{self, Dialect, Rewrite};
use crate::json::number::push_integer;
use crate::json::{Json, push_quoted, strip_private_keywords};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

fn read(schema: &str, dialect: &str) -> Result<(Json, Dialect), String> {
    let dialect = Dialect::named(dialect).ok_or("the provider names an unknown dialect")?;
    let mut schema = Json::parse(schema).ok_or("it nests too deeply to be read")?;
    strip_private_keywords(&mut schema);
    Ok((schema, dialect))
}

/// The shim's `Rewrite`, as JSON text.
#[wasm_bindgen(js_name = rewriteSchema, unchecked_return_type = "string")]
pub fn rewrite_schema(schema: &str, dialect: &str) -> JsValue {
    let mut out = String::new();
    let result = read(schema, dialect)
        .and_then(|(schema, dialect)| Ok((dialect::rewrite(&schema, dialect)?, dialect)));
    match result {
        Ok((rewrite, dialect)) => write(&mut out, &rewrite, dialect),
        Err(reason) => {
            out.push_str(r#"{"expressible":false,"reason":"#);
            push_quoted(&mut out, &reason);
        }
    }
    out.push('}');
    out.as_str().into()
}

fn write(out: &mut String, rewrite: &Rewrite, dialect: Dialect) {
    let mut undo = String::new();
    push_integer(&mut undo, usize::from(rewrite.undo));
    for piece in [
        r#"{"expressible":true,"schema":"#,
        &rewrite.schema,
        r#","strict":"#,
        if dialect.is_strict() { "true" } else { "false" },
        r#","undo":"#,
        &undo,
        r#","unenforced":["#,
    ] {
        out.push_str(piece);
    }
    for (index, (path, keyword)) in rewrite.unenforced.iter().enumerate() {
        out.push_str(if index == 0 { r#"{"path":"# } else { r#",{"path":"# });
        push_quoted(out, path);
        out.push_str(r#","keyword":"#);
        push_quoted(out, keyword);
        out.push('}');
    }
    out.push(']');
}

/// Whether the schema, as it stands, may be sent with `strict: true`.
#[wasm_bindgen(js_name = meetsStrictRules)]
pub fn meets_strict_rules(schema: &str, dialect: &str) -> bool {
    read(schema, dialect)
        .is_ok_and(|(schema, dialect)| dialect::meets_strict_rules(&schema, dialect))
}
