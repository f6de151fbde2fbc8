use crate::{every_batch, first_blank, with};
use lanedoku::{Batch, Corpus, Error, Grid, Reader, Recipe, SimdLevel, Standard, Status};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

fn corpus(count: u64) -> Corpus {
    Batch::new().generate(&Recipe::new(3), 0..count).unwrap()
}

fn conflict() -> Grid {
    with(&Grid::EMPTY, |cells| cells[..2].fill(1))
}

#[test]
fn no_result_depends_on_threads_or_simd_level() {
    let mut puzzles = corpus(300).puzzles;
    puzzles.iter_mut().step_by(4).for_each(|puzzle| *puzzle = with(puzzle, |cells| cells[..9].fill(0)));
    puzzles[7] = conflict();
    let everything = |batch: Batch| {
        let solved = (batch.solve(&puzzles), batch.solve_unique(&puzzles), batch.count_up_to(&puzzles, 50));
        let made = (
            batch.minimize(&puzzles, 1),
            batch.augment_rows(&puzzles, None, 2, 1),
            batch.canon(&puzzles, true),
        );
        (solved, made, batch.rate(&puzzles), batch.check(&puzzles, None, Standard::Minimal))
    };
    let expected = everything(Batch::new());
    assert_eq!(expected.0.0.as_ref().unwrap().statuses[6..8], [Status::Solved, Status::Conflict]);
    every_batch().for_each(|batch| assert!(everything(batch.clone()) == expected, "{batch:?}"));
}

#[test]
fn a_long_count_is_the_same_when_threads_share_it() {
    let puzzle = with(&corpus(1).solutions[0], |cells| cells[33..].fill(0));
    let alone = Batch::new().threads(1).count_up_to(&[puzzle], 0).unwrap().counts[0];
    assert!(alone > 300_000, "{alone} solutions are too few to be shared");
    let batch = Batch::new().threads(3);
    assert_eq!(batch.count_up_to(&[puzzle, conflict()], 0).unwrap().counts, [alone, 0]);
    assert_eq!(batch.count_up_to(&[puzzle], alone - 1).unwrap().counts, [alone - 1]);
}

#[test]
fn check_names_the_first_fault_and_scores_the_cells() {
    let Corpus { puzzles, solutions, .. } = corpus(1);
    let (puzzle, solution) = (puzzles[0], solutions[0]);
    let (blank, clue) = (first_blank(&puzzle), puzzle.cells().iter().position(|&digit| digit != 0).unwrap());
    let cases = [
        (puzzle, solution, Status::Ok),
        (puzzle, with(&solution, |cells| cells[blank] = 0), Status::Incomplete),
        (puzzle, with(&solution, |cells| cells[clue] = cells[clue] % 9 + 1), Status::ChangesClue),
        (puzzle, with(&solution, |cells| cells[blank] = cells[blank] % 9 + 1), Status::BreaksRules),
    ];
    let checked =
        Batch::new().check(&cases.map(|c| c.0), Some(&cases.map(|c| c.1)), Standard::Minimal).unwrap();
    assert_eq!(checked.statuses, cases.map(|case| case.2));
    let (score, blanks) = (checked.score, 4 * (81 - puzzle.clues() as u64));
    assert_eq!(
        (score.answers, score.right_answers, score.blanks, score.right_blanks),
        (4, 1, blanks, blanks - 2)
    );

    let fives = Grid::from_cells([5; 81]).unwrap();
    let verdicts = |standard| {
        let puzzles = [Grid::EMPTY, Grid::EMPTY, solution, conflict()];
        Batch::new().check(&puzzles, Some(&[fives, solution, solution, solution]), standard).unwrap().statuses
    };
    use Status::{BreaksRules, Conflict, Multiple, NotMinimal};
    assert_eq!(verdicts(Standard::Solvable), [BreaksRules, Status::Ok, Status::Ok, Conflict]);
    assert_eq!(verdicts(Standard::Unique), [BreaksRules, Multiple, Status::Ok, Conflict]);
    assert_eq!(verdicts(Standard::Minimal), [BreaksRules, Multiple, NotMinimal, Conflict]);
}

#[test]
fn minimize_keeps_the_solution_and_leaves_no_spare_clue() {
    let (batch, solutions) = (Batch::new(), corpus(50).solutions);
    let minimal = batch.minimize(&solutions, 1).unwrap().grids;
    assert_eq!(batch.solve_unique(&minimal).unwrap().grids, solutions);
    let fewer = minimal.iter().flat_map(|puzzle| {
        (0..81).filter(|&cell| puzzle.cells()[cell] != 0).map(|cell| with(puzzle, |cells| cells[cell] = 0))
    });
    assert!(batch.count_up_to(&fewer.collect::<Vec<_>>(), 2).unwrap().counts.iter().all(|&count| count == 2));
    assert_eq!(batch.minimize(&minimal, 2).unwrap().grids, minimal);
    assert_ne!(batch.minimize(&solutions, 2).unwrap().grids, minimal);
}

