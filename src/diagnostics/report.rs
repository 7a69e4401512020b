//! Gathers the ranks' recordings into a table, and into a trace in Chrome's JSON format.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs::File;
use std::io::Write as _;
use std::path::Path;

use crate::comm::Context;
use crate::error::{Class, Result};
use crate::memory::{self, Bytes};
use crate::settings::ProfileOutput;
use crate::stderr;

pub struct Recording {
    /// In `MPI_COMM_WORLD`.
    pub rank: usize,
    pub output: ProfileOutput,
    pub totals: BTreeMap<&'static str, Total>,
    /// How often the preloaded library passed each function on, for each reason.
    pub passed: BTreeMap<(&'static str, &'static str), u64>,
    pub events: Vec<Event>,
}

#[derive(Default)]
pub struct Total {
    calls: u64,
    bytes: u64,
    nanoseconds: u64,
}

impl Total {
    pub fn add(&mut self, nanoseconds: u64, bytes: u64) {
        self.calls += 1;
        self.bytes += bytes;
        self.nanoseconds += nanoseconds;
    }
}

pub struct Event {
    pub name: &'static str,
    pub thread: u64,
    /// Nanoseconds on the wall clock.
    pub start: u64,
    pub nanoseconds: u64,
    pub bytes: u64,
}

/// Collective on `everyone`. Without that, this rank reports for itself.
pub fn publish(recording: &Recording, everyone: Option<&Context>) -> Result<()> {
    let mut rows = BTreeMap::<String, Row>::new();
    let is_root = gather(everyone, recording.totals_as_text(), |text| {
        text.lines().for_each(|line| Row::absorb(&mut rows, line));
    })?;
    let mut passed = BTreeMap::<String, u64>::new();
    gather(everyone, recording.passed_as_text(), |text| {
        for (calls, cause) in text.lines().filter_map(|line| line.split_once('\t')) {
            *passed.entry(cause.to_owned()).or_default() += calls.parse().unwrap_or(0);
        }
    })?;
    if is_root {
        let title = everyone
            .map_or(format!("rank {}", recording.rank), |all| format!("{} ranks", all.size()));
        stderr::print(table(&title, everyone.map_or(1, |all| all.size()), rows) + &reasons(passed));
    }
    match (&recording.output, everyone) {
        (ProfileOutput::Table, _) => Ok(()),
        (ProfileOutput::Trace(path), Some(_)) => write_trace(recording, everyone, path, is_root),
        (ProfileOutput::Trace(path), None) => write_trace(
            recording,
            None,
            &path.with_extension(format!("{}.json", recording.rank)),
            true,
        ),
    }
}

/// Shows rank 0 each rank's text in turn, and says whether this is rank 0.
fn gather(everyone: Option<&Context>, mine: String, mut take: impl FnMut(&str)) -> Result<bool> {
    let Some(context) = everyone else {
        take(&mine);
        return Ok(true);
    };
    let lens = context.allgather(mine.len())?;
    if context.rank() != 0 {
        return context.send(0, Bytes::of(mine.as_bytes())).map(|()| false);
    }
    take(&mine);
    for (rank, &len) in lens.iter().enumerate().skip(1) {
        let mut text: Vec<u8> = memory::zeroed(len)?;
        context.receive(rank, Bytes::of_mut(&mut text))?;
        take(&String::from_utf8_lossy(&text));
    }
    Ok(true)
}

impl Recording {
    fn totals_as_text(&self) -> String {
        let line = |(name, total): (_, &Total)| {
            format!("{name}\t{} {} {} {}\n", self.rank, total.calls, total.bytes, total.nanoseconds)
        };
        self.totals.iter().map(line).collect()
    }

    fn passed_as_text(&self) -> String {
        let line = |((name, reason), calls): (&(_, _), _)| format!("{calls}\t{name}: {reason}\n");
        self.passed.iter().map(line).collect()
    }

