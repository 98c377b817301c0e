//! Single tours: finding, listing, drawing at random and judging them.
