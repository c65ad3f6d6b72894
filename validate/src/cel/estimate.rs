//! The worst-case cost of an expression, as the API server estimates it.
//!
//! The aim is the server's number and not a good one, so its oddities are kept. Each is marked.

use std::ops::Range;

use super::{
    expr::{Call, Expr, Kind, Macro, MacroKind, Selection},
    library::{Cost, Overload},
    path::{Path, Paths, Step},
    shape::{Limit, Shape},
    types::{Generic, Type},
    value::Value,
};
use crate::Release;

/// The size of a value that the server knows nothing about.
const UNKNOWN: u64 = u64::MAX;
pub(super) const LIST_COST: u64 = 10;
pub(super) const MAP_COST: u64 = 30;

/// The cost of reading a text of this length once.
pub(super) fn scan(length: u64) -> u64 {
    scaled(length, 0.1)
}

/// Rounds up, and saturates. Floating point matters: the server's 30 × 0.1 rounds up to 4.
pub(super) fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// The cost of a call that builds a list.
pub(super) fn build_list(size: u64, factor: f64) -> u64 {
    scaled(size, factor).saturating_add(LIST_COST + 1)
}

/// The cost of sorting, for each pair of items.
pub(super) fn sort_factor(is_text: bool) -> f64 {
    if is_text { 2.1 } else { 2.0 }
}

/// What is known about one part of an expression.
#[derive(Clone, Copy, Default)]
struct Estimate {
    cost: u64,
    /// The most characters, bytes or items that the value has, if that follows from the expression.
    size: Option<u64>,
    /// The same for each item of a list or map that the expression builds.
    item_size: Option<u64>,
    /// Otherwise the size is looked up in the schema, by this path.
    path: Path,
}

pub(super) struct Estimator<'a, 'b> {
    root: &'a Shape,
    release: Release,
    /// The value to assume for a limit of the schema.
    limits: &'b mut dyn FnMut(&'a Limit) -> Option<u64>,
    paths: Paths<'a>,
    /// For each variable of a macro, the path of its range and the step from there.
    variables: Vec<(Path, Option<Step<'a>>)>,
    /// The last value of unknown size that made a cost unlimited.
    pub unknown_size: Option<Range<usize>>,
}

