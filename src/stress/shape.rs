//! Guesses an input's structure: its sequences, and the numbers that count them.

use std::ops::Range;

use super::document::{Document, Line, Place};

/// A line with more tokens than this is data, and no header.
pub const HEADER_WIDTH: usize = 6;
/// How many blocks after a header its numbers may count.
const REACH: usize = 4;

/// A sequence whose items can be taken out.
#[derive(Clone, Debug, PartialEq)]
pub enum Axis {
    /// Item i is the lines from `bounds[i]` to `bounds[i + 1]`.
    Records { bounds: Vec<usize> },
    /// Item i is token `from + i` of each line.
    Columns { lines: Range<usize>, from: usize },
    /// Item i is character i of each line.
    Characters { lines: Range<usize> },
}

/// Axes of one length that shrink together, and the number that follows their length.
#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    pub counter: Option<Place>,
    pub axes: Vec<Axis>,
    pub len: usize,
}

/// Which header token counts which kind of axis. It outlives edits, which places do not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    is_on_first_line: bool,
    token: usize,
    axis: std::mem::Discriminant<Axis>,
}

impl Axis {
    fn rows(lines: Range<usize>) -> Self {
        Self::Records { bounds: (lines.start..=lines.end).collect() }
    }

    fn len(&self, document: &Document) -> usize {
        match self {
            Self::Records { bounds } => bounds.len() - 1,
            Self::Columns { lines, from } => document.lines[lines.start].tokens.len() - from,
            Self::Characters { lines } => document.lines[lines.start].characters().unwrap_or(0),
        }
    }

    pub fn lines(&self) -> Range<usize> {
        match self {
            Self::Records { bounds } => bounds[0]..bounds[bounds.len() - 1],
            Self::Columns { lines, .. } | Self::Characters { lines } => lines.clone(),
        }
    }

    /// The axes of a block of lines that have equally many tokens.
    fn of_block(document: &Document, block: Range<usize>) -> Vec<Self> {
        let lines = &document.lines[block.clone()];
        let is_grid = lines[0].characters().is_some_and(|length| length > 1)
            && lines.iter().all(|line| line.characters() == lines[0].characters());
        let across = if is_grid {
            Self::Characters { lines: block.clone() }
        } else {
            Self::Columns { lines: block.clone(), from: 0 }
        };
        vec![Self::rows(block), across]
    }

    fn binding(&self, counter: Place) -> Binding {
        Binding {
            is_on_first_line: counter.0 == 0,
            token: counter.1,
            axis: std::mem::discriminant(self),
        }
    }
}

impl Dimension {
    fn new(document: &Document, counter: Option<Place>, axis: Axis) -> Self {
        Self { counter, len: axis.len(document), axes: vec![axis] }
    }

    pub fn bindings(&self) -> impl Iterator<Item = Binding> {
        self.axes.iter().filter_map(|axis| Some(axis.binding(self.counter?)))
    }

    /// `document` without the items in `range`, and with the count repaired.
    pub fn without(&self, document: &Document, range: Range<usize>) -> Document {
        let mut smaller = document.clone();
        if let Some(counter) = self.counter {
            smaller
                .set(counter, document.token(counter).number().unwrap_or(0) - range.len() as i128);
        }
        let mut gone = vec![false; document.lines.len()];
        for axis in &self.axes {
            let lines = smaller.lines[axis.lines()].iter_mut();
            match axis {
                Axis::Records { bounds } => gone[bounds[range.start]..bounds[range.end]].fill(true),
                Axis::Columns { from, .. } => {
                    lines.for_each(|line| line.remove_tokens(from + range.start..from + range.end))
                }
                Axis::Characters { .. } => {
                    lines.for_each(|line| line.tokens[0].text.replace_range(range.clone(), ""))
                }
            }
        }
        let mut gone = gone.into_iter();
        smaller.lines.retain(|_| gone.next() == Some(false));
        smaller
    }
}

fn allows(known: Option<&[Binding]>, binding: Binding) -> bool {
    known.is_none_or(|known| known.contains(&binding))
}

/// The positive numbers on a line that could be counts.
fn counts(document: &Document, at: usize) -> Vec<(Place, usize)> {
    let tokens = &document.lines[at].tokens;
    let count = |(index, token): (usize, &super::document::Token)| {
        Some(((at, index), usize::try_from(token.number()?).ok().filter(|n| *n > 0)?))
    };
    tokens.iter().enumerate().filter(|_| tokens.len() <= HEADER_WIDTH).filter_map(count).collect()
}

