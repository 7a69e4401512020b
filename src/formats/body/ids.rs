//! Which ids a file may hold, and the vertex that each stands for.

use super::request::Demands;
use crate::formats::error::Cause;

#[derive(Clone, Copy, Debug)]
pub struct Ids {
    /// 1 where a header counts the vertices, and otherwise 0.
    first: u64,
    last: u64,
    /// What an id is larger than its vertex.
    shift: u64,
}

impl Ids {
    /// Those of a file that does not count its vertices.
    pub fn open(request: &Demands) -> Self {
        let last =
            if request.is_listed { u64::MAX } else { request.vertex_limit.saturating_sub(1) };
        Self { first: 0, last, shift: 0 }
    }

    /// 1 to a header's number of `vertices`.
    pub fn declared(vertices: u64, request: &Demands) -> Result<Self, Cause> {
        let limit = request.vertex_limit;
        if vertices == 0 && !request.is_listed {
            return Err("the header gives 0 vertices: the graph is empty".into());
        }
        if vertices > limit {
            return Err(format!(
                "the header's {vertices} vertices are too many: at most {limit} fit in memory"
            ));
        }
        Ok(Self { first: 1, last: vertices, shift: u64::from(!request.is_listed) })
    }

    /// The header's number of vertices.
    pub fn declared_count(&self) -> Option<u64> {
        (self.first == 1).then_some(self.last)
    }

    /// The vertex of the id that is `index` past the first.
    pub fn nth(&self, index: u64) -> u64 {
        index + self.first - self.shift
    }

    #[inline]
    pub fn get(&self, id: u64) -> Option<u64> {
        (self.first <= id && id <= self.last).then(|| id - self.shift)
    }

    #[inline]
    pub fn vertex(&self, id: u64) -> Result<u64, Cause> {
        self.get(id).ok_or_else(|| self.refusal(id))
    }

    #[cold]
    fn refusal(&self, id: u64) -> Cause {
        match self.declared_count() {
            Some(count) => format!("id {id} is out of range: the header allows 1 to {count}"),
            None => format!(
                "id {id} is too large: every smaller id is a vertex too, and at most {} fit in \
                 memory; number the vertices from 0",
                self.last + 1
            ),
        }
    }
}
