//! Building a `Tsp`: TSPLIB text, coordinates and matrices.

use microbat::problems::tsp::Tsp;

use crate::{as_saved, assert_bad_argument, assert_refused, distances, rounded};

pub const KITE: &str = "\
NAME: kite
COMMENT: four cities: DIMENSION 9 is not a keyword here
TYPE: TSP
DIMENSION: 4
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 30 40
3 60 0
4 30 -11
EOF
";
const KITE_DISTANCES: [[i64; 4]; 4] =
    [[0, 50, 60, 32], [50, 0, 50, 51], [60, 50, 0, 32], [32, 51, 32, 0]];

pub const ONE_WAY: &str = "\
TYPE: ATSP
DIMENSION: 3
EDGE_WEIGHT_TYPE: EXPLICIT
EDGE_WEIGHT_FORMAT: FULL_MATRIX
EDGE_WEIGHT_SECTION
9999 1 20
30 9999 2
-3 40 9999
EOF
";

fn read(text: &str) -> Vec<Vec<i64>> {
    distances(&Tsp::from_tsplib(text).unwrap_or_else(|error| panic!("{error} in {text:?}")))
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let retyped = [
        KITE.to_owned(),
        KITE.to_lowercase(),
        KITE.replace(": ", " : "),
        KITE.replace(": ", ":"),
        KITE.replace(": ", " "),
        KITE.replace("EOF\n", ""),
        KITE.replace("NODE_", "OPTIMAL_COST: 164\nBest known tour : 164\nAUTHOR me\nNODE_"),
        KITE.replace("EOF", "TOUR_LENGTH: 164\nEOF"),
        KITE.replace("SECTION", "SECTION :"),
        KITE.replace("TYPE: TSP\n", ""),
        KITE.replace("TSP\n", "TSP (checked)\nCOMMENT:\nEDGE_WEIGHT_FORMAT: FUNCTION\n"),
        KITE.replace("2 30 40\n3 60 0\n", "3 6.0e+01\n0 2\n+30.\n40.00 "),
    ];
    for text in retyped.into_iter().chain(as_saved(KITE)) {
        assert_eq!(read(&text), KITE_DISTANCES, "{text:?}");
    }
}

#[test]
fn the_weight_type_picks_the_rule() {
    // From city 1, the others are 50, 60 and 30.02 away.
    let rule = |name| read(&KITE.replace("30 -11", "30 -1").replace("EUC_2D", name))[0].clone();
    assert_eq!(rule("EUC_2D"), [0, 50, 60, 30]);
    assert_eq!(rule("CEIL_2D"), [0, 50, 60, 31]);
    assert_eq!(read(&KITE.replace("EUC_2D", "FLOOR_2D"))[0], [0, 50, 60, 31]);
    assert_eq!(rule("ATT"), [0, 16, 19, 10]);
    assert_eq!(rule("GEO")[2], 6680, "60 degrees of a great circle");
}

#[test]
fn steps_along_two_or_three_axes_follow_their_rules() {
    let apart = |rule: &str, far: &str| {
        let (near, kind) = if rule.ends_with("3D") { ("1 1 1", "THREED") } else { ("1 1", "TWOD") };
        read(&format!(
            "DIMENSION: 2\nEDGE_WEIGHT_TYPE: {rule}\nNODE_COORD_TYPE: {kind}_COORDS\n\
             NODE_COORD_SECTION\n1 {near}\n2 {far}"
        ))[0][1]
    };
    assert_eq!(["EUC_3D", "MAN_3D", "MAX_3D"].map(|rule| apart(rule, "3 -2 7")), [7, 11, 6]);
    assert_eq!(["FLOOR_3D", "CEIL_3D"].map(|rule| apart(rule, "2 2 2")), [1, 2]);
    // The steps are 2.4 and 3.4, and only the result is rounded.
    assert_eq!(["MAN_2D", "MAX_2D"].map(|rule| apart(rule, "3.4 -2.4")), [6, 3]);
}

#[test]
fn the_rounding_error_shows_erased_distances() {
    let square = |side: f64| {
        let corners = [[0.0, 0.0], [0.0, side], [side, 0.0], [side, side]];
        rounded(&corners).unwrap().rounding_error()
    };
    assert_eq!([0.25, 2.5, 0.0].map(square), [1.0, 0.2, 0.0]);
    // Here only the diagonals are rounded.
    let diagonal = 200_f64.sqrt();
    assert!((square(10.0) - (diagonal - 14.0) / (diagonal + 20.0)).abs() < 1e-12);
    assert_eq!(Tsp::from_matrix(&KITE_DISTANCES).unwrap().rounding_error(), 0.0);
}

