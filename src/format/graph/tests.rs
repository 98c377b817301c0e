use super::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The graphs of a file and the notes on it.
fn graphs(bytes: impl AsRef<[u8]>, format: Option<GraphFormat>) -> Result<(Vec<Graph>, String)> {
    let mut notes = Vec::new();
    let graphs = read(text::decode(bytes.as_ref()), format, &mut |note| notes.push(note))?;
    Ok((graphs.collect(), notes.join("\n")))
}

/// A graph in the user's labels, as in `3: a-b b-c`.
fn summary(graph: &Graph) -> String {
    let edges = graph.edges().map(|(u, v)| format!(" {}-{}", graph.label(u), graph.label(v)));
    format!("{}:{}", graph.vertex_count(), edges.collect::<String>())
}

const HCP: &str = "TYPE : HCP\nDIMENSION : 3\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n";
const ADJ: &str = "dimension: 3\nType: hcp\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION:\n";

/// Files, with the graphs in each and a part of its notes.
fn readable() -> Vec<(String, &'static str, &'static str)> {
    let plain = [
        ("@", "1:", ""),
        ("A_\n\n>>graph6<<Bw\r\n>>sparse6<<:An", "2: 0-1 | 3: 0-1 0-2 1-2 | 2: 0-1", ""),
        ("Bx", "3: 0-1 0-2 1-2", "padding"),
        (":CcJ", "4: 0-1 0-2 1-2", ""),
        (":CcN", "4: 0-1 0-2 1-2", "1 loop dropped"),
        (":@^", "1:", "loop"),
        ("c\nc path\np edge 3 2\nn 1 7\ne 1 2\nc more\ne 3 2", "3: 1-2 2-3", ""),
        ("p col 2 2\ne 1 2\ne 2 1", "2: 1-2", "1 repeated edge merged"),
        ("p edge 2 1\ne 1 2\ne 2 1\ne 1 1", "2: 1-2", "1 loop dropped"),
        ("p edge 2 2\ne 1 2", "2: 1-2", "twice"),
        ("p edge 3 2\ne 0 1\ne 1 2", "3: 0-1 1-2", "numbered from 0"),
        ("p edge 3 1\ne 1 3", "3: 1-3", "vertex 2 has no edge"),
        ("0 1 {}\n1 2 {'weight': 2.5, 'c': 'r'}", "3: 0-1 1-2", "3 vertices and 2 edges"),
        ("10 9 2.5\n9 2 1e3", "3: 2-9 9-10", "weights"),
        ("1 2\n2 4 # last", "3: 1-2 2-4", "skip 3"),
        ("1 2\n2 01", "3: 1-2 01-2", "different vertices"),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}", "3: (0, 0)-(0, 1) (0, 1)-(1, 1)", ""),
        ("p q 5\nq e 6\ne c 7", "4: p-q q-e e-c", "weights"),
        ("c a\na A", "3: c-a a-A", ""),
        ("a\tb c\nb c\td", "3: a-b c b c-d", ""),
        ("\u{FEFF}Source,Target\r\n\"x, y\",Room #1\r\n,\r\n", "2: x, y-Room #1", ""),
        ("My graph;;\n;;\nid;TO;from\n7;a;b\n8;c;b", "3: b-a b-c", "1 other column"),
        (",source,target\n0,5,6\n1,6,7", "3: 5-6 6-7", ""),
        ("u,v\n1,2\n2,3", "3: 1-2 2-3", "taken for a header"),
        ("1;2;0,5\n2;3;1,5", "3: 1-2 2-3", "weights"),
        ("source target\n3,2\n1,2\n1,3", "3: 1-2 1-3 2-3", ""),
        ("\"1,1\" \"2,3\"", "2: 1,1-2,3", ""),
        ("sep=;\na b;c\nc\u{200B};d\nd;a\u{A0} b", "3: a b-c a b-d c-d", ""),
        ("1,2\n2,NA", "3: 1-2 2-NA", "only label that is no number"),
        ("a a\na b\nb a", "2: a-b", "1 loop dropped\n1 repeated edge merged"),
    ];
    let tsplib = [
        (format!("NAME : x\nCOMMENT : a : b\n{HCP}1 2\n2 3\n-1\nEOF"), "3: 1-2 2-3", ""),
        (format!("{HCP}1 2\n2 3\nEOF"), "3: 1-2 2-3", "-1 before line 7 is missing"),
        (format!("{HCP}1 2\n2 3\n-1\nDISPLAY_DATA_SECTION\n1 0.5 -2\n"), "3: 1-2 2-3", ""),
        (format!("{HCP}1 2\n2 3\n-1\nFIXED_EDGES :\n3 2\n-1"), "3: 1-2 2-3", "1 fixed edge"),
        (format!("{ADJ}1 2\n3 -1 2 1 3 -1\n-1"), "3: 1-2 1-3 2-3", ""),
    ];
    plain
        .map(|(file, graphs, note)| (file.to_owned(), graphs, note))
        .into_iter()
        .chain(tsplib)
        .collect()
}

