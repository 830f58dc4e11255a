//! Whether two trees mean the same.

use super::index::Index;
use super::number::Decimal;
use super::value::Json;

impl Json {
    /// Equality that looks past the order of keys and the spelling of numbers.
    pub fn means(&self, other: &Json) -> bool {
        match (self, other) {
            (Json::Number(a), Json::Number(b)) => Decimal::new(a) == Decimal::new(b),
            (Json::List(a), Json::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.means(b))
            }
            (Json::Object(a), Json::Object(b)) if a.len() == b.len() => {
                let (names_a, names_b) = (names(a), names(b));
                let mut pairs = names_a.entries().iter().zip(names_b.entries());
                pairs.all(|(x, y)| x.0 == y.0 && a[x.1].1.means(&b[y.1].1))
            }
            _ => self == other,
        }
    }
}

fn names(members: &[(String, Json)]) -> Index {
    members.iter().map(|(name, _)| name.clone()).collect()
}
