//! Files beside a graph file that say more about it.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::body::request::Hints;
use super::text::input;

const PROPERTIES_LIMIT: u64 = 1 << 20;

/// Graphalytics' `NAME.v`, if `path` is `NAME.e` and there is one. Either may be compressed.
pub fn vertex_file(path: &Path) -> Option<PathBuf> {
    let name = input::uncompressed_name(path);
    let candidates = ["v", "v.gz", "v.bz2", "v.xz", "v.zst", "V"]
        .map(|extension| name.with_extension(extension));
    (input::extension(path) == "e").then_some(candidates)?.into_iter().find(|it| it.exists())
}

/// The settings in the `NAME.properties` of Graphalytics' `NAME.e` or WebGraph's `NAME.graph`.
#[derive(Default)]
pub struct Properties(String);

impl Properties {
    /// Empty if there is no such file.
    pub fn beside(path: &Path) -> Self {
        let name = input::uncompressed_name(path).with_extension("properties");
        let mut bytes = Vec::new();
        let is_read = matches!(&input::extension(path)[..], "e" | "graph")
            && name.is_file()
            && input::open(&name)
                .and_then(|it| input::decode(it, None))
                .is_ok_and(|it| it.take(PROPERTIES_LIMIT).read_to_end(&mut bytes).is_ok());
        if is_read { Self(String::from_utf8_lossy(&bytes).into()) } else { Self::default() }
    }

    pub fn is_webgraph(&self) -> bool {
        self.value("graphclass").is_some()
    }

    pub fn hints(&self, is_named: bool) -> Hints {
        let weight = self.value(".weight-property").unwrap_or("weight");
        let mut columns = self.value(".edge-properties.names").unwrap_or_default().split(',');
        Hints {
            is_named,
            is_undirected: self
                .value(".directed")
                .is_some_and(|it| it.eq_ignore_ascii_case("false")),
            columns_before_weight: columns.position(|name| name.trim() == weight).unwrap_or(0),
        }
    }

    /// Graphalytics' keys begin with the graph's name.
    fn value(&self, key_end: &str) -> Option<&str> {
        let lines =
            self.0.split(['\n', '\r']).filter(|it| !it.trim_start().starts_with(['#', '!']));
        let mut settings = lines.filter_map(|line| line.split_once(['=', ':']));
        settings.find(|(key, _)| key.trim().ends_with(key_end)).map(|(_, value)| value.trim())
    }
}
