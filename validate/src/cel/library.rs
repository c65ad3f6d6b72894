//! The functions that a rule may call: their signatures, first release and kind of cost.
//!
//! A server compiles new rules with the libraries of the release before it, so that a cluster can
//! be rolled back. The releases here are the first whose server *accepts* the function, which is
//! one later than Kubernetes' documentation says. Functions for admission policies only
//! (`authorizer`) are left out, as no rule can reach them.

use std::{collections::HashMap, sync::LazyLock};

use super::types::{Generic, Type};
use crate::Release;

/// What a call costs. `estimate` prices it on the largest possible arguments, `meter` on real ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cost {
    Constant,
    /// `&&` and `||`, which cost only their operands.
    Logic,
    Conditional,
    /// One step, and the result keeps the argument's size.
    Cast,
    Equality,
    /// Reads both texts, up to the end of the shorter.
    Comparison,
    Concatenation,
    ListConcatenation,
    ListSearch,
    ListIndex,
    MapIndex,
    /// Reads the text this many times.
    Scan(u8),
    /// Reads the text once, and gives one that is at most this many times as long.
    Rewrite(u8),
    Quote,
    Affix,
    Contains,
    Regex,
    Replace,
    Split,
    Join,
    /// Reads each item of a list, or a whole text.
    Traversal,
    /// This many steps on addresses, and a scan of the argument if it is text.
    Network(u8),
    NamedFormat,
    /// Compares each item of one list with each of the other, this many times.
    Sets(u8),
    Slice,
    Range,
    Copy,
    Flatten,
    Distinct,
    Sort,
}

/// One signature of a function.
#[derive(Debug)]
pub(super) struct Overload {
    pub name: &'static str,
    /// Called as `first.name(rest)`.
    pub is_method: bool,
    /// With the receiver first. `Variable(0)` and `Variable(1)` are the type parameters.
    pub parameters: Vec<Type>,
    pub result: Type,
    pub cost: Cost,
    pub since: Release,
}

/// Every overload of a name, in any release.
pub(super) fn overloads(name: &str) -> &'static [Overload] {
    FUNCTIONS.get(name).map_or(&[], Vec::as_slice)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.keys().copied()
}

/// The types that `<`, `min` and `sort` take.
const ORDERED: &str = "int uint double bool duration timestamp string bytes";

