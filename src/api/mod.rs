//! One function for each job that a user can ask for, with typed options. The command line, the window and Python all
//! ask here, and only parse, print or paint.

pub mod angles;
mod change_list;
pub mod check;
pub mod compare;
pub mod convert;
pub mod dataset;
pub mod fuse;
pub mod gait;
pub mod info;
pub mod open;
pub mod output;
pub mod recipe;
pub mod relative;
pub mod render;
pub mod repair;
pub mod require;
pub mod reviewed;
pub mod save;
pub mod shell;
pub mod view;

/// Hears what a job has to say on the way.
pub type Tell<'a> = &'a mut dyn FnMut(Notice);

/// What a long job tells its front end on the way.
pub enum Notice {
    /// What was done, in whole sentences.
    Note(String),
    Warning(String),
    /// One take has failed, and the others go on.
    Failure(crate::error::Error),
    /// One more of the `items`, such as "frames", is done.
    Advanced {
        total: usize,
        items: &'static str,
    },
}

/// Tells each text as a warning, with the name of its `file` in front.
fn warn(file: &str, texts: impl IntoIterator<Item = impl std::fmt::Display>, tell: Tell) {
    texts.into_iter().for_each(|text| tell(Notice::Warning(format!("{file}: {text}"))));
}