/// `3 10 20 30`: a list that starts with its own length.
fn self_counted(document: &Document, at: usize) -> Option<Dimension> {
    let tokens = &document.lines[at].tokens;
    let fits = tokens.first()?.number()? == tokens.len() as i128 - 1 && tokens.len() > 1;
    fits.then(|| {
        Dimension::new(document, Some((at, 0)), Axis::Columns { lines: at..at + 1, from: 1 })
    })
}

/// The axes of the blocks after line `at`, a list for each block.
fn axes_after(document: &Document, at: usize) -> Vec<Vec<Axis>> {
    let blocks = std::iter::successors(Some(document.block(at + 1)), |block| {
        Some(document.block(block.end))
    });
    blocks
        .take_while(|block| !block.is_empty())
        .take(REACH)
        .map(|block| Axis::of_block(document, block))
        .collect()
}

/// The one reading of line `at` as a header, and the line after what it describes.
fn read_header(
    document: &Document,
    at: usize,
    known: Option<&[Binding]>,
) -> (Vec<Dimension>, usize) {
    let counts = counts(document, at);
    let mut found = Vec::<Dimension>::new();
    let mut end = at + 1;
    for mut axes in axes_after(document, at) {
        let block = axes[0].lines();
        // Rows may run on into a next header that happens to be as wide.
        let is_counted = |axis: &Axis| counts.iter().any(|(_, n)| *n == axis.len(document));
        if let Some((_, n)) = counts
            .iter()
            .find(|(_, n)| (2..block.len()).contains(n) && at > 0 && !is_counted(&axes[0]))
        {
            axes = Axis::of_block(document, block.start..block.start + n);
        }
        let before = end;
        for axis in axes {
            let len = axis.len(document);
            let mut fitting = counts
                .iter()
                .filter(|(place, n)| *n == len && allows(known, axis.binding(*place)))
                .map(|(place, _)| Some(*place));
            let unused = fitting
                .clone()
                .find(|place| found.iter().all(|dimension| dimension.counter != *place));
            let shared = fitting
                .next()
                .and_then(|place| found.iter().position(|dimension| dimension.counter == place));
            let lines = axis.lines();
            match (unused, shared) {
                (Some(counter), _) => found.push(Dimension::new(document, counter, axis)),
                // A square, or a second list of the same length. With two items it is as likely chance.
                (None, Some(index)) if len > 2 || known.is_some() => found[index].axes.push(axis),
                _ => continue,
            }
            end = lines.end;
        }
        if end == before || (at > 0 && found.len() == counts.len()) {
            break;
        }
    }
    (found, end)
}

/// The first line counts test cases, and each of them has a header or a fixed number of lines.
fn test_cases(document: &Document, known: Option<&[Binding]>) -> Option<Vec<Dimension>> {
    let [(counter, count)] = counts(document, 0)[..] else { return None };
    let total = document.lines.len();
    if document.lines[0].tokens.len() != 1 || count >= total - 1 {
        return None;
    }
    let mut bounds = vec![1];
    let mut inner = Vec::new();
    while let Some(&at) = bounds.last().filter(|at| **at < total) {
        let (found, end) = read_header(document, at, known);
        inner.extend(found);
        bounds.push(end);
    }
    if bounds.len() != count + 1 {
        let size = (total - 1) / count;
        let repeats = |at: usize| {
            (document.lines[at].tokens.len() == 1) == (document.lines[at - size].tokens.len() == 1)
        };
        if count == 1 || size * count != total - 1 || !(1 + size..total).all(repeats) {
            return None;
        }
        (bounds, inner) = ((1..=total).step_by(size).collect(), Vec::new());
    }
    let records = Axis::Records { bounds };
    allows(known, records.binding(counter))
        .then(|| [vec![Dimension::new(document, Some(counter), records)], inner].concat())
}

