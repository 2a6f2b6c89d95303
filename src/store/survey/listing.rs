//! Filtered listings of one kind of entity, the most pressing first.

use sea_query::{Expr, ExprTrait, Order, Query, SelectStatement};

use super::queries::subtree;
use super::rows;
use crate::model::vocabulary::Severity;
use crate::model::{Kind, Result};
use crate::store::Store;

/// What to list. The caller gives only filters that the kind has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter<'a> {
    pub subsystem_id: Option<&'a str>,
    /// A state that is recorded, and so needs no look at the working tree.
    pub state: Option<&'a str>,
    pub severity: Option<Severity>,
    /// A file, or a folder.
    pub file_path: Option<&'a str>,
}

const WORST_FIRST: &str =
    "CASE severity WHEN 'CRITICAL' THEN 0 WHEN 'HIGH' THEN 1 WHEN 'MEDIUM' THEN 2 ELSE 3 END";

impl Store {
    /// The ids of the entities that pass the filter.
    pub fn survey_ids(&self, kind: Kind, filter: Filter) -> Result<Vec<String>> {
        let Some(table) = rows::tables(kind).first() else { return Ok(Vec::new()) };
        let mut query = select("id", table);
        query
            .and_where_option(filter.subsystem_id.map(|id| in_subsystem(kind, id)))
            .and_where_option(filter.state.map(|wanted| Expr::cust(state(kind)).eq(wanted)))
            .and_where_option(filter.severity.map(|severity| Expr::col("severity").eq(severity.as_str())))
            .and_where_option(filter.file_path.map(|path| at_path(kind, path)));
        for key in order(kind).iter().chain(&["id"]) {
            query.order_by_expr(Expr::cust(*key), Order::Asc);
        }
        self.select(&query, |row| row.get(0))
    }
}

fn select(column: &'static str, table: &'static str) -> SelectStatement {
    Query::select().column(column).from(table).take()
}

fn id_in(column: &'static str, table: &'static str, condition: Expr) -> Expr {
    Expr::col("id").in_subquery(select(column, table).and_where(condition).take())
}

fn state(kind: Kind) -> &'static str {
    match kind {
        Kind::Subsystem => "status",
        Kind::File | Kind::Disposition => "classification",
        Kind::Concern => "CASE WHEN is_retired THEN 'retired' ELSE 'active' END",
        Kind::Note => "CASE WHEN is_resolved THEN 'resolved' ELSE 'open' END",
        Kind::Contradiction => "CASE WHEN resolution IS NULL THEN 'open' ELSE 'resolved' END",
        Kind::Carried => "coalesce(outcome, 'open')",
        Kind::Session => "CASE WHEN ended_at IS NULL THEN 'open' ELSE 'ended' END",
        _ => "state",
    }
}

fn order(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Subsystem => &["priority IS NULL", "priority"],
        Kind::Concern => &["is_retired"],
        Kind::Evidence => &["file_path", "start_line"],
        Kind::Claim => &["state <> 'current'", "claim_key", "recorded_at"],
        Kind::Finding => &["state <> 'open'", "state <> 'fixed-pending-verification'", WORST_FIRST],
        Kind::Note => &["is_resolved", "recorded_at"],
        Kind::Contradiction => &["resolution IS NOT NULL", "recorded_at"],
        Kind::Carried => &["outcome IS NOT NULL", WORST_FIRST],
        Kind::Session => &["started_at"],
        _ => &[],
    }
}

fn in_subsystem(kind: Kind, id: &str) -> Expr {
    let is = |column: &'static str| Expr::col(column).eq(id);
    let is_own = |kind: &'static str, owner: &'static str, table: &'static str| {
        let own = select("id", table).and_where(is("subsystem_id")).take();
        Expr::col(kind).eq(owner).and(Expr::col(kind.strip_suffix("_kind").unwrap_or("id")).in_subquery(own))
    };
    let any = |conditions: &[Expr]| conditions.iter().cloned().fold(Expr::cust("0"), Expr::or);
    match kind {
        Kind::Subsystem => is("id"),
        Kind::Seam => is("party_a").or(is("party_b")),
        Kind::Term => id_in("id", "term_subsystems", is("subsystem_id")),
        Kind::Carried => is("source_subsystem_id"),
        Kind::Note => Expr::col("file_path")
            .in_subquery(select("file_path", "ledger").and_where(is("subsystem_id")).take()),
        Kind::Contradiction => any(&[
            is_own("a_kind", "claim", "claims"),
            is_own("a_kind", "finding", "findings"),
            is_own("b_kind", "claim", "claims"),
            is_own("b_kind", "finding", "findings"),
        ]),
        Kind::Evidence => {
            let owners = [
                is_own("kind", "claim", "claims"),
                is_own("kind", "finding", "findings"),
                is_own("kind", "disposition", "dispositions"),
                is_own("kind", "term", "term_subsystems"),
            ];
            id_in("evidence_id", "evidence_links", any(&owners))
        }
        _ => is("subsystem_id"),
    }
}

fn at_path(kind: Kind, path: &str) -> Expr {
    let [exact, first, after] = subtree(path);
    let column = || Expr::col("file_path");
    let is_under = column().eq(exact).or(column().gte(first).and(column().lt(after)));
    match kind {
        Kind::File | Kind::Evidence | Kind::Note => is_under,
        Kind::Subsystem => id_in("subsystem_id", "ledger", is_under),
        _ => {
            let cited =
                Expr::col("evidence_id").in_subquery(select("id", "evidence").and_where(is_under).take());
            id_in("id", "evidence_links", cited.and(Expr::col("kind").eq(kind.as_str())))
        }
    }
}
