//! The forms that the reader takes, and what it refuses.

use microbat::Error;
use microbat::problems::sudoku::Sudoku;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::fixtures::*;

/// The rows of `puzzle`, with `blank` for an empty cell and `delimiter` between cells.
fn table(puzzle: &Sudoku, blank: &str, delimiter: &str) -> String {
    let show = |&digit: &u8| match digit {
        0 => blank.to_string(),
        _ if delimiter.is_empty() => format!("{}", char::from_digit(digit.into(), 36).unwrap()),
        _ => digit.to_string(),
    };
    let row = |cells: &[u8]| cells.iter().map(show).collect::<Vec<_>>().join(delimiter) + "\n";
    puzzle.cells().chunks(puzzle.order().pow(2)).map(row).collect()
}

fn forms(puzzle: &Sudoku) -> Vec<String> {
    let mut forms = vec![
        format!("{puzzle}\n"),
        table(puzzle, "0", " "),
        table(puzzle, "_", ", "),
        table(puzzle, "", ","),
        table(puzzle, "", ";"),
        table(puzzle, "", "\t"),
        table(puzzle, "", ",").replace('\n', ",\n"),
        table(puzzle, "0", ",").lines().map(|row| format!(",{row},,\n")).collect(),
        table(puzzle, "0", "\",\"").lines().map(|row| format!("\"{row}\"\n")).collect(),
        table(puzzle, "0", " ").replace('\n', " "),
        format!("{}\n1\n{}", puzzle.order(), table(puzzle, "-1", "\t").replace('\n', "\t\n")),
    ];
    if puzzle.order() < 6 {
        let rows = table(puzzle, ".", "");
        forms.push(format!("#A me\n[Puzzle]\n{rows}[State]\n{rows}[PencilMarks]\n,29,145,\n"));
        forms.extend([rows.replace('\n', ""), rows.to_uppercase(), rows]);
    }
    forms
}

#[track_caller]
fn assert_reads(text: &str, expected: &[Sudoku]) {
    match Sudoku::parse_all(text) {
        Ok(puzzles) => assert_eq!(puzzles, expected, "{text}"),
        Err(error) => panic!("{error}\n{text}"),
    }
}

