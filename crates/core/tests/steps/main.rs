//! The step solver against a plain checker, the quick rater and known ratings.

mod checker;

use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::{Goal, Solvers};
use lanedoku_core::equivalence::Transform;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::steps::*;
use lanedoku_core::{Engine, Grid, SimdLevel, Status};
use std::collections::BTreeSet;

/// Puzzles from `generate` that between them need every technique up to dynamic chains.
/// Sudoku Explainer 1.2.1 gives the same three numbers for each.
#[rustfmt::skip]
const KNOWN: &[(&str, &str)] = &[
    (".3...56.9..8.....2....6.7...926....4.....3...5.6..7...........88.3...1...7..5..96", "4.5 1.2 1.2 unique-rectangle"),
    (".92..18.........566..5......3..2........8...7....9.53.........21.8..4.....37.8.1.", "7.1 1.2 1.2 cycle"),
    ("1..7.....862...1...7..3...65.8...3.....9..4...2.57.....3...1..9.47......6.......4", "6.8 1.2 1.2 y-cycle"),
    (".....69....5.3..28...18...727.4....1.59...7..1......3.8...2..5....8....9.9......4", "8.4 1.2 1.2 multiple-chains"),
    (".6..4.......7.........326....2.5..37.1...84..4...6....2.....3..37..2.5.1.5.1....9", "7.1 1.2 1.2 forcing-chain"),
    (".94..7.6.2...............174..1..27.5....41.8..3......9.23...4....24.8......6.7.1", "8.3 1.2 1.2 multiple-chains"),
    ("....31...8...7.....64.........9...7....3.2.94..1.8.3..52......6....9....64..5..18", "7.2 1.5 1.5 forcing-chain"),
    ("..43....757.9.....9.8.2..41.9.............78....13...68....6...1....2.9...2.....4", "7.5 1.2 1.2 aligned-triple"),
    ("...28.7.5.....6.....2..38....4..95...6.5..97........1..9..3..51.1..4......59.14..", "7.2 1.2 1.2 forcing-chain"),
    ("4..73...........9.729.......7.82...3...1..5........42.2..6......3.9..15.65..7....", "7.1 1.2 1.2 forcing-chain"),
    ("..7..........6.75..1.2....3....846..8.17....9..2..3..7.8....4....5....9.94...8...", "9.0 1.2 1.2 dynamic-chains"),
    ("...512.9.5..4..38...93............2..54.6....8.....9.47....54.1.....1..31.8......", "7.2 1.2 1.2 forcing-chain"),
    ("9...5.4..71.9...5.....1...8...73.....4...12....34..8.9..1.8..9.2.4..9..58........", "7.1 1.2 1.2 forcing-chain"),
    ("....9..8.4.26....5..5...36...6...5..748.....9...7.........2.8..1..3.6.5...3..46..", "8.5 1.2 1.2 multiple-chains"),
    ("...5.129.....8.1.7...4...638...2.....9...5....1.83.7..2........453.19....8....3..", "8.4 1.2 1.2 multiple-chains"),
    (".....532..3..6...4....495.695.1...3....4...7......3..86...1.....81..6.....39.....", "4.7 1.2 1.2 unique-loop"),
    ("..5...18.8..7.4.......6....6...9...8......2..3..1.6.4.....437.9..2........3..8..5", "7.1 1.2 1.2 forcing-chain"),
    ("....23....5..........5.4...37..46..55.9.....7..4..2..3.9..7..8.8.1..5..4..78..2..", "7.1 1.2 1.2 forcing-chain"),
    (".3......86.5..397...71.5........2..3......86.8.9..7.4.........7..3....9....2..4.1", "7.1 1.2 1.2 forcing-chain"),
    ("8.514..7......76..1.7......5.1.....7.....4.3...38..4.9.2.5.........2...6....891..", "7.2 1.2 1.2 cycle"),
    ("..46...73...9..5.6.............2....3..5.8...91...37....53.....4.....6...82...1..", "6.6 1.2 1.2 x-chain"),
];

/// Two famous puzzles: Easter Monster by JPF, rated 11.6, and Golden Nugget by tarek, rated 11.9.
const EASTER_MONSTER: &str =
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";
const GOLDEN_NUGGET: &str =
    ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....";

fn level() -> fearless_simd::Level {
    SimdLevel::best().detect().unwrap()
}

fn solver(max_work: u64) -> StepSolver {
    StepSolver::new(level(), StepRules { max_work, uniqueness: true }, &Cancel::default())
}