/// A line is `names: parameters -> result`. A leading dot makes a name a method of the first
/// parameter. `A` and `B` are type parameters, and `for T in ...` repeats a line for each type.
#[rustfmt::skip]
const TABLE: &[(u32, Cost, &str)] = {
    use Cost::*;
    &[
        // Operators.
        (29, Logic, "_&&_ _||_: bool, bool -> bool"),
        (29, Conditional, "_?_:_: bool, A, A -> A"),
        (29, Constant, "!_: bool -> bool"),
        (29, Constant, "-_: T -> T for T in int double"),
        (29, Equality, "_==_: A, A -> bool"),
        (29, Comparison, "_!=_: A, A -> bool"),
        (29, Constant, "_<_ _<=_ _>_ _>=_: T, T -> bool for T in bool timestamp duration"),
        (29, Constant, "_<_ _<=_ _>_ _>=_: int, T -> bool for T in int uint double"),
        (29, Constant, "_<_ _<=_ _>_ _>=_: uint, T -> bool for T in int uint double"),
        (29, Constant, "_<_ _<=_ _>_ _>=_: double, T -> bool for T in int uint double"),
        (29, Comparison, "_<_ _<=_ _>_ _>=_: T, T -> bool for T in string bytes"),
        (29, Concatenation, "_+_: T, T -> T for T in bytes string"),
        (29, ListConcatenation, "_+_: list(A), list(A) -> list(A)"),
        (29, Constant, "_+_ _-_ _*_ _/_: T, T -> T for T in int uint double"),
        (29, Constant, "_%_: T, T -> T for T in int uint"),
        (29, Constant, "_+_ _-_: T, duration -> T for T in duration timestamp"),
        (29, Constant, "_+_: duration, timestamp -> timestamp"),
        (29, Constant, "_-_: timestamp, timestamp -> duration"),
        (29, ListSearch, "@in: A, list(A) -> bool"),
        (29, Constant, "@in: A, map(A,B) -> bool"),
        (29, ListIndex, "_[_]: list(A), int -> A"),
        (29, MapIndex, "_[_]: map(A,B), A -> B"),
        (29, Constant, "_[?_]: list(A), int -> optional(A)"),
        (29, Constant, "_[?_]: map(A,B), A -> optional(B)"),
        (29, Constant, "_[_] _[?_]: optional(list(A)), int -> optional(A)"),
        (29, Constant, "_[_] _[?_]: optional(map(A,B)), A -> optional(B)"),
        // Conversions.
        (29, Constant, "type: A -> type(A)"),
        (29, Cast, "dyn: A -> dyn"),
        (29, Constant, "bool: T -> bool for T in bool string"),
        (29, Constant, "int: T -> int for T in int uint double string duration timestamp"),
        (29, Constant, "uint: T -> uint for T in int uint double string"),
        (29, Constant, "double: T -> double for T in int uint double string"),
        (29, Constant, "string: T -> string for T in string bool int uint double duration timestamp"),
        (29, Rewrite(1), "string: bytes -> string"),
        (29, Constant, "bytes: bytes -> bytes"),
        (29, Rewrite(4), "bytes: string -> bytes"),
        (29, Constant, "duration: T -> duration for T in duration int string"),
        (29, Constant, "timestamp: T -> timestamp for T in timestamp int string"),
        // Time.
        (29, Constant, ".getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek: timestamp -> int"),
        (29, Constant, ".getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek: timestamp, string -> int"),
        (29, Constant, ".getHours .getMinutes .getSeconds .getMilliseconds: T -> int for T in timestamp duration"),
        (29, Constant, ".getHours .getMinutes .getSeconds .getMilliseconds: timestamp, string -> int"),
        // Strings.
        (29, Constant, "size .size: T -> int for T in string bytes list(A) map(A,B)"),
        (29, Affix, ".startsWith .endsWith: string, string -> bool"),
        (29, Contains, ".contains: string, string -> bool"),
        (29, Regex, ".matches: string, string -> bool"),
        (29, Constant, "matches: string, string -> bool"),
        (29, Regex, ".find: string, string -> string"),
        (29, Regex, ".findAll: string, string -> list(string)"),
        (29, Regex, ".findAll: string, string, int -> list(string)"),
        (29, Constant, ".charAt: string, int -> string"),
        (29, Traversal, ".indexOf .lastIndexOf: string, string -> int"),
        (29, Traversal, ".indexOf .lastIndexOf: string, string, int -> int"),
        (29, Rewrite(1), ".lowerAscii .upperAscii .trim: string -> string"),
        (29, Rewrite(1), ".substring: string, int -> string"),
        (29, Rewrite(1), ".substring: string, int, int -> string"),
        (29, Replace, ".replace: string, string, string -> string"),
        (29, Replace, ".replace: string, string, string, int -> string"),
        (29, Split, ".split: string, string -> list(string)"),
        (29, Split, ".split: string, string, int -> list(string)"),
        (29, Join, ".join: list(string) -> string"),
        (29, Join, ".join: list(string), string -> string"),
        (30, Scan(1), ".format: string, list(dyn) -> string"),
        (30, Quote, "strings.quote: string -> string"),
        // Lists.
        (29, Traversal, ".isSorted: list(T) -> bool for T in ORDERED"),
        (29, Traversal, ".min .max: list(T) -> T for T in ORDERED"),
        (29, Traversal, ".sum: list(T) -> T for T in int uint double duration"),
        (29, Traversal, ".indexOf .lastIndexOf: list(A), A -> int"),
        (30, Sets(1), "sets.contains sets.intersects: list(A), list(A) -> bool"),
        (30, Sets(2), "sets.equivalent: list(A), list(A) -> bool"),
        (33, Constant, ".first .last: list(A) -> optional(A)"),
        (35, Slice, ".slice: list(A), int, int -> list(A)"),
        (35, Flatten, ".flatten: list(list(A)) -> list(A)"),
        (35, Flatten, ".flatten: list(dyn), int -> list(dyn)"),
        (35, Sort, ".sort: list(T) -> list(T) for T in ORDERED"),
        (35, Range, "lists.range: int -> list(int)"),
        (35, Copy, ".reverse: list(A) -> list(A)"),
        (35, Distinct, ".distinct: list(A) -> list(A)"),
        (38, Traversal, ".includes: dyn, dyn -> bool"),
        // Optional values.
        (29, Constant, "optional.of optional.ofNonZeroValue: A -> optional(A)"),
        (29, Constant, "optional.none:  -> optional(A)"),
        (29, Constant, ".value: optional(A) -> A"),
        (29, Constant, ".hasValue: optional(A) -> bool"),
        (29, Constant, ".or: optional(A), optional(A) -> optional(A)"),
        (29, Constant, ".orValue: optional(A), A -> A"),
        (33, Constant, "optional.unwrap .unwrapOpt: list(optional(A)) -> list(A)"),
        // URLs.
        (29, Rewrite(1), "url: string -> URL"),
        (29, Constant, "isURL: string -> bool"),
        (29, Constant, ".getScheme .getHost .getHostname .getPort .getEscapedPath: URL -> string"),
        (29, Constant, ".getQuery: URL -> map(string,list(string))"),
        // Quantities.
        (29, Scan(1), "quantity: string -> Quantity"),
        (29, Scan(1), "isQuantity: string -> bool"),
        (29, Constant, "sign .asInteger: Quantity -> int"),
        (29, Constant, ".isInteger: Quantity -> bool"),
        (29, Constant, ".asApproximateFloat: Quantity -> double"),
        (29, Constant, ".add .sub: Quantity, T -> Quantity for T in Quantity int"),
        (29, Constant, ".isLessThan .isGreaterThan: Quantity, Quantity -> bool"),
        (29, Constant, ".compareTo: Quantity, Quantity -> int"),
        // Addresses.
        (31, Scan(1), "ip: string -> IP"),
        (31, Scan(1), "cidr: string -> CIDR"),
        (31, Scan(1), "isIP isCIDR: string -> bool"),
        (31, Scan(2), "ip.isCanonical: string -> bool"),
        (31, Constant, "string: T -> string for T in IP CIDR"),
        (31, Constant, ".family: IP -> int"),
        (31, Constant, ".isUnspecified .isLoopback .isLinkLocalMulticast .isLinkLocalUnicast .isGlobalUnicast: IP -> bool"),
        (31, Network(4), ".containsIP: CIDR, T -> bool for T in string IP"),
        (31, Network(7), ".containsCIDR: CIDR, T -> bool for T in string CIDR"),
        (31, Constant, ".ip: CIDR -> IP"),
        (31, Constant, ".masked: CIDR -> CIDR"),
        (31, Constant, ".prefixLength: CIDR -> int"),
        // Named formats.
        (32, Constant, "format.named: string -> optional(Format)"),
        (32, Constant, "format.dns1123Label format.dns1123Subdomain format.dns1035Label:  -> Format"),
        (32, Constant, "format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix:  -> Format"),
        (32, Constant, "format.qualifiedName format.labelValue format.uri format.uuid format.byte format.date format.datetime:  -> Format"),
        (32, NamedFormat, ".validate: Format, string -> optional(list(string))"),
        // Semantic versions.
        (34, Scan(1), "semver: string -> Semver"),
        (34, Scan(1), "semver: string, bool -> Semver"),
        (34, Scan(1), "isSemver: string -> bool"),
        (34, Scan(1), "isSemver: string, bool -> bool"),
        (34, Constant, ".major .minor .patch: Semver -> int"),
        (34, Constant, ".isLessThan .isGreaterThan: Semver, Semver -> bool"),
        (34, Constant, ".compareTo: Semver, Semver -> int"),
    ]
};

