//! A pattern in Go's syntax comes in; the same pattern in the `regex` crate's goes out.
//!
//! Each dialect takes text that the other refuses: Go reads `[\w-.]`, `a{` and `\Q.\E`, and
//! refuses `\u0041`, `a**` and `a{1001}`. So every literal is rewritten as a code point, and
//! only the nesting of groups and the names of Unicode classes are left to `regex_syntax`.

/// The most that a counted repetition, times those around it, may ask for.
const MAX_REPEAT: u32 = 1000;

/// Translates `pattern`, or says why Go cannot compile it.
pub fn translate(pattern: &str) -> Result<String, String> {
    let mut reader = Reader {
        rest: pattern,
        out: String::new(),
        may_name_classes: true,
    };
    reader.pattern()?;
    match regex_syntax::ParserBuilder::new()
        .nest_limit(1000)
        .build()
        .parse(&reader.out)
    {
        Ok(_) => Ok(reader.out),
        Err(regex_syntax::Error::Parse(error)) => Err(error.kind().to_string()),
        Err(regex_syntax::Error::Translate(error)) => Err(error.kind().to_string()),
        Err(error) => Err(error.to_string()),
    }
}

struct Reader<'a> {
    rest: &'a str,
    out: String,
    /// False once no `:]` is left, so that the rest is searched for one only once.
    may_name_classes: bool,
}

impl<'a> Reader<'a> {
    fn pattern(&mut self) -> Result<(), String> {
        // The copies asked for by the last item, by the open group, and by the groups around it.
        let (mut item, mut group, mut outer) = (1, 1, Vec::new());
        loop {
            // In Go an operator reaches over flags to the item before them, so they go out after it.
            let mut flags = self.flags_and_empty_quotes();
            while let Some(count) = self.repetition() {
                item = count.saturating_mul(item).max(1);
                if self.repetition().is_some() {
                    return Err("a repetition follows another".into());
                } else if item > MAX_REPEAT {
                    return Err(format!(
                        "Go repeats at most {MAX_REPEAT} times, nested counts multiplied"
                    ));
                }
                flags += &self.flags_and_empty_quotes();
            }
            self.out += &flags;
            // Only now is the count final: a `{0}` takes the item out of it.
            (group, item) = (group.max(item), 1);
            if self.rest.is_empty() {
                return Ok(());
            } else if self.rest.starts_with('(') {
                self.group_start()?;
                outer.push(std::mem::replace(&mut group, 1));
            } else if self.eat(")") {
                item = group;
                group = outer.pop().unwrap_or(1);
                self.out.push(')');
            } else {
                self.item()?;
            }
        }
    }

    /// Reads any run of `(?i)` and `\Q\E`, which are no items, and gives its translation.
    fn flags_and_empty_quotes(&mut self) -> String {
        let mut translated = String::new();
        loop {
            if let Some(flags) = self.flags(')') {
                if !flags.is_empty() {
                    translated += &format!("(?{flags})");
                }
            } else if !self.eat(r"\Q\E") {
                return translated;
            }
        }
    }

    /// Reads `(?`, flags and `end`, if all are there. Gives each flag once, as Rust demands.
    fn flags(&mut self, end: char) -> Option<String> {
        let inside = self.rest.strip_prefix("(?")?;
        let (flags, after) = inside.split_at(inside.find(|c: char| !"imsU-".contains(c))?);
        let (on, off) = match flags.split_once('-') {
            Some((_, off)) if off.is_empty() || off.contains('-') => return None,
            parts => parts.unwrap_or((flags, "")),
        };
        self.rest = after.strip_prefix(end)?;
        let (off, others): (String, String) = "imsU".chars().partition(|&flag| off.contains(flag));
        let on: String = others.chars().filter(|&flag| on.contains(flag)).collect();
        Some(if off.is_empty() {
            on
        } else {
            format!("{on}-{off}")
        })
    }

    /// Reads `*`, `+`, `?` or a count in braces, and gives the count. Other braces are literals.
    fn repetition(&mut self) -> Option<u32> {
        let (length, count) = if self.rest.starts_with(['*', '+', '?']) {
            (1, 1)
        } else {
            let inside = self.rest.strip_prefix('{')?;
            let (bounds, after) =
                inside.split_at(inside.find(|c: char| !c.is_ascii_digit() && c != ',')?);
            after.strip_prefix('}')?;
            let count = match bounds.split_once(',') {
                None => decimal(bounds)?,
                Some((min, "")) => decimal(min)?.max(1),
                Some((min, max)) => decimal(min)?.max(decimal(max)?),
            };
            (bounds.len() + 2, count)
        };
        // After another operator, Rust would read `?` as the mark of a lazy one.
        let operator = self.take(length);
        self.out += if operator == "?" { "{0,1}" } else { operator };
        if self.eat("?") {
            self.out.push('?');
        }
        Some(count)
    }

