//! Other libraries' interfaces under their own names, so that their programs run unchanged.
//!
//! These fronts check their arguments with the helpers in `abi`, which never imports from here.

mod aml;
mod hpcgraph;
mod mpiblib;
mod nbc;
