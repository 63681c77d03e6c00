//! Some fields of text, kept end to end.

use std::ops::Index;

use csv_core::{ReadFieldResult, Reader};

#[derive(Default)]
pub struct Record {
    text: String,
    ends: Vec<usize>,
}

impl Record {
    /// Becomes the record with which `input` begins, and moves that on. It is false if there is none.
    pub fn read(&mut self, reader: &mut Reader, input: &mut &[u8]) -> bool {
        let (mut bytes, mut piece) = (std::mem::take(&mut self.text).into_bytes(), [0; 256]);
        bytes.clear();
        self.ends.clear();
        loop {
            let (result, read, written) = reader.read_field(input, &mut piece);
            *input = &input[read..];
            bytes.extend(&piece[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end: false } => self.ends.push(bytes.len()),
                ReadFieldResult::Field { record_end: true } => break self.ends.push(bytes.len()),
                ReadFieldResult::End => return false,
            }
        }
        self.text = String::from_utf8(bytes).expect("the reader drops only whole characters");
        true
    }

    pub fn push(&mut self, field: &str) {
        self.text.push_str(field);
        self.ends.push(self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| &self[index])
    }
}

impl Index<usize> for Record {
    type Output = str;

    fn index(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[index]]
    }
}