#[test]
fn copies_are_equivalent_and_a_wrong_solution_fails_its_puzzle() {
    let Corpus { puzzles, mut solutions, .. } = corpus(3);
    solutions[1] = solutions[0];
    let batch = Batch::new();
    let mut made = batch.augment_rows(&puzzles, Some(&solutions), 4, 9).unwrap();
    assert_eq!(made.statuses, [&[Status::Ok; 5][..], &[Status::ChangesClue], &[Status::Ok; 5]].concat());
    assert_eq!((made.puzzles.remove(5), made.solutions.remove(5)), (puzzles[1], Grid::EMPTY));
    assert_eq!((made.puzzles.len(), made.puzzles[0], made.puzzles[5]), (10, puzzles[0], puzzles[2]));
    assert_eq!(batch.solve_unique(&made.puzzles).unwrap().grids, made.solutions);
    let forms = batch.canon(&made.puzzles, false).unwrap().grids;
    assert_eq!(forms, [[forms[0]; 5], [forms[5]; 5]].concat());
    let ratings = batch.rate(&made.puzzles).unwrap();
    assert_eq!(ratings, [[ratings[0]; 5], [ratings[5]; 5]].concat());
}

#[test]
fn what_cannot_be_done_is_an_error() {
    let lacking = if cfg!(target_arch = "aarch64") { SimdLevel::Avx2 } else { SimdLevel::Neon };
    assert_eq!(Batch::new().simd(lacking).solve(&[]), Err(Error::Simd(lacking)));
    let uneven = Batch::new().check(&[Grid::EMPTY], Some(&[]), Standard::Solvable);
    assert!(matches!(uneven, Err(Error::Lengths { puzzles: 1, others: 0, .. })));
    assert!(matches!(
        Batch::new().augment_rows(&[Grid::EMPTY], None, usize::MAX, 0),
        Err(Error::Impossible(_))
    ));
}

#[test]
fn the_cancel_flag_ends_an_endless_count_and_only_the_caller_sets_it() {
    let flag = Arc::new(AtomicBool::new(false));
    let batch = Batch::new().threads(2).cancel_flag(Arc::clone(&flag));
    assert!(batch.generate(&Recipe::new(0).clues(17..=17).max_attempts(2), 0..100).is_err());
    assert!(!flag.load(Ordering::Relaxed));
    std::thread::scope(|scope| {
        let count = scope.spawn(|| batch.count_up_to(&[Grid::EMPTY], 0));
        std::thread::sleep(std::time::Duration::from_millis(100));
        flag.store(true, Ordering::Relaxed);
        assert_eq!(count.join().unwrap(), Err(Error::Cancelled));
    });
}

#[test]
fn the_reader_keeps_a_bad_record_in_its_place() {
    let Corpus { puzzles, solutions, .. } = corpus(2);
    let file = tempfile::NamedTempFile::new().unwrap();
    let short = &puzzles[0].to_string()[1..];
    let rows = format!("{},{}\n\n{short},{1}\n{},\n", puzzles[0], solutions[0], puzzles[1]);
    std::fs::write(&file, format!("puzzle,solution\n{rows}")).unwrap();
    let reader = Reader::open(&file).unwrap();
    assert!(reader.has_solutions());
    let records: Vec<_> =
        reader.map(Result::unwrap).map(|record| (record.line, record.puzzle, record.solution)).collect();
    assert_eq!(records[0], (2, Ok(puzzles[0]), Some(solutions[0])));
    assert_eq!((records[1].0, &records[1].1), (4, &Err("80 cells, expected 81".into())));
    assert_eq!(records[2..], [(5, Ok(puzzles[1]), None)]);
}

#[test]
fn the_calls_that_agree_with_the_command_line_do() {
    let corpus = Batch::new().generate(&lanedoku::Recipe::new(3), 0..2).unwrap();
    let puzzles = [corpus.puzzles[0], Grid::from_cells([1; 81]).unwrap(), corpus.puzzles[1]];
    for batch in every_batch() {
        let counted = batch.count_up_to(&puzzles, 0).unwrap();
        assert_eq!((counted.counts, counted.capped), (vec![1, 0, 1], vec![false; 3]));

        let listed = batch.enumerate(&puzzles, 0).unwrap();
        assert_eq!((&listed.solutions, &listed.counts), (&corpus.solutions, &vec![1, 0, 1]));
        assert_eq!(listed.statuses, [Status::Ok, Status::Conflict, Status::Ok]);

        let rows = batch.augment_rows(&puzzles, None, 1, 9).unwrap();
        assert_eq!(rows.sources, [0, 0, 1, 2, 2]);
        assert_eq!(
            (rows.puzzles[2], rows.solutions[2], rows.statuses[2]),
            (puzzles[1], Grid::EMPTY, Status::Conflict)
        );

        let deduped = batch.dedupe(&rows.puzzles, &puzzles[1..], lanedoku::DedupeBy::Puzzle).unwrap();
        use lanedoku::Verdict::{Duplicate, Kept, Leaked};
        assert_eq!(
            deduped.verdicts,
            [Ok(Kept), Ok(Duplicate(0)), Err(Status::Conflict), Ok(Leaked(1)), Ok(Leaked(1))]
        );
        assert_eq!(deduped.against_failures, 1);
    }
}
