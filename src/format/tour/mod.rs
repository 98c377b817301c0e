//! Tours as text and as pictures.
