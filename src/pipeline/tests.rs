use super::*;

impl Worker for () {
    fn pace(&self) -> Pace {
        Pace::Cpu
    }
}

/// Passes numbers through, slowly for some, in two deliveries for others, and fails at one.
struct Numbers {
    fail_at: u64,
}

impl Flow for Numbers {
    type Task = Vec<u64>;
    type Worker = ();
    type Source = Range<u64>;
    type Sink = Vec<u64>;
    type Error = Error;

    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes { first: 7, largest: 7, ..ChunkSizes::QUICK }
    }

    fn take(&self, source: &mut Range<u64>, size: usize, task: &mut Vec<u64>) -> Result<Taken, Error> {
        task.extend(source.take(size));
        Ok(Taken::of(!task.is_empty(), false))
    }

    fn worker(&self) {}

    fn work(
        &self,
        (): &mut (),
        task: &mut Vec<u64>,
        deliver: &mut Deliver<'_, Vec<u64>, Error>,
    ) -> Result<(), Error> {
        if task.contains(&self.fail_at) {
            return Err(Error::Impossible("failed".into()));
        }
        if task[0].is_multiple_of(11) {
            std::thread::sleep(Duration::from_micros(200));
        }
        if task[0].is_multiple_of(5) {
            let rest = task.split_off(1);
            deliver(task, true)?;
            *task = rest;
        }
        Ok(())
    }

    fn deliver(&self, sink: &mut Vec<u64>, task: &mut Vec<u64>) -> Result<(), Error> {
        sink.append(task);
        Ok(())
    }
}

#[test]
fn keeps_the_order_on_any_number_of_threads() {
    for (threads, len) in [(1, 3000), (2, 3000), (7, 3000), (3, 0), (3, 1)] {
        let (flow, mut seen) = (Numbers { fail_at: u64::MAX }, Vec::new());
        run(&flow, &mut (0..len), &mut seen, &Threads::new(threads), &Cancel::default()).unwrap();
        assert!(seen.into_iter().eq(0..len));
    }
}

/// Ends only if two records are worked on at once.
struct Meeting(std::sync::Barrier);

impl Flow for Meeting {
    type Task = Range<u64>;
    type Worker = ();
    type Source = Range<u64>;
    type Sink = u64;
    type Error = Error;

    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes::SLOW
    }

    fn take(&self, left: &mut Range<u64>, size: usize, task: &mut Range<u64>) -> Result<Taken, Error> {
        assert_eq!(size, 1);
        Ok(Taken::from_range(left, size, task))
    }

    fn worker(&self) {}

    fn work(
        &self,
        (): &mut (),
        _: &mut Range<u64>,
        _: &mut Deliver<'_, Range<u64>, Error>,
    ) -> Result<(), Error> {
        self.0.wait();
        Ok(())
    }

    fn deliver(&self, chunks: &mut u64, _: &mut Range<u64>) -> Result<(), Error> {
        *chunks += 1;
        Ok(())
    }
}

#[test]
fn two_slow_records_get_a_thread_each() {
    let (flow, mut chunks) = (Meeting(std::sync::Barrier::new(2)), 0);
    run(&flow, &mut (0..2), &mut chunks, &Threads::new(2), &Cancel::default()).unwrap();
    assert_eq!(chunks, 2);
}

#[test]
fn the_first_error_ends_an_endless_source() {
    let (flow, mut source, mut seen) = (Numbers { fail_at: 500 }, 0..u64::MAX, Vec::new());
    let result = run(&flow, &mut source, &mut seen, &Threads::new(4), &Cancel::default());
    assert_eq!(result, Err(Error::Impossible("failed".into())));
    assert!(seen.iter().copied().eq(0..seen.len() as u64) && seen.len() <= 500);
    assert!(source.start <= 500 + 7 * (4 * 3 + 1));
}

/// Stops after every multiple of `every`. The two records after `meet_after` end only if worked on at once.
struct StopsEarly {
    every: u64,
    meet_after: u64,
    meeting: std::sync::Barrier,
}

impl Flow for StopsEarly {
    /// The chunk's first number, the numbers to do, and those done.
    type Task = (u64, Range<u64>, Vec<u64>);
    type Worker = ();
    type Source = Range<u64>;
    type Sink = Vec<u64>;
    type Error = Error;

    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes { first: 50, largest: 50, ..ChunkSizes::QUICK }
    }

    fn take(&self, left: &mut Range<u64>, size: usize, task: &mut Self::Task) -> Result<Taken, Error> {
        task.0 = left.start;
        Ok(Taken::from_range(left, size, &mut task.1))
    }

    fn worker(&self) {}

    fn work(
        &self,
        (): &mut (),
        task: &mut Self::Task,
        _: &mut Deliver<'_, Self::Task, Error>,
    ) -> Result<(), Error> {
        for number in task.1.by_ref() {
            task.2.push(number);
            if matches!(number.checked_sub(self.meet_after), Some(1 | 2)) {
                self.meeting.wait();
            }
            if number.is_multiple_of(self.every) {
                break;
            }
        }
        Ok(())
    }

    fn split(&self, task: &mut Self::Task, keep: usize) -> Option<(usize, Self::Task)> {
        let rest = task.1.start + keep as u64..task.1.end;
        task.1.end = task.1.end.min(rest.start);
        (!rest.is_empty()).then(|| ((rest.start - task.0) as usize, (task.0, rest, Vec::new())))
    }

    fn deliver(&self, sink: &mut Vec<u64>, task: &mut Self::Task) -> Result<(), Error> {
        sink.append(&mut task.2);
        Ok(())
    }
}

#[test]
fn what_a_task_leaves_undone_is_shared_out_and_keeps_its_place() {
    for (threads, len, every, meet_after) in
        [(2, 40, 100, 0), (1, 999, 7, 999), (2, 999, 1, 999), (7, 3000, 13, 3000)]
    {
        let (flow, mut seen) =
            (StopsEarly { every, meet_after, meeting: std::sync::Barrier::new(2) }, Vec::new());
        run(&flow, &mut (0..len), &mut seen, &Threads::new(threads), &Cancel::default()).unwrap();
        assert!(seen.into_iter().eq(0..len));
    }
}
