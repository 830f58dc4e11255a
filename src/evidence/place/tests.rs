use super::{Leaf, Needle, PartView, Record};

/// The start of each place of each value of a list of records.
fn place(source: &str, rows: &[&[&str]]) -> Vec<Vec<u32>> {
    let mut needles: Vec<Needle> = Vec::new();
    let mut leaf = |(field, text): (usize, &&str)| {
        let needle = needles.iter().position(|known| known.text == *text).unwrap_or_else(|| {
            needles.push(Needle { text: text.to_string(), is_number: text.parse::<f64>().is_ok() });
            needles.len() - 1
        });
        Leaf { needle, field }
    };
    let record = |row: &&[&str]| Record {
        list: 0,
        is_item: true,
        parent: None,
        view: 0,
        pin: None,
        values: row.iter().enumerate().map(&mut leaf).collect(),
    };
    let records: Vec<_> = rows.iter().map(record).collect();
    let all = 0..source.len() as u32;
    let view = PartView { own: all.clone(), shown: Vec::from([all]) };
    let placing = super::place(source, &needles, &records, &[view]).unwrap();
    let values = placing.records.iter().flat_map(|placed| &placed.values);
    values.map(|value| value.hits.iter().map(|hit| hit.start).collect()).collect()
}

#[test]
fn equal_records_take_successive_rows() {
    assert_eq!(place("a 5\na 6\na 5", &[&["a", "5"], &["a", "5"]]), [[0], [2], [8], [10]]);
}

#[test]
fn a_line_with_more_of_the_record_wins_over_the_usual_side() {
    let source = "p\nA1\nq\nA2\nq\nA3\nq z";
    let rows: [&[&str]; 3] = [&["A1", "p"], &["A2", "q"], &["A3", "q", "z"]];
    assert_eq!(place(source, &rows)[5], [15]);
}
