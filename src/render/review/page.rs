//! One page of a review. Its lists are paged as one, with what matters most first.

use schemars::JsonSchema;
use serde::Serialize;

use crate::docs::StaleMention;
use crate::knowledge::review::{
    EditedItem, ReacceptedItem, RetiredItem, Review, ReviewedItem, Unchecked, ViolatedItem,
};

#[derive(Serialize, JsonSchema)]
pub struct ReviewPage {
    #[serde(flatten)]
    pub review: Review,
    pub totals: ReviewTotals,
    pub next_cursor: Option<String>,
}

/// The length of each list over all pages. All but the first three are left out when they are 0.
#[derive(Serialize, JsonSchema)]
pub struct ReviewTotals {
    pub in_doubt: usize,
    pub touched: usize,
    pub added: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub violated: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub retired: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub edited: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub reaccepted: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub stale_docs: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub unchecked: usize,
}

/// A member of any of the lists.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Row<'a> {
    Unchecked(&'a Unchecked),
    Violated(&'a ViolatedItem),
    Retired(&'a RetiredItem),
    Edited(&'a EditedItem),
    Reaccepted(&'a ReacceptedItem),
    Item(&'a ReviewedItem),
    StaleMention(&'a StaleMention),
}

impl<'a> Row<'a> {
    /// In the order in which [`ReviewPage::new`] cuts the lists.
    pub fn all_in(review: &'a Review) -> Vec<Self> {
        let items = review.touched.iter().chain(&review.added);
        review
            .unchecked
            .iter()
            .map(Row::Unchecked)
            .chain(review.violated.iter().map(Row::Violated))
            .chain(review.retired.iter().map(Row::Retired))
            .chain(review.edited.iter().map(Row::Edited))
            .chain(review.reaccepted.iter().map(Row::Reaccepted))
            .chain(review.in_doubt.iter().map(Row::Item))
            .chain(review.stale_docs.iter().map(Row::StaleMention))
            .chain(items.map(Row::Item))
            .collect()
    }
}

impl ReviewPage {
    /// Keeps `count` rows, after the first `skip`.
    pub fn new(mut review: Review, skip: usize, count: usize, next_cursor: Option<String>) -> Self {
        let mut window = Window { skip, count };
        let totals = ReviewTotals {
            unchecked: window.cut(&mut review.unchecked),
            violated: window.cut(&mut review.violated),
            retired: window.cut(&mut review.retired),
            edited: window.cut(&mut review.edited),
            reaccepted: window.cut(&mut review.reaccepted),
            in_doubt: window.cut(&mut review.in_doubt),
            stale_docs: window.cut(&mut review.stale_docs),
            touched: window.cut(&mut review.touched),
            added: window.cut(&mut review.added),
        };
        Self { review, totals, next_cursor }
    }
}

/// The rows that are still to be skipped, and then kept.
struct Window {
    skip: usize,
    count: usize,
}

impl Window {
    /// Cuts the next list down to its part of the window, and gives the length that it had.
    fn cut<T>(&mut self, list: &mut Vec<T>) -> usize {
        let total = list.len();
        self.skip -= list.drain(..self.skip.min(total)).count();
        list.truncate(self.count);
        self.count -= list.len();
        total
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
