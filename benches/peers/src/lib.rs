//! The problems on which microbat is compared with its peers.

pub mod problems;
