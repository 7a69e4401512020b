//! Bytes into lines, cells and numbers. Nothing here knows what a graph is.

pub mod compression;
pub mod input;
pub mod lines;
pub mod number;
pub mod plain;
pub mod plain_cells;
pub mod row;
pub mod weight;
