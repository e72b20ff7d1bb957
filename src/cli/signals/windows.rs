//! Windows has no signals: a mapped file cannot shrink there, and files have no size limit.

pub fn install() {}

pub fn watch_mapped(_path: &std::path::Path, _metadata: std::fs::Metadata) {}

pub fn survive_file_size_limit() {}

pub fn wait_for_children() {}