    /// Reads `(` and what says which kind of group it opens.
    fn group_start(&mut self) -> Result<(), String> {
        if let Some(flags) = self.flags(':') {
            self.out += &format!("(?{flags}:");
            return Ok(());
        }
        if ["(?=", "(?!", "(?<=", "(?<!"]
            .iter()
            .any(|start| self.eat(start))
        {
            return Err("Go has no look-ahead or look-behind".into());
        } else if self.eat("(?P<") || self.eat("(?<") {
            let name = self.take_while(usize::MAX, |c| c.is_ascii_alphanumeric() || c == '_');
            if name.is_empty() || !self.eat(">") {
                return Err("a group's name is letters, digits and `_`".into());
            }
        } else if self.eat("(?") {
            return Err(
                "Go has the flags `i`, `m`, `s` and `U`, as in `(?i-s)`, and no other `(?` groups"
                    .into(),
            );
        } else {
            self.eat("(");
        }
        self.out += "(?:";
        Ok(())
    }

    fn item(&mut self) -> Result<(), String> {
        let same_in_both = ["|", "^", "$", ".", r"\A", r"\z", r"\b", r"\B"];
        if let Some(token) = same_in_both.into_iter().find(|token| self.eat(token)) {
            self.out += token;
        } else if self.eat(r"\Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.out += &regex_syntax::escape(quoted);
            self.rest = rest;
        } else if self.eat("[") {
            self.class()?;
        } else if !self.class_escape() {
            let literal = self.literal()?;
            self.out += &format!(r"\x{{{literal:x}}}");
        }
        Ok(())
    }

    /// Reads what follows `[`.
    fn class(&mut self) -> Result<(), String> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out += opening;
        let mut is_first = true;
        while std::mem::take(&mut is_first) || !self.eat("]") {
            let named = self
                .rest
                .strip_prefix("[:")
                .filter(|_| self.may_name_classes)
                .and_then(|rest| {
                    let found = rest.split_once(":]");
                    self.may_name_classes = found.is_some();
                    found
                });
            if let Some((name, rest)) = named {
                if regex_syntax::ast::ClassAsciiKind::from_name(
                    name.strip_prefix('^').unwrap_or(name),
                )
                .is_none()
                {
                    return Err(format!("`[:{name}:]` is not a class"));
                }
                self.out += &format!("[:{name}:]");
                self.rest = rest;
            } else if !self.class_escape() {
                let low = self.literal()?;
                let is_range = !self.rest.starts_with("-]") && self.eat("-");
                let high = if is_range { self.literal()? } else { low };
                self.out += &format!(r"\x{{{low:x}}}-\x{{{high:x}}}");
            }
        }
        self.out.push(']');
        Ok(())
    }

    /// Reads an escape that stands for a class, if there is one. Go's `\d`, `\s` and `\w` are ASCII.
    fn class_escape(&mut self) -> bool {
        const PERL: [(&str, &str); 6] = [
            (r"\d", "[0-9]"),
            (r"\D", "[^0-9]"),
            (r"\s", r"[\t\n\f\r ]"),
            (r"\S", r"[^\t\n\f\r ]"),
            (r"\w", "[0-9A-Za-z_]"),
            (r"\W", "[^0-9A-Za-z_]"),
        ];
        if let Some((_, class)) = PERL.into_iter().find(|(escape, _)| self.eat(escape)) {
            self.out += class;
            return true;
        }
        let Some(escape) = [r"\p", r"\P"].into_iter().find(|escape| self.eat(escape)) else {
            return false;
        };
        let (name, rest) = match self.rest.strip_prefix('{') {
            Some(braced) => braced.split_once('}').unwrap_or(("", "")),
            None => self.rest.split_at_checked(1).unwrap_or(("", "")),
        };
        self.rest = rest;
        self.out += &match name.strip_prefix('^') {
            Some(name) => format!("[^{escape}{{{name}}}]"),
            None => format!("{escape}{{{name}}}"),
        };
        true
    }

    /// Reads one character, escaped or not, and gives its code point.
    fn literal(&mut self) -> Result<u32, String> {
        let first = self.next().ok_or("a `[` is not closed")?;
        if first != '\\' {
            return Ok(first.into());
        }
        let octal = self.take_while(3, |c| c.is_digit(8));
        if !octal.is_empty() {
            let is_code = octal.len() > 1 || octal == "0";
            let code = u32::from_str_radix(octal, 8).ok().filter(|_| is_code);
            return code.ok_or_else(|| "Go has no backreferences".into());
        }
        Ok(match self.next().ok_or("it ends in a backslash")? {
            'x' => self
                .hexadecimal()
                .ok_or(r"`\x` needs two hexadecimal digits, or braces")?,
            'a' => 0x07,
            't' => 0x09,
            'n' => 0x0a,
            'v' => 0x0b,
            'f' => 0x0c,
            'r' => 0x0d,
            mark if mark.is_ascii() && !mark.is_ascii_alphanumeric() => mark.into(),
            other => return Err(format!(r"Go has no escape `\{other}`")),
        })
    }

    fn hexadecimal(&mut self) -> Option<u32> {
        let is_braced = self.eat("{");
        let digits = self.take_while(if is_braced { usize::MAX } else { 2 }, |c| {
            c.is_ascii_hexdigit()
        });
        let is_whole = if is_braced {
            self.eat("}")
        } else {
            digits.len() == 2
        };
        let code = u32::from_str_radix(digits, 16).ok().filter(|_| is_whole)?;
        // Go takes a surrogate, which no text holds. Rust refuses it.
        Some(if (0xd800..0xe000).contains(&code) {
            0xd7ff
        } else {
            code
        })
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.take(character.len_utf8());
        Some(character)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, most: usize, wanted: impl Fn(char) -> bool) -> &'a str {
        let characters = self.rest.chars().take(most).take_while(|&c| wanted(c));
        self.take(characters.map(char::len_utf8).sum())
    }
}

