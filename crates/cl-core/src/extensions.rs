//! State that other crates keep with a device or a queue.

use crate::driver::lock;
use std::any::Any;
use std::sync::{Arc, Mutex};

/// At most one value of each type.
#[derive(Debug, Default)]
pub struct Extensions(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Extensions {
    /// The `T` kept here, made on first use. It must not hold its owner, or neither is ever freed.
    pub fn get<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut values = lock(&self.0);
        let kept = values.iter().find(|value| (***value).is::<T>());
        kept.and_then(|value| Arc::clone(value).downcast().ok()).unwrap_or_else(|| {
            let value = Arc::<T>::default();
            values.push(value.clone());
            value
        })
    }
}
