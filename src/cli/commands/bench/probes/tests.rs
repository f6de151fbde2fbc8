use super::*;

#[test]
fn the_probes_have_the_solutions_that_their_names_say() {
    let Probes { proper, several, none } = Probes::new(1).unwrap();
    let counts =
        [proper, several, none].map(|kind| crate::Batch::new().count_up_to(&kind, 2).unwrap().counts);
    assert_eq!(counts, [[1; 8], [2; 8], [0; 8]]);
}
