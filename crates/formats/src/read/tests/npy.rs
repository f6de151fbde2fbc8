use super::*;

pub(super) fn values(template: &str) -> Vec<i64> {
    fill(template).chars().map(|cell| cell.to_digit(10).map_or(0, i64::from)).collect()
}

/// An `.npy` file of values that are given in C order.
pub(super) fn array(values: &[i64], kind: &str, is_fortran: bool, is_square: bool) -> Vec<u8> {
    let rows = values.len() / 81;
    let (order, shape) = (if is_fortran { "True" } else { "False" }, if is_square { "9, 9" } else { "81" });
    let mut bytes =
        header(&format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({rows}, {shape}), }}\n"));
    let len: usize = kind[2..].parse().unwrap();
    for at in 0..values.len() {
        let (row, strip) = (at % rows, at / rows);
        let cell = if is_square { strip % 9 * 9 + strip / 9 } else { strip };
        let value = values[if is_fortran { 81 * row + cell } else { at }];
        match &kind[..1] {
            ">" => bytes.extend(&value.to_be_bytes()[8 - len..]),
            _ => bytes.extend(&value.to_le_bytes()[..len]),
        }
    }
    bytes
}

fn header(dictionary: &str) -> Vec<u8> {
    [b"\x93NUMPY\x01\0", &(dictionary.len() as u16).to_le_bytes()[..], dictionary.as_bytes()].concat()
}

#[test]
fn every_integer_type_shape_and_order_is_read() {
    for kind in ["|u1", "|i1", "<i2", ">u2", "<u4", ">i4", "<i8", ">u8"] {
        for (is_fortran, is_square) in [(false, false), (false, true), (true, false), (true, true)] {
            let mut values = values("<p1><p2><p3><p4><s1>");
            values[100] = -1;
            values[250] = if kind.ends_with('1') { 10 } else { 257 };
            let contents =
                read_with(array(&values, kind, is_fortran, is_square), &wanting(true, true, true)).unwrap();
            assert_eq!(
                (contents.summary().as_str(), contents.lines()),
                ("p1 ! p3 ! s1", vec![1, 2, 3, 4, 5])
            );
            assert_eq!(contents.cause(1).starts_with("-1 in cell 20"), kind.contains('i'));
        }
    }
    assert_eq!(read_with(array(&[], "|u1", false, false), &ReadOptions::default()).unwrap().records, []);
}

#[test]
fn a_large_fortran_array_is_spooled() {
    let bytes = array(&values("<p1><p2><p3>").repeat(100), "<i8", true, true);
    assert_eq!(read_with(bytes, &ReadOptions::default()).unwrap().summary(), ["p1 p2 p3"; 100].join(" "));
}

#[test]
fn a_missing_or_needless_tokens_flag_is_named() {
    let tokens = ReadOptions { tokens: true, ..ReadOptions::default() };
    for (template, expected) in [("<p1><p2>", "p1 p2"), ("<s1>", "s1")] {
        let shifted: Vec<_> = values(template).iter().map(|value| value + 1).collect();
        assert_eq!(read_with(array(&shifted, "|u1", false, false), &tokens).unwrap().summary(), expected);
        refuses_with(array(&shifted, "|u1", false, false), &ReadOptions::default(), "with --tokens");
        refuses_with(array(&values(template), "|u1", false, false), &tokens, "leave out --tokens");
    }
}

#[test]
fn a_broken_array_is_an_error() {
    let options = ReadOptions::default();
    for (rows, is_fortran) in [(2, false), (2, true), (900, false), (900, true)] {
        let bytes = array(&values("<p1>").repeat(rows), "|u1", is_fortran, false);
        for len in [7, 20, bytes.len() - 81, bytes.len() - 1] {
            refuses_with(&bytes[..len], &options, "cut off");
        }
        refuses_with(bytes.repeat(2), &options, "more data follows");
    }
    refuses_with(array(&values("<p1>"), "<c8", false, false), &options, "'<c8', not a number");
    let shaped =
        |shape: &str| header(&format!("{{'descr': '<i8', 'fortran_order': True, 'shape': ({shape})}}"));
    refuses_with(shaped("2, 625"), &options, "25x25");
    refuses_with(shaped("18446744073709551615, 81"), &options, "cut off");
}
