//! Builds a graph from a file or a folder.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::input::{EdgeSupply, Input};
use super::{Options, build};
use crate::comm::Context;
use crate::error::Result;
use crate::graph::load::{Listed, Reporter, TableRequest, load_listed};
use crate::graph::{Graph, Threads};
use crate::halo::Plan;
use crate::stderr;

/// A shorter load is over before anyone wonders.
const PATIENCE: Duration = Duration::from_secs(1);

/// Collective. A failure is the same on all ranks, and names the file.
pub fn from_file(
    context: &Arc<Context>,
    threads: &Threads,
    table: &TableRequest,
    options: Options,
    shows_progress: bool,
) -> Result<(Graph, Plan<'static>)> {
    let reporter: Reporter = |news| stderr::print(news);
    let reporter = (shows_progress && context.rank() == 0).then_some(reporter);
    let start = Instant::now();
    let Listed { edges, weights, vertices, is_symmetric, names } =
        load_listed(context, threads, table, reporter)?;
    if let Some(report) = reporter.filter(|_| start.elapsed() >= PATIENCE) {
        report(format_args!("{}: read; building the graph", table.path.display()));
    }
    let (edges, weights) = (EdgeSupply::Given(edges), weights.map(Into::into));
    let input = Input { edges, weights, vertices: vertices.into(), is_symmetric };
    let built = build(context, threads, input, options).and_then(|(mut graph, plan)| {
        graph.name_from(names.map(Arc::new))?;
        Ok((graph, plan))
    });
    built.map_err(|error| error.within(table.path.display()))
}
