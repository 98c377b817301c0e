//! The notation for a family, which `table` and the OEIS catalogue share.

use super::linear::Linear;
use super::terms::{Family, Shape};
use crate::base::excerpt;
use crate::{Error, Graph, Lattice, Result};
use std::str::FromStr;

/// Blanks and the case of letters do not matter, and `×` or `*` may stand for `x`.
impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut tidy = text.to_lowercase().replace('−', "-").replace('×', "x");
        tidy.retain(|c| !c.is_whitespace());
        // In `3*n` the star parts two sides, and in `3x(2*n)` it is a product.
        let tidy = if tidy.contains(['x', ':']) { tidy.replace("*n", "n") } else { tidy };
        family(&tidy.replace('*', "x")).ok_or_else(|| {
            Error::Invalid(format!(
                "{} names no boards that grow with n; write 3xn, 4x(2n+1), (n+1)x(n+1), \
                 2x3xn, K_4xP_n, antidiagonals, triangle-by-rows, ragged:5,n or triangle:n",
                excerpt(text)
            ))
        })
    }
}

fn family(text: &str) -> Option<Family> {
    let growing = |text| Linear::parse(text).filter(|size| size.step > 0);
    if let Some((factor, size)) = text.split_once("xp_") {
        let (letter, index) = factor.split_once('_')?;
        let graph = Graph::by_letter(letter.parse().ok()?, index.parse().ok()?)?;
        return Some(Family::new(Shape::Columns(Lattice::product(&graph).ok()?), growing(size)?));
    }
    match text.split_once(':') {
        None if text == "antidiagonals" => Some(Family::new(Shape::Antidiagonals, Linear::N)),
        None if text == "triangle-by-rows" => Some(Family::new(Shape::Rows, Linear::N)),
        None => with_sides(text.split('x').map(Linear::parse).collect::<Option<_>>()?),
        Some(("hypercube", size)) => Some(Family::new(Shape::Hypercubes, growing(size)?)),
        Some(("triangle", size)) => Some(Family::new(Shape::Triangles, growing(size)?)),
        Some(("square-sum", size)) => Some(Family::new(Shape::SquareSums, growing(size)?)),
        Some(("ragged", sizes)) => {
            let (rows, cells) = sizes.split_once(',')?;
            let rows = rows.parse().ok().filter(|&rows| rows > 0)?;
            Some(Family::new(Shape::Ragged(rows), growing(cells)?))
        }
        Some(_) => None,
    }
}

/// Where all the sides that grow are alike, they are the size. Otherwise n is.
fn with_sides(sides: Vec<Linear>) -> Option<Family> {
    let growing = Vec::from_iter(sides.iter().copied().filter(|side| side.step > 0));
    let size = *growing.first()?;
    if sides.len() < 2 || sides.contains(&Linear::constant(0)) {
        return None;
    }
    if growing.iter().any(|&side| side != size) {
        return Some(Family::new(Shape::Sides(sides), Linear::N));
    }
    let sides = sides.into_iter().map(|side| if side == size { Linear::N } else { side });
    Some(Family::new(Shape::Sides(sides.collect()), size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_notation_names_its_boards() {
        for (text, name, third) in [
            ("3xn", "3 x n", "3x3"),
            ("3*n", "3 x n", "3x3"),
            ("4 X (2*N + 1)", "4 x (2n+1)", "4x7"),
            ("4×2n−1", "4 x (2n-1)", "4x5"),
            ("(n+1)x(n+1)", "(n+1) x (n+1)", "4x4"),
            ("nx(2n+1)", "n x (2n+1)", "3x7"),
            ("nx5", "n x 5", "3x5"),
            ("2x3xn", "2 x 3 x n", "2x3x3"),
            ("nx4x2", "n x 4 x 2", "3x4x2"),
            ("K_4 X P_2n", "K_4 x P_2n", "K_4 x P_6"),
            ("antidiagonals", "k x m by antidiagonals", "2x1"),
            ("triangle-by-rows", "k x m with m <= k by rows", "2x2"),
            ("square-sum:2n", "the square sums of 1 to 2n", "a graph of 6 vertices"),
            ("ragged:5,2n", "the first 2n cells of 5 rows", "5x2 with 4 holes"),
            ("hypercube:n", "the n-cube", "a graph of 8 vertices"),
            ("triangle:n+1", "the triangle of side (n+1)", "a graph of 10 vertices"),
        ] {
            let family: Family = text.parse().unwrap();
            assert_eq!(family.to_string(), name);
            assert_eq!(family.subject(3).unwrap().to_string(), third);
        }
        assert_eq!("3x2n".parse::<Family>().unwrap(), Family::strip(3).step(2));
        assert_eq!("2nx2n".parse::<Family>().unwrap(), Family::squares().step(2));
        for text in ["", "n", "8x8", "0xn", "3x0n", "3x(n", "3xn1", "3xné", "ragged:0,n", "3x-n"] {
            assert!(text.parse::<Family>().is_err(), "{text}");
        }
    }
}
