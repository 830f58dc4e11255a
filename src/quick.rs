//! The fast path, for a reply that is just one object or list which the scan accepts. It may turn
//! down anything. What it accepts, the full path reads the same way.

use crate::align::{Fix, Reading};
use crate::answer::{Candidate, Mend, Options, may_have_leak};
use crate::fix::FixKind;
use crate::scan::{scan, skip_space};
use crate::shape::{Schema, is_blank};

/// The one candidate of a reply, bare or fenced, whose value fits without alignment.
pub fn read_quickly(text: &str, schema: &Schema, options: Options) -> Option<Candidate> {
    let bytes = text.as_bytes();
    let mut start = skip_space(bytes, 0);
    let is_fenced = matches!(bytes.get(start..), Some([b'`', b'`', b'`', ..]));
    if is_fenced {
        start += if bytes[start + 3..].starts_with(b"json") { 7 } else { 3 };
        start = skip_space(bytes, start);
    }
    let mut reading = Reading { fits: true, ..Reading::default() };
    let end = scan(text, start, schema, options.max_depth, &mut reading)?;
    let mut rest = skip_space(bytes, end);
    if is_fenced && bytes[rest..].starts_with(b"```") {
        rest = skip_space(bytes, rest + 3);
    }
    let may_be_echo = bytes[start] == b'{' && end - start <= schema.outline.longest_echo;
    if rest < bytes.len()
        || may_be_echo
        || may_have_leak(text, schema)
        || options.mend == Mend::None && !reading.fixes.is_empty()
    {
        return None;
    }
    if !reading.fixes.is_empty() {
        reading.json = Some(splice(text, start, end, &reading.fixes));
    }
    let json = reading.json.as_ref().map_or(&bytes[start..end], |json| json.as_bytes());
    (!may_be_template(json, schema, is_fenced)).then_some(Candidate {
        start,
        end,
        is_attempt: true,
        reading,
    })
}

fn splice(text: &str, mut copied: usize, end: usize, fixes: &[Fix]) -> String {
    let mut json = String::with_capacity(end - copied + fixes.len() * 2);
    for fix in fixes {
        json.push_str(&text[copied..fix.start]);
        copied = fix.end;
        match (fix.kind, text.as_bytes()[fix.start]) {
            (FixKind::TrailingComma, _) => {}
            (FixKind::PythonLiteral, b'T') => json.push_str("true"),
            (FixKind::PythonLiteral, b'F') => json.push_str("false"),
            (FixKind::PythonLiteral, _) => json.push_str("null"),
            (kind, _) => {
                let margin = usize::from(kind == FixKind::SingleQuotes);
                json.push('"');
                json.push_str(&text[fix.start + margin..fix.end - margin]);
                json.push('"');
            }
        }
    }
    json.push_str(&text[copied..end]);
    json
}

/// Whether the first value in valid JSON that is no blank, such as `0` or `true`, is a string that
/// may be a placeholder.
fn may_be_template(json: &[u8], schema: &Schema, is_fenced: bool) -> bool {
    let stand_ins = &schema.outline.stand_ins;
    let (mut at, mut is_value) = (0, true);
    while let Some(&byte) = json.get(at) {
        at += 1;
        match byte {
            b'"' if is_fenced && json[at] == b'<' => return true,
            b'"' => {
                let (start, longest) = (at, stand_ins.longest(&json[at..]).max("boolean".len()));
                while json[at] != b'"' {
                    // A long value is not read twice.
                    if is_value && at - start > longest {
                        return false;
                    }
                    at += 1 + usize::from(json[at] == b'\\');
                }
                let content = &json[start..at];
                at = skip_space(json, at + 1);
                if json.get(at) != Some(&b':') && !is_blank(content) {
                    let is_type =
                        matches!(content, b"string" | b"number" | b"integer" | b"boolean");
                    return is_fenced && is_type || stand_ins.contains(content);
                }
            }
            b'1'..=b'9' => return false,
            b':' => is_value = true,
            b'{' | b',' => is_value = false,
            _ => {}
        }
    }
    false
}
