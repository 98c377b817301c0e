//! Recurrences, the counts that jump along them, and laws of growth.

use crate::common::{self, run};
use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use tourcount::format::recurrence::{RecurrenceFormat as Format, write};
use tourcount::sequence::{Digits, OddZeros, Recurrence, growth, oeis, recurrence};
use tourcount::{
    Board, Cancel, Cell, Error, Family, Lattice, Method, Modulus, Options, Question, Wrap, count,
    table,
};

const P: u128 = 1_000_000_007;

fn modulo(modulus: u128) -> Options {
    Options::default().modulus(Modulus::new(modulus).unwrap())
}

fn strip(rows: usize, piece: &str) -> Family {
    Family::strip(rows).with_piece(piece.parse().unwrap())
}

fn find(family: &Family, question: &Question, options: &Options) -> Recurrence {
    recurrence(family, question, OddZeros::Skip, options).unwrap()
}

fn written(found: &Recurrence, format: Format) -> String {
    let mut text = Vec::new();
    write(&mut text, found, format).unwrap();
    String::from_utf8(text).unwrap().trim_end().into()
}

fn json(found: &Recurrence) -> Value {
    serde_json::from_str(&written(found, Format::Json)).unwrap()
}

/// The step, order, first n and status.
fn summary(found: &Recurrence) -> String {
    let found = json(found);
    ["step", "order", "valid_from", "status"]
        .map(|key| found[key].to_string().replace('"', ""))
        .join(" ")
}

