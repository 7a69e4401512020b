//! Writes `include/graphcomm/generated/<family>.h` from each folder `src/abi/<family>/` or
//! `src/compat/<family>/`, and then `docs/reference/` from the headers. With `--check` it writes
//! nothing, and fails if a file differs.

mod declarations;
mod reference;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The fronts for other libraries that are declared in the header of one of our own families.
const FRONTS: [(&str, &str); 2] =
    [("collectives", "src/compat/mpiblib.rs"), ("neighbors", "src/compat/nbc.rs")];

fn sources_of(family: &str, folder: &Path, root: &Path) -> Result<Vec<PathBuf>> {
    let Some((_, front)) = FRONTS.iter().find(|(name, _)| *name == family) else {
        return Ok(vec![folder.join("mod.rs")]);
    };
    let mut sources = vec![root.join(front)];
    for entry in fs::read_dir(folder)? {
        sources.push(entry?.path());
    }
    sources.retain(|path| !path.ends_with("mod.rs"));
    sources.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    Ok(sources)
}

fn header_of(layer: &str, family: &str, root: &Path) -> Result<Vec<u8>> {
    let mut config = cbindgen::Config::from_file(root.join("tools/headers/cbindgen.toml"))?;
    config.header = Some(format!("/* Generated from {layer}/{family} by tools/headers. */"));
    config.include_guard = Some(format!("GRAPHCOMM_GENERATED_{}_H", family.to_uppercase()));
    if family.ends_with("graph") {
        // Their graphs have halo plans.
        config.includes.push("halo.h".into());
    } else if ["kernels", "partition"].contains(&family) {
        config.includes.push("graph.h".into());
    }
    let mut builder = cbindgen::Builder::new().with_config(config);
    for source in sources_of(family, &root.join(layer).join(family), root)? {
        builder = builder.with_src(source);
    }
    let mut header = Vec::new();
    builder.generate()?.write(&mut header);
    Ok(header)
}

fn main() -> Result<()> {
    let only_check = std::env::args().any(|argument| argument == "--check");
    let root = Path::new(&std::env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let update = |name: &str, text: &[u8]| -> Result<()> {
        if fs::read(root.join(name)).is_ok_and(|committed| committed == text) {
            Ok(())
        } else if only_check {
            Err(format!("{name} is stale: run `cargo run -p graphcomm-headers`").into())
        } else {
            Ok(fs::write(root.join(name), text)?)
        }
    };
    for layer in ["src/abi", "src/compat"] {
        for entry in fs::read_dir(root.join(layer))? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                continue;
            }
            let family = entry.file_name().to_string_lossy().into_owned();
            let name = format!("include/graphcomm/generated/{family}.h");
            update(&name, &header_of(layer, &family, &root)?)?;
        }
    }
    let header = |name: &str| Ok(fs::read_to_string(root.join("include/graphcomm").join(name))?);
    reference::files(header)?.iter().try_for_each(|(name, text)| update(name, text.as_bytes()))
}
