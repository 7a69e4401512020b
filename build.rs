//! Compiles the C shims against the MPI that mpi-sys finds.

const SHIMS: [&str; 4] =
    ["src/abi/graph/long_double.c", "src/abi/program.c", "src/mpi/predefined.c", "src/mpi/shim.c"];

fn main() {
    let mpi = build_probe_mpi::probe().unwrap_or_else(|reasons| {
        panic!("no MPI found; install one, or name its compiler in MPICC: {reasons:?}")
    });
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
