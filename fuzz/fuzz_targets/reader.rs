//! Any text, with no schema to guide it. The input is a byte of options, one of chunk size and a reply.
#![no_main]

#[path = "../../tests/laws/mod.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [bits, chunk, reply @ ..] = input {
        let schema =
            laws::sent_schema(if bits & 16 == 0 { "" } else { "true" }, u16::from(bits >> 5) << 4);
        let options = laws::options(u16::from(bits & 15));
        laws::check(&String::from_utf8_lossy(reply), &schema, options, usize::from(chunk % 16) + 1);
    }
});