#[test]
fn coordinates_that_rounding_would_distort_are_refused() {
    let angle = |nth: i32| f64::from(nth * 12).to_radians();
    let ring = Vec::from_iter((0..30).map(|nth| [0.2 * angle(nth).cos(), 0.2 * angle(nth).sin()]));
    assert_bad_argument(Tsp::from_coordinates(&ring), "`Cities::new`");
    assert_bad_argument(
        Tsp::from_coordinates(&[&ring[..], &[[1e6, 0.0]]].concat()),
        "`Cities::new`",
    );
    assert_bad_argument(Tsp::from_coordinates(&[[0.0, 0.0], [1.0, 1.0]]), "by 29%");
    // On a unit grid, a diagonal would be as short as a side.
    let grid = Vec::from_iter((0..36).map(|nth| [f64::from(nth % 6), f64::from(nth / 6)]));
    assert_bad_argument(Tsp::from_coordinates(&grid), "`Cities::new`");
}

#[test]
fn every_layout_gives_the_same_matrix() {
    let layouts = [
        ("FULL_MATRIX", "0 1 2 3 1 0 4 5 2 4 0 6 3 5 6 0"),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
    ];
    for (layout, numbers) in layouts {
        for (gap, drawing) in [(" ", "DISPLAY_DATA_SECTION"), (".0\n", "NODE_COORD_SECTION")] {
            let text = format!(
                "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n\
                 EDGE_WEIGHT_SECTION\n{}\n{drawing}\n1 0 0\n2 0 9\n3 9 0\n4 9 9",
                numbers.replace(' ', gap)
            );
            let expected = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]];
            assert_eq!(read(&text), expected, "{layout}");
        }
    }
}

#[test]
fn an_asymmetric_tour_has_a_direction() {
    let tsp = Tsp::from_tsplib(&ONE_WAY.replace("9999", &i64::MAX.to_string())).unwrap();
    assert_eq!((tsp.length(&[0, 1, 2]), tsp.length(&[2, 1, 0])), (0, 90));
    assert_eq!((tsp.length(&[1]), tsp.length(&[])), (0, 0));
}

#[test]
fn bad_coordinate_files_are_refused_with_line_and_cause() {
    for (old, new, line, cause) in [
        (KITE, "", 1, "ends with no EDGE_WEIGHT_TYPE"),
        (KITE, "4\n0 0\n", 1, "expected a TSPLIB keyword"),
        ("TYPE: TSP", "TYPE: CVRP", 3, "TYPE `CVRP` is not supported"),
        ("TYPE: TSP", "TYPE: TOUR", 3, "TYPE `TOUR` is not supported"),
        ("TYPE: TSP", "TYPE:", 3, "TYPE `` is not supported"),
        ("TYPE: TSP", "CAPACITY: 9", 3, "`CAPACITY` is not a supported"),
        (
            "TYPE: TSP",
            "NODE_COORD_TYPE: THREED_COORDS",
            6,
            "3 coordinates, but EDGE_WEIGHT_TYPE needs 2",
        ),
        ("TYPE: TSP", "SALESMEN: 2", 3, "may change the problem"),
        ("TYPE: TSP", "COST_LIMIT: 99", 3, "may change the problem"),
        ("TYPE: TSP", "Source node: 2", 3, "may change the problem"),
        ("EOF", "SOLUTION_SECTION\n1 2 3 4", 11, "may change the problem"),
        ("TYPE: TSP", "DIMENSION: 5", 4, "DIMENSION appears twice"),
        ("EUC_2D", "EUC_3D", 8, "numbered from 1 to 4, but this is 30"),
        ("EUC_2D", "XRAY1", 5, "`XRAY1` is not supported"),
        ("EUC_2D", "GEOM", 5, "`GEOM` is not supported"),
        ("EUC_2D", "EXPLICIT", 11, "ends with no EDGE_WEIGHT_SECTION"),
        ("DIMENSION: 4\n", "", 5, "DIMENSION must come before"),
        ("EDGE_WEIGHT_TYPE: EUC_2D\n", "", 5, "EDGE_WEIGHT_TYPE must come before"),
        (": 4", ": 0", 4, "DIMENSION is 0, but must be from 1 to 10000000"),
        (": 4", ": 10000001", 4, "must be from 1 to 10000000"),
        (": 4", ": 99999999999999999999", 4, "whole number for DIMENSION"),
        (": 4", ": 10000000", 11, "city 5 of 10000000, but found `EOF`"),
        (": 4", ": 3", 10, "`4` is a number too many for DIMENSION 3"),
        (" -11\nEOF", "", 10, "ends before a coordinate of city 4"),
        ("1 0 0", "0 0 0", 7, "numbered from 1 to 4, but this is 0"),
        ("1 0 0", "1 0 0 7", 7, "numbered from 1 to 4, but this is 7"),
        ("3 60", "2 60", 9, "city 2 is listed twice"),
        ("60", "60,5", 9, "a coordinate of city 3, but found `60,5`"),
        ("60", "NaN", 9, "found `NaN`"),
        ("60", "1e999", 9, "found `1e999`"),
        ("60", "-2e11", 9, "beyond ±1e11"),
        ("EUC_2D", "EXACT_2D", 5, "`Cities::parse` reads such a file"),
        ("TYPE: TSP", "SCALE: 10", 3, "`Cities::parse` reads such a file"),
        ("TYPE: TSP", "SCALE: 0", 3, "SCALE is 0"),
        ("EOF", "EDGE_WEIGHT_SECTION\n1", 11, "EXPLICIT must come before"),
        ("EOF", "EOF\nNAME: another", 12, "`NAME:` comes after EOF"),
    ] {
        let text = KITE.replace(old, new);
        assert_refused(Tsp::from_tsplib(&text), line, cause);
        assert_refused(Tsp::from_tsplib(&text.replace('\n', "\r\n")), line, cause);
    }
}

