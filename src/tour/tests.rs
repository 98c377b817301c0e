use super::*;
use crate::{Board, Cell, Subject};

fn never() -> Deadline {
    Deadline::default()
}

fn rectangle(rows: usize, cols: usize) -> Subject {
    Board::new(rows, cols).unwrap().into()
}

fn rectangles(most: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..=most).flat_map(move |rows| (1..=most).map(move |cols| (rows, cols)))
}

fn exists(ground: &Ground, request: &Request, strategy: Strategy) -> bool {
    let found = find(ground, request, strategy, &never()).unwrap();
    if let Ok(tour) = &found {
        assert!(tour.sites().starts_with(&request.prefix));
        assert!(request.end.is_none_or(|end| tour.sites().ends_with(&[end])));
        assert_eq!(tour.is_closed(), request.closed);
    }
    found.is_ok()
}

/// Whether the construction alone, with no search to fall back on, gives a tour.
fn constructs(ground: &Ground, closed: bool, start: Site) -> bool {
    let built = construct::construct(ground, closed, Some(start), &never()).unwrap();
    let extent = if closed { Extent::Closed } else { Extent::Open };
    built.is_some_and(|sites| Tour::new(ground, sites, extent).unwrap().sites()[0] == start)
}

#[test]
fn constructs_a_tour_on_every_board_to_40x40_that_has_one() {
    for (rows, cols) in rectangles(40) {
        let subject = rectangle(rows, cols);
        let ground = Ground::new(&subject).unwrap();
        let (m, n) = (rows.min(cols), rows.max(cols));
        let closed = m * n % 2 == 0 && !matches!((m, n), (1 | 2 | 4, _) | (3, 4 | 6 | 8));
        let open = n == 1 || !matches!((m, n), (1 | 2, _) | (3, 3 | 5 | 6) | (4, 4));
        assert_eq!(constructs(&ground, true, 0), closed, "closed {subject}");
        assert_eq!(constructs(&ground, false, 0), open, "open {subject}");
    }
}

/// Every start that the theorems allow is served by the construction, or has no tour.
fn check_every_start(boards: impl Iterator<Item = (usize, usize)>) {
    for (rows, cols) in boards {
        let subject = rectangle(rows, cols);
        let ground = Ground::new(&subject).unwrap();
        for start in ground.sites() {
            let request = Request { prefix: vec![start], ..Request::default() };
            if obstacle::on_rectangle(&ground, &request).is_none()
                && !constructs(&ground, false, start)
            {
                assert!(rows * cols <= 24, "{subject} from {}", ground.name(start));
                assert!(!exists(&ground, &request, Strategy::Backtrack));
            }
        }
    }
}

#[test]
fn constructs_from_every_feasible_start() {
    let strips =
        (3..=5).flat_map(|narrow| (10..=25).flat_map(move |long| [(narrow, long), (long, narrow)]));
    check_every_start(rectangles(9).chain(strips).chain([(13, 19), (14, 15)]));
}

#[test]
#[ignore = "slow: about 20 seconds"]
fn slow_constructs_from_every_feasible_start() {
    check_every_start(rectangles(24));
}

#[test]
fn every_reason_agrees_with_the_bare_search() {
    for (rows, cols) in rectangles(8).filter(|(rows, cols)| rows * cols <= 25) {
        let subject = rectangle(rows, cols);
        let ground = Ground::new(&subject).unwrap();
        let ends = || ground.sites().map(Some).chain([None]);
        let pairs = ends().flat_map(|start| ends().map(move |end| (start, end)));
        let open =
            pairs.filter(|(start, end)| start.is_none() || start != end).map(|(start, end)| {
                Request { prefix: start.into_iter().collect(), end, ..Request::default() }
            });
        for request in open.chain([Request { closed: true, ..Request::default() }]) {
            let posed = request::Posed::new(&ground, &request).unwrap();
            let bare = search::first(&posed.graph, &posed.plain_demand(), &never()).unwrap();
            assert_eq!(
                exists(&ground, &request, Strategy::Auto),
                bare.is_some(),
                "{subject} {request:?}"
            );
        }
    }
}

#[test]
fn no_symmetry_is_ruled_out_wrongly() {
    let pieces = ["knight", "king", "wazir", "1,2+0,2"];
    let boards =
        rectangles(6).chain([(3, 10), (3, 12)]).flat_map(|size| pieces.map(|piece| (size, piece)));
    let mut ruled_out = 0;
    for ((rows, cols), piece) in
        boards.filter(|&((rows, cols), piece)| rows * cols <= 20 || piece == "knight")
    {
        let subject = Board::new(rows, cols).unwrap().with_piece(piece.parse().unwrap()).into();
        let ground = Ground::new(&subject).unwrap();
        let (graph, sites) = (ground.graph().unwrap(), ground.sites().collect::<Vec<_>>());
        for (map, closed) in
            symmetry::proper(&ground).iter().flat_map(|map| [(map, true), (map, false)])
        {
            let moved: Vec<_> =
                symmetry::image(&ground, map, &sites).iter().map(|&v| v as usize).collect();
            if !obstacle::may_have_symmetry(&graph, &moved, closed) {
                let demand = search::Demand { closed, symmetry: Some(moved), ..Default::default() };
                assert_eq!(
                    search::first(&graph, &demand, &never()).unwrap(),
                    None,
                    "{subject} {map:?}"
                );
                ruled_out += 1;
            }
        }
    }
    assert!(ruled_out > 100);
}

#[test]
fn finds_tours_between_far_ends_and_around_holes() {
    for (rows, cols, to) in
        [(60, 60, (59, 0)), (41, 41, (20, 20)), (6, 80, (2, 79)), (5, 60, (0, 59))]
    {
        let subject = rectangle(rows, cols);
        let ground = Ground::new(&subject).unwrap();
        let end = Some(ground.site(Cell::new(to.0, to.1)));
        assert!(exists(
            &ground,
            &Request { prefix: vec![0], end, ..Request::default() },
            Strategy::Auto
        ));
    }
    let courtyard = (10..20).flat_map(|row| (10..30).map(move |col| Cell::new(row, col)));
    let subject = Board::new(30, 40).unwrap().with_holes(courtyard).unwrap().into();
    let request = Request { closed: true, ..Request::default() };
    assert!(exists(&Ground::new(&subject).unwrap(), &request, Strategy::Auto));
}

/// The first of these squares on which Warnsdorff's rule, from a corner, misses a cell.
fn first_stuck(mut sides: std::ops::RangeInclusive<usize>) -> Option<usize> {
    sides.find(|&side| {
        let subject = rectangle(side, side);
        let path = warnsdorff::walk(&Ground::new(&subject).unwrap(), &Request::default(), &never());
        path.unwrap().len() < side * side
    })
}

#[test]
fn warnsdorffs_rule_tours_the_small_squares() {
    assert_eq!(first_stuck(5..=60), None);
}

#[test]
#[ignore = "slow: a few seconds"]
fn slow_warnsdorffs_rule_is_stuck_where_the_manual_says() {
    assert_eq!(first_stuck(5..=500), Some(289));
}
