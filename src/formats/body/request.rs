//! What the caller wants of a file, and what is known of it beforehand.

#[derive(Clone, Copy, Debug)]
pub struct Demands {
    /// The most vertices that fit in memory.
    pub vertex_limit: u64,
    /// For `graphcomm_graph_load`: ids stay as written, and what the file says of itself is obeyed.
    /// HPCGraph's loader counts from 0, and takes each row of an edge list as one directed edge.
    pub is_listed: bool,
    pub wants_weights: bool,
    /// Another file lists the vertices, so this one need not have an edge.
    pub may_be_empty: bool,
    /// The likelier of a header's two meanings has failed.
    pub is_second_reading: bool,
}

/// What is said of a file outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hints {
    /// The user has named the format, and so settled that it is no other.
    pub is_named: bool,
    pub is_undirected: bool,
    /// How many columns stand between the ids and the weight.
    pub columns_before_weight: usize,
}