    /// Each item starts with its comma. Times count from `origin`.
    fn events_as_json(&self, origin: u64) -> String {
        let rank = self.rank;
        let mut json = format!(
            r#",{{"ph":"M","name":"process_name","pid":{rank},"args":{{"name":"rank {rank}"}}}}"#
        );
        for Event { name, thread, start, nanoseconds, bytes } in &self.events {
            let (ts, dur) = ((start - origin) as f64 / 1e3, *nanoseconds as f64 / 1e3);
            let _ = write!(
                json,
                ",\n{{\"ph\":\"X\",\"name\":\"{name}\",\"pid\":{rank},\"tid\":{thread},\
                 \"ts\":{ts:.3},\"dur\":{dur:.3},\"args\":{{\"bytes\":{bytes}}}}}"
            );
        }
        json
    }
}

fn write_trace(
    recording: &Recording,
    everyone: Option<&Context>,
    path: &Path,
    is_root: bool,
) -> Result<()> {
    let first = recording.events.iter().map(|event| event.start).min().unwrap_or(u64::MAX);
    let origin = everyone.map_or(Ok(first), |context| context.allreduce(first, Ord::min))?;
    let events = recording.events_as_json(origin);
    if !is_root {
        return gather(everyone, events, |_| ()).map(drop);
    }
    // The other ranks are heard out even if the file fails.
    let mut file = File::create(path);
    let mut append = |text: &str| {
        if let Ok(Err(error)) = file.as_mut().map(|file| file.write_all(text.as_bytes())) {
            file = Err(error);
        }
    };
    append("{\"traceEvents\":[");
    gather(everyone, events[1..].to_owned(), &mut append)?;
    append("]}\n");
    file.map(drop).map_err(|error| Class::Io.because(format!("{}: {error}", path.display())))
}

/// One function, over all ranks.
#[derive(Default)]
struct Row {
    sum: Total,
    /// The most nanoseconds that one rank spent, and that rank.
    slowest: (u64, u64),
}

impl Row {
    fn absorb(rows: &mut BTreeMap<String, Self>, line: &str) {
        let (name, numbers) = line.split_once('\t').unwrap_or_default();
        let numbers: Vec<u64> = numbers.split(' ').flat_map(str::parse).collect();
        if let [rank, calls, bytes, nanoseconds] = numbers[..] {
            let Self { sum, slowest } = rows.entry(name.to_owned()).or_default();
            sum.calls += calls;
            sum.bytes += bytes;
            sum.nanoseconds += nanoseconds;
            *slowest = (nanoseconds, rank).max(*slowest);
        }
    }
}

fn table(title: &str, ranks: usize, rows: BTreeMap<String, Row>) -> String {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(_, row)| std::cmp::Reverse(row.slowest));
    let mut text = format!(
        "profile of {title}\n{:<36} {:>10} {:>14} {:>12} {:>12} {:>9} {:>12}",
        "function", "calls", "bytes sent", "mean time/s", "max time/s", "imbalance", "slowest rank"
    );
    for (name, Row { sum: Total { calls, bytes, nanoseconds }, slowest: (most, rank) }) in rows {
        let (mean, most) = (nanoseconds as f64 / 1e9 / ranks as f64, most as f64 / 1e9);
        let imbalance = if mean > 0.0 { most / mean } else { 1.0 };
        let _ = write!(
            text,
            "\n{name:<36} {calls:>10} {bytes:>14} {mean:>12.6} {most:>12.6} {imbalance:>9.2} {rank:>12}"
        );
    }
    text
}

fn reasons(passed: BTreeMap<String, u64>) -> String {
    let heading = if passed.is_empty() { "" } else { "\nwhy calls were passed to MPI" };
    let lines = passed.iter().map(|(cause, calls)| format!("\n{calls:>10} {cause}"));
    std::iter::once(heading.to_owned()).chain(lines).collect()
}
