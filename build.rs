//! Compiles the C shims against the MPI that mpi-sys finds.

const SHIMS: [&str; 4] =
    ["src/abi/graph/long_double.c", "src/abi/program.c", "src/mpi/predefined.c", "src/mpi/shim.c"];

/// mpi-sys keeps the bindings of the first MPI, and a library of two MPIs would crash its programs.
fn require_same_mpi_as_before(headers: &str) {
    let record = std::path::Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("mpi-headers");
    match std::fs::read_to_string(&record) {
        Ok(first) => assert!(
            first == headers,
            "this build directory was made for the MPI in {first}, not {headers}: run `cargo clean`, \
             or use another directory"
        ),
        Err(_) => std::fs::write(record, headers).unwrap(),
    }
}

fn main() {
    let mpi = build_probe_mpi::probe().unwrap_or_else(|reasons| {
        panic!("no MPI found; install one, or name its compiler in MPICC: {reasons:?}")
    });
    require_same_mpi_as_before(&format!("{:?}", mpi.include_paths));
    let mut build = cc::Build::new();
    if let Some(mpicc) = mpi.mpicc {
        build.compiler(mpicc);
    }
    build
        .includes(mpi.include_paths)
        .flag("-fvisibility=hidden")
        .files(SHIMS)
        .compile("graphcomm_shims");
    for shim in SHIMS {
        println!("cargo::rerun-if-changed={shim}");
    }
    println!("cargo::rerun-if-env-changed=MPICC");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic-functions");
}
