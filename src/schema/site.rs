//! Places in a schema's text. Few are ever named, so a place gets its path only when it is asked for.

use foldhash::HashSet;

use crate::json::Json;

/// The identity of one value in a schema, for as long as the schema is borrowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(*const Json);

impl Site {
    /// The place where this value stands.
    pub fn of(value: &Json) -> Site {
        Site(value)
    }
}

/// For each of these members of `root`, in order: the JSON Pointer to its object, and its key.
pub fn locate(root: &Json, sites: &HashSet<Site>) -> Vec<(String, String)> {
    let mut found = Vec::new();
    search(root, sites, &mut String::new(), &mut found);
    found
}

fn search(
    value: &Json,
    sites: &HashSet<Site>,
    path: &mut String,
    found: &mut Vec<(String, String)>,
) {
    let length = path.len();
    for (index, item) in value.items().iter().enumerate() {
        *path += &format!("/{index}");
        search(item, sites, path, found);
        path.truncate(length);
    }
    for (key, member) in value.members() {
        if sites.contains(&Site::of(member)) {
            found.push((path.clone(), key.clone()));
        }
        *path += &format!("/{}", key.replace('~', "~0").replace('/', "~1"));
        search(member, sites, path, found);
        path.truncate(length);
    }
}
