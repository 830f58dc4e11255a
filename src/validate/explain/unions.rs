//! Explains a failed union by the branch that the value comes nearest to.

use jsonschema::json::Node;
use serde_json::Value;

use super::finding::Branch;
use super::{Finding, Problem, Report, Subject, Walk};

// A branch of another type is further off than one with another tag, and that than any other.
const OTHER_TYPE: usize = 1 << 24;
const OTHER_TAG: usize = 1 << 12;

impl<'a> Walk<'a> {
    pub(super) fn check_union(
        &mut self,
        branches: &'a [Value],
        is_exclusive: bool,
        subject: Subject<'a>,
        report: &mut Report<'a>,
    ) {
        let mut fitting = (0..branches.len()).filter(|&index| self.fits(&branches[index], subject));
        if let Some(first) = fitting.next() {
            if is_exclusive
                && let Some(second) = fitting.next()
                && self.steps_left > 0
            {
                report.add(subject, Problem::TwoBranches(first, second));
            }
        } else if report.room == 1 {
            // The caller only asks whether the value fits.
            report.add(subject, Problem::Forbidden);
        } else {
            let failures: Vec<_> =
                branches.iter().map(|branch| self.findings(branch, subject, report.room)).collect();
            report_nearest(failures, subject, report);
        }
    }
}

fn report_nearest<'a>(
    mut failures: Vec<Vec<Finding<'a>>>,
    subject: Subject<'a>,
    report: &mut Report<'a>,
) {
    let distances = failures.iter().map(|findings| distance(findings, subject));
    let Some((least, index)) = distances.zip(0..).min() else { return };
    if least >= OTHER_TYPE {
        let all =
            failures.into_iter().flatten().filter(|finding| finding.subject.depth == subject.depth);
        return report.add(subject, Problem::NoBranch(all.collect()));
    }
    let mut tags = failures.iter().flatten().filter(|finding| is_tag(finding, subject)).peekable();
    let tag = tags.peek().map(|finding| finding.subject);
    if let Some(tag) = tag.filter(|_| least >= OTHER_TAG) {
        let wanted: Vec<_> = tags
            .filter(|other| other.subject.value.index() == tag.value.index())
            .cloned()
            .collect();
        if wanted.len() > 1 {
            return report.add(tag, Problem::NoBranch(wanted.into()));
        }
    }
    let tag = tag.filter(|_| least < OTHER_TAG).and_then(|tag| {
        let (key, _) =
            subject.value.as_object()?.find(|(_, value)| value.index() == tag.value.index())?;
        Some((key, tag.value.text()?))
    });
    let branch = Some(Branch { index, count: failures.len(), tag });
    let nearest = failures.swap_remove(index).into_iter();
    report.extend(nearest.map(|finding| Finding { branch: finding.branch.or(branch), ..finding }));
}

fn distance(findings: &[Finding], union: Subject) -> usize {
    let cost = |finding: &Finding| match (&finding.problem, finding.subject.depth - union.depth) {
        (
            Problem::Rule("type" | "const" | "enum", _) | Problem::Forbidden | Problem::NoBranch(_),
            0,
        ) => OTHER_TYPE,
        _ if is_tag(finding, union) => OTHER_TAG,
        // These suggest another branch; a wrong value under a known key suggests this one.
        (Problem::MissingKey { .. }, 0) | (Problem::UnknownKey(_), 1) => 2,
        _ => 1,
    };
    findings.iter().map(cost).sum()
}

/// Whether a direct part of the union's value is not the one constant that a branch wants there.
fn is_tag(finding: &Finding, union: Subject) -> bool {
    finding.subject.depth == union.depth + 1
        && match finding.problem {
            Problem::Rule("const", _) => true,
            Problem::Rule("enum", Value::Array(values)) => values.len() == 1,
            _ => false,
        }
}
