//! Building `Cities`: plain coordinates, and true lengths at any scale.

use microbat::prelude::*;
use microbat::problems::tsp::Cities;

use crate::tsplib::{KITE, ONE_WAY};
use crate::{as_saved, assert_bad_argument, assert_refused, random_cities};

/// The corners of a rectangle of 1.5 by 2, whose diagonal is 2.5.
const CORNERS: [[f64; 2]; 4] = [[0.5, -1.0], [2.0, 1.0], [2.0, -1.0], [0.5, 1.0]];

fn read(text: &str) -> Cities {
    Cities::parse(text).unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

/// `above`, and then `row` filled in for each corner.
fn listed(above: &str, row: &str) -> String {
    let names = ["Rome", "New York", "Ulm", "Rio de Janeiro"];
    let rows = CORNERS.iter().enumerate().map(|(index, [x, y])| {
        let row = row.replace('X', &x.to_string()).replace('Y', &y.to_string());
        let row = row.replace('I', &(index + 1).to_string()).replace('O', &index.to_string());
        row.replace('N', names[index]) + "\n"
    });
    above.to_owned() + &String::from_iter(rows)
}

fn shortest(cities: &Cities) -> f64 {
    cities.search(Hybrid::default()).seed(1).run().unwrap().cost()
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let forms = [
        ("", "X,Y"),
        ("", "X Y"),
        ("", "  I   X\tY  # a stop"),
        ("", "N X Y"),
        ("", "N\t\tX\tY"),
        ("", "X, Y, N"),
        ("", "X;Y;I"),
        ("", "(X, Y),"),
        ("", ",O,X,Y,,"),
        ("4\n", "X Y"),
        ("4\n7\n", "I X Y"),
        ("4 7\n", "I X Y"),
        ("Saved 12 May 2024\n", "X Y"),
        ("id,x,y\n", "I,X,Y"),
        ("Y (km),demand,X_coord,name\n", "Y,1I,X,\"N, \"\"EU\"\"\""),
        ("sep=;\nStops;;\nExported;2024-05-01;12:30\n;;\nname;x;y\n;km;km\n", "N;X;Y"),
        ("Stadt;Rechtswert;Hochwert\n", "N;X;Y"),
        ("name x y\n", "N X Y"),
        ("\"x\" \"y\"\n", "\"I\" X Y"),
        (",x,y\n", "O,X,Y"),
        (",0,1\n", "O,X,Y"),
        ("# x y demand\n", "X Y 5"),
        ("# y x\n", "Y,X"),
    ];
    for (above, row) in forms {
        let text = listed(above, row);
        let mut saved = vec![text.clone(), format!("```\n{text}EOF\n```")];
        if !row.contains(',') {
            saved.push(text.replace('.', ","));
        }
        for text in saved.into_iter().chain(as_saved(&text)) {
            // Tabs in place of a name's spaces make other columns.
            if text.contains("New\tYork") {
                continue;
            }
            assert_eq!(read(&text).coordinates(), CORNERS, "{text:?}");
        }
    }
    assert_eq!(shortest(&read(&listed("", "X,Y"))), 7.0);
}

#[test]
fn names_and_ids_are_kept() {
    let second = |above, row| read(&listed(above, row)).name(1).map(str::to_owned);
    assert_eq!(second("", "N X Y").as_deref(), Some("New York"));
    assert_eq!(second("id,x,y,city\n", "I,X,Y,\"N,\nUS\"").as_deref(), Some("New York,\nUS"));
    assert_eq!(second("", "10I,X,Y").as_deref(), Some("102"));
    assert_eq!(second("", "X,Y"), None);
}

#[test]
fn a_header_may_name_a_height_or_the_globe() {
    assert_eq!(read("z,x,y\n1,1,1\n7,3,-2").distance(0, 1), 7.0);
    let globe = read("name,Longitude,lat\nA,179.5,0\nB,-179.5,0\nC,179.5,0.00001\nD,0,90");
    let degree = 6371.0088 * std::f64::consts::PI / 180.0;
    for (to, degrees) in [(1, 1.0), (2, 0.00001), (3, 90.0)] {
        assert!((globe.distance(0, to) - degrees * degree).abs() < 1e-9, "to {to}");
    }
}

#[test]
fn a_mark_that_may_set_off_thousands_is_read_only_where_the_file_shows_which() {
    for text in ["0;0\n1,250;0", "0,5 0\n1,750 0", "0,0\n1.250,0", "\"0,5\",0\n\"1,750\",0"] {
        assert_eq!(read(text).distance(0, 1), 1.25, "{text}");
    }
    for text in ["0 0\n1,250 0", "0,5;0\n1.250;0", "0.5;0\n1,250;0", "0,0\n\"1,250\",0"] {
        assert_refused(Cities::parse(text), 2, "may set off thousands or decimals");
    }
}

#[test]
fn bad_lists_are_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "no cities"),
        ("name,x,y\n", 1, "no cities"),
        ("x,y\n#N/A,1\n2,3\n4,5", 2, "for x, but found `#N/A`"),
        ("#N/A,1\n2,3\n4,5", 1, "for x, but found `#N/A`"),
        ("A,ca. 1,2\nB,2,3\nC,4,5", 1, "found `ca. 1`"),
        ("New York NaN 2\nRome 2 3\nUlm 4 5", 1, "found `NaN`"),
        ("A,1\nB,2,3\nC,4,5", 2, "3 columns, but line 1 gives 2"),
        ("x,y\n1,2\n\n3,\n", 4, "for y, but found nothing"),
        ("x,y\n1,2\n3,5,4,5", 3, "4 columns, but line 1 gives 2"),
        ("x;y\n1;2\n1.234,5;2", 3, "without thousands separators"),
        ("x,y\n1,2\n(3),4", 3, "found `(3)`"),
        ("x,y\n1,2\n1e101,4", 3, "beyond ±1e100"),
        ("lat,lon\n1,2\n91,4", 3, "the latitude is 91.0"),
        ("x1,y1,x2,y2\n1,2,3,4", 1, "a second column"),
        ("x,y,name\n1,2,\"A\n3,4,B\n", 2, "never closed"),
        ("name,x,y\nA,1,2\nB,3,4\nTotal,4,6", 4, "a row of totals"),
        ("5\n1 2\n3 4", 1, "the count is `5`, but 2 cities follow"),
        ("0.5 1 2\n0.7 3 4", 1, "name the columns"),
        ("1 0 0 9\n2 3 4 9", 1, "name the columns"),
        ("0 1 2\n1 0 3\n2 3 0", 1, "may be a matrix"),
        ("3 2\n0 0\n3 4\n5 1", 1, "the count and the dimension"),
        ("1 0,0\n2 30,40\n3 30,0", 1, "an id and then `x,y`"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_refused(Cities::parse(&text.replace('\n', line_end)), line, cause);
        }
    }
    assert_refused(Cities::parse(&"1,".repeat(1001)), 1, "1000 fields at most");
    assert_bad_argument(Cities::new(&[]), "`coordinates.len()` is 0");
    assert_bad_argument(Cities::new(&[[0.0, f64::NAN]]), "for city 0");
}

