//! Tells a header line that only remarks from one that may change the problem.

/// One of these in a key makes it a remark: on a known result, or on where the file is from.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "BEST", "BKS", "BOUND", "KNOWN", "OPT", "OPTIMAL", "OPTIMUM", "SOLUTION", "AUTHOR", "AUTHORS",
    "CITATION", "COMMENT", "COMMENTS", "CONTRIBUTOR", "COPYRIGHT", "CREATED", "CREATOR", "DATE",
    "DESCRIPTION", "GENERATED", "GENERATOR", "LICENCE", "LICENSE", "NAME", "NOTE", "NOTES",
    "REFERENCE", "REMARK", "REMARKS", "SEED", "SOURCE", "TITLE", "UNIT", "UNITS", "URL", "VERSION",
];

/// So does a key that has no words but these, such as `TOUR_LENGTH`.
const RESULTS: &[&str] = &["COST", "LENGTH", "OBJECTIVE", "TOTAL", "TOUR", "VALUE"];

/// One of these outweighs them, as in `SOURCE_NODE` or `DUE_DATE`.
#[rustfmt::skip]
const RULES: &[&str] = &[
    "CAPACITY", "CITY", "DEPOT", "DUE", "EDGE", "EDGES", "FIXED", "LIMIT", "MAX", "MAXIMUM", "NODE",
    "RELEASE", "SALESMEN", "SECTION", "VEHICLES",
];

/// `key` is what stands before the line's colon, and `keyword` its first word in capitals.
#[inline]
pub fn is_remark(keyword: &str, key: &str) -> bool {
    if matches!(keyword, "NAME" | "COMMENT" | "DISPLAY_DATA_TYPE") {
        return true;
    }
    let key = key.to_ascii_uppercase();
    let words = || key.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let has = |list: &[&str]| words().any(|word| list.contains(&word));
    let is_result = has(RESULTS) && words().all(|word| RESULTS.contains(&word));
    keyword.starts_with(char::is_alphabetic) && (has(REMARKS) || is_result) && !has(RULES)
}
