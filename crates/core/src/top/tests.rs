use super::*;

#[test]
fn it_holds_the_best_and_prefers_the_earlier() {
    let mut top = Top::new(3);
    let dropped =
        [(5, 'a'), (9, 'b'), (5, 'c'), (5, 'd'), (7, 'e')].map(|(score, item)| top.push(score, item));
    assert_eq!(dropped, [None, None, None, Some('d'), Some('c')]);
    assert!(top.admits(6) && !top.admits(5) && !Top::<()>::new(0).admits(9));
    assert_eq!(top.drain().collect::<String>(), "bea");
}
