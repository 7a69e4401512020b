//! CMake names the MPI, and that decides the type of a handle.

fn main() {
    println!("cargo::rerun-if-env-changed=GRAPHCOMM_MPI");
    println!("cargo::rustc-check-cfg=cfg(mpich)");
    if std::env::var("GRAPHCOMM_MPI").is_ok_and(|mpi| mpi == "MPICH") {
        println!("cargo::rustc-cfg=mpich");
    }
}