fn solution_of(puzzle: &Grid) -> Option<Grid> {
    let (mut solution, mut status) = ([Grid::EMPTY], [Status::Ok]);
    let mut solvers = Solvers::new(level(), &Cancel::default());
    solvers.get(Engine::Lanes).solve(Goal::new(true), &[*puzzle], &mut solution, &mut status).unwrap();
    (status[0] == Status::Unique).then_some(solution[0])
}

fn solved(text: &str) -> (Grid, Grid) {
    let puzzle = text.parse().unwrap();
    (puzzle, solution_of(&puzzle).unwrap())
}

/// Random minimal puzzles.
fn random_puzzles(count: usize) -> Vec<(Grid, Grid)> {
    let mut random = Random::new(Purpose::Permute, 15, 0, 0);
    let reduce = |index: usize| {
        let solution = Transform::random(&mut random).apply(&solved(KNOWN[index % KNOWN.len()].0).1);
        let mut order: Vec<usize> = (0..81).collect();
        random.shuffle(&mut order);
        let without = |puzzle: Grid, cell: usize| {
            let mut cells = *puzzle.cells();
            cells[cell] = 0;
            Grid::from_cells(cells).ok().filter(|fewer| solution_of(fewer).is_some()).unwrap_or(puzzle)
        };
        (order.into_iter().fold(solution, without), solution)
    };
    (0..count).map(reduce).collect()
}

/// Explains a puzzle, checks every step, and holds the rating against the steps.
fn checked_steps(solver: &mut StepSolver, puzzle: &Grid, solution: &Grid) -> Vec<Step> {
    let explanation = solver.explain(puzzle, solution, usize::MAX).unwrap();
    assert_eq!(checker::replay(puzzle, solution, &explanation.steps), Ok(*solution));
    assert_eq!(explanation.solving_order().placements.len(), 81 - puzzle.clues());
    let rating = solver.rate(puzzle, solution).unwrap();
    assert_eq!(explanation.steps.iter().map(|step| step.tenths).max().unwrap_or(0), rating.tenths());
    explanation.steps
}

#[test]
fn every_step_of_random_puzzles_follows() {
    let mut solver = solver(0);
    for (puzzle, solution) in random_puzzles(150) {
        checked_steps(&mut solver, &puzzle, &solution);
        let quick = lanedoku_core::rating::rate(level(), &puzzle, &solution).tenths();
        assert_eq!(solver.rate(&puzzle, &solution).unwrap().tenths().min(45), quick, "{puzzle}");
    }
}

#[test]
fn every_technique_is_used_and_follows() {
    let mut solver = solver(0);
    let mut used = BTreeSet::new();
    for text in KNOWN.iter().map(|known| known.0).chain([EASTER_MONSTER]) {
        let (puzzle, solution) = solved(text);
        used.extend(checked_steps(&mut solver, &puzzle, &solution).iter().map(|step| step.technique));
    }
    let missing: Vec<_> =
        Technique::ALL.iter().copied().filter(|technique| !used.contains(technique)).collect();
    // The next test has the first of these. The solver's own tests force the second.
    assert_eq!(missing, [Technique::NestedDynamic, Technique::NestedPlus]);
}

#[test]
fn the_top_of_the_scale_is_reached() {
    let (puzzle, solution) = solved(GOLDEN_NUGGET);
    let steps = solver(0).explain(&puzzle, &solution, 12).unwrap().steps;
    assert!(checker::replay(&puzzle, &solution, &steps).is_ok());
    assert_eq!(steps[0].tenths, 113);
    assert!(steps.iter().any(|step| step.technique == Technique::NestedDynamic));
}

#[test]
fn the_checker_refuses_damaged_steps() {
    let damages: [fn(&mut Step) -> bool; 5] = [
        |step| step.chains.is_empty() && step.premises.pop().is_some(),
        |step| step.premises.first_mut().is_some_and(|premise| premise.candidates.pop().is_some()),
        |step| step.chains.pop().is_some(),
        |step| step.chains.first_mut().filter(|chain| chain.len() > 2).map(|chain| chain.remove(1)).is_some(),
        |step| step.chains.first_mut().map(|chain| chain[0].holds ^= true).is_some(),
    ];
    let (puzzle, solution) = solved(KNOWN[3].0);
    let steps = solver(0).explain(&puzzle, &solution, 40).unwrap().steps;
    for damage in damages {
        let mut tried = 0;
        for last in 0..steps.len() {
            let mut damaged = steps[..=last].to_vec();
            if damage(&mut damaged[last]) {
                assert!(checker::replay(&puzzle, &solution, &damaged).is_err(), "{}", steps[last]);
                tried += 1;
            }
        }
        assert!(tried > 0);
    }
}

