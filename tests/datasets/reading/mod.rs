//! Tables, as people save them.

mod habits;
mod layouts;
mod rules;
mod shapes;
