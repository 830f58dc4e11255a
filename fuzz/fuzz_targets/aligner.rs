//! Any text against any schema. The input is two bytes of options, a schema, a line feed and a reply.
#![no_main]

#[path = "../../tests/laws/mod.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [low, high, rest @ ..] = input
        && let Some((schema, reply)) = String::from_utf8_lossy(rest).split_once('\n')
    {
        let bits = u16::from_le_bytes([*low, *high]);
        laws::check(
            reply,
            &laws::sent_schema(schema, bits),
            laws::options(bits),
            usize::from(high >> 4) + 1,
        );
    }
});