static FUNCTIONS: LazyLock<HashMap<&str, Vec<Overload>>> = LazyLock::new(|| {
    let mut functions = HashMap::<&str, Vec<Overload>>::new();
    for &(minor, cost, line) in TABLE {
        let (line, types) = line.split_once(" for T in ").unwrap_or((line, ""));
        let types = if types == "ORDERED" { ORDERED } else { types };
        let (names, signature) = line.split_once(": ").expect("a line has names");
        let (parameters, result) = signature.split_once(" -> ").expect("a line has a result");
        for (written, t) in names
            .split(' ')
            .flat_map(|name| types.split(' ').map(move |t| (name, t)))
        {
            let name = written.trim_start_matches('.');
            let parameters = parameters.split_terminator(", ");
            functions.entry(name).or_default().push(Overload {
                name,
                is_method: name != written,
                parameters: parameters.map(|it| parse_type(it, t)).collect(),
                result: parse_type(result, t),
                cost,
                since: Release::v1(minor),
            });
        }
    }
    functions
});

/// Reads a type of the table, in which `T` stands for `t`.
pub(super) fn parse_type(text: &'static str, t: &'static str) -> Type {
    let (name, inside) = text.split_once('(').unwrap_or((text, ""));
    let inside = inside.strip_suffix(')').unwrap_or(inside);
    let parse = |inner: &'static str| parse_type(inner, t);
    match name {
        "T" => parse_type(t, ""),
        "A" => Type::Variable(0),
        "B" => Type::Variable(1),
        "list" => Type::list(parse(inside)),
        "map" => Type::Generic(Generic::Map, inside.split(',').map(parse).collect()),
        "optional" => Type::optional(parse(inside)),
        "type" => Type::Generic(Generic::Type, vec![parse(inside)]),
        "dyn" => Type::Dyn,
        "null" => Type::Null,
        "bool" => Type::Bool,
        "int" => Type::Int,
        "uint" => Type::Uint,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "duration" => Type::Duration,
        "timestamp" => Type::Timestamp,
        library => Type::Library(library),
    }
}
