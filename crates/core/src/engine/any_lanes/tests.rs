//! The engine against a plain backtracker, and against known counts.

use super::*;
use crate::any_grid::tests::{all_solutions, random_puzzle, sizes};
use crate::any_grid::{AnyGrid, AnyTransform, Kind, Notation, Symbols};
use crate::engine::Goal;
use crate::engine::lanes::Listed;
use crate::random::{Purpose, Random};
use crate::simd::SimdLevel;
use crate::status::Status;

fn engines() -> impl Iterator<Item = AnyLanes> {
    SimdLevel::available().filter_map(SimdLevel::detect).map(|level| AnyLanes::new(level, Cancel::default()))
}

/// Each puzzle's list, and whether it was cut.
fn lists(lanes: &mut AnyLanes, puzzles: &[AnyGrid], limit: u64) -> Vec<(Vec<AnyGrid>, bool)> {
    let (mut lists, mut list) = (Vec::new(), Vec::new());
    let take = |at, listed: Listed<'_, AnyGrid>| {
        assert_eq!(at, lists.len());
        match listed {
            Listed::Solutions(solutions) => list.extend_from_slice(solutions),
            Listed::End { count, cut } => {
                assert_eq!(count, list.len() as u64);
                lists.push((std::mem::take(&mut list), cut));
            }
        }
        Ok::<(), Cancelled>(())
    };
    lanes.enumerate(puzzles, limit, take).unwrap();
    lists
}

fn solve(lanes: &mut AnyLanes, goal: Goal, puzzles: &[AnyGrid]) -> Vec<(AnyGrid, Status)> {
    let (mut solutions, mut statuses) = (puzzles.to_vec(), vec![Status::Ok; puzzles.len()]);
    lanes.solve(goal, puzzles, &mut solutions, &mut statuses).unwrap();
    solutions.into_iter().zip(statuses).collect()
}

#[test]
fn agrees_with_a_plain_backtracker_on_every_kind_at_every_level() {
    let random = &mut Random::new(Purpose::Sample, 1, 0, 0);
    let kinds = sizes().map(Kind::Clues).chain([Kind::Pencilmarks]);
    let puzzles: Vec<_> = kinds.flat_map(|kind| [kind; 24]).map(|kind| random_puzzle(kind, random)).collect();
    let expected: Vec<_> = puzzles.iter().map(all_solutions).collect();
    for wanted in [0..=0, 1..=1, 4..=usize::MAX] {
        assert!(expected.iter().filter(|all| wanted.contains(&all.len())).count() >= 20, "{wanted:?}");
    }
    let order = lists(&mut engines().next().unwrap(), &puzzles, u64::MAX);
    for mut lanes in engines() {
        let (first, unique) =
            (solve(&mut lanes, Goal::First, &puzzles), solve(&mut lanes, Goal::Unique, &puzzles));
        let (counts, short) = (lanes.count(&puzzles, 50).unwrap(), lists(&mut lanes, &puzzles, 3));
        for (at, all) in expected.iter().enumerate() {
            let (listed, empty) = (&order[at].0, AnyGrid::empty(puzzles[at].kind().of_solutions()));
            let mut sorted = listed.clone();
            sorted.sort();
            assert_eq!(&sorted, all);
            assert_eq!(counts[at], all.len().min(50) as u64);
            assert_eq!(short[at], (listed[..all.len().min(3)].to_vec(), all.len() > 3));
            let failure = if puzzles[at].has_conflict() { Status::Conflict } else { Status::Unsolvable };
            let verdicts = match listed[..] {
                [] => [(empty, failure); 2],
                [only] => [(only, Status::Solved), (only, Status::Unique)],
                [first, ..] => [(first, Status::Solved), (empty, Status::Multiple)],
            };
            assert_eq!([first[at], unique[at]], verdicts);
        }
    }
}

