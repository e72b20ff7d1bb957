//! Tables, as people save them.

mod layouts;
mod rules;