fn data(path: &str) -> String {
    std::fs::read_to_string(format!("{}/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The terms that a sweep gives for what a recurrence is about, one per line.
fn swept(found: &Recurrence, terms: std::ops::RangeInclusive<usize>) -> String {
    let options = found.modulus().map_or_else(Options::default, |prime| modulo(prime.into()));
    let mut lines = Vec::new();
    let keep = |_, term: tourcount::BigUint| {
        lines.push(term.to_string());
        Ok(())
    };
    table(found.family(), terms, found.question(), &options, keep).unwrap();
    lines.join("\n")
}

/// Each command line must end with its status and name its cause, and print no result.
fn are_refused(refusals: &[(&str, i32, &str)]) {
    for &(line, status, cause) in refusals {
        let ran = run(line);
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""), "{line}");
        assert!(ran.stderr.contains(cause), "{line}: {}", ran.stderr);
    }
}

/// What another program prints when it is fed `input`.
fn through(program: &str, arguments: &[&str], input: &str) -> String {
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().trim_end().into()
}

#[test]
fn the_knight_strips_have_their_orders_and_growth() {
    let [closed, open] = &[Question::closed(), Question::open()];
    let exact = &Options::default();
    let strips = [
        (3, closed, OddZeros::Skip, exact, "2 21 23 proved", 3.119_490_456_755),
        (3, closed, OddZeros::Keep, exact, "1 42 45 proved", 3.119_490_456_755),
        (3, open, OddZeros::Skip, exact, "1 172 179 proved", 3.450_592_111_750),
        (4, open, OddZeros::Skip, exact, "1 240 244 proved", 4.476_427_484_535),
        (4, closed, OddZeros::Skip, exact, "1 0 1 proved", 0.0),
        (5, closed, OddZeros::Skip, &modulo(P), "2 4106 4107 proved", 18.120_309_560_533),
    ];
    for (rows, question, zeros, options, expected, growth) in strips {
        let found = recurrence(&Family::strip(rows), question, zeros, options).unwrap();
        assert_eq!(summary(&found), expected);
        assert!((json(&found)["growth"].as_f64().unwrap() - growth).abs() < 1e-11, "{expected}");
        assert_eq!(found.report().method, Method::Matrix);
    }
    assert!(run("recurrence 3").stderr.contains("a(n) counts 3 x 2n; --step 1 keeps the zeros"));
}

#[test]
fn the_published_functions_come_out() {
    for entry in ["A070030", "A169764", "A158074", "A169765"] {
        let ours = oeis::lookup(entry).unwrap().recurrence(&Options::default()).unwrap();
        let published = data(&format!("oeis/{entry}.gf.txt"));
        let lists = |text: &str| {
            text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
        };
        assert_eq!(lists(&written(&ours, Format::Gf)), lists(&published), "{entry}");
    }
}

#[test]
fn an_entry_that_starts_at_0_keeps_that_term() {
    let found = oeis::lookup("A014523").unwrap().recurrence(&Options::default()).unwrap();
    assert_eq!((found.offset(), found.valid_from()), (0, 4));
    for (format, expected) in [
        (Format::Text, "function: (1 - 3*x + x^2)/(1 - 7*x + 9*x^2 - 7*x^3 + x^4)"),
        (Format::Text, "initial terms, n = 0 to 3: 1, 4, 20, 111\n"),
        (Format::Latex, "\\sum_{n \\ge 0}"),
        (
            Format::Mathematica,
            "initial = {4, 20, 111, 624};\nsignature = {7, -9, 7, -1};\na[0] = 1;",
        ),
    ] {
        assert!(written(&found, format).contains(expected), "{}", written(&found, format));
    }
}

#[test]
fn an_entry_keeps_its_factor() {
    let found = |prime| oeis::lookup("A079312").unwrap().recurrence(&modulo(prime)).unwrap();
    assert_eq!(found(1_000_003).numerator()[3], 32.into());
    assert_eq!(found(2).order(), 0);
}

#[test]
fn an_end_may_lie_in_any_column() {
    let near = Cell::new(0, 0);
    let far = Cell::new(0, 8);
    let questions = [
        Question::open().start(far),
        Question::open().end(Cell::new(1, 99)),
        Question::open().start(near).end(Cell::new(1, 8)),
    ];
    for question in &questions {
        for family in [strip(2, "wazir"), strip(2, "wazir").step(3)] {
            let found = find(&family, question, &Options::default().method(Method::Dense));
            let terms: Vec<_> = found.terms(400).iter().map(ToString::to_string).collect();
            assert_eq!(terms.join("\n"), swept(&found, 1..=400), "{question}");
        }
    }
    // From column 9 of a longer ladder, a path turns round at one end and zigzags to the other.
    let ladder = find(&strip(2, "wazir"), &questions[0], &Options::default());
    assert_eq!(ladder.terms(12)[7..], [0, 9, 9, 10, 11].map(Into::into));
}

#[test]
fn progress_says_how_far_the_work_has_got() {
    let (sender, told) = std::sync::mpsc::channel();
    let options = modulo(P).on_progress(move |now| sender.send(now.columns).unwrap());
    find(&Family::strip(4), &Question::open(), &options);
    count(Board::new(3, 1 << 40).unwrap(), &Question::closed(), &options).unwrap();
    let columns: Vec<_> = told.try_iter().collect();
    assert!(columns.len() > 40 && !columns.contains(&0), "{columns:?}");
}

/// Runs the command on the first line of a stored result, and compares the other lines.
fn remake(name: &str) {
    let stored = data(&format!("results/{name}.gf.txt"));
    let (first, rest) = stored.split_once('\n').unwrap();
    assert!(common::answer(first.split_once("tourcount ").unwrap().1) == rest.trim_end(), "{name}");
}

#[test]
fn the_stored_results_are_what_their_commands_make() {
    remake("open-3xn");
    remake("open-4xn");
}

#[test]
#[ignore = "slow: about a minute"]
fn slow_closed_tours_on_five_rows_have_exact_coefficients() {
    let found = find(&Family::strip(5), &Question::closed(), &Options::default());
    assert_eq!(summary(&found), "2 4106 4107 checked");
    assert_eq!(found.denominator()[1], (-590).into());
}

#[test]
fn a_table_gives_the_same_function_as_the_matrix() {
    let questions = [
        ("knight", Question::closed(), Options::default()),
        ("knight", Question::closed(), modulo(P)),
        ("king", Question::open(), Options::default()),
        ("knight", Question::cycles_of_length(4), Options::default()),
    ];
    for (piece, question, options) in questions {
        let by = |method| json(&find(&strip(3, piece), &question, &options.clone().method(method)));
        let [proved, checked] = [Method::Auto, Method::Sparse].map(by);
        assert_eq!((&proved["status"], &checked["status"]), (&"proved".into(), &"checked".into()));
        for key in ["step", "numerator", "denominator"] {
            assert_eq!(proved[key], checked[key], "{question}");
        }
    }
    let twice = find(&Family::strip(3), &Question::closed(), &Options::default().double_check());
    assert!(twice.report().checks[0].contains("gives the same first 12 terms"));
}

#[test]
fn the_formats_for_people_state_the_range() {
    let by =
        |method| find(&strip(4, "wazir"), &Question::closed(), &Options::default().method(method));
    let found = by(Method::Auto);
    assert_eq!(
        written(&found, Format::Oeis),
        "G.f.: (x^2)/(1 - 2*x - 2*x^2 + 2*x^3 - x^4).\n\
         a(n) = 2*a(n-1) + 2*a(n-2) - 2*a(n-3) + a(n-4) for n >= 5.\n\
         Index entries for linear recurrences with constant coefficients, signature (2,2,-2,1)."
    );
    assert!(written(&found, Format::Text).contains("initial terms, n = 1 to 4: 0, 1, 2, 6\n"));
    assert!(
        written(&found, Format::Latex).contains("Q(x) &= 1 - 2 x - 2 x^{2} + 2 x^{3} - x^{4}.")
    );
    assert!(
        written(&found, Format::Mathematica)
            .contains("initial = {0, 1, 2, 6};\nsignature = {2, 2, -2, 1};")
    );
    assert!(written(&by(Method::Sparse), Format::Oeis).starts_with("Empirical g.f."));
}

fn programs() -> [Recurrence; 5] {
    let [closed, open] = &[Question::closed(), Question::open()];
    let exact = &Options::default();
    [
        (3, closed, exact),
        (3, open, exact),
        (3, closed, &modulo(7)),
        (4, closed, exact),
        (1, open, exact),
    ]
    .map(|(rows, question, options)| find(&Family::strip(rows), question, options))
}

#[test]
#[ignore = "needs gp"]
fn needs_gp_to_run_the_pari_code() {
    let gp = |input: &str| through("gp", &["-q", "-f", "-s", "200M"], input);
    for found in programs() {
        let code = written(&found, Format::Pari);
        let expected = swept(&found, 1..=200);
        for term in ["a(n)", "lift(polcoef(series, n))"] {
            let input =
                format!("{code}\nseries = gf + O(x^201);\nfor(n = 1, 200, print({term}))\n");
            assert_eq!(gp(&input), expected, "{}: {term}", found.family());
        }
    }
    let from_0 = oeis::lookup("A014523").unwrap().recurrence(&Options::default()).unwrap();
    let code = written(&from_0, Format::Pari);
    assert_eq!(gp(&format!("{code}\nfor(n = 0, 9, print(a(n)))\n")), swept(&from_0, 0..=9));
    // So many initial terms are not listed, but expanded by the program.
    let found = find(&Family::strip(5), &Question::closed(), &modulo(1_000_003));
    let code = written(&found, Format::Pari);
    let expected = swept(&found, 4105..=4108);
    assert_eq!(gp(&format!("{code}\nfor(n = 4105, 4108, print(a(n)))\n")), expected);
}

#[test]
#[ignore = "needs python3"]
fn needs_python_to_run_the_terms_of_the_sage_code() {
    let from_0 = oeis::lookup("A014523").unwrap().recurrence(&Options::default()).unwrap();
    for found in programs().into_iter().chain([from_0]) {
        let code = written(&found, Format::Sage);
        let plain = &code[code.find("initial =").unwrap()..];
        let input = format!("{plain}\n\nfor n in range({}, 201): print(a(n))\n", found.offset());
        assert_eq!(through("python3", &["-"], &input), swept(&found, found.offset()..=200));
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_the_cause() {
    let refusals = [
        ("recurrence 8", 3, "out of reach"),
        ("recurrence 6", 3, "--mod"),
        ("recurrence 1000000000", 3, "out of reach"),
        ("recurrence 3 --step 1000000", 3, "out of reach"),
        ("recurrence 5 --memory 100k", 3, "memory"),
        ("recurrence 0", 2, "from 1"),
        ("recurrence 3 --mod 10", 2, "prime"),
        ("recurrence 3 --symmetry quarter-turn", 2, "quarter-turn"),
        ("recurrence --oeis A001230", 2, "fixed rows"),
        ("recurrence --oeis A070030 --open", 2, "--open"),
        ("recurrence --oeis A070030 --without a1:b3", 2, "--without"),
        ("count 3x100000000000", 3, "ten million"),
    ];
    are_refused(&refusals);
}

#[test]
fn far_counts_jump() {
    // The value is also the coefficient that PARI/GP finds in the Knuth–Elkies function.
    let on =
        |rows, cols, options| count(Board::new(rows, cols).unwrap(), &Question::closed(), &options);
    let far = on(3, 1_000_000_000_000, modulo(P)).unwrap();
    assert_eq!((far.value, far.report.method), (301_074_899u32.into(), Method::Recurrence));
    let none = on(4, 100_000_000_000, Options::default().method(Method::Recurrence)).unwrap();
    assert_eq!(none.to_string(), "0");
}

#[test]
fn the_matrix_and_the_sparse_sweep_go_by_their_own_names() {
    for (asked, ran) in [
        (Method::Auto, Method::Matrix),
        (Method::Matrix, Method::Matrix),
        (Method::Sparse, Method::Sparse),
    ] {
        let options = Options::default().method(asked);
        let counted = count(Board::new(20, 3).unwrap(), &Question::closed(), &options).unwrap();
        assert_eq!((counted.value, counted.report.method), (1_448_416u32.into(), ran));
    }
    assert!(run("count 3x10 --method matrix --stats").stderr.contains("method: matrix"));
}

/// The growth, then the coefficients for even n and, if they differ, for odd n.
fn law(family: &Family, question: &Question, options: &Options) -> String {
    let law = growth(family, question, options).unwrap();
    let list = |all: &[Digits]| all.iter().map(|c| format!(" {c}")).collect::<String>();
    let odd = law.odd_coefficients().map(|odd| format!(";{}", list(odd))).unwrap_or_default();
    format!("{};{}{odd}", law.growth(), list(law.coefficients()))
}

#[test]
fn the_knight_strips_have_their_laws() {
    let closed = |rows, options| law(&Family::strip(rows), &Question::closed(), &options);
    for method in [Method::Auto, Method::Dense, Method::Sparse] {
        let options = Options::default().method(method);
        assert_eq!(closed(3, options), "3.119490456755; 1.8986448800e-4; 0");
    }
    assert_eq!(closed(4, Options::default()), "0; 0");
    assert_eq!(closed(6, Options::default()), "64.081978500190; 2.0274085357e-7");
}

#[test]
fn a_law_has_the_degree_and_the_parities_of_its_formula() {
    let options = Options::default();
    // A ladder has n² − n + 2 paths, and a grid of three rows 2^(n/2 − 1) cycles if n is even.
    let ladder = growth(&strip(2, "wazir"), &Question::open(), &options).unwrap();
    let found = ladder.coefficients().iter().chain([ladder.growth()]).map(Digits::value);
    assert!(found.eq([2.0, -1.0, 1.0, 1.0]) && ladder.odd_coefficients().is_none(), "{ladder:?}");
    let cycles = law(&strip(3, "wazir"), &Question::closed(), &options);
    assert_eq!(cycles, "1.414213562373; 5.0000000000e-1; 0");
    let even = law(&strip(3, "wazir").step(2), &Question::closed(), &options);
    assert_eq!(even, "1.414213562373; 5.0000000000e-1");
}

#[test]
fn a_law_of_high_degree_comes_from_the_recurrence() {
    let options = Options::default();
    // A prism has n³ + 2n paths if n is even, and n³ + n if it is odd.
    let prisms = strip(2, "wazir").with_wrap(Wrap::Cols);
    assert_eq!(
        law(&prisms, &Question::open(), &options),
        "1.000000000000; 0 2.0000000000e0 0 1.0000000000e0; 0 1.0000000000e0 0 1.0000000000e0"
    );
    let found = growth(&cubic_strip(), &Question::open(), &options).unwrap();
    assert!(
        found.growth().to_string().starts_with("3.236111065") && found.coefficients().len() == 4
    );
    let derived = find(&cubic_strip(), &Question::open(), &options).growth();
    assert_eq!(derived, Some(found.growth().value()));
    let text = common::answer("growth 2 --piece wazir --wrap cols --open");
    assert!(text.ends_with("derived; it follows from a recurrence of order 6, which is proved"));
}

fn cubic_strip() -> Family {
    let edges = [(0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 0, 2), (0, 1, 2)];
    Family::of_lattice(Lattice::new(2, edges).unwrap())
}

#[test]
fn a_law_foretells_far_counts() {
    let from_afar = Question::open().start(Cell::new(0, 11));
    let cases = [
        (3, "knight", Question::open()),
        (4, "knight", Question::open()),
        (3, "king", Question::open()),
        (4, "wazir", Question::open()),
        (4, "knight", Question::covers()),
        (2, "king", from_afar),
    ];
    let strips = cases.map(|(rows, piece, question)| (strip(rows, piece), question));
    let cubics = [1, 3].map(|step| (cubic_strip().step(step), Question::open()));
    let options = Options::default();
    for (family, question) in strips.into_iter().chain(cubics) {
        let law = growth(&family, &question, &options).unwrap();
        let odd = law.odd_coefficients().unwrap_or(law.coefficients());
        for (n, coefficients) in [(1998, law.coefficients()), (2001, odd)] {
            let subject = family.clone().step(1).subject(n).unwrap();
            let exact = count(subject, &question, &options).unwrap().to_string();
            let polynomial = coefficients.iter().rfold(0.0, |high, c| high * n as f64 + c.value());
            let power = n as f64 * law.growth().value().log10() - exact.len() as f64;
            let error =
                polynomial * 10f64.powf(power) - format!("0.{exact}").parse::<f64>().unwrap();
            assert!(error.abs() < 1e-8, "{family} {question} {n}: {error}");
        }
    }
}

#[test]
fn a_dear_law_is_not_swept_twice() {
    let first_sweep = |rows: usize, options: Options| {
        let switch = Cancel::default();
        let columns = Arc::new(OnceLock::new());
        let seen = columns.clone();
        let options = options.method(Method::Dense).memory(2 << 30).cancel(switch.clone());
        let options = options.on_progress(move |now| {
            if now.columns > 0 {
                seen.get_or_init(|| now.columns);
                switch.cancel();
            }
        });
        let stopped = growth(&Family::strip(rows), &Question::open(), &options);
        assert!(matches!(stopped, Err(Error::Cancelled)));
        *columns.get().unwrap()
    };
    assert_eq!(first_sweep(7, Options::default()), 204);
    assert_eq!(first_sweep(4, Options::default()), 104);
    // The counts in a checkpoint are exact and grow, so later columns cost more.
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(first_sweep(6, Options::default().checkpoint(folder.path())), 104);
}

#[test]
fn what_has_no_law_is_refused() {
    let of_squares = growth(&Family::squares(), &Question::closed(), &Options::default());
    assert!(matches!(of_squares, Err(Error::Invalid(_))));
    let refusals = [
        ("growth 3 --mod 7", 2, "drop --mod"),
        ("growth 3 --step 1000000000000", 3, "at most 48"),
        ("growth 0", 2, "from 1"),
        ("growth 6 --memory 10k", 3, "memory"),
        ("growth 3 --symmetry half-turn", 3, "--step 4"),
    ];
    are_refused(&refusals);
}

#[test]
fn a_law_is_written_as_text_latex_and_json() {
    let json = common::answer("growth 3 --format json");
    let keys = r#"{"growth":"3.119490456755","coefficients":["1.8986448800e-4"],"odd_coefficients":["0"],"#;
    assert!(json.starts_with(keys), "{json}");
    let text = common::answer("growth 3");
    assert!(text.contains("even n: a(n) ~ 1.8986448800e-4 * 3.119490456755^n\n"), "{text}");
    assert!(text.contains("status: extrapolated; fits to four windows"), "{text}");
    let latex = common::answer("growth 3 --format latex");
    let even = r"a(n) &\sim 1.8986448800 \cdot 10^{-4} \cdot 3.119490456755^n && \text{for even";
    assert!(latex.contains(even) && latex.contains("&= o(3.119490456755^n)"), "{latex}");
}
