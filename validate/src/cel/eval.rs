//! Runs an expression, and counts its cost as the API server does.
//!
//! The `cel` crate's interpreter cannot report a cost, and knows nothing of sets, map lists and
//! escaped names. So the tree is walked here, and the crate supplies the functions it calls.

use super::{
    collections::Map,
    estimate::{LIST_COST, MAP_COST},
    expr::{Call, Entry, Expr, Kind, Macro, MacroKind, Selection},
    functions, meter,
    value::{Failure, Outcome, Value},
};

/// The most that one run of one expression may cost.
pub(super) const CALL_BUDGET: u64 = 1_000_000;

pub(super) struct Evaluator<'a> {
    /// One that has no valid value is an error only if the expression reads it.
    variables: Vec<Outcome<Value<'a>>>,
    pub cost: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(variables: Vec<Outcome<Value<'a>>>) -> Self {
        Self { variables, cost: 0 }
    }

    pub fn evaluate(&mut self, expr: &'a Expr) -> Outcome<Value<'a>> {
        match &expr.kind {
            Kind::Literal(value) | Kind::TypeName(value) => Ok(value.by_ref()),
            Kind::Variable(index) => {
                self.charge(1)?;
                self.variables[*index].clone()
            }
            Kind::Select(operand, field, selection) => {
                let operand = self.evaluate(operand)?;
                self.charge(u64::from(*selection != Selection::Presence))?;
                functions::select(&operand, &field.as_str().into(), *selection)
            }
            Kind::List(items) => {
                self.charge(if expr.is_constant() { 0 } else { LIST_COST })?;
                items
                    .iter()
                    .filter_map(|item| self.entry(item).transpose())
                    .collect()
            }
            Kind::Map(entries) => {
                self.charge(if expr.is_constant() { 0 } else { MAP_COST })?;
                let mut values = Vec::new();
                for (key, entry) in entries {
                    let key = self.evaluate(key)?;
                    values.extend(self.entry(entry)?.map(|value| (key, value)));
                }
                Ok(Value::Map(Map::built(values, true)?))
            }
            Kind::Call(call) => self.call(call, expr.is_constant()),
            Kind::Macro(it) => {
                let outer = self.variables.len();
                let result = self.macro_call(it, outer);
                self.variables.truncate(outer);
                result
            }
        }
    }

    fn charge(&mut self, cost: u64) -> Outcome<()> {
        self.cost = self.cost.saturating_add(cost);
        if self.cost > CALL_BUDGET {
            Err(Failure::OverBudget)
        } else {
            Ok(())
        }
    }

    fn test(&mut self, expr: &'a Expr) -> Outcome<bool> {
        self.evaluate(expr)?.as_bool()
    }

    fn entry(&mut self, entry: &'a Entry) -> Outcome<Option<Value<'a>>> {
        Ok(match self.evaluate(&entry.value)? {
            Value::Optional(value) if entry.is_optional => value.as_deref().cloned(),
            value => Some(value),
        })
    }

    fn call(&mut self, call: &'a Call, is_constant: bool) -> Outcome<Value<'a>> {
        match (call.name, call.arguments.as_slice()) {
            ("_&&_", operands) => any_is(false, operands.iter().map(|it| self.test(it))),
            ("_||_", operands) => any_is(true, operands.iter().map(|it| self.test(it))),
            ("_?_:_", [condition, yes, no]) => {
                let branch = if self.test(condition)? { yes } else { no };
                self.evaluate(branch)
            }
            ("or" | "orValue", [first, second]) => match self.evaluate(first)? {
                Value::Optional(Some(value)) if call.name == "orValue" => Ok((*value).clone()),
                Value::Optional(None) => self.evaluate(second),
                value => Ok(value),
            },
            (_, arguments) => {
                // No function has more than four arguments, and this saves an allocation.
                let mut values = [const { Value::Null }; 4];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = self.evaluate(argument)?;
                }
                let values = &values[..arguments.len()];
                self.charge(if is_constant {
                    0
                } else {
                    meter::cost(call, values)
                })?;
                functions::call(call, values)
            }
        }
    }

    /// The macro's variables go after the first `outer` ones.
    fn macro_call(&mut self, it: &'a Macro, outer: usize) -> Outcome<Value<'a>> {
        let range = self.evaluate(&it.range)?;
        let entries: Box<dyn Iterator<Item = Outcome<(Value<'a>, Value<'a>)>>> =
            match (&range, it.kind) {
                (Value::Optional(None), _) => return Ok(range.clone()),
                (Value::Optional(Some(value)), kind) => {
                    self.variables.push(Ok((**value).clone()));
                    let result = self.evaluate(&it.body)?;
                    return Ok(if kind == MacroKind::OptMap {
                        Value::optional(Some(result))
                    } else {
                        result
                    });
                }
                (Value::List(list), _) => Box::new(
                    (0..)
                        .zip(list.iter())
                        .map(|(index, item)| Ok((Value::Int(index), item?))),
                ),
                (Value::Map(map), _) => Box::new(map.entries()?.into_iter().map(Ok)),
                _ => return Err(format!("cannot iterate over `{}`", range.type_name()).into()),
            };
        let (once, each) = it.kind.overhead();
        self.charge(once)?;
        let binds_key = it.has_two_variables || matches!(range, Value::Map(_));
        let binds_value = it.has_two_variables || !binds_key;
        // The first variable and the body's value, for each entry that passes the filter.
        let step = |entry: Outcome<(Value<'a>, Value<'a>)>| {
            let (key, value) = entry?;
            self.variables.truncate(outer);
            self.variables.extend(binds_key.then_some(Ok(key)));
            self.variables.extend(binds_value.then_some(Ok(value)));
            if let Some(filter) = &it.filter
                && !self.test(filter)?
            {
                return Ok(None);
            }
            let result = self.evaluate(&it.body);
            let is_skipped =
                it.kind == MacroKind::ExistsOne && matches!(result, Ok(Value::Bool(false)));
            self.charge(if is_skipped { 0 } else { each })?;
            Ok(Some((self.variables.swap_remove(outer)?, result?)))
        };
        let results = entries.map(step).filter_map(Outcome::transpose);
        match it.kind {
            MacroKind::All => any_is(false, results.map(|it| it?.1.as_bool())),
            MacroKind::Exists => any_is(true, results.map(|it| it?.1.as_bool())),
            MacroKind::ExistsOne => {
                let count: Outcome<u64> = results.map(|it| it?.1.as_bool().map(u64::from)).sum();
                Ok((count? == 1).into())
            }
            MacroKind::TransformList => results.map(|it| Ok(it?.1)).collect(),
            MacroKind::TransformMap => Ok(Value::Map(Map::built(
                results.collect::<Outcome<_>>()?,
                false,
            )?)),
            MacroKind::TransformMapEntry => {
                let mut entries = Vec::new();
                for result in results {
                    let Value::Map(map) = result?.1 else {
                        return Err("`transformMapEntry` must give a map for each entry".into());
                    };
                    entries.extend(map.entries()?);
                }
                Ok(Value::Map(Map::built(entries, false)?))
            }
            MacroKind::SortBy => {
                let pairs: Vec<_> = results.collect::<Outcome<_>>()?;
                self.charge(meter::sort(
                    pairs.len() as u64,
                    pairs.first().map(|(_, key)| key),
                ))?;
                functions::sort(pairs)
            }
            MacroKind::OptMap | MacroKind::OptFlatMap => Err("expected an optional".into()),
        }
    }
}

/// `decisive` if any operand is, even after an error; else the first error; else its opposite.
fn any_is(
    decisive: bool,
    operands: impl Iterator<Item = Outcome<bool>>,
) -> Outcome<Value<'static>> {
    let mut result = Ok(!decisive);
    for operand in operands {
        match operand {
            Ok(value) if value == decisive => return Ok(decisive.into()),
            Err(Failure::OverBudget) => return Err(Failure::OverBudget),
            _ => result = result.and(operand),
        }
    }
    result.map(Value::Bool)
}
