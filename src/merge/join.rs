//! Adds continuations to a cut answer.

use super::likeness::size;
use super::loops::{find_loop, goes_back};
use super::piece::{AnswerPiece, count_items, depth_at, finished, has_records, index, key};
use super::seam::{Overlap, find_seam};
use crate::issue::PathStep;
use crate::json::{Index, Json};
use crate::merge_flaw::{MergeFlaw, MergeFlawKind};

/// What a continuation wrote again of one open list or object.
pub enum Repeated {
    /// This many items, at its start.
    Items(usize),
    /// Any of these keys.
    Keys(Vec<String>),
}

#[derive(Default)]
struct Joiner {
    /// The overlaps that are still to be used, the next last.
    overlaps: Vec<Overlap>,
    path: Vec<PathStep>,
    repeated: Vec<Repeated>,
    new_items: usize,
    /// The path of each list that was continued, with the places where that began.
    seams: Vec<(Vec<PathStep>, Vec<usize>)>,
}

/// The answer with each reply added in turn, and what the last one repeated, from the root inwards.
pub fn join(
    mut kept: AnswerPiece,
    replies: impl IntoIterator<Item = AnswerPiece>,
) -> Result<(AnswerPiece, Vec<Repeated>), MergeFlaw> {
    let mut joiner = Joiner::default();
    let mut reply_size = size(&kept.value, usize::MAX);
    for reply in replies {
        reply_size = size(&reply.value, usize::MAX);
        let overlaps = find_seam(&kept, &reply)?;
        joiner = Joiner { overlaps, seams: joiner.seams, ..Joiner::default() };
        joiner.add(&mut kept.value, kept.depth, reply.value, reply.depth);
        if reply.depth > 0 && joiner.new_items == 0 {
            return Err(MergeFlawKind::NothingNew.into());
        }
        (kept.depth, kept.promises_more) = (reply.depth, reply.promises_more);
    }
    for (path, seams) in joiner.seams {
        let list = path.iter().try_fold(&kept.value, |value, step| match step {
            PathStep::Key(name) => value.get(name),
            PathStep::Index(at) => value.items().get(*at as usize),
        });
        if list.is_some_and(|list| goes_back(list.items(), &seams)) {
            return Err(MergeFlaw { kind: MergeFlawKind::Loop, path });
        }
    }
    if find_loop(&kept).is_some_and(|run| run.is_endless(reply_size)) {
        return Err(MergeFlawKind::Loop.into());
    }
    Ok((kept, joiner.repeated))
}

impl Joiner {
    fn add(&mut self, kept: &mut Json, kept_depth: usize, reply: Json, depth: usize) {
        let Some(overlap) = self.overlaps.pop() else { return };
        match (kept, reply) {
            (Json::List(items), Json::List(written)) => {
                self.repeated.push(Repeated::Items(overlap.items));
                let (done, count) = (finished(items, kept_depth).len(), written.len());
                if !overlap.is_rewritten || has_records(items) {
                    self.note_seam(done);
                }
                for (at, item) in written.into_iter().enumerate().skip(overlap.items) {
                    let depth = depth_at(at, count, depth);
                    self.new_items += usize::from(depth == 0);
                    if at == overlap.items && done < items.len() {
                        self.path.push(index(done));
                        self.add(&mut items[done], kept_depth - 1, item, depth);
                    } else {
                        self.new_items += count_items(&item, depth);
                        items.push(item);
                    }
                }
            }
            (Json::Object(members), Json::Object(written)) => {
                let mut open = members.pop_if(|_| kept_depth > 1);
                let names: Vec<_> = members.iter().map(|(name, _)| name.clone()).collect();
                let known: Index = names.iter().cloned().collect();
                self.repeated.push(Repeated::Keys(names));
                let count = written.len();
                // In the reply's order, so that what is open in it comes last here too.
                for (at, (name, member)) in written.into_iter().enumerate() {
                    let depth = depth_at(at, count, depth);
                    if let Some((name, mut value)) = open.take_if(|(open, _)| *open == name) {
                        self.path.push(key(&name));
                        self.add(&mut value, kept_depth - 1, member, depth);
                        members.push((name, value));
                    } else if !known.contains(&name) {
                        self.new_items += count_items(&member, depth);
                        members.push((name, member));
                    }
                }
            }
            _ => {}
        }
    }

    fn note_seam(&mut self, place: usize) {
        match self.seams.iter_mut().rfind(|(path, _)| *path == self.path) {
            Some((_, seams)) => seams.push(place),
            None => self.seams.push((self.path.clone(), vec![place])),
        }
    }
}
