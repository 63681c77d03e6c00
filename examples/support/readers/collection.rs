//! The instances of a file that may hold several.

#[derive(Debug)]
pub struct Collection<T> {
    pub instances: Vec<T>,
    /// The name of each instance, if the file gives one.
    pub names: Vec<Option<String>>,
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