impl<'a, 'b> Estimator<'a, 'b> {
    pub fn new(
        root: &'a Shape,
        release: Release,
        limits: &'b mut dyn FnMut(&'a Limit) -> Option<u64>,
    ) -> Self {
        Self {
            root,
            release,
            limits,
            paths: Paths::default(),
            variables: Vec::new(),
            unknown_size: None,
        }
    }

    pub fn cost(&mut self, expr: &'a Expr) -> u64 {
        self.estimate(expr).cost
    }

    /// Kubernetes 1.33 brought a rewritten estimator, which follows sizes through more operations.
    fn is_rewritten(&self) -> bool {
        self.release >= Release::v1(33)
    }

    fn estimate(&mut self, expr: &'a Expr) -> Estimate {
        let mut own = Estimate::default();
        match &expr.kind {
            Kind::Literal(value) => own.size = Some(value.size()),
            Kind::Variable(index) if *index >= 2 => {
                let (path, step) = self.variables[index - 2];
                own.path = step.map_or(path, |step| self.paths.append(path, step));
                own.cost = 1;
            }
            // Oddity: the name of a type is taken for `self`, and gets its size.
            Kind::Variable(_) | Kind::TypeName(_) => (own.cost, own.path) = (1, self.paths.root()),
            Kind::Select(operand, field, selection) => {
                let inner = self.estimate(operand);
                let is_free = match selection {
                    Selection::Presence => true,
                    Selection::Optional => false,
                    Selection::Field => {
                        own.path = self.paths.append(inner.path, Step::Field(field));
                        !matches!(
                            operand.type_,
                            Type::Object(_) | Type::Generic(Generic::Map, _)
                        )
                    }
                };
                own.cost = inner.cost.saturating_add(u64::from(!is_free));
            }
            Kind::List(items) => {
                own = self.collection(LIST_COST, items.iter().map(|item| &item.value));
            }
            Kind::Map(entries) => {
                let keys = self.collection(MAP_COST, entries.iter().map(|(key, _)| key));
                own = self.collection(keys.cost, entries.iter().map(|(_, entry)| &entry.value));
            }
            Kind::Call(call) => own = self.call(call),
            Kind::Macro(it) if matches!(it.kind, MacroKind::OptMap | MacroKind::OptFlatMap) => {
                own.cost = self.optional_macro(it);
            }
            Kind::Macro(it) => own = self.loop_macro(it),
        }
        own
    }

    /// The size of a value, or `UNKNOWN`.
    fn size(&mut self, expr: &Expr, estimate: &Estimate) -> u64 {
        let mut type_ = &expr.type_;
        while self.is_rewritten()
            && let Some(inside) = type_.inside(Generic::Optional)
        {
            type_ = inside;
        }
        let is_scalar = matches!(
            type_,
            Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp
        );
        let known = estimate.size.or_else(|| self.size_at(estimate.path, None));
        known.unwrap_or(if is_scalar { 1 } else { UNKNOWN })
    }

    fn size_at(&mut self, path: Path, then: Option<Step<'a>>) -> Option<u64> {
        let mut shape = self.root;
        let mut steps = self
            .paths
            .steps_from_root(path)?
            .iter()
            .chain(&then)
            .peekable();
        while let Some(step) = steps.next() {
            shape = match step {
                // Oddity: the keys of a map count as empty.
                Step::Keys if shape.is_map() && steps.peek().is_none() => return Some(0),
                Step::Items => shape.items()?,
                Step::Field(identifier) => shape.escaped_field(identifier)?,
                _ => return None,
            };
        }
        Some(shape.max_size(self.limits))
    }

    fn collection(&mut self, mut cost: u64, entries: impl Iterator<Item = &'a Expr>) -> Estimate {
        let (mut count, mut item_size) = (0, 0);
        for entry in entries {
            let estimate = self.estimate(entry);
            cost = cost.saturating_add(estimate.cost);
            item_size = item_size.max(self.size(entry, &estimate));
            count += 1;
        }
        Estimate {
            cost,
            size: Some(count),
            item_size: Some(item_size),
            path: Path::default(),
        }
    }

    fn call(&mut self, call: &'a Call) -> Estimate {
        let mut arguments = vec![Estimate::default(); call.arguments.len()];
        let mut sizes = vec![0; arguments.len()];
        // The order, receiver last, and the moment at which a size is read matter: see `Paths`.
        let receivers = usize::from(call.is_method);
        for index in (receivers..arguments.len()).chain(0..receivers) {
            arguments[index] = self.estimate(&call.arguments[index]);
            sizes[index] = self.size(&call.arguments[index], &arguments[index]);
        }
        if !self.is_rewritten() {
            for (index, argument) in call.arguments.iter().enumerate() {
                sizes[index] = self.size(argument, &arguments[index]);
            }
        }
        let mut own = Estimate::default();
        for overload in &call.overloads {
            let (cost, size) = self.price(overload, call, &arguments, &sizes);
            (own.cost, own.size) = (own.cost.max(cost), own.size.max(size));
            match overload.cost {
                Cost::ListIndex | Cost::MapIndex => {
                    own.path = self.paths.append(arguments[0].path, Step::Items);
                    own.size = arguments[0].item_size.filter(|_| self.is_rewritten());
                }
                Cost::Cast => own.item_size = arguments[0].item_size,
                Cost::Conditional | Cost::ListConcatenation => {
                    let [.., left, right] = arguments[..] else {
                        continue;
                    };
                    own.item_size = left.item_size.zip(right.item_size).map(|(a, b)| a.max(b));
                }
                _ => {}
            }
        }
        if let Some(index) = sizes.iter().position(|size| *size == UNKNOWN) {
            self.note_unknown_size(&call.arguments[index], own.cost);
        }
        let operands = match arguments[..] {
            [condition, yes, no] if call.overloads[0].cost == Cost::Conditional => {
                condition.cost.saturating_add(yes.cost.max(no.cost))
            }
            _ => arguments
                .iter()
                .fold(0, |sum, it| it.cost.saturating_add(sum)),
        };
        own.cost = own.cost.saturating_add(operands);
        own
    }

    fn note_unknown_size(&mut self, value: &Expr, cost: u64) {
        if cost >= scan(UNKNOWN) {
            self.unknown_size.get_or_insert_with(|| value.span.clone());
        }
    }

    /// The cost of the call itself, and the size of its result if the server derives one.
    fn price(
        &mut self,
        overload: &Overload,
        call: &Call,
        arguments: &[Estimate],
        sizes: &[u64],
    ) -> (u64, Option<u64>) {
        let [first, second, third] = [0, 1, 2].map(|index| sizes.get(index).copied().unwrap_or(0));
        let literal = |index: usize| call.arguments.get(index).and_then(Expr::as_literal);
        let integer = |index: usize| match literal(index) {
            Some(Value::Int(integer)) => Some(*integer),
            _ => None,
        };
        let count = |index: usize| integer(index).map(|it| it.max(0) as u64);
        let is_text = |type_: &Type| matches!(type_, Type::String | Type::Bytes);
        let list = |size: u64, factor: f64| (build_list(size, factor), Some(size));
        let (release, is_rewritten) = (self.release, self.is_rewritten());
        let mut item_size = || {
            self.size_at(arguments[0].path, Some(Step::Items))
                .unwrap_or(UNKNOWN)
        };
        let item_type = call
            .arguments
            .first()
            .and_then(|it| it.type_.inside(Generic::List));
        match overload.cost {
            Cost::Constant | Cost::ListIndex | Cost::MapIndex => (1, None),
            Cost::Logic => (0, None),
            Cost::Conditional => (0, Some(second.max(third))),
            Cost::Cast => (1, Some(first).filter(|_| is_rewritten)),
            Cost::Equality => match [&call.arguments[0].type_, &call.arguments[1].type_] {
                [Type::Library(name), Type::Library(_)] if release >= Release::v1(32) => {
                    match *name {
                        "Format" => (scan(64), None),
                        "URL" if second != UNKNOWN => (scan(second), None),
                        _ => (1, None),
                    }
                }
                _ => (scan(first.min(second)), None),
            },
            Cost::Comparison => (scan(first.min(second)), None),
            Cost::Concatenation => (
                scan(first.saturating_add(second)),
                Some(first.saturating_add(second)),
            ),
            Cost::ListConcatenation => (1, Some(first.saturating_add(second))),
            Cost::ListSearch => (scaled(second, 1.0), None),
            // Quantities were priced, and the size of a URL was followed, only later.
            Cost::Scan(_) if release < Release::v1(30) => (1, None),
            Cost::Rewrite(_) if call.name == "url" && release < Release::v1(32) => {
                (scan(first), None)
            }
            Cost::Scan(times) => (scaled(first, 0.1 * f64::from(times)), None),
            Cost::Rewrite(growth) => (scan(first), Some(first.saturating_mul(growth.into()))),
            Cost::Quote => (scan(first), Some(first.saturating_mul(2).saturating_add(2))),
            Cost::Affix => (scan(second), None),
            Cost::Contains => (scan(first).saturating_mul(scan(second)), None),
            Cost::Regex => {
                let cost = scan(first.saturating_add(1)).saturating_mul(scaled(second, 0.25));
                (cost, Some(first).filter(|_| overload.result != Type::Bool))
            }
            Cost::Replace => {
                let size = match literal(1).map_or(0, Value::size) {
                    0 => first
                        .saturating_add(1)
                        .saturating_mul(third)
                        .saturating_add(first),
                    replaced if third <= replaced => first,
                    replaced => first.div_ceil(replaced).saturating_mul(third),
                };
                (scaled(first, 0.2), Some(size))
            }
            // Oddity: a negative limit, which means none, wraps around to a huge one.
            Cost::Split => (
                scaled(first, 0.2),
                Some(integer(2).map_or(first, |it| it as u64)),
            ),
            Cost::Join => {
                let items = item_type.map_or(0, |_| first.saturating_mul(item_size()));
                let size = items.saturating_add(second.saturating_mul(first.saturating_sub(1)));
                (scan(size), Some(size))
            }
            Cost::Traversal => match item_type {
                Some(item) if is_text(item) => (first.saturating_mul(scan(item_size()) + 1), None),
                None if call.name != "includes" => (scan(first), None),
                _ => (first, None),
            },
            Cost::Network(steps) if is_text(&overload.parameters[1]) => {
                (scan(second) + u64::from(steps), None)
            }
            Cost::Network(steps) => (steps.into(), None),
            Cost::NamedFormat => (scaled(scan(second), 32.0), None),
            Cost::Sets(times) => (
                scaled(first.saturating_mul(second), times.into()).saturating_add(1),
                None,
            ),
            Cost::Slice => list(
                count(2)
                    .unwrap_or(first)
                    .wrapping_sub(count(1).unwrap_or(0)),
                1.0,
            ),
            Cost::Range => list(count(0).unwrap_or(UNKNOWN), 1.0),
            Cost::Copy => list(first, 1.0),
            Cost::Flatten if sizes.len() == 1 => list(first, 1.0),
            Cost::Flatten => list(first, count(1).unwrap_or(UNKNOWN) as f64),
            // Oddity: the result is said to have as many items as there are pairs.
            Cost::Distinct => list(first.saturating_mul(first), 2.0),
            Cost::Sort => {
                let has_texts = overload.result.inside(Generic::List).is_some_and(is_text);
                list(first.saturating_mul(first), sort_factor(has_texts))
            }
        }
    }

    /// The server rewrites `x.optMap(v, body)` to a test of `x` and a second read of it.
    fn optional_macro(&mut self, it: &'a Macro) -> u64 {
        let range = self.cost(&it.range);
        let path = if self.is_rewritten() {
            Path::default()
        } else {
            self.paths.root()
        };
        self.variables.push((path, None));
        let body = self.cost(&it.body);
        self.variables.pop();
        let overhead = LIST_COST + 2 + u64::from(it.kind == MacroKind::OptMap);
        range
            .saturating_mul(2)
            .saturating_add(body)
            .saturating_add(overhead)
    }

    fn loop_macro(&mut self, it: &'a Macro) -> Estimate {
        let range = self.estimate(&it.range);
        let is_list = it.range.type_.inside(Generic::List).is_some();
        let steps = match (it.has_two_variables, is_list) {
            (false, true) => &[Step::Items][..],
            (false, false) => &[Step::Keys],
            (true, true) => &[Step::Indices, Step::Items],
            (true, false) => &[Step::Keys, Step::Items],
        };
        let outer = self.variables.len();
        for &step in steps {
            let variable = match it.range.type_ {
                _ if self.is_rewritten() => (self.paths.append(range.path, step), None),
                Type::Dyn => (Path::default(), None),
                _ => (range.path, Some(step)),
            };
            self.variables.push(variable);
        }
        let filter = it.filter.as_ref().map_or(0, |filter| self.cost(filter));
        let body = self.estimate(&it.body);
        let body_size = self.size(&it.body, &body);
        self.variables.truncate(outer);

        let count = self.size(&it.range, &range);
        let (once, each) = it.kind.overhead();
        let loop_cost = count.saturating_mul(filter.saturating_add(body.cost).saturating_add(each));
        if count == UNKNOWN {
            self.note_unknown_size(&it.range, loop_cost);
        }
        let mut own = Estimate {
            cost: range.cost.saturating_add(loop_cost).saturating_add(once),
            size: Some(count).filter(|_| self.release >= Release::v1(30)),
            ..Estimate::default()
        };
        match it.kind {
            MacroKind::All | MacroKind::Exists | MacroKind::ExistsOne if self.is_rewritten() => {
                own.size = Some(1)
            }
            MacroKind::TransformList => own.item_size = Some(body_size),
            MacroKind::SortBy => {
                let pairs = count.saturating_mul(count);
                let has_texts = matches!(it.body.type_, Type::String | Type::Bytes | Type::Dyn);
                own.cost = own
                    .cost
                    .saturating_add(build_list(pairs, sort_factor(has_texts)));
                own.size = Some(pairs);
            }
            _ => {}
        }
        own
    }
}

impl MacroKind {
    /// What a loop costs besides its range and body: once, and for each item. The server turns it
    /// into reads and updates of a hidden variable, and charges for those.
    pub fn overhead(self) -> (u64, u64) {
        match self {
            Self::All => (1, 3),
            Self::Exists => (1, 4),
            Self::ExistsOne => (2, 2),
            Self::TransformList => (LIST_COST + 1, LIST_COST + 2),
            Self::TransformMap => (MAP_COST + 1, 3),
            Self::TransformMapEntry => (MAP_COST + 1, 2),
            Self::SortBy => (2 * LIST_COST + 3, LIST_COST + 2),
            Self::OptMap | Self::OptFlatMap => (0, 0),
        }
    }
}
