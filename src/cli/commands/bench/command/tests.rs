use super::*;

#[test]
fn only_a_bare_angle_is_a_redirection() {
    for bare in ["a < b", "a>b", "a 2>/dev/null", r#"a "b" >c"#, r"a '\' <b"] {
        assert!(redirects(bare), "{bare}");
    }
    for hidden in ["a b", "sh -c 'a < b'", r#"sh -c "a \" > b""#, r"a \>", r#"a "'" '>'"#] {
        assert!(!redirects(hidden), "{hidden}");
    }
}