#[track_caller]
fn assert_refused(text: &str, expected_line: usize, expected_cause: &str) {
    match Sudoku::parse_all(text) {
        Err(Error::Parse { line, cause, .. }) => {
            assert!(line == expected_line && cause.contains(expected_cause), "{line}: {cause}");
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_form_reads_at_every_order_however_it_was_saved() {
    for order in 2..=6 {
        let expected = [patterned(order, 60)];
        for form in forms(&expected[0]) {
            assert_reads(&form, &expected);
            assert_reads(&format!("\u{feff}{}", form.replace('\n', "\r\n")), &expected);
            assert_reads(&form.replace('\n', "\r"), &expected);
            assert_reads(&format!("```text\n{form}\n```"), &expected);
            assert_reads(&form.replace('\n', "\n\n"), &expected);
            assert_reads(&format!("Puzzle 7, 2024-05-01\n\n{form}\n\nThe end"), &expected);
        }
    }
}

#[test]
fn several_puzzles_are_parted_by_titles_empty_lines_or_nothing() {
    let expected = [puzzle(HARD), patterned(3, 60)];
    for (first, second) in forms(&expected[0]).iter().zip(forms(&expected[1])) {
        for between in ["", "\n", "Grid 02\n"] {
            assert_reads(&format!("{}\n{between}{second}", first.trim_matches('\n')), &expected);
        }
    }
    let error = format!("{HARD}\n{HARD}").parse::<Sudoku>().unwrap_err();
    assert!(error.to_string().starts_with("line 2: a second puzzle"));
}

#[test]
fn the_puzzle_is_found_among_other_columns() {
    let expected = [puzzle(HARD)];
    assert_reads(&format!("puzzle,solution,clues\n{HARD},{HARD_SOLVED},24"), &expected);
    assert_reads(&format!("7;\"{HARD_SOLVED}\";\"{HARD}\";1,5\n;;;"), &expected);
    assert_reads(&format!("00ab12cd34ef {HARD}  1.2 # tough"), &expected);
    assert_refused(&format!("{HARD},{SUBTLY_IMPOSSIBLE}"), 1, "several grids");
    assert_refused(&format!("{},{HARD_SOLVED}", &HARD[1..]), 1, "80 cells");
}

#[test]
fn a_small_puzzle_is_found_beside_its_solution() {
    let (open, solved) = ("1004000002000030", "1324241332414132");
    for line in [format!("{open};{solved}"), format!("{solved},{open},easy"), format!("7 {open}")] {
        assert_reads(&format!("quiz,solution\n{line}\n{line}"), &[puzzle(open), puzzle(open)]);
    }
    assert_refused(&format!("{},{solved}", &open[1..]), 1, "15 cells");
}

/// `rows` under `heading`, each after the label that `label` gives its index.
fn labelled(heading: &str, rows: &str, label: impl Fn(u8) -> String) -> String {
    let rows = (0..).zip(rows.lines()).map(|(index, row)| format!("{}{row}\n", label(index)));
    format!("{heading}\n{}", String::from_iter(rows))
}

#[test]
fn labels_of_rows_and_columns_are_not_cells() {
    // The solved grid starts with 1 to 9, as a heading does.
    for (expected, blank) in [(puzzle(HARD), ""), (puzzle(HARD), "0"), (patterned(3, 100), "")] {
        let (rows, none) = (table(&expected, blank, ","), |_| String::new());
        let from = |first: u8| move |index: u8| format!("{},", first + index);
        for form in [
            labelled("a,b,c,d,e,f,g,h,i", &rows, none),
            labelled("a,b,c,d,e,f,g,h,i,Notes", &rows.replace('\n', ",checked\n"), none),
            labelled("V1,V2,V3,V4,V5,V6,V7,V8,V9", &rows, none),
            labelled("0,1,2,3,4,5,6,7,8", &rows, none),
            labelled("1,2,3,4,5,6,7,8,9", &rows, none),
            labelled(",1,2,3,4,5,6,7,8,9", &rows, from(1)),
            labelled(",0,1,2,3,4,5,6,7,8", &rows, from(0)),
            labelled("row,1,2,3,4,5,6,7,8,9", &rows, from(1)),
            labelled(",A,B,C,D,E,F,G,H,I", &rows, from(1)),
            labelled(",1,2,3,4,5,6,7,8,9", &rows, |i| format!("{},", char::from(b'A' + i))),
            labelled(",c1,c2,c3,c4,c5,c6,c7,c8,c9", &rows, |i| format!("r{},", i + 1)),
            labelled("  1 2 3 4 5 6 7 8 9", &table(&expected, ".", " "), |i| format!("{} ", i + 1)),
        ] {
            assert_reads(&form, std::slice::from_ref(&expected));
            assert_reads(&form.replace(',', ";").repeat(2), &[expected.clone(), expected.clone()]);
        }
    }
    assert_reads(",1,2,3,4\n1,1,,,\n2,,,,\n3,,2,,\n4,,,3,", &[puzzle("1........2....3.")]);
    assert_refused("d,c,b,a\n1,,,\n,,,4\n,2,,\n,,,3", 1, "out of order");
    assert_refused("1,2,3,4\n3,,,\n,,,\n,1,,\n,,2,", 1, "may number the columns");
}

#[test]
fn a_size_or_a_count_may_come_first() {
    let (rows, expected) = (table(&puzzle(HARD), "0", " "), [puzzle(HARD), puzzle(HARD)]);
    for size in ["9", "3", "9 9", "9x9", "9 x 9", "1"] {
        assert_reads(&format!("{size}\n{rows}"), &expected[..1]);
        assert_reads(&format!("{size}\n{HARD}"), &expected[..1]);
    }
    assert_reads(&format!("2\n{rows}\n{rows}"), &expected);
    assert_reads(&format!("1\n{rows}2\n{rows}"), &expected);
    assert_refused(&format!("16\n{rows}"), 1, "16 on its own");
    assert_refused(&format!("1000\n{HARD}\n{HARD}"), 1, "the count is 1000, but 2 puzzles");
}

#[test]
fn spaces_among_touching_digits_are_empty_cells() {
    let with_an_empty_row = format!("{}{}{}", &HARD[..27], ".".repeat(9), &HARD[36..]);
    for expected in [puzzle(HARD), puzzle(&with_an_empty_row), patterned(2, 60)] {
        let rows = table(&expected, " ", "");
        let trimmed = String::from_iter(rows.lines().map(|row| format!("{}\n", row.trim_end())));
        for form in [format!("Monday\n\n{rows}\n"), rows.replace('\n', " \r\n"), trimmed] {
            assert_reads(&form, std::slice::from_ref(&expected));
        }
    }
    let rows = table(&puzzle(HARD), " ", "");
    assert_reads(&format!("9\n{rows}\n{rows}"), &[puzzle(HARD), puzzle(HARD)]);
    assert_reads(&HARD.replace('.', " "), &[puzzle(HARD)]);
    assert_refused(&rows[10..], 1, "no whole grid of 9 rows");
}

#[test]
fn a_failed_formula_is_named_and_is_no_comment() {
    for (blank, error) in [("0", "#N/A"), ("", "#VALUE!"), ("", "#NV")] {
        let rows = table(&puzzle(HARD), blank, ",");
        assert_refused(&format!("{error}{}", &rows[blank.len()..]), 1, &format!("`{error}`"));
        assert_refused(&rows.replacen('4', error, 1), 2, &format!("`{error}`"));
    }
    assert_reads(&format!("{HARD},#N/A"), &[puzzle(HARD)]);
    assert_refused(&format!("#REF!,{HARD_SOLVED}"), 1, "`#REF!`");
}

#[test]
fn a_row_of_delimiters_is_padding_or_a_row_as_the_count_demands() {
    assert_reads("1,,,\n,,,\n,2,,\n,,,3", &[puzzle("1........2.....3")]);
    assert_reads(",,,\n1,,,\n,,,4\n,2,,\n,,,3\n,,,", &[puzzle("1......4.2.....3")]);
    assert_reads("1,0,0,0\n,,,\n0,0,0,0\n0,2,0,0\n0,0,0,3", &[puzzle("1........2.....3")]);
    assert_refused(",,,\n1,,,\n,2,,\n,,,3\n,,,", 1, "an empty line or a row without givens");
}

#[test]
fn whole_floats_are_digits() {
    assert_reads("1.0,,,\n,,,4.0\n,2.0,,\n,,,3.0", &[puzzle("1......4.2.....3")]);
    let exponents = table(&puzzle(HARD), "0", " ").replace(' ', ".000e+00 ");
    assert_reads(&exponents.replace('\n', ".000e+00\n"), &[puzzle(HARD)]);
    assert_refused("1.5,,,\n,,,4\n,2,,\n,,,3", 1, "3 cells");
}

#[test]
fn a_damaged_puzzle_is_named_and_never_skipped() {
    let rows = table(&puzzle(HARD), ".", "");
    assert_refused("", 1, "no puzzle");
    assert_refused("Only a title", 1, "no puzzle");
    assert_refused(&format!("{HARD}\n{}", &HARD[1..]), 2, "80 cells");
    assert_refused(&format!("{HARD}\n{HARD}."), 2, "82 cells");
    assert_refused(&format!("{HARD}\nhard {}", &HARD[..20]), 2, "20 cells");
    assert_refused(&format!("{HARD}\n7.003E+76,24"), 2, "`+`");
    assert_refused(&HARD.replacen('.', "?", 1), 1, "`?`");
    assert_refused(&table(&puzzle(HARD), "0", ",").replacen('0', "NaN", 1), 1, "`NaN`");
    assert_refused(&rows[10..], 1, "ends on line 8, after 8 of its 9 rows");
    assert_refused(&format!("{}\n{rows}", &rows[10..]), 1, "after 8 of its 9 rows");
    assert_refused(&rows.replacen("7.4", "74", 1), 2, "8 cells, but line 1 has 9");
    assert_refused(&format!("4\n1\n{rows}"), 1, "no rows of 16 cells");
    assert_refused(&format!("{rows}5"), 10, "5 on its own");
    assert_refused("1,,,\n,,,4,\n,2,,\n,,,3", 2, "5 cells, but line 1 has 4");
}

#[test]
fn illegal_givens_are_named() {
    let clash = "two 1s in column 1 (at row 1, column 1 and at row 3, column 1)";
    assert_refused("Title\n1...\n....\n1...\n....", 4, clash);
    assert_refused("1...\n..5.\n....\n....", 2, "5 at row 2, column 3");
}

#[test]
fn ambiguous_grids_are_refused() {
    assert_refused(&format!("0{}", ".".repeat(255)), 1, "0 may be a digit");
    let sparse = format!("1{}", "...............\n.".repeat(16));
    assert_refused(&sparse[..sparse.len() - 1], 1, "4x4 puzzles or the rows of a 16x16");
    let small = puzzle("1......4.2.....3");
    assert_reads(&"1......4.2.....3\n".repeat(16), &vec![small; 16]);
}

#[test]
fn oversized_input_is_refused() {
    assert_refused(&"\n".repeat(Sudoku::MAX_TEXT_BYTES + 1), 1, "longer than 8 MiB");
    assert_refused(&format!("{HARD}\n{}", ",".repeat(20_000)), 2, "longer than 16 KiB");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_bytes_give_legal_puzzles_or_an_error_on_a_real_line(
        order in 2..=4usize,
        form: Index,
        edits in prop::collection::vec((any::<Index>(), 0..40usize, any::<u8>()), 1..4),
    ) {
        let mut bytes = form.get(&forms(&patterned(order, 50))).clone().into_bytes();
        for (at, removed, byte) in edits {
            let start = at.index(bytes.len());
            let common = b"\n\r\t ,;.0-1|[\"#";
            let byte = if byte.is_multiple_of(3) { byte } else { common[usize::from(byte) % 14] };
            bytes.splice(start..bytes.len().min(start + removed.saturating_sub(20)), [byte]);
        }
        let text = String::from_utf8_lossy(&bytes);
        match Sudoku::parse_all(&text) {
            Ok(puzzles) => for puzzle in puzzles {
                prop_assert_eq!(Sudoku::from_cells(puzzle.cells().to_vec()).unwrap(), puzzle);
            },
            Err(Error::Parse { line, .. }) => {
                prop_assert!((1..=text.split(['\n', '\r']).count()).contains(&line));
            }
            Err(other) => prop_assert!(false, "{other}"),
        }
    }

    #[test]
    fn a_lost_byte_never_shifts_or_drops_a_puzzle(form: Index, lost: Index) {
        let expected = puzzle(HARD);
        let form = form.get(&forms(&expected)).clone();
        let mut text = format!("{form}\n{form}");
        text.remove(lost.index(text.len()));
        // A digit that is lost from its field leaves an empty cell, which no reader can notice.
        if let Ok(puzzles) = Sudoku::parse_all(&text) {
            prop_assert!(puzzles.len() >= 2 || form.contains("[Puzzle]"), "{text}");
            for read in puzzles {
                let changed = read.cells().iter().zip(expected.cells()).filter(|(a, b)| a != b);
                prop_assert!(changed.count() <= 1, "{text}");
            }
        }
    }
}