#[test]
fn bad_matrix_files_are_refused_with_line_and_cause() {
    for (old, new, line, cause) in [
        ("ATSP", "TSP", 7, "from 2 to 1 and back differ"),
        ("FULL_MATRIX", "UPPER_ROW", 5, "ATSP needs EDGE_WEIGHT_FORMAT: FULL_MATRIX"),
        ("FULL_MATRIX", "FUNCTION", 5, "EDGE_WEIGHT_FORMAT of the matrix must come before"),
        ("FULL_MATRIX", "SPARSE", 4, "`SPARSE` is not supported"),
        (": 3", ": 10001", 5, "10000 cities at most"),
        (": 3", ": 10000", 9, "the weight from 1 to 10, but found `EOF`"),
        (": 3", ": 2", 7, "`9999` is a number too many"),
        (" 9999\nEOF", "", 8, "ends before the weight from 3 to 3"),
        ("40", "4.5", 8, "whole number for the weight from 3 to 2, but found `4.5`"),
        ("40", "-9223372036854775808", 8, "beyond ±1e14"),
    ] {
        assert_refused(Tsp::from_tsplib(&ONE_WAY.replace(old, new)), line, cause);
    }
}

#[test]
fn coordinates_and_matrices_agree_with_the_file() {
    let coordinates = [[0.0, 0.0], [30.0, 40.0], [60.0, 0.0], [30.0, -11.0]];
    assert_eq!(distances(&Tsp::from_coordinates(&coordinates).unwrap()), KITE_DISTANCES);
    assert_eq!(distances(&Tsp::from_matrix(&KITE_DISTANCES).unwrap()), KITE_DISTANCES);
}

#[test]
fn bad_arguments_are_named() {
    assert_bad_argument(Tsp::from_coordinates(&[]), "`coordinates.len()` is 0");
    for x in [f64::NAN, f64::INFINITY, -1.1e11] {
        assert_bad_argument(Tsp::from_coordinates(&[[0.0, 0.0], [0.0, x]]), "for city 1");
    }
    assert_bad_argument(Tsp::from_matrix(&[[0; 0]; 0]), "0 rows long");
    assert_bad_argument(Tsp::from_matrix(&[[0; 0]; 10_001]), "from 1 to 10000");
    assert_bad_argument(Tsp::from_matrix(&[vec![0, 1], vec![1, 0, 2]]), "3 entries in row 1");
    assert_bad_argument(Tsp::from_matrix(&[[0, 1], [i64::MIN, 0]]), "from city 1 to city 0");
}
