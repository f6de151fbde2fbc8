use super::*;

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

    fn largest_chunk(&self) -> usize {
        7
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
            deliver(task)?;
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

    fn may_be_slow(&self) -> bool {
        true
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
    assert!(source.start <= 500 + 7 * (4 * WINDOW + 1));
}
