use super::*;

fn written(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut out = Vec::new();
    write(&mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn text_stays_text() {
    assert_eq!(written(|out| delimited(out, b"a b", b',')), "a b");
    assert_eq!(written(|out| delimited(out, b"a,\"b\"", b',')), "\"a,\"\"b\"\"\"");
    assert_eq!(written(|out| delimited(out, b"a\rb", b'\t')), "\"a\rb\"");
    assert_eq!(written(|out| delimited(out, b"#1", b',')), "\"#1\"");
    assert_eq!(written(|out| json(out, b"caf\xc3\xa9 \xc3\xa9\x1b\"")), "\"café é\\u001b\\\"\"");
    assert_eq!(written(|out| one_line(out, b"a\r\nb\n\n")), "a b");
}
