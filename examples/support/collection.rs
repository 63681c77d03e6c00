//! The instances of a file that may hold several, and the flag that picks one.

#![allow(dead_code, reason = "tests and benchmarks have no flags")]

#[derive(Debug)]
pub struct Collection<T> {
    pub instances: Vec<T>,
    names: Vec<Option<String>>,
}

impl<T> Default for Collection<T> {
    fn default() -> Self {
        Self { instances: Vec::new(), names: Vec::new() }
    }
}

impl<T> Collection<T> {
    pub fn of_one(instance: T, name: Option<String>) -> Self {
        Self { instances: vec![instance], names: vec![name] }
    }

    pub fn push(&mut self, instance: T, name: Option<String>) {
        self.instances.push(instance);
        self.names.push(name);
    }

    pub fn into_first(mut self) -> T {
        self.instances.swap_remove(0)
    }
}

#[derive(clap::Args)]
pub struct Choice {
    /// Which of the file's instances to solve: its number from 1, or its name [default: 1]
    #[arg(long, requires = "file")]
    pub instance: Option<String>,
}

impl Choice {
    /// The chosen instance. If there are others, it says so.
    pub fn of<T>(&self, mut all: Collection<T>) -> Result<T, String> {
        let (wanted, count) = (self.instance.as_deref().unwrap_or("1"), all.instances.len());
        let is_wanted =
            |name: &Option<String>| name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let index = match wanted.parse::<usize>() {
            Ok(number) => (1..=count).contains(&number).then(|| number - 1),
            Err(_) => all.names.iter().position(is_wanted),
        };
        let Some(index) = index else {
            let names =
                Vec::from_iter(all.names.iter().flatten().map(|it| it.escape_debug().to_string()));
            let names =
                if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) };
            return Err(format!("--instance is {wanted}, but the file has {count}{names}"));
        };
        if count > 1 {
            eprintln!("note: this is instance {} of {count}; --instance picks another", index + 1);
        }
        Ok(all.instances.swap_remove(index))
    }
}