#[test]
fn reads_each_format() {
    for (file, expected, note) in readable() {
        let (graphs, notes) = graphs(&file, None).unwrap_or_else(|error| panic!("{file}: {error}"));
        assert_eq!(graphs.iter().map(summary).collect::<Vec<_>>().join(" | "), expected, "{file}");
        assert!(notes.contains(note), "{file}: {notes}");
    }
}

#[test]
fn stops_on_whatever_could_change_a_count() {
    let plain = [
        (" \n# nothing\n", "no graph"),
        ("?", "at least one vertex"),
        (">>graph6<<", "no graph"),
        ("Bw\nD~", "line 2"),
        ("Bww", "characters after the size"),
        ("B!", "not '!'"),
        ("~?", "ends within"),
        ("&BP_", "digraph6"),
        (":An\n;n", "incremental"),
        (":B_`", "edge 0-1 occurs twice"),
        (":AnAn", "goes on"),
        ("p edge 3 3\ne 1 2\ne 2 3", "cut short"),
        ("p edge 3 2\ne 0 1\ne 2 3", "both vertex 0 and vertex 3"),
        ("p edge 3 1\ne 1 4", "only 3 vertices"),
        ("p edge 3 1\ne 1 2.5", "e U V"),
        ("c no p\ne 1 2", "before any p line"),
        ("p edge 2 0\np edge 2 0", "second p line"),
        ("p cnf 3 2\n1 -3 0", "\"cnf\""),
        ("c igraph\np max 2 1\na 1 2 1", "\"max\""),
        ("TYPE : TSP\nDIMENSION : 3", "\"TSP\""),
        ("TYPE : HCP\nEDGE_DATA_SECTION\n1 2\n-1", "DIMENSION"),
        ("TYPE : HCP\nDIMENSION : 2\nEDGE_DATA_SECTION\n1 2\n-1", "EDGE_DATA_FORMAT"),
        ("0 1\n2\n1 2", "line 2"),
        ("0,1\n1,2\n2", "line 3"),
        ("0, 1\n1, 2\n2 0", "line 3"),
        ("0 1 2\n1 2", "differ in width"),
        ("0 1 2 3\n1 0 2 3", "adjacency list"),
        ("0 1 1\n1 0 1\n1 1 0", "matrix"),
        ("3 2\n1 2\n1 3", "totals"),
        ("left right\na b\nb c", "header or a stray edge"),
        ("hub 1\n1 2\n2 3", "header or edge"),
        ("id,a,b\n1,5,6\n2,6,7", "which two columns"),
        ("0 -- 1\n1 -- 2", "no sign"),
        ("New York Boston\nBoston New Haven", "no weight"),
        ("1,1 2,3\n2,3 3,1", "commas or spaces"),
        ("source,target\na,b\nsource,target\nb,c", "second header"),
        ("source,target\n,b", "label is empty"),
        ("source,target\n-,-\na,b", "a dash"),
        ("1,2\n#REF!,3\n2,3", "spreadsheet's error"),
        ("source,target", "no edge"),
        ("\"a,b\nc,d", "not closed"),
        ("graph {\n0 -- 1\n}", "DOT"),
    ];
    let tsplib = [
        (format!("{HCP}1 2\n2 3"), "cut short"),
        (format!("{HCP}1 4\n-1"), "\"4\" is no vertex"),
        (format!("{HCP}0 1\n-1"), "\"0\" is no vertex"),
        (format!("{HCP}1 2 3\n2 3 1\n-1"), "two vertices on a line"),
        (format!("{HCP}1 2\n-1\n2 3\n-1"), "after its closing -1"),
        (format!("{HCP}1 2\n-1\nFIXED_EDGES_SECTION\n1 3\n-1"), "fixed edge 1-3"),
        (format!("{HCP}1 2\n-1\nFIXED_EDGE\n1 2\n-1"), "no keyword"),
        (format!("{HCP}1 2\n-1\nEOF\n{HCP}"), "after EOF"),
        (format!("{ADJ}1 2 -1\n2 3\nEOF"), "no closing -1"),
    ];
    for (file, why) in plain.map(|(file, why)| (file.to_owned(), why)).into_iter().chain(tsplib) {
        match graphs(&file, None) {
            Err(Error::Invalid(message)) => assert!(message.contains(why), "{file}: {message}"),
            other => panic!("{file}: {other:?}"),
        }
    }
}

