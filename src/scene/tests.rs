//! Behaviour of whole frames.
