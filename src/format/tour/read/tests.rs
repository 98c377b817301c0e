use super::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// The cells from 1, or what is wrong.
fn read(text: &str) -> String {
    let attempt = || -> Result<String, Box<dyn std::error::Error>> {
        let mut written = on_board(text, &mut drop)?;
        let board = written.board.take().map_or_else(|| written.bounding_board(), Ok)?;
        let subject = board.clone().into();
        let ground = Ground::new(&subject)?;
        let names: Vec<_> =
            written.sites(&ground, &board)?.iter().map(|&site| ground.name(site)).collect();
        Ok(names.join(" "))
    };
    attempt().unwrap_or_else(|why| why.to_string())
}

#[test]
fn reads_one_tour_however_it_is_spelled() {
    let spellings = [
        " 1  4  7 10\n12  9  2  5\n 3  6 11  8\n",
        "0,3,6,9\n11,8,1,4\n2,5,10,7",
        "My tour, 1848;;;\n;;;\n1;4;7;10;\n12;9;2;5;\n3;6;11;8;\n\nfound on day 3",
        "1848\n1\t4\t7\t10\n12\t9\t2\t5\n3\t6\t11\t8",
        "# 3 by 4\n\"1\",\"4\",\"7\",\"10\"\n12.0, 9.0, 2.0, 5.0\n3e+00 6.0e0 1.1e+01 80e-01",
        "[[1, 4, 7, 10],\n [12, 9, 2, 5],\n [3, 6, 11, 8]]",
        "| a | b | c | d |\n|---|---|---|---|\n| 1 | 4 | 7 | 10 |\n| 12 | 9 | 2 | 5 |\n| 3 | 6 | 11 | 8 |",
        "3  1 4 7 10\n2 12 9 2 5\n1  3 6 11 8\n   a b c d",
        "Problem A1\n1 4 7 10\n12 9 2 5\n3 6 11 8",
        "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2",
        "A tour\nA3-C2-A1-B3-D2-B1-\nC3-D1-B2-D3-C1-A2.",
        "1. Na3 2. Nc2 3.Na1 4.Nb3, d2 -> b1 → c3; d1 b2 d3 c1 a2",
        "1,1 2,3 3,1 1,2 2,4 3,2 1,3 3,4 2,2 1,4 3,3 2,1",
        "row,col\n1,1\n2,3\n3,1\n1,2\n2,4\n3,2\n1,3\n3,4\n2,2\n1,4\n3,3\n2,1",
        "[(0, 0), (1, 2), (2, 0), (0, 1), (1, 3), (2, 1), (0, 2), (2, 3), (1, 1), (0, 3), (2, 2), (1, 0)]",
        "```json\n{\"cells\": [[1,1],[2,3],[3,1],[1,2],[2,4],[3,2],\n[1,3],[3,4],[2,2],[1,4],[3,3],[2.0,\"1\"]]}\n```",
    ];
    for text in spellings {
        assert_eq!(read(text), "1,1 2,3 3,1 1,2 2,4 3,2 1,3 3,4 2,2 1,4 3,3 2,1", "{text}");
    }
    assert_eq!(read("# # #\n# 1 2\n. 4 3"), "2,2 2,3 3,3 3,2");
}

#[test]
fn names_what_is_wrong() {
    let cases = [
        ("", "empty"),
        ("hello", "no tour was found"),
        ("1 4 7 1O\n12 9 2 5\n3 6 11 8", "line 1: \"1O\""),
        ("1 4 7 10\n12 -9 2 5\n3 6 11 8", "line 2: \"-9\""),
        ("1 4 7 10\n12 9 2\n3 6 11 8", "line 2 has 3 entries"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 9", "9 is repeated, at 2,2 and 3,4, and 8 is missing"),
        ("1 4 7 10\n13 9 2 5\n3 6 11 8", "13 at 2,1 is too large"),
        ("a3 c2 a1 b3 d0 b1", "\"d0\""),
        ("1,1 1,2 2,2\n1,1 2,2 1,2", "holds 2 tours"),
        ("a1 a2 b2\na1 b2 a2", "holds 2 tours"),
        ("{\"cells\": [[1, 1]]}\n{\"cells\": [[1, 1]]}", "holds 2 tours"),
        ("{\"cells\": [[0, 1]]}", "counted from 1"),
        ("{\"cells\": [[1, 1], [2", "cut short"),
        ("{\"rows\": 3, \"cols\": 3, \"cells\": [[1, 4]]}", "not a cell of 3x3"),
    ];
    for (text, expected) in cases {
        assert!(read(text).contains(expected), "{text}: {}", read(text));
    }
}

#[test]
fn no_text_makes_it_panic() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let pieces =
        "0|1|2|3|4294967295| | |\n|\n|,|#|.|a|é|-|(|)|]|{|\"|e|N".split('|').collect::<Vec<_>>();
    for _ in 0..50_000 {
        let length = random.random_range(0..14);
        let text: String =
            (0..length).filter_map(|_| pieces.choose(&mut random).copied()).collect();
        assert!(!read(&text).is_empty() || text.contains('.'), "{text:?}");
        assert!(words(&text).len() <= text.len());
    }
}
