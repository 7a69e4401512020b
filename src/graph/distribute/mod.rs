//! Sends edges, vertices and questions to the ranks that own them.

pub mod ghosts_by_id;
pub mod inquiry;
pub mod ownership;
pub mod part_file;
pub mod partition;
pub mod push;
pub mod redistribute;
pub mod repartition;
pub mod shuffle;
