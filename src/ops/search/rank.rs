//! `sort by` and `limit … per`, for matches.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::Arc;

use super::Search;
use crate::query::{Query, SortKey, SortKeys};
use crate::syntax::ast::Order;

#[derive(Clone)]
pub struct Ranking {
    pub keys: Arc<Query<SortKeys>>,
    /// One for each key.
    pub orders: Vec<Order>,
}

/// Where a match stands among the others.
#[derive(Default, Hash)]
pub struct Rank {
    pub keys: SortKeys,
    /// The value of `per`, as it is shown. Without that clause all are of one group.
    pub group: Box<str>,
}

/// Lets the first so many of each group through.
pub struct Quota {
    limit: Option<usize>,
    taken: HashMap<Box<str>, usize>,
}

impl Quota {
    pub fn new(limit: Option<usize>) -> Self {
        Self { limit, taken: HashMap::new() }
    }

    pub fn admits(&mut self, group: &str) -> bool {
        self.limit.is_none_or(|limit| {
            let taken = self.taken.entry(group.into()).or_default();
            *taken += 1;
            *taken <= limit
        })
    }
}

impl Search {
    /// Less is the one that comes first.
    pub(super) fn by_rank(&self, one: &Rank, other: &Rank) -> Ordering {
        let orders = self.ranking.as_ref().map_or(&[][..], |ranking| &ranking.orders);
        SortKey::compare(&one.keys, &other.keys, orders)
    }

    /// Sorts and limits. Equals stay in their order.
    pub(in crate::ops) fn keep_first<T>(&self, ranked: &mut Vec<T>, rank: impl Fn(&T) -> &Rank) {
        ranked.sort_by(|one, other| self.by_rank(rank(one), rank(other)));
        let mut quota = Quota::new(self.limit);
        ranked.retain(|one| quota.admits(&rank(one).group));
    }

    /// The limit on all the matches together.
    pub fn most_matches(&self) -> usize {
        self.limit.filter(|_| self.per.is_none()).unwrap_or(usize::MAX)
    }
}
