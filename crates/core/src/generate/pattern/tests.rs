use super::*;

#[test]
fn x_is_a_clue_unless_it_is_the_blank_of_a_puzzle() {
    let parsed = |start: &str, rest: &str| format!("{start}{}", rest.repeat(77)).parse::<Pattern>().unwrap();
    assert_eq!(parsed("x.*\n 7", "0"), Pattern(0b1101));
    assert_eq!(parsed("1x*9", "x"), Pattern(0b1001));
    assert_eq!(parsed("xxxx", "x").clues(), 81);
    assert_eq!(parsed("#_-é", ".").to_string(), format!("x..x{}", ".".repeat(77)));
    assert_eq!("x.".parse::<Pattern>(), Err(PatternError(2)));
}
