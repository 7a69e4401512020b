//! PETSc's two-sided functions, served by graphcomm's C ABI.
//!
//! Ahead of libpetsc in the link order, they also receive PETSc's own calls. Each is `unsafe` on
//! the terms of PETSc's manual.
#![cfg(petsc)]

mod algorithm;
mod callbacks;
mod error;
mod exchange;
mod ffi;
mod index_sets;

// Two functions fit in one array only if their prototypes are the same.
const _: () = {
    let _ = [ffi::PetscCommBuildTwoSided, exchange::PetscCommBuildTwoSided];
    let _ = [ffi::PetscCommBuildTwoSidedF, exchange::PetscCommBuildTwoSidedF];
    let _ = [ffi::PetscCommBuildTwoSidedFReq, exchange::PetscCommBuildTwoSidedFReq];
    let _ = [ffi::PetscCommBuildTwoSidedSetType, algorithm::PetscCommBuildTwoSidedSetType];
    let _ = [ffi::PetscCommBuildTwoSidedGetType, algorithm::PetscCommBuildTwoSidedGetType];
    let _ = [ffi::ISBuildTwoSided, index_sets::ISBuildTwoSided];
};
