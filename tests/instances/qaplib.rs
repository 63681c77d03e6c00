//! Building a `Qap`: QAPLIB text and matrices.

use microbat::problems::qap::Qap;

use crate::{as_saved, assert_bad_argument, assert_refused};

/// Each flow is a power of ten, so the digits of a cost show which distance it met.
pub const DIGITS: &str = "\
3

0 1 0
0 0 10
1000 0 100

1 2 3
4 5 6
7 8 9
";

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let retyped = [
        DIGITS.to_owned(),
        DIGITS.replace('\n', " "),
        DIGITS.replace(' ', "\n"),
        format!("{DIGITS}0\n"),
        format!("{DIGITS}\n2176\nEOF\n"),
        DIGITS.replacen('3', "3 2176", 1),
        DIGITS.replacen('3', "3 2176 2000", 1) + "0",
        DIGITS.replace("1000 ", "1.000e+03 "),
    ];
    for text in retyped.into_iter().chain(as_saved(DIGITS)) {
        let qap = Qap::from_qaplib(&text).unwrap();
        assert_eq!((qap.size(), qap.cost(&[0, 1, 2]), qap.cost(&[1, 2, 0])), (3, 7962, 2176));
    }
}

#[test]
fn bad_files_are_refused_with_line_and_cause() {
    for (old, new, line, cause) in [
        (DIGITS, "\n\n", 1, "ends before the size"),
        (DIGITS, "NAME: kite", 1, "the size, but found `NAME:`"),
        ("3\n\n", "-3\n\n", 1, "the size is -3, but must be from 1 to 2048"),
        ("3\n\n", "2049\n\n", 1, "must be from 1 to 2048"),
        ("3\n\n", "2048\n\n", 9, "ends before row 1, column 19 of the first matrix"),
        ("0 0 10\n", "0 0 0 10\n", 9, "`9` is left over after two matrices of size 3"),
        ("3\n\n0 1 0", "3 7962\n\n0 1 0 0", 9, "`8` is left over"),
        (" 9\n", " 9 0\n", 9, "`0` is left over"),
        (" 9\n", " 9\n0\n0\n", 10, "`0` is left over"),
        (" 9\n", " 9\n1 1 1\n1 1 1\n1 1 1\n", 10, "a third matrix"),
        ("4 5", "#N/A 5", 8, "found `#N/A`"),
        (" 9\n", "\n", 9, "ends before row 3, column 3 of the second matrix"),
        ("1000", "1,000", 5, "row 3, column 1 of the first matrix, but found `1,000`"),
        ("5", "5.5", 8, "found `5.5`"),
        ("5", "100000000000000", 9, "a cost could overflow"),
    ] {
        assert_refused(Qap::from_qaplib(&DIGITS.replace(old, new)), line, cause);
    }
}

#[test]
fn a_stray_number_is_not_taken_for_a_last_remark() {
    let one_a_line = DIGITS.replacen("0 0 10", "0 0 0 10", 1).replace(' ', "\n");
    assert_refused(Qap::from_qaplib(&one_a_line), 22, "`9` is left over");
    let wrapped = "3\n0 1\n0\n0 0\n1\n1 0\n1\n1 2\n3\n4 4 5\n6\n7 8\n9\n";
    assert_refused(Qap::from_qaplib(wrapped), 13, "`9` is left over");
}

#[test]
fn bad_arguments_are_named() {
    let (zeros, none) = ([[0, 0], [0, 0]], [[0; 0]; 0]);
    assert_bad_argument(Qap::from_matrices(&none, &none), "`flows` is 0 rows long");
    assert_bad_argument(Qap::from_matrices(&zeros, &[[0]]), "`distances.len()` is 1");
    assert_bad_argument(Qap::from_matrices(&zeros, &[[0], [0]]), "must be square");
    assert_bad_argument(Qap::from_matrices(&zeros, &[[i64::MIN; 2]; 2]), "could overflow");
    assert_bad_argument(Qap::from_matrices(&[[i64::MAX; 2]; 2], &zeros), "could overflow");
}
