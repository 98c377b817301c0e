//! `tourcount recurrence`, and the counts that jump along a recurrence.

mod common;

use common::{answer, run};
use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};

fn json(arguments: &str) -> Value {
    serde_json::from_str(&answer(&format!("recurrence {arguments} --format json"))).unwrap()
}

/// The step, order, first n and status.
fn summary(found: &Value) -> String {
    ["step", "order", "valid_from", "status"]
        .map(|key| found[key].to_string().replace('"', ""))
        .join(" ")
}

fn data(path: &str) -> String {
    std::fs::read_to_string(format!("{}/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The terms that `table` prints, one per line.
fn table(arguments: &str) -> String {
    let lines = answer(&format!("table {arguments}"));
    let terms = lines.lines().filter(|line| !line.starts_with('#'));
    terms.map(|line| line.split_once(' ').unwrap().1).collect::<Vec<_>>().join("\n")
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
fn the_knight_strips_have_their_known_orders_and_growth() {
    let strips = [
        ("3", "2 21 23 proved", 3.119_490_456_755),
        ("3 --step 1", "1 42 45 proved", 3.119_490_456_755),
        ("3 --open", "1 172 179 proved", 3.450_592_111_750),
        ("4 --open", "1 240 244 proved", 4.476_427_484_535),
        ("4", "1 0 1 proved", 0.0),
        ("5 --mod 1000000007", "2 4106 4107 proved", 18.120_309_560_533),
    ];
    for (strip, expected, growth) in strips {
        let found = json(strip);
        assert_eq!(summary(&found), expected, "{strip}");
        assert!((found["growth"].as_f64().unwrap() - growth).abs() < 1e-11, "{strip}");
    }
    assert!(run("recurrence 3").stderr.contains("every odd term is 0"));
}

#[test]
fn the_published_functions_come_out() {
    for entry in ["A070030", "A169764", "A158074", "A169765"] {
        let ours = answer(&format!("recurrence --oeis {entry} --format gf"));
        let published = data(&format!("oeis/{entry}.gf.txt"));
        let lists = |text: &str| {
            text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
        };
        assert_eq!(lists(&ours), lists(&published), "{entry}");
    }
}

#[test]
fn an_entry_keeps_its_factor() {
    assert_eq!(json("--oeis A079312 --mod 1000003")["numerator"][3], "32");
    assert_eq!(json("--oeis A079312 --mod 2")["order"], 0);
}

/// Runs the command on the first line of a stored result, and compares the other lines.
fn remake(name: &str) {
    let stored = data(&format!("results/{name}.gf.txt"));
    let (first, rest) = stored.split_once('\n').unwrap();
    assert!(answer(first.split_once("tourcount ").unwrap().1) == rest.trim_end(), "{name}");
}

#[test]
fn the_stored_results_are_what_their_commands_make() {
    remake("open-3xn");
    remake("open-4xn");
}

#[test]
#[ignore = "slow: about a minute"]
fn slow_closed_tours_on_five_rows_have_exact_coefficients() {
    let found = json("5");
    assert_eq!(summary(&found), "2 4106 4107 checked");
    assert_eq!(found["denominator"][1], "-590");
}

#[test]
fn a_table_gives_the_same_function_as_the_matrix() {
    for question in ["3", "3 --mod 1000000007", "3 --piece king --open", "3 --cycle-length 4"] {
        let (proved, checked) = (json(question), json(&format!("{question} --method sparse")));
        assert_eq!((&proved["status"], &checked["status"]), (&"proved".into(), &"checked".into()));
        for key in ["step", "numerator", "denominator"] {
            assert_eq!(proved[key], checked[key], "{question}");
        }
    }
    assert!(run("recurrence 3 --double-check").stderr.contains("gives the same first 12 terms"));
}

#[test]
fn the_formats_for_people_state_the_range() {
    let written = |format| answer(&format!("recurrence 4 --piece wazir --format {format}"));
    assert_eq!(
        written("oeis"),
        "G.f.: (x^2)/(1 - 2*x - 2*x^2 + 2*x^3 - x^4).\n\
         a(n) = 2*a(n-1) + 2*a(n-2) - 2*a(n-3) + a(n-4) for n >= 5.\n\
         Index entries for linear recurrences with constant coefficients, signature (2,2,-2,1)."
    );
    assert!(written("text").contains("initial terms, n = 1 to 4: 0, 1, 2, 6\n"));
    assert!(written("latex").contains("Q(x) &= 1 - 2 x - 2 x^{2} + 2 x^{3} - x^{4}."));
    assert!(written("mathematica").contains("initial = {0, 1, 2, 6};\nsignature = {2, 2, -2, 1};"));
    assert!(written("oeis --method sparse").starts_with("Empirical g.f."));
}

const PROGRAMS: [&str; 5] = ["3 --step 2", "3 --open", "3 --step 2 --mod 7", "4", "1 --open"];

#[test]
#[ignore = "needs gp"]
fn needs_gp_to_run_the_pari_code() {
    let gp = |input: &str| through("gp", &["-q", "-f", "-s", "200M"], input);
    for question in PROGRAMS {
        let code = answer(&format!("recurrence {question} --format pari"));
        let expected = table(&format!("{question} --to 200"));
        for term in ["a(n)", "lift(polcoef(series, n))"] {
            let input =
                format!("{code}\nseries = gf + O(x^201);\nfor(n = 1, 200, print({term}))\n");
            assert_eq!(gp(&input), expected, "{question}: {term}");
        }
    }
    // So many initial terms are not listed, but expanded by the program.
    let code = answer("recurrence 5 --mod 1000003 --format pari");
    let expected = table("5 --step 2 --mod 1000003 --from 4105 --to 4108");
    assert_eq!(gp(&format!("{code}\nfor(n = 4105, 4108, print(a(n)))\n")), expected);
}

#[test]
#[ignore = "needs python3"]
fn needs_python_to_run_the_terms_of_the_sage_code() {
    for question in PROGRAMS {
        let code = answer(&format!("recurrence {question} --format sage"));
        let plain = &code[code.find("initial =").unwrap()..];
        let input = format!("{plain}\n\nfor n in range(1, 201): print(a(n))\n");
        assert_eq!(through("python3", &["-"], &input), table(&format!("{question} --to 200")));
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
        ("count 3x100000000000", 3, "ten million"),
    ];
    for (line, status, cause) in refusals {
        let ran = run(line);
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""), "{line}");
        assert!(ran.stderr.contains(cause), "{line}: {}", ran.stderr);
    }
}

#[test]
fn far_counts_jump() {
    // The value is also the coefficient that PARI/GP finds in the Knuth–Elkies function.
    let far = answer("count 3x1000000000000 --mod 1000000007 --format json");
    let far: Value = serde_json::from_str(&far).unwrap();
    assert_eq!((&far["count"], &far["method"]), (&"301074899".into(), &"recurrence".into()));
    assert_eq!(answer("count 4x100000000000 --method recurrence"), "0");
}
