//! Adding rows to a log.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use super::log_error;
use super::sheet::{FAILURE, NUMBER, POINT, SECONDS, Sheet, cost_names, variable_name};
use crate::cost::Columns;
use crate::panics::lock;
use crate::report::csv::{csv_text, value_field};
use crate::report::one_line;
use crate::search::Journal;
use crate::space::NamedValues;
use crate::{Cost, Error, Failure, Point, Result};

pub struct Writer<P: ?Sized> {
    path: PathBuf,
    values: NamedValues<P>,
    /// The header, for a file that is empty or has been taken away.
    header: String,
    /// For each field of a row, its column in the file.
    columns: Vec<usize>,
    /// How many columns the file has.
    width: usize,
    separator: char,
    has_decimal_comma: bool,
    /// The number of the last row. It is held while a row is written.
    last_number: Mutex<u64>,
}

impl<P: ?Sized + Point> Writer<P> {
    pub fn new(path: &Path, values: NamedValues<P>) -> Self {
        Self {
            path: path.to_owned(),
            values,
            header: String::new(),
            columns: Vec::new(),
            width: 0,
            separator: ',',
            has_decimal_comma: false,
            last_number: Mutex::new(0),
        }
    }

    /// Takes on the form of any log that is there, which gains those columns of these `names` that it lacks.
    fn adopt(&mut self, names: &[String]) -> Result<(), Failure> {
        let is_missing =
            fs::metadata(&self.path).is_err_and(|error| error.kind() == ErrorKind::NotFound);
        let Some(sheet) = (if is_missing { None } else { Sheet::load(&self.path)? }) else {
            (self.columns, self.width) = (Vec::from_iter(0..names.len()), names.len());
            self.header = self.line(names.iter().map(|name| csv_text(name)));
            return Ok(fs::write(&self.path, &self.header)?);
        };
        if sheet.column(NUMBER).is_none() || sheet.table.separator() == ' ' {
            return Err(Error::parse(
                sheet.header().line(),
                "it is not a log that can be continued, whose CSV header has a column `evaluation`",
            )
            .into());
        }
        (self.separator, self.has_decimal_comma) =
            (sheet.table.separator(), sheet.table.has_decimal_comma());
        let sheet = self.widened(sheet, names)?;
        self.columns = sheet.columns(names).into_iter().flatten().collect();
        self.width = sheet.header().fields().len();
        let mut distinct = self.columns.clone();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() < names.len() {
            return Err(Error::parse(
                sheet.header().line(),
                "the names of some parameters cannot be told apart in it",
            )
            .into());
        }
        self.header = self.line(names.iter().map(|name| csv_text(name)));
        let numbers = sheet.rows().filter_map(|row| row.field(self.columns[0]).parse().ok());
        *lock(&self.last_number) = numbers.max().unwrap_or(0);
        if sheet.text != fs::read_to_string(&self.path)? {
            replace(&self.path, &sheet.text)?;
        }
        Ok(())
    }

    /// The `sheet` with a column for each of `names`, and with its last line ended.
    fn widened(&self, sheet: Sheet, names: &[String]) -> Result<Sheet> {
        let mut added = String::new();
        for (name, column) in names.iter().zip(sheet.columns(names)) {
            if column.is_none() {
                added.push(self.separator);
                added.push_str(&csv_text(name));
            }
        }
        let header = sheet.header();
        let last_line =
            header.line() + header.fields().map(|field| field.matches('\n').count()).sum::<usize>();
        let mut text = sheet.text;
        if !text.ends_with(['\n', '\r']) {
            text.push('\n');
        }
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        let end =
            text.match_indices(line_end).nth(last_line - 1).map_or(text.len(), |(end, _)| end);
        text.insert_str(text[..end].trim_end_matches('\r').len(), &added);
        Sheet::parse(text)
    }

    /// The line that has these `fields` in their columns.
    fn line(&self, fields: impl IntoIterator<Item = String>) -> String {
        let mut cells = vec![String::new(); self.width];
        for (field, &column) in fields.into_iter().zip(&self.columns) {
            let is_number = !field.starts_with('"');
            cells[column] = match field.contains('.') && is_number && self.has_decimal_comma {
                true if self.separator == ',' => format!("\"{}\"", field.replace('.', ",")),
                true => field.replace('.', ","),
                false => field,
            };
        }
        cells.join(self.separator.encode_utf8(&mut [0; 4])) + "\n"
    }

    /// The file is opened for each row, as a spreadsheet that saves it puts another in its place.
    fn append(&self, line: &str) -> io::Result<()> {
        let mut file = OpenOptions::new().append(true).create(true).open(&self.path)?;
        if file.metadata()?.len() == 0 {
            file.write_all(self.header.as_bytes())?;
        }
        file.write_all(line.as_bytes())
    }
}

/// Puts `text` in the place of the file at `path` in one step, so that a crash cannot lose its rows.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let mut draft = path.clone().into_os_string();
    draft.push(format!(".{}.tmp", std::process::id()));
    let mut file = OpenOptions::new().write(true).create_new(true).open(&draft)?;
    file.set_permissions(fs::metadata(&path)?.permissions())?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    fs::rename(draft, path)
}

impl<P: ?Sized + Point, C: Cost + Columns> Journal<P, C> for Writer<P> {
    fn open(&mut self, sample: &P) -> Result<()> {
        let mut variables =
            Vec::from_iter((self.values)(sample).iter().map(|(name, _)| variable_name(name)));
        if variables.is_empty() {
            variables.push(POINT.to_owned());
        }
        let names = [
            vec![NUMBER.into()],
            cost_names::<C>(),
            variables,
            vec![FAILURE.into(), SECONDS.into()],
        ];
        // The search may change its working folder.
        self.path =
            std::path::absolute(&self.path).map_err(|cause| log_error(&self.path, cause))?;
        self.adopt(&names.concat()).map_err(|cause| log_error(&self.path, cause))?;
        self.append("").map_err(|cause| log_error(&self.path, cause))
    }

    fn write(&self, point: &P, answer: &Result<C>, took: Duration) -> Result<()> {
        let mut numbers = Vec::new();
        let failure = match answer {
            Ok(cost) if cost.is_nan() => "the cost is NaN".to_owned(),
            Ok(cost) => {
                cost.write(&mut numbers);
                String::new()
            }
            Err(Error::Objective(cause)) => cause.to_string(),
            Err(error) => error.to_string(),
        };
        numbers.resize(C::NUMBERS, String::new());
        let mut values = Vec::from_iter((self.values)(point).into_iter().map(|(_, value)| value));
        if values.is_empty() {
            values.push(format!("{point:?}"));
        }
        let mut fields = Vec::new();
        for number in numbers {
            let is_plain = number.is_empty() || number.parse().is_ok_and(f64::is_finite);
            fields.push(if is_plain { number } else { csv_text(&number) });
        }
        fields.extend(values.into_iter().map(value_field));
        fields.extend([value_field(one_line(&failure)), format!("{:.6}", took.as_secs_f64())]);

        let last_number = &mut *lock(&self.last_number);
        *last_number = last_number.saturating_add(1);
        fields.insert(0, last_number.to_string());
        self.append(&self.line(fields)).map_err(|cause| log_error(&self.path, cause))
    }
}
