//! Explains a failed union by the branch that the value comes nearest to.

use jsonschema::json::Node;
use serde_json::Value;

use super::flaw::{FlawList, Instance, UnionBranch, ValueFlaw, ValueFlawKind};
use super::search::FlawSearch;

// A branch of another type is further off than one with another tag, and that than any other.
const OTHER_TYPE: usize = 1 << 24;
const OTHER_TAG: usize = 1 << 12;

impl<'a> FlawSearch<'a> {
    pub(super) fn check_union(
        &mut self,
        branches: &'a [Value],
        is_exclusive: bool,
        instance: Instance<'a>,
        report: &mut FlawList<'a>,
    ) {
        let mut fitting =
            (0..branches.len()).filter(|&index| self.fits(&branches[index], instance));
        if let Some(first) = fitting.next() {
            if is_exclusive
                && let Some(second) = fitting.next()
                && self.steps_left > 0
            {
                report.add(instance, ValueFlawKind::TwoBranches(first, second));
            }
        } else if report.room == 1 {
            // The caller only asks whether the value fits.
            report.add(instance, ValueFlawKind::Forbidden);
        } else {
            let by_branch: Vec<_> =
                branches.iter().map(|branch| self.flaws(branch, instance, report.room)).collect();
            report_nearest(by_branch, instance, report);
        }
    }
}

fn report_nearest<'a>(
    mut by_branch: Vec<Vec<ValueFlaw<'a>>>,
    instance: Instance<'a>,
    report: &mut FlawList<'a>,
) {
    let distances = by_branch.iter().map(|flaws| distance(flaws, instance));
    let Some((least, index)) = distances.zip(0..).min() else { return };
    if least >= OTHER_TYPE {
        let all =
            by_branch.into_iter().flatten().filter(|flaw| flaw.instance.depth == instance.depth);
        return report.add(instance, ValueFlawKind::NoBranch(all.collect()));
    }
    let mut tags = by_branch.iter().flatten().filter(|flaw| is_tag(flaw, instance)).peekable();
    let tag = tags.peek().map(|flaw| flaw.instance);
    if let Some(tag) = tag.filter(|_| least >= OTHER_TAG) {
        let wanted: Vec<_> = tags
            .filter(|other| other.instance.value.index() == tag.value.index())
            .cloned()
            .collect();
        if wanted.len() > 1 {
            return report.add(tag, ValueFlawKind::NoBranch(wanted.into()));
        }
    }
    let tag = tag.filter(|_| least < OTHER_TAG).and_then(|tag| {
        let (key, _) =
            instance.value.as_object()?.find(|(_, value)| value.index() == tag.value.index())?;
        Some((key, tag.value.text()?))
    });
    let branch = Some(UnionBranch { index, count: by_branch.len(), tag });
    let nearest = by_branch.swap_remove(index).into_iter();
    report.extend(nearest.map(|flaw| ValueFlaw { branch: flaw.branch.or(branch), ..flaw }));
}

fn distance(flaws: &[ValueFlaw], union: Instance) -> usize {
    let cost = |flaw: &ValueFlaw| match (&flaw.kind, flaw.instance.depth - union.depth) {
        (
            ValueFlawKind::Rule("type" | "const" | "enum", _)
            | ValueFlawKind::Forbidden
            | ValueFlawKind::NoBranch(_),
            0,
        ) => OTHER_TYPE,
        _ if is_tag(flaw, union) => OTHER_TAG,
        // These suggest another branch; a wrong value under a known key suggests this one.
        (ValueFlawKind::MissingKey { .. }, 0) | (ValueFlawKind::UnknownKey(_), 1) => 2,
        _ => 1,
    };
    flaws.iter().map(cost).sum()
}

/// Whether a direct part of the union's value is not the one constant that a branch wants there.
fn is_tag(flaw: &ValueFlaw, union: Instance) -> bool {
    flaw.instance.depth == union.depth + 1
        && match flaw.kind {
            ValueFlawKind::Rule("const", _) => true,
            ValueFlawKind::Rule("enum", Value::Array(values)) => values.len() == 1,
            _ => false,
        }
}