#[test]
fn pruning_keeps_every_solution_and_their_order() {
    let random = &mut Random::new(Purpose::Sample, 2, 0, 0);
    for kind in sizes().filter(|size| size.side() > 6).map(Kind::Clues).chain([Kind::Pencilmarks]) {
        let mut puzzles: Vec<_> = (0..24).map(|_| random_puzzle(kind, random)).collect();
        for puzzle in puzzles.iter_mut().step_by(2) {
            (0..kind.size().cells() / 2)
                .for_each(|cell| puzzle.set_candidates(cell, kind.size().all_digits()));
        }
        let [patient, hasty] = [40, 0].map(|patience| {
            let mut lanes = engines().next().unwrap();
            let mut search = Search::new(lanes.level, kind.size());
            search.crew.first_patience = patience;
            lanes.search = Some(search);
            let found: Vec<_> = puzzles
                .chunks(1)
                .map(|one| (lists(&mut lanes, one, 50), solve(&mut lanes, Goal::First, one)))
                .collect();
            (found, lanes.search.unwrap().crew.refuter.work)
        });
        assert!(patient.0 == hasty.0 && patient.1 == 0 && hasty.1 > 0, "{kind}: {}", hasty.1);
    }
}

#[test]
fn no_known_grid_stalls_in_any_equivalent_form() {
    let random = &mut Random::new(Purpose::Permute, 1, 0, 0);
    let known =
        [(Kind::Clues(Size::SIXTEEN), Status::Solved, 100), (Kind::Pencilmarks, Status::Unsolvable, 0)];
    for (line, (kind, status, count)) in include_str!("stalls.txt").lines().skip(1).zip(known) {
        let grid = Notation::new(kind, Symbols::default()).parse(line.as_bytes()).unwrap();
        for form in (0..20).map(|_| AnyTransform::random(kind.size(), random).apply(&grid)).chain([grid]) {
            let mut lanes = engines().next().unwrap();
            let (solution, found) = solve(&mut lanes, Goal::First, &[form])[0];
            assert_eq!((found, lanes.count(&[form], 100)), (status, Ok(vec![count])));
            assert!(count == 0 || form.judge(&solution) == Status::Ok);
            assert!(lanes.work() < 200_000, "{kind}: {}", lanes.work());
        }
    }
}

#[test]
fn counts_the_known_numbers_of_grids() {
    let mut lanes = engines().next().unwrap();
    assert_eq!(lanes.count(&[AnyGrid::empty(Kind::Clues(Size::FOUR))], u64::MAX), Ok(vec![288]));
    for size in [Size::SIX, Size::SIX.turned()] {
        // Each grid with this first row stands for its 720 relabellings.
        let mut grid = AnyGrid::empty(Kind::Clues(size));
        (0..6).for_each(|cell| grid.set_candidates(cell, 1 << cell));
        assert_eq!(lanes.count(&[grid], u64::MAX).unwrap()[0] * 720, 28_200_960);
    }
}

#[test]
fn a_list_keeps_its_order_when_parts_must_wait() {
    let (mut lanes, empty) = (engines().next().unwrap(), AnyGrid::empty(Kind::Clues(Size::SIX)));
    let long = lists(&mut lanes, &[empty], 20_000).remove(0);
    assert!(long.1);
    assert_eq!(long.0.iter().collect::<std::collections::HashSet<_>>().len(), 20_000);
    for list in lists(&mut lanes, &[empty; 20], 1500) {
        assert_eq!(list.0, long.0[..1500]);
    }
}

#[test]
fn a_cancelled_search_and_a_failed_listing_end() {
    let (cancel, empty) = (Cancel::default(), [AnyGrid::empty(Kind::Clues(Size::SIXTEEN)); 2]);
    let mut lanes = AnyLanes::new(SimdLevel::best().detect().unwrap(), cancel.clone());
    assert_eq!(lanes.enumerate(&empty, u64::MAX, |_, _| Err(Cancelled)), Err(Cancelled));
    cancel.set();
    assert_eq!(lanes.count(&empty, u64::MAX), Err(Cancelled));
}
