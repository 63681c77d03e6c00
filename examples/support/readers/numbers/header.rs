//! Reads the two sizes with which an instance starts.

use microbat::Result;

use super::captions::{is_named_first, is_remark, is_total, text_of, words};
use super::{Cell, Numbers, Size, excerpt, labels};

impl<'a> Numbers<'a> {
    /// The format's sizes: by their labels, as a caption orders them, or else in the format's order.
    pub fn header(&mut self) -> Result<[Cell<'a>; 2]> {
        self.header_in_order([0, 1])
    }

    /// The same for a layout in which the sizes stand in this `order`. They are still returned in the
    /// format's.
    pub fn header_in_order(&mut self, order: [usize; 2]) -> Result<[Cell<'a>; 2]> {
        let [first, second] = &self.format.sizes;
        let header = match [self.labelled(0)?, self.labelled(1)?] {
            [Some(a), Some(b)] => [a, b],
            [Some(a), None] => [a, self.next(second.what)?],
            [None, Some(b)] => [self.unlabelled_count(b)?, b],
            [None, None] => {
                self.check_titles()?;
                let named = is_named_first(self.titles(), first.labels, second.labels);
                if named.unwrap_or(order[0] == 0) {
                    [self.next(first.what)?, self.next(second.what)?]
                } else {
                    let b = self.next(second.what)?;
                    [self.next(first.what)?, b]
                }
            }
        };
        if self.has_labels() {
            self.line = header[0].row.line();
        }
        self.check_restated(header)?;
        Ok(header)
    }

    pub fn has_labels(&self) -> bool {
        !(self.labelled.is_empty() && self.restated.is_empty())
    }

    fn labelled(&self, size: usize) -> Result<Option<Cell<'a>>> {
        let mut cells = self.labelled.iter().filter(|it| it.size == size).map(|it| it.cell);
        match (cells.next(), cells.next()) {
            (_, Some(second)) => {
                Err(second.error(format!("{} is given twice", self.format.sizes[size].what)))
            }
            (first, None) => Ok(first),
        }
    }

    /// The first size, where only the `other` has a label. It must not look like the start of the
    /// data, since no other number says how long that is.
    fn unlabelled_count(&mut self, other: Cell) -> Result<Cell<'a>> {
        let size = &self.format.sizes[0];
        let widths = self.widths();
        let cell = self.next(size.what)?;
        let is_above = cell.row.line() < other.row.line();
        if widths[0] == 1 && (is_above || widths.get(1).is_some_and(|&width| width > 1)) {
            return Ok(cell);
        }
        let Size { what, labels } = size;
        let label = labels[0];
        Err(other.error(format!("this line has a label, so {what} needs one too: `{label}: ...`")))
    }

    /// Refuses a title with a number that counts all the data. That title may be the header,
    /// under a label that is not known, and the first data would then pass for the header.
    fn check_titles(&self) -> Result<()> {
        let widths = self.widths();
        let counts = [widths.len(), widths.iter().sum()].map(|count| Some(count as f64));
        // A title may well repeat a size of the header.
        let header = Vec::from_iter(self.ahead().take(2).map(Cell::value));
        let is_count =
            |cell: &&Cell| counts.contains(&cell.value()) && !header.contains(&cell.value());
        for &title in self.titles() {
            let (cells, texts) = labels::numbers_and_texts(title);
            let is_sentence = texts.last().is_some_and(|after| words(after).len() > 1);
            let is_remark = cells.len() == 1 && is_remark(title) && !is_total(&texts[0]);
            if let Some(cell) = cells.iter().find(is_count)
                && !(is_sentence || is_remark)
            {
                let [first, second] = self.format.sizes.each_ref().map(|size| size.labels[0]);
                return Err(cell.error(format!(
                    "`{}` may be a title, or may count the data below; delete it, or label the \
                     header with `{first}:` and `{second}:`",
                    excerpt(&text_of(title))
                )));
            }
        }
        Ok(())
    }

    /// Refuses a comment or a title that gives other sizes than the `header`, which may then be data.
    fn check_restated(&self, header: [Cell; 2]) -> Result<()> {
        let comments = self.titles().iter().flat_map(|&row| labels::in_row(row, self.format));
        for stated in comments.chain(self.restated.iter().copied()) {
            let (what, read) = (self.format.sizes[stated.size].what, header[stated.size]);
            if stated.cell.value().is_some_and(|value| read.value() != Some(value)) {
                return Err(stated.cell.error(format!(
                    "this comment gives {what} as {}, but line {} gives `{}`; a header must not be \
                     a comment",
                    excerpt(stated.cell.text),
                    read.row.line(),
                    excerpt(read.text)
                )));
            }
        }
        Ok(())
    }
}
