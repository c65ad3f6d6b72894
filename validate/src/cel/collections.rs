//! CEL's lists and maps, over the object's JSON or built by the rule.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use serde_json::Value as Json;

use super::{
    escape::unescape,
    shape::{Pairing, Shape},
    value::{Outcome, Value},
};

#[derive(Clone, Debug)]
pub(super) struct List<'a> {
    items: Items<'a>,
    /// Sets and map lists ignore order in `==`, and merge in `+`.
    pairing: &'a Pairing,
}

#[derive(Clone, Debug)]
enum Items<'a> {
    Json(&'a [Json], &'a Shape),
    Built(Arc<[Value<'a>]>),
}

impl<'a> List<'a> {
    pub fn json(items: &'a [Json], shape: &'a Shape, pairing: &'a Pairing) -> Self {
        Self {
            items: Items::Json(items, shape),
            pairing,
        }
    }

    pub fn built(items: Vec<Value<'a>>) -> Self {
        Self {
            items: Items::Built(items.into()),
            pairing: &Pairing::Position,
        }
    }

    pub fn len(&self) -> usize {
        match &self.items {
            Items::Json(items, _) => items.len(),
            Items::Built(items) => items.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<Outcome<Value<'a>>> {
        match &self.items {
            Items::Json(items, shape) => Some(Value::from_json(items.get(index)?, shape)),
            Items::Built(items) => items.get(index).cloned().map(Ok),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Outcome<Value<'a>>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    pub fn to_vec(&self) -> Outcome<Vec<Value<'a>>> {
        self.iter().collect()
    }

    /// The first of `indices` at which the list has this item.
    pub fn find(
        &self,
        item: &Value<'a>,
        indices: impl Iterator<Item = usize>,
    ) -> Outcome<Option<usize>> {
        for index in indices {
            if let Some(own) = self.get(index)
                && own?.equals(item)?
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    pub fn contains(&self, item: &Value<'a>) -> Outcome<bool> {
        Ok(self.find(item, 0..self.len())?.is_some())
    }

    pub fn equals(&self, other: &Self) -> Outcome<bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        let positions = self.positions()?;
        for (index, item) in other.iter().enumerate() {
            let item = item?;
            let index = match self.identity(&item) {
                Some(identity) => positions.get(&identity).copied(),
                None => Some(index),
            };
            if self.find(&item, index.into_iter())?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn concatenate(&self, other: &Self) -> Outcome<Self> {
        let (mut items, mut positions) = (self.to_vec()?, self.positions()?);
        for item in other.iter() {
            let item = item?;
            match self
                .identity(&item)
                .map(|it| *positions.entry(it).or_insert(items.len()))
            {
                Some(index) if index < items.len() => items[index] = item,
                _ => items.push(item),
            }
        }
        Ok(Self {
            pairing: self.pairing,
            ..Self::built(items)
        })
    }

    fn positions(&self) -> Outcome<BTreeMap<Vec<Option<Key<'a>>>, usize>> {
        let mut positions = BTreeMap::new();
        if !matches!(self.pairing, Pairing::Position) {
            for (index, item) in self.iter().enumerate() {
                positions.extend(self.identity(&item?).map(|identity| (identity, index)));
            }
        }
        Ok(positions)
    }

    /// What tells an item of a set or a map list from the others.
    fn identity(&self, item: &Value<'a>) -> Option<Vec<Option<Key<'a>>>> {
        match (self.pairing, item) {
            (Pairing::Value, _) => Some(vec![Some(Key::of(item)?)]),
            (Pairing::Keys(names), Value::Map(map)) => Some(
                names
                    .iter()
                    .map(|name| Key::of(&map.member(name)?.ok()?))
                    .collect(),
            ),
            _ => None,
        }
    }
}

/// A scalar in a form that can be ordered. Equal numbers of different types are one key.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Key<'a> {
    Bool(bool),
    Whole(i128),
    Fraction(u64),
    String(Cow<'a, str>),
}

impl<'a> Key<'a> {
    fn of(value: &Value<'a>) -> Option<Self> {
        Some(match value {
            Value::Bool(it) => Self::Bool(*it),
            Value::Int(it) => Self::Whole((*it).into()),
            Value::Uint(it) => Self::Whole((*it).into()),
            Value::Double(it) if it.fract() == 0.0 => Self::Whole(*it as i128),
            Value::Double(it) => Self::Fraction(it.to_bits()),
            Value::String(it) => Self::String(it.clone()),
            _ => return None,
        })
    }
}

/// A map, or an object: a running rule does not tell them apart.
#[derive(Clone, Debug)]
pub(super) enum Map<'a> {
    Json(&'a serde_json::Map<String, Json>, &'a Shape),
    Built(Arc<BTreeMap<Key<'a>, (Value<'a>, Value<'a>)>>),
}

impl<'a> Map<'a> {
    /// A repeated key is an error unless `may_repeat`, and then the last wins.
    pub fn built(entries: Vec<(Value<'a>, Value<'a>)>, may_repeat: bool) -> Outcome<Self> {
        let mut map = BTreeMap::new();
        for (key, value) in entries {
            let ordered = Key::of(&key).ok_or("the key of a map must be a scalar")?;
            if map.insert(ordered, (key, value)).is_some() && !may_repeat {
                return Err("a key is inserted twice".into());
            }
        }
        Ok(Self::Built(Arc::new(map)))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Json(members, _) => members.len(),
            Self::Built(entries) => entries.len(),
        }
    }

    pub fn get(&self, key: &Value<'a>) -> Option<Outcome<Value<'a>>> {
        match (self, key) {
            (Self::Json(_, shape), Value::String(key)) if shape.is_map() => self.member(key),
            (Self::Json(..), Value::String(identifier)) => self.member(&unescape(identifier)),
            (Self::Json(..), _) => None,
            (Self::Built(entries), _) => Some(Ok(entries.get(&Key::of(key)?)?.1.clone())),
        }
    }

    /// The member with this name in JSON. A field that is null counts as absent.
    fn member(&self, name: &str) -> Option<Outcome<Value<'a>>> {
        let Self::Json(members, shape) = self else {
            return self.get(&name.to_owned().into());
        };
        let json = members
            .get(name)
            .filter(|it| shape.is_map() || !it.is_null())?;
        Some(Value::from_json(
            json,
            shape.items().or_else(|| shape.field(name))?,
        ))
    }

    pub fn entries(&self) -> Outcome<Vec<(Value<'a>, Value<'a>)>> {
        match self {
            Self::Json(members, _) => {
                let entry = |name: &'a str| Some(self.member(name)?.map(|it| (name.into(), it)));
                members.keys().filter_map(|name| entry(name)).collect()
            }
            Self::Built(entries) => Ok(entries.values().cloned().collect()),
        }
    }

    pub fn equals(&self, other: &Self) -> Outcome<bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        let (Self::Json(members, _), Self::Json(others, _)) = (self, other) else {
            for (key, value) in self.entries()? {
                match other.get(&key).transpose()? {
                    Some(other) if value.equals(&other)? => {}
                    _ => return Ok(false),
                }
            }
            return Ok(true);
        };
        for (name, json) in *members {
            let is_equal = match (self.member(name), other.member(name)) {
                (Some(left), Some(right)) => left?.equals(&right?)?,
                // CEL cannot read a preserved field, but `==` compares it if both objects have it.
                (None, None) => others.get(name).is_none_or(|other| other == json),
                _ => false,
            };
            if !is_equal {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
