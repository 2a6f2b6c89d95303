use serde_json::json;

use super::*;
use crate::model::Step;

fn step(id: &str, at: &str, parents: &[&str], change: Change) -> Step {
    Step {
        on_behalf_of: None,
        event_id: id.into(),
        at: at.into(),
        by: "test".into(),
        operation: "edit".into(),
        note: None,
        parents: parents.iter().map(|parent| parent.to_string()).collect(),
        change,
    }
}

fn create() -> Change {
    Change::create(Kind::Record, "fact.x").set("status", "draft")
}

fn update() -> Change {
    Change::update(Kind::Record, "fact.x")
}

fn fold(steps: &[Step]) -> Entity {
    History::new(steps.to_vec()).fold().unwrap()
}

#[test]
fn a_child_follows_its_parent_whatever_the_clocks_say() {
    let entity =
        fold(&[step("b", "1", &["a"], update().set("status", "open")), step("a", "9", &[], create())]);
    assert_eq!(entity.fields.text("status").unwrap(), "open");
    assert_eq!((entity.heads, entity.sides), (vec!["b".to_owned()], vec![]));
}

#[test]
fn concurrent_additions_both_stand_and_concurrent_values_contest() {
    let steps = [
        step("a", "1", &[], create()),
        step("b", "2", &["a"], update().set("status", "open").add("seen", ["b"])),
        step("c", "3", &["a"], update().set("status", "rejected").add("seen", ["c"])),
    ];
    let entity = fold(&steps);
    assert_eq!(entity.fields.value("seen"), &json!(["b", "c"]));
    assert_eq!(entity.fields.text("status").unwrap(), "rejected");
    assert_eq!(entity.sides.iter().map(|side| &side.event).collect::<Vec<_>>(), ["c", "b"]);

    let mut resolution = update();
    resolution.set = History::new(steps.to_vec()).resolution(&entity, "b").unwrap().set;
    let resolved = fold(&[&steps[..], &[step("d", "4", &["b", "c"], resolution)]].concat());
    assert_eq!((resolved.fields.text("status").unwrap(), resolved.sides.len()), ("open", 0));
}

#[test]
fn resolving_a_contested_text_keeps_what_was_added_to_it() {
    let steps = vec![
        step("a", "1", &[], create().set("text", "one")),
        step("b", "2", &[], create().set("text", "two")),
        step("c", "3", &["a", "b"], update().add_paragraph("text", "an answer")),
    ];
    let values = History::new(steps.clone()).resolution(&fold(&steps), "a").unwrap().set;
    assert_eq!(values.text("text").unwrap(), "one\n\nan answer");
}

#[test]
fn a_change_whose_parent_is_missing_follows_the_creation() {
    let orphan = step("c", "1", &["gone"], update().set("status", "open"));
    let entity = fold(&[step("a", "5", &[], create()), orphan.clone()]);
    assert_eq!((entity.fields.text("status").unwrap(), entity.sides.len()), ("open", 0));
    assert_eq!(History::new(vec![orphan]).fold(), None);
}

#[test]
fn twin_creations_do_not_contest_a_later_change() {
    let entity = fold(&[
        step("a", "1", &[], create()),
        step("b", "2", &["a"], update().set("status", "open").set("owner", "ops")),
        step("c", "3", &[], create()),
    ]);
    assert_eq!(
        (entity.fields.text("status").unwrap(), entity.fields.text("owner").unwrap()),
        ("open", "ops")
    );
    assert!(entity.sides.is_empty());
}

#[test]
fn forged_parents_that_form_a_cycle_still_fold() {
    let entity = fold(&[
        step("a", "1", &["b"], create()),
        step("b", "2", &["a", "b"], update().set("status", "open")),
    ]);
    assert_eq!(entity.fields.text("status").unwrap(), "open");
}

#[test]
fn every_earlier_merge_is_an_earlier_state() {
    let history = History::new(vec![
        step("a", "1", &[], create()),
        step("l1", "2", &["a"], update().set("left", 1)),
        step("l2", "3", &["l1"], update().set("left", 2)),
        step("r1", "4", &["a"], update().set("right", 1)),
        step("r2", "5", &["r1"], update().set("right", 2)),
    ]);
    let was = |left: Value, right: Value| {
        history.ever_was(|fields, _| (fields.value("left"), fields.value("right")) == (&left, &right))
    };
    assert!(was(json!(1), json!(1)) && was(json!(null), json!(2)) && was(json!(2), json!(1)));
    assert!(!was(json!(3), json!(1)));
}

fn random_history(random: &mut fastrand::Rng) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for index in 0..random.usize(1..14) {
        let field = ["a", "b", "c"][random.usize(..3)];
        let change = match if index == 0 { 0 } else { random.u8(..9) } {
            0 => create().set(field, random.u8(..2)),
            1 | 2 => update().add(field, [random.u8(..3).to_string()]),
            3 => update().add_paragraph(field, "more"),
            4 => update().stamp(field, random.u8(..2)),
            5 => update().clear(field),
            _ => update().set(field, random.u8(..2)),
        };
        let parents: Vec<&str> =
            steps.iter().filter(|_| random.u8(..3) == 0).map(|s| s.event_id.as_str()).collect();
        steps.push(step(&format!("e{index}"), &random.u8(..9).to_string(), &parents, change));
    }
    steps
}

#[test]
fn state_does_not_depend_on_arrival_order_and_advancing_equals_folding() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let mut steps = random_history(&mut random);
        let last = steps.pop().filter(|_| !steps.is_empty());
        let Some(mut last) = last else { continue };
        let mut entity = fold(&steps);
        random.shuffle(&mut steps);
        assert_eq!(fold(&steps), entity);

        last.parents = entity.heads.clone();
        if entity.is_followed_by(&last.parents) {
            entity.advance(&last.event_id, last.change.clone());
            steps.push(last);
            assert_eq!(fold(&steps), entity, "{steps:#?}");
        }
    }
}