#[test]
fn known_puzzles_rate_alike_in_every_orientation() {
    let mut random = Random::new(Purpose::Permute, 1, 0, 0);
    let (mut solver, mut limited) = (solver(0), solver(1000));
    for &(text, expected) in KNOWN {
        let (puzzle, solution) = solved(text);
        let at_the_limit = limited.rate(&puzzle, &solution);
        for _ in 0..4 {
            let transform = Transform::random(&mut random);
            let (puzzle, solution) = (transform.apply(&puzzle), transform.apply(&solution));
            assert_eq!(solver.rate(&puzzle, &solution).unwrap().to_string(), expected, "{text}");
            assert_eq!(limited.rate(&puzzle, &solution), at_the_limit);
        }
    }
}

#[test]
fn full_and_nearly_full_grids_are_rated() {
    let (_, solution) = solved(KNOWN[0].0);
    let mut solver = solver(0);
    assert_eq!(solver.rate(&solution, &solution).unwrap().to_string(), "0.0 0.0 0.0 none");
    // No clue shows which label the missing digit has.
    let without_nines = Grid::from_cells(solution.cells().map(|digit| digit % 9)).unwrap();
    assert_eq!(checked_steps(&mut solver, &without_nines, &solution).len(), 9);
    assert_eq!(solver.rate(&without_nines, &solution).unwrap().to_string(), "1.0 1.0 1.0 last-cell");
}

#[test]
fn the_limit_of_work_leaves_a_lower_bound() {
    let (puzzle, solution) = solved(EASTER_MONSTER);
    let rating = solver(2_000).rate(&puzzle, &solution).unwrap();
    assert_eq!(rating.to_string(), "9.0+ 9.0 9.0 unfinished");
    let is_in = |range: &str| range.parse::<RatingRange>().unwrap().contains(rating);
    assert_eq!(["9..", "9..12", "10.."].map(is_in), [true, false, false]);
    assert!(solver(2_000).explain(&puzzle, &solution, 1).unwrap().unfinished);
}

#[test]
fn a_range_keeps_just_the_ratings_in_it() {
    let mut solver = solver(0);
    for range in ["..6.6", "7.1", "7.2..8.3", "8.4.."].map(|range| range.parse::<RatingRange>().unwrap()) {
        for (puzzle, solution) in KNOWN.iter().map(|known| solved(known.0)) {
            let rating = solver.rate(&puzzle, &solution).unwrap();
            let is_in = (range.lowest()..=range.highest()).contains(&rating.tenths());
            assert_eq!(
                solver.rate_within(&puzzle, &solution, &RatingFilter { range, ..RatingFilter::ALL }),
                Ok(is_in.then_some(rating))
            );
        }
    }
}

#[test]
fn ranges_parse_and_print() {
    for (text, printed) in
        [("7..8.5", "7.0..8.5"), ("10.2", "10.2..10.2"), ("9..", "9.0.."), ("..4.4", "0.0..4.4")]
    {
        assert_eq!(text.parse::<RatingRange>().unwrap().to_string(), printed);
    }
    for text in ["", "hard", "7.25", "7-8", "72", "7...8", "-1..2", ".5"] {
        assert!(matches!(text.parse::<RatingRange>(), Err(RatingRangeError::NotARating(_))), "{text}");
    }
    assert_eq!("8..7".parse::<RatingRange>(), Err(RatingRangeError::Empty));
}

#[test]
fn a_cancelled_solver_stops() {
    let (puzzle, solution) = solved(GOLDEN_NUGGET);
    let cancel = Cancel::default();
    let mut solver = StepSolver::new(level(), StepRules::default(), &cancel);
    std::thread::scope(|scope| {
        let error = scope.spawn(|| (0..).find_map(|_: u64| solver.rate(&puzzle, &solution).err()));
        cancel.set();
        assert_eq!(error.join().unwrap(), Some(Cancelled));
    });
}

#[test]
#[ignore = "needs the public corpora"]
fn every_step_of_the_public_corpora_follows() {
    let shared = std::env::var("LANEDOKU_SHARED").expect("LANEDOKU_SHARED names the folder of public data");
    let mut solver = solver(0);
    for (name, every) in [("typical", 10), ("17_clue", 100), ("rated_hard", 20), ("depth3", 200)] {
        let text = std::fs::read_to_string(format!("{shared}/corpora/{name}.txt")).unwrap();
        for line in text.lines().filter(|line| !line.starts_with('#')).step_by(every) {
            let (puzzle, solution) = solved(&line[..81]);
            checked_steps(&mut solver, &puzzle, &solution);
        }
    }
}