#[test]
fn the_shortest_tour_has_its_true_length_at_any_scale() {
    for (radius, centre) in [(1e-200, 0.0), (0.2, 0.5), (1.0, 1e6), (1e90, 0.0)] {
        let angle = std::f64::consts::TAU / 12.0;
        let corner = |index| (f64::from(index * 5) * angle).sin_cos();
        let ring = (0..12).map(corner).map(|(y, x)| [centre + radius * x, centre + radius * y]);
        let cities = Cities::new(&Vec::from_iter(ring)).unwrap().greedy_start(false);
        let perimeter = 24.0 * radius * (angle / 2.0).sin();
        assert!((shortest(&cities) / perimeter - 1.0).abs() < 1e-9, "radius {radius}");
    }
    assert_eq!(shortest(&Cities::new(&[[3.0, 3.0]; 5]).unwrap()), 0.0);
}

#[test]
fn a_tsplib_text_keeps_its_rule_and_loses_its_rounding() {
    let far = |rule| read(&KITE.replace("30 40", "0.3 0.4").replace("EUC_2D", rule)).distance(0, 1);
    let rules = [("EUC_2D", 0.5), ("CEIL_2D", 0.5), ("MAN_2D", 0.7), ("MAX_2D", 0.4)];
    for (rule, expected) in rules.into_iter().chain([("ATT", 0.025f64.sqrt())]) {
        assert!((far(rule) - expected).abs() < 1e-12, "{rule}");
    }
    let sixty_degrees = read(&KITE.replace("EUC_2D", "GEO")).distance(0, 2);
    assert!((sixty_degrees - 6679.431).abs() < 1e-3, "{sixty_degrees}");
}

#[test]
fn a_matrix_may_have_decimals() {
    let halves = "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\n\
                  EDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1.5 2.5\n3.25\n";
    assert_eq!(shortest(&read(halves)), 7.25);
    assert_eq!(read(ONE_WAY).length(&[2, 1, 0]), 90.0);
    // A huge weight that forbids an edge costs the others none of their digits.
    let barred = read(&ONE_WAY.replace("20", "1e9").replace("-3", "0.123"));
    assert_eq!((shortest(&barred), barred.coordinates().len()), (3.123, 0));
}

#[test]
fn the_types_and_the_scale_of_lkh_give_true_lengths_in_the_files_units() {
    for rule in ["EXACT_2D", "FLOOR_2D", "EUC_2D\nSCALE: 100"] {
        let cities = read(&KITE.replace("30 40", "0.3 0.4").replace("EUC_2D", rule));
        assert!((cities.distance(0, 1) - 0.5).abs() < 1e-12, "{rule}");
    }
    for rule in ["EXACT_3D", "FLOOR_3D", "CEIL_3D"] {
        let text = format!(
            "DIMENSION: 2\nEDGE_WEIGHT_TYPE: {rule}\nNODE_COORD_SECTION\n1 0 0 0\n2 .2 .3 .6"
        );
        assert!((read(&text).distance(0, 1) - 0.7).abs() < 1e-12, "{rule}");
    }
}

#[test]
fn a_tracked_length_equals_a_recount_to_the_last_bit() {
    let places = random_cities(200, 1000, &mut Rng::new(1));
    let cities = Cities::new(&Vec::from_iter(places.iter().map(|at| at.map(|x| x / 997.0))));
    let cities = cities.unwrap().greedy_start(false);
    let (space, mut rng) = (cities.space(), Rng::new(2));
    let mut tour = space.sample(&mut rng);
    let (mut tracker, mut length) = (cities.tracker().unwrap(), cities.length(&tour));
    tracker.reset(&tour);
    for _ in 0..2000 {
        let mut step = PermutationMove::Swap(rng.below(200), rng.below(200));
        tracker.suggest(&tour, &mut step, &mut rng);
        length = tracker.peek(&tour, &length, &step).unwrap();
        tracker.commit(&tour, &step);
        space.apply(&mut tour, &mut step);
        assert_eq!(length, cities.length(&tour));
    }
}
