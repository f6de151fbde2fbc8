use super::*;

#[test]
fn words_parse_back() {
    for grade in Grade::ALL {
        assert_eq!(grade.to_string().parse(), Ok(grade));
    }
    assert_eq!("Hard".parse(), Ok(Grade::Hard));
    assert_eq!(format!("{:>6}", Grade::Easy), "  easy");
    assert!(Grade::ALL.is_sorted());
}

#[test]
fn an_unknown_word_is_told_the_grades() {
    assert_eq!(
        "evil".parse::<Grade>().unwrap_err().to_string(),
        "\"evil\" is not a grade; the grades are easy, medium, hard, fiendish, extreme"
    );
}
