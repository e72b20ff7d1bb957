//! Tables, as people save them.

mod damage;
mod habits;
mod irregular;
mod layouts;
mod options;
mod rules;
mod shapes;
