//! Finds the declarations of a C header that have a comment right above them.

pub struct Declaration {
    pub name: String,
    pub comment: String,
    pub code: String,
    pub is_call: bool,
}

pub fn documented(header: &str) -> Vec<Declaration> {
    let mut found = Vec::new();
    let mut rest = header;
    // A comment that does not begin its line belongs to a field.
    while let Some((_, opened)) = rest.split_once("\n/*") {
        let Some((comment, after)) = opened.split_once("*/") else { break };
        rest = after;
        if let Some(code) = after.strip_prefix('\n').and_then(first_declaration) {
            found.push(Declaration {
                name: name_in(code).to_owned(),
                comment: plain(comment),
                is_call: code.ends_with(");") && !code.starts_with("typedef"),
                code: code.to_owned(),
            });
        }
    }
    found
}

fn first_declaration(text: &str) -> Option<&str> {
    let line = text.lines().next()?;
    if line.starts_with("#define ") {
        return Some(line);
    }
    line.starts_with(char::is_alphabetic).then_some(())?;
    let body = if line.ends_with('{') { text.find("\n}")? } else { 0 };
    Some(&text[..=body + text[body..].find(';')?])
}

fn name_in(code: &str) -> &str {
    fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
        text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty())
    }
    let name = match code.split_once('(') {
        _ if code.starts_with('#') => words(code).nth(1),
        Some((_, pointer)) if code.starts_with("typedef") && !code.contains('{') => {
            words(pointer).next()
        }
        Some((head, _)) if !code.contains('{') => words(head).next_back(),
        _ => words(code).next_back(),
    };
    name.unwrap_or_default()
}

/// Without the stars in front of its lines.
fn plain(comment: &str) -> String {
    let lines = comment.lines().map(|line| {
        let line = line.trim().trim_start_matches('*');
        line.strip_prefix(' ').unwrap_or(line)
    });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kind_of_declaration_is_found_by_its_name() {
        let header = "\n/* About the file. */\n\n/**\n * One.\n *\n * - Two\n *   lines.\n */\n\
            const char *call(int a,\n  int b);\nint bare(void);\n/* A macro. */\n#define LIMIT(x) 4\n\
            /* A struct. */\ntypedef struct pair {\n  /* A field. */\n  int (*f)(int);\n} pair;\n\
            /* A callback. */\ntypedef int (*callback)(int a);\n";
        let found = super::documented(header);
        let names: Vec<_> = found.iter().map(|it| (it.name.as_str(), it.is_call)).collect();
        assert_eq!(names, [("call", true), ("LIMIT", false), ("pair", false), ("callback", false)]);
        assert_eq!(found[0].comment, "One.\n\n- Two\n  lines.");
        assert_eq!(found[0].code, "const char *call(int a,\n  int b);");
    }
}
