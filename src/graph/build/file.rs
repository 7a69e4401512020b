//! Builds a graph from a file.

use std::path::Path;
use std::time::{Duration, Instant};

use super::input::{EdgeSupply, Input};
use crate::comm::Context;
use crate::error::Result;
use crate::graph::Threads;
use crate::graph::load::{Listed, Reporter, load_listed};
use crate::stderr;

/// A shorter load is over before anyone wonders.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct FileRequest<'a> {
    pub path: &'a Path,
    pub reads_weights: bool,
    pub shows_progress: bool,
}

/// Collective. A failure is the same on all ranks, and names the file.
pub fn read(context: &Context, threads: &Threads, request: &FileRequest) -> Result<Input<'static>> {
    let FileRequest { path, reads_weights, shows_progress } = *request;
    let reporter: Reporter = |news| stderr::print(news);
    let reporter = (shows_progress && context.rank() == 0).then_some(reporter);
    let start = Instant::now();
    let Listed { edges, weights, vertices, is_symmetric } =
        load_listed(context, threads, path, reads_weights, reporter)?;
    if let Some(report) = reporter.filter(|_| start.elapsed() >= PATIENCE) {
        report(format_args!("{}: read; building the graph", path.display()));
    }
    let weights = weights.map(Into::into);
    Ok(Input { edges: EdgeSupply::Given(edges), weights, vertices: vertices.into(), is_symmetric })
}