/// A count as Go reads it: with a leading zero it is none.
fn decimal(digits: &str) -> Option<u32> {
    let is_count = digits == "0" || digits.starts_with(|c| ('1'..='9').contains(&c));
    (is_count && !digits.contains(',')).then(|| digits.parse().unwrap_or(u32::MAX))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::translate;

    #[test]
    fn what_only_go_reads_keeps_its_meaning() {
        for (pattern, admitted, refused) in [
            (r"^[\w-.]+$", "a-.", "é"),
            (r"^a{,2}{$", "a{,2}{", "aa"),
            (r"^\Q.*\E\<$", ".*<", "ab<"),
            (r"^[]a&&[~-]+$", "]&[-", "b"),
            (r"^\101\p{^Greek}(?P<n>b)(?<n>c)$", "Azbc", "Aλbc"),
            ("^-(?i)?a$", "A", "--a"),
            ("^a(?i)+b$", "aaB", "Ab"),
            (r"^a+\Q\E?$", "", "b"),
            ("^a{2}(?){3}$", "aaaaaa", "aa"),
            ("^(?ii)a(?i-i:b)$", "Ab", "AB"),
            ("^((a{40}){0}b){40}$", &"b".repeat(40), "b"),
        ] {
            let regex = regex::Regex::new(&translate(pattern).unwrap()).unwrap();
            assert!(
                regex.is_match(admitted) && !regex.is_match(refused),
                "{pattern}"
            );
        }
    }

    #[test]
    fn what_go_refuses_is_refused_with_the_cause() {
        for (pattern, cause) in [
            ("(?<!a)", "look-behind"),
            (r"(a)\1", "backreferences"),
            (r"\u0041", r"no escape `\u`"),
            ("a++", "follows another"),
            ("([a-z]{1,63}\\.){1,127}", "at most 1000"),
            ("a{40}(?i){40}", "at most 1000"),
            (r"a{40}\Q\E{40}", "at most 1000"),
            ("a{0}(?i){1001}", "at most 1000"),
            ("((a{40}){0,}){40}", "at most 1000"),
            ("(?i)?", "missing expression"),
            ("a|(?i)*", "missing expression"),
            ("(?x)a", "flags"),
            ("(?i-)a", "flags"),
            ("(?-i-s:a)", "flags"),
            ("[[:^^alpha:]]", "not a class"),
            ("[a", "not closed"),
            ("(a", "unclosed group"),
        ] {
            let why = translate(pattern).unwrap_err();
            assert!(why.contains(cause), "{pattern}: {why}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn escaped_text_matches_itself_and_raw_text_never_panics(text in r"[\\\[\](){}?*^:,<PpQEix019é-]{0,12}") {
            let _ = translate(&text);
            let pattern = translate(&format!("^{}$", regex_syntax::escape(&text))).unwrap();
            prop_assert!(regex::Regex::new(&pattern).unwrap().is_match(&text));
        }
    }
}
