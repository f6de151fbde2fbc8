//! Dealing records into parts that share no class, such as a training and a test set.

use super::solve::only_solutions;
use super::{Answers, ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Value, Worker};
use crate::{Batch, Error, Kind, Status};
use lanedoku_core::equivalence::invariant;
use lanedoku_core::random::{Purpose, Random};

/// The parts of a split, with their shares. A puzzle's part depends on these, the seed and its class alone, so pieces of a
/// corpus can be split apart from each other, by any release.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    names: Vec<String>,
    /// Each part's place in `names`, and the share of it and all before it. They are sorted by name, so that the order in
    /// which they were given does not matter.
    ends: Vec<(usize, f64)>,
    largest: usize,
    seed: u64,
}

impl Split {
    /// Only the names and the ratios of the shares count, not their order.
    ///
    /// # Errors
    /// [`Error::Impossible`] unless there are 2 to 100 parts, each with a name of its own and a share above 0.
    pub fn new(shares: &[(impl AsRef<str>, f64)], seed: u64) -> Result<Split> {
        let refuse = |reason: String| Err(Error::Impossible(reason));
        let mut names = Vec::<String>::new();
        if !(2..=100).contains(&shares.len()) {
            return refuse("a split has 2 to 100 parts, such as train=8,val=1,test=1".into());
        }
        for (name, share) in shares {
            let name = name.as_ref();
            let is_allowed = |it: char| it.is_alphanumeric() || "-_.".contains(it);
            if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_allowed) {
                let rule = "use letters and digits, then also - _ and .";
                return refuse(format!("{name:?} cannot name a part: {rule}"));
            } else if names.iter().any(|other| other.to_lowercase() == name.to_lowercase()) {
                return refuse(format!("two parts are named {name}"));
            } else if !(1e-12..=1e12).contains(share) {
                return refuse(format!("the share of {name} is {share}, but must be above 0"));
            }
            names.push(name.into());
        }
        let mut ends = Vec::from_iter(shares.iter().map(|it| it.1).enumerate());
        ends.sort_by_key(|&(part, _)| &names[part]);
        let largest = ends.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0);
        let (all, mut sum) = (ends.iter().map(|it| it.1).sum::<f64>(), 0.0);
        for (_, end) in &mut ends {
            sum += *end;
            *end = sum / all;
        }
        Ok(Split { names, ends, largest, seed })
    }

    /// The names of the parts, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether records are dealt by the class of their solution. 4x4 has 2 such classes and 6x6 has 49, which are too few to
    /// deal, so there it is the class of the puzzle.
    pub fn goes_by_solution(kind: Kind) -> bool {
        kind.size().side() > 6
    }

    /// Fails if a part would have no record. `sizes` has the records of each.
    #[doc(hidden)]
    pub fn require_all_parts(&self, sizes: &[u64]) -> Result<()> {
        let Some(empty) = sizes.iter().position(|&size| size == 0) else { return Ok(()) };
        Err(Error::Impossible(format!(
            "the part {} would be empty, since the input has too few classes: give it a larger share, or try another seed",
            self.names[empty]
        )))
    }

    fn part<P: Puzzle>(&self, worker: &mut Worker, puzzle: &P, solution: &P) -> usize {
        let kind = puzzle.kind();
        let class = if Split::goes_by_solution(kind) {
            invariant::of_solution(worker.setup.level, kind.size(), solution.cells())
        } else {
            invariant::of_form(puzzle.minlex(worker, false).expect("small grids have forms").0.cells())
        };
        let bits = Random::new(Purpose::Split, self.seed, class, 0).bits() >> 11;
        let lot = bits as f64 / (1u64 << 53) as f64;
        self.ends[self.ends.partition_point(|&(_, end)| end <= lot)].0
    }

    /// Each puzzle's part, or the status that says why it has not exactly one solution.
    fn parts<P: Puzzle>(&self, worker: &mut Worker, puzzles: &[P]) -> Result<Vec<Result<usize, Status>>> {
        let solutions = only_solutions(worker, puzzles)?;
        let part = |(puzzle, solution): (&P, Result<&P, Status>)| Ok(self.part(worker, puzzle, solution?));
        Ok(puzzles.iter().zip(solutions.iter()).map(part).collect())
    }
}

/// Each row has its part as its key. A puzzle with several solutions goes by the one that came with it. Any other
/// record without exactly one solution goes to the largest part.
impl Job for Split {
    type Found = ();
    const ANSWERS: Answers = Answers::Advisory;

    fn columns(&self) -> Columns {
        Columns::new(Holds::Given, &[("puzzle", Holds::Given), ("part", Holds::Text)])
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        for (at, part) in self.parts(worker, puzzles.grids)?.into_iter().enumerate() {
            let puzzle = &puzzles.grids[at];
            let status = out.count(at, part.err().unwrap_or(Status::Ok));
            let part = part.unwrap_or_else(|_| {
                puzzles.right_answer(at).map_or(self.largest, |solution| self.part(worker, puzzle, solution))
            });
            let line = puzzle.value().only_if(out.is_readable(at));
            out.row(at, status, line, &[Value::Text(&self.names[part])]);
            out.key(part as u64);
        }
        Ok(())
    }
}

impl<P: Puzzle> Batch<P> {
    /// Gives each puzzle its place among [`Split::names`], so that no two parts share a class of puzzle or of solution. A
    /// puzzle without exactly one solution gets its status.
    ///
    /// ```
    /// use lanedoku::{Batch, Recipe, Split};
    ///
    /// let corpus = Batch::new().generate(&Recipe::new(1), 0..100)?;
    /// let split = Split::new(&[("train", 9.0), ("test", 1.0)], 0)?;
    /// assert_eq!(Batch::new().split(&corpus.puzzles, &split)?, Batch::new().split(&corpus.solutions, &split)?);
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    pub fn split(&self, puzzles: &[P], split: &Split) -> Result<Vec<Result<usize, Status>>> {
        self.collect(puzzles, ChunkSizes::QUICK, |worker, some| split.parts(worker, some))
    }
}
