//! The explorer: a server, and the page that it serves.
//!
//! The page holds all state. The server keeps none, and hands each request to a process of its own as a job. So a job
//! that is stale, endless or too greedy is ended by killing it, and a compiler's crash is only an error message.

#![forbid(unsafe_code)]

mod assets;
mod export;
mod files;
mod glossary;
mod guard;
mod jobs;
mod limits;
pub mod link;
mod server;
pub mod state;
mod worker;

pub use export::{Exported, export};
pub use server::{DEFAULT_PORT, Server};
pub use worker::{WORKER_ARGUMENT, work};