#[test]
fn sizes_are_refused_before_they_are_allocated() {
    let huge = "9".repeat(30);
    let files = [
        ":~~~~~~~~",
        "~~~~~~~~",
        "p edge 4000001 0",
        &format!("p edge {huge} 0"),
        &format!("DIMENSION : {huge}"),
    ];
    for file in files {
        assert!(matches!(graphs(file, None), Err(Error::Limit(_))), "{file}");
    }
    for name in ["complete:5658", "hypercube:21", "hypercube:64", &format!("complete:{huge}")] {
        assert!(matches!(named(name), Some(Err(Error::Limit(_)))), "{name}");
    }
    // A thousand graphs of 4 million vertices are checked, and none is built until it is wanted.
    let stream = read(":~~??NOc?\n".repeat(1000), None, &mut drop).unwrap();
    assert_eq!(stream.len(), 1000);
}

#[test]
fn a_named_format_overrides_the_detection() {
    let file = "e 1 2\ne 2 3";
    assert!(graphs(file, None).is_err());
    assert_eq!(summary(&graphs(file, "edges".parse().ok()).unwrap().0[0]), "3: e-1 e-2");
}

#[test]
fn what_is_exported_is_read_back() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    // 36 and 49 vertices begin like DIMACS, and powers of two have their own padding.
    for n in (1..70).chain([2, 4, 8, 16].repeat(50)).chain([258_047, 258_048]) {
        let edges = random.random_range(0..2 * n.min(70));
        let edges = (0..edges).map(|_| (random.random_range(0..n), random.random_range(0..n)));
        let graph = Graph::new(n, edges).unwrap();
        for format in [Export::Sparse6, Export::Dimacs, Export::Graph6] {
            let mut file = Vec::new();
            if let Err(error) = format.write(&graph, None, &mut file) {
                assert!(n > 70 && format == Export::Graph6, "{error}");
                continue;
            }
            let (back, notes) = graphs(&file, None).unwrap();
            assert!(back[0].vertex_count() == n && back[0].edges().eq(graph.edges()), "{graph:?}");
            assert!(!notes.contains("loop") && !notes.contains("padding"), "{graph:?}");
        }
    }
}

#[test]
fn labels_stay_text_in_dot() {
    let mut file = Vec::new();
    Export::Dot.write(&graphs("a\\,\"b\"\"];\"", None).unwrap().0[0], None, &mut file).unwrap();
    let dot = String::from_utf8(file).unwrap();
    assert_eq!(dot, "graph {\n  0 [label=\"a\\\\\"];\n  1 [label=\"b\\\"];\"];\n  0 -- 1;\n}\n");
}

/// Damages good files, or makes up bytes, and reads the result as every format.
#[test]
fn no_bytes_make_a_reader_panic() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut seeds: Vec<Vec<u8>> = readable().into_iter().map(|(file, ..)| file.into()).collect();
    seeds.push(Vec::new());
    let scraps: Vec<&str> =
        "\n|\r| |\t|,|;|:|\"|(|)|{|#|~|?|0|1|-1|é|\u{A0}|\u{FEFF}|\0|EOF|18446744073709551616"
            .split('|')
            .collect();
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..20_000 {
        let mut file = seeds.choose(&mut random).unwrap().clone();
        for _ in 0..random.random_range(1..6) {
            let at = random.random_range(0..=file.len());
            let cut = at..file.len().min(at + random.random_range(0..3));
            let patch = match random.random_range(0..8) {
                0 => (0..random.random_range(1..9)).map(|_| random.random()).collect(),
                1 => seeds.choose(&mut random).unwrap().clone(),
                _ => scraps.choose(&mut random).unwrap().as_bytes().to_vec(),
            };
            file.splice(cut, patch);
        }
        for format in ["", "graph6", "dimacs", "tsplib", "edges"] {
            match read(text::decode(&file), format.parse().ok(), &mut drop) {
                Ok(graphs) => accepted += graphs.count(),
                Err(error) => {
                    assert!(!error.to_string().contains(char::is_control), "{error}");
                    refused += 1;
                }
            }
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} {refused}");
}
