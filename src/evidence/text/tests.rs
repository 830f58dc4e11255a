use super::amount::Amount;
use super::dates::{Calendar, MS_PER_DAY, When, civil_date, day_number};
use super::fold::Folded;
use super::numerals::{CURRENCY_WORDS, Numerals};

#[test]
fn folds_case_forms_and_space() {
    assert_eq!(Folded::new("Ｓtraße  ﬁn\r\n“É”–٤\n \nx").text, "strasse\tfin\n'e\u{301}'-4\rx");
}

#[test]
fn keeps_powers_and_fractions_out_of_numbers() {
    assert_eq!(Folded::new("10² 1½ m²").text, "10² 1½ m2");
}

#[test]
fn leads_back_to_whole_characters() {
    let folded = Folded::new("ﬁ e\u{301}!");
    assert_eq!(&folded.original[folded.original_range(0..6)], "ﬁ e\u{301}");
}

#[test]
fn equal_numbers_are_equal_however_written() {
    let expected = Amount::from_javascript("1250");
    for (run, mark) in [("1,250.00", '.'), ("1.250,00", ','), ("1'250", '.'), ("01250", '.')] {
        assert_eq!(Amount::read(run, mark), expected, "{run}");
    }
    assert_eq!(Amount::from_javascript("1.25e+3"), expected);
    assert_eq!(Amount::read("0.00", '.'), Amount::from_javascript("-0"));
}

#[test]
fn refuses_what_is_no_number() {
    for run in ["1,25.00", "1.2.3", "0,250", "1234,567", "12345678901234567891", "NaN"] {
        assert_eq!(Amount::read(run, '.'), None, "{run}");
    }
}

fn assert_reads(text: &str, expected: &[&str]) {
    let mut amounts = Vec::new();
    Numerals::new(&Folded::new(text), &[]).read(&mut |numeral| amounts.push(Some(numeral.amount)));
    let expected: Vec<_> = expected.iter().map(|text| Amount::from_javascript(text)).collect();
    assert_eq!(amounts, expected, "{text}");
}

#[test]
fn currency_words_are_sorted() {
    assert!(CURRENCY_WORDS.is_sorted());
}

#[test]
fn reads_signs() {
    assert_reads("-$5 rm-6 10-20 tr-7", &["-5", "-6", "10", "20", "7"]);
    assert_reads("($3,107.60)", &["-3107.6", "3107.6"]);
    assert_reads("5.00-", &["5", "-5"]);
}

#[test]
fn reads_three_decimals_as_the_other_numbers_suggest() {
    assert_reads("1,250", &["1250"]);
    assert_reads("1,250 and 4,5", &["1250", "1.25", "4.5"]);
    assert_reads("1.250", &["1.25", "1250"]);
    assert_reads("1.250; 1.10; 2.20; 3.30", &["1.25", "1.1", "2.2", "3.3"]);
}

#[test]
fn reads_fields_but_not_codes() {
    assert_reads("bolt,2,9.50", &["2", "9.5"]);
    assert_reads("t680 3a7f 1.2.3 5kg 2x3 1e-7", &["5", "2", "3", "1e-7"]);
}

fn names(text: &str, when: When) -> bool {
    Calendar::new(text).mentions.iter().any(|mention| mention.when == when)
}

#[test]
fn reads_a_day_in_many_styles() {
    let day = When::Day(day_number(2018, 12, 25));
    for text in
        ["25/12/18", "12-25-2018", "25dec2018", "dec. 25th, 2018", "2018年12月25日", "20181225"]
    {
        assert!(names(text, day), "{text}");
    }
    for text in ["125/12/2018", "25/12/20181", "25 dec 18:30", "25/12-2018", "1.25.12.18"] {
        assert!(!names(text, day), "{text}");
    }
}

#[test]
fn other_dates_of_the_same_style_settle_the_order() {
    let second_of_january = When::Day(day_number(2018, 1, 2));
    assert!(names("01/02/2018", second_of_january));
    assert!(names("01/02/2018 and 25-12-18", second_of_january));
    assert!(!names("01/02/2018 and 25/12/2018", second_of_january));
}

#[test]
fn a_zone_can_move_the_day() {
    let new_year = When::Instant(day_number(2021, 1, 1) * MS_PER_DAY);
    assert!(names("2020-12-31t22:00:00-02:00", new_year));
}

#[test]
fn a_day_number_leads_back_to_its_date() {
    for date in [(4, 2, 29), (1900, 12, 31), (2000, 1, 1), (2024, 2, 29), (2999, 12, 31)] {
        assert_eq!(civil_date(day_number(date.0, date.1, date.2)), date);
    }
}
