//! The manual's reference pages and its index of calls, from the headers' comments.

use std::fmt::Write;

use crate::Result;
use crate::declarations::{Declaration, documented};

/// A page's name, which is also that of its guide in `docs/`, its title, and its headers.
const PAGES: [(&str, &str, &[&str]); 10] = [
    ("graph", "The graph", &["generated/graph.h", "partition.h", "graphcomm.h"]),
    ("kernels", "Kernels", &["generated/kernels.h"]),
    ("halos", "Halo plans", &["generated/halo.h"]),
    ("exchanges", "Exchanges", &["generated/exchanges.h"]),
    ("streams", "Streams", &["generated/stream.h", "aml/aml.h"]),
    ("collectives", "Collectives", &["generated/collectives.h"]),
    ("neighbors", "Neighbours", &["generated/neighbors.h"]),
    ("two-sided", "Two-sided discovery", &["generated/two_sided.h"]),
    ("hpcgraph", "HPCGraph's calls", &["generated/hpcgraph.h"]),
    ("settings", "Version and errors", &["generated/library.h"]),
];

const NOTICE: &str = "<!-- Generated from the headers' comments by tools/headers. -->\n";

const COSTS: &str = "Costs are for one rank of P, on N nodes of Q ranks each. \
    [The glossary](../glossary.md) explains the terms.";

/// Each file's path and text. `header` gives the text of a file in `include/graphcomm`.
pub fn files(header: impl Fn(&str) -> Result<String>) -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    let mut index = format!(
        "{NOTICE}# Index of calls\n\n\
        Each name leads to the call's prototype and rules. \
        [Some rules](../settings.md#rules-for-every-call) hold for every call.\n"
    );
    for (name, title, headers) in PAGES {
        let mut declarations = Vec::new();
        for path in headers {
            // Programs write HPCGraph's names without the prefix of their symbols.
            declarations.extend(documented(&header(path)?.replace("graphcomm_hpc_", "")));
        }
        declarations.retain(|it| {
            it.name != "note_old_objects" && !it.name.starts_with("graphcomm_detail_")
        });
        files.push((format!("docs/reference/{name}.md"), page(name, title, &declarations)?));

        declarations.retain(|it| it.is_call);
        declarations.sort_by_key(|it| it.name.to_lowercase());
        writeln!(index, "\n## [{title}]({name}.md)\n")?;
        for Declaration { name: call, .. } in &declarations {
            writeln!(index, "- [`{call}`]({name}.md#{})", call.to_lowercase())?;
        }
    }
    files.push(("docs/reference/README.md".into(), index));
    Ok(files)
}

fn page(name: &str, title: &str, declarations: &[Declaration]) -> Result<String> {
    let mut text = format!(
        "{NOTICE}# Reference: {title}\n\n\
        [The guide](../{name}.md) shows how to use these calls, and [the index](README.md) lists \
        all the others.\n{COSTS}\n"
    );
    for (heading, is_call) in [("Calls", true), ("Types and constants", false)] {
        let mut section = declarations.iter().filter(|it| it.is_call == is_call).peekable();
        if section.peek().is_some() {
            writeln!(text, "\n## {heading}")?;
        }
        for Declaration { name, comment, code, .. } in section {
            let comment = comment.replace("# Safety\n", "Requires: ");
            writeln!(text, "\n### `{name}`\n\n```c\n{code}\n```\n\n{comment}")?;
        }
    }
    Ok(text)
}