/// The counted dimensions in the most plausible reading. With `known`, only bindings that the
/// original input showed are made: a small input has many coincidences.
pub fn evident(document: &Document, known: Option<&[Binding]>) -> Vec<Dimension> {
    if document.lines.is_empty() {
        return Vec::new();
    }
    let (first, end) = read_header(document, 0, known);
    // A count of 1 fits any single line, and so proves nothing.
    let describes_all =
        end == document.lines.len() && first.iter().any(|dimension| dimension.len > 1);
    if let Some(dimensions) = test_cases(document, known)
        && !describes_all
    {
        return dimensions;
    }
    let mut found = Vec::new();
    let mut at = 0;
    while at < document.lines.len() {
        let (dimensions, end) = read_header(document, at, known);
        let block = document.block(at);
        let own = self_counted(document, at).filter(|own| {
            dimensions.is_empty()
                && block.len() == 1
                && own.bindings().all(|binding| allows(known, binding))
        });
        // The lines of a uniform block are data, whatever numbers they hold.
        at = if dimensions.is_empty() && at > 0 { block.end } else { end };
        found.extend(dimensions.into_iter().chain(own));
    }
    found
}

/// The sequences of an input that no number counts. Narrow rows are records, whose fields stay,
/// unless `freely`.
pub fn uncounted(document: &Document, freely: bool) -> Vec<Dimension> {
    let total = document.lines.len();
    let is_blank = |at: &usize| document.lines[*at].tokens.is_empty();
    let breaks: Vec<_> = (0..total).filter(is_blank).chain([total]).collect();
    let mut axes =
        if breaks.len() > 1 { vec![Axis::Records { bounds: breaks.clone() }] } else { Vec::new() };
    if freely || breaks.len() == 1 {
        axes.push(Axis::rows(0..total));
    }
    let blocks =
        std::iter::successors(Some(document.block(0)), |block| Some(document.block(block.end)));
    for block in blocks.take_while(|block| !block.is_empty()) {
        let lines = &document.lines[block.clone()];
        let is_list = lines[0].tokens.len() > HEADER_WIDTH
            && lines.iter().all(|line| line.numbers().is_some());
        let is_text = |line: &Line| line.numbers().is_none() || line.characters() > Some(18);
        let across = Axis::of_block(document, block.clone()).pop();
        axes.extend(across.filter(|axis| {
            freely
                || if matches!(axis, Axis::Characters { .. }) {
                    lines.iter().any(is_text)
                } else {
                    is_list || total == 1
                }
        }));
        if freely && lines.len() > 1 {
            axes.extend(
                block
                    .filter(|at| document.lines[*at].tokens.len() > 1)
                    .take(64)
                    .map(|at| Axis::Columns { lines: at..at + 1, from: 0 }),
            );
        }
    }
    axes.into_iter().map(|axis| Dimension::new(document, None, axis)).collect()
}

/// Every reading of the first headers, for a validator to choose among.
pub fn conceivable(document: &Document) -> Vec<Dimension> {
    let mut found = evident(document, None);
    let is_header = |at: &usize| {
        *at < 2
            || document.lines[*at - 1].tokens.len() != document.lines[*at].tokens.len()
            || document.block(*at).len() == 1
    };
    for at in (0..document.lines.len()).filter(is_header).take(32) {
        found.extend(self_counted(document, at));
        let axes = axes_after(document, at).concat();
        for (place, n) in counts(document, at) {
            let matching: Vec<_> =
                axes.iter().filter(|axis| axis.len(document) == n).cloned().collect();
            // A tree has one edge fewer than its count, and rows may run on into something else.
            let rows =
                axes.iter().filter(|axis| matches!(axis, Axis::Records { .. })).map(Axis::lines);
            let starts = rows.flat_map(|lines| {
                [n, n - 1]
                    .into_iter()
                    .filter(move |n| (1..=lines.end - lines.start).contains(n))
                    .map(move |n| Axis::rows(lines.start..lines.start + n))
            });
            let alone = axes.iter().filter_map(|axis| match axis {
                Axis::Columns { lines, .. } if axis.len(document) == n => {
                    Some(Axis::Columns { lines: lines.start..lines.start + 1, from: 0 })
                }
                _ => None,
            });
            found.extend((matching.len() > 1).then(|| Dimension {
                counter: Some(place),
                axes: matching.clone(),
                len: n,
            }));
            found.extend(
                matching
                    .into_iter()
                    .chain(starts)
                    .chain(alone)
                    .map(|axis| Dimension::new(document, Some(place), axis)),
            );
        }
    }
    let mut distinct = Vec::new();
    for dimension in found {
        if !distinct.contains(&dimension) {
            distinct.push(dimension);
        }
    }
    distinct
}
