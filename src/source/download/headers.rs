//! Reads the response headers that need more than copying.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode, percent_encode};
use ureq::http::Uri;

/// The address that a `Location` header leads to from `current`.
pub fn redirect_target(current: &Uri, location: &[u8]) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ');
    let location = percent_encode(location, ESCAPED).to_string();
    let location = location.split('#').next()?;
    let (scheme, host, path) = (current.scheme_str()?, current.authority()?, current.path());
    let has_scheme = location.split(['/', '?']).next()?.ends_with(':');
    let target = if has_scheme {
        location.to_owned()
    } else if location.starts_with("//") {
        format!("{scheme}:{location}")
    } else if location.starts_with('/') {
        format!("{scheme}://{host}{location}")
    } else if location.starts_with('?') {
        format!("{scheme}://{host}{path}{location}")
    } else {
        let (mut folder, _) = path.rsplit_once('/')?;
        let mut rest = location.trim_start_matches("./");
        while let Some(after) = rest.strip_prefix("../") {
            (folder, rest) = (folder.rsplit_once('/').unwrap_or_default().0, after);
        }
        format!("{scheme}://{host}{folder}/{rest}")
    };
    target.parse().ok()
}

/// The file name in a `Content-Disposition` header, without any folders. It is not yet safe to use.
pub fn file_name(disposition: &[u8]) -> Option<String> {
    // `filename*=UTF-8''%E5%95%8A.gnt` gives its encoding and a language, and outranks `filename`.
    let encoded = parameter(disposition, "filename*").and_then(|value| {
        let mut pieces = value.splitn(3, |&byte| byte == b'\'');
        let encoding = encoding_rs::Encoding::for_label(pieces.next()?)?;
        let bytes: Vec<u8> = percent_decode(pieces.nth(1)?).collect();
        Some(encoding.decode_without_bom_handling(&bytes).0.into_owned())
    });
    let plain = || Some(percent_decode(parameter(disposition, "filename")?).decode_utf8_lossy().into_owned());
    let path = encoded.or_else(plain)?;
    let name = path.rsplit(['/', '\\']).next()?;
    (!name.trim_matches(['.', ' ']).is_empty()).then(|| name.to_owned())
}

/// The value of `name=value` or `name="value"`. Semicolons part the parameters, except in quotes.
fn parameter<'a>(header: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let mut is_quoted = false;
    let ends_parameter = |byte: &u8| {
        is_quoted ^= *byte == b'"';
        *byte == b';' && !is_quoted
    };
    header.split(ends_parameter).find_map(|parameter| {
        let (key, value) = parameter.split_at(parameter.iter().position(|&byte| byte == b'=')?);
        let value = match value[1..].trim_ascii() {
            [b'"', quoted @ .., b'"'] => quoted,
            bare => bare,
        };
        key.trim_ascii().eq_ignore_ascii_case(name.as_bytes()).then_some(value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_location_is_resolved() {
        let current = "http://host/a/b/c.gz?x=1".parse().unwrap();
        for (location, target) in [
            ("https://other/d#part", "https://other/d"),
            ("//other/d", "http://other/d"),
            ("/d e?to=http://x", "http://host/d%20e?to=http://x"),
            ("?y=2", "http://host/a/b/c.gz?y=2"),
            ("./d", "http://host/a/b/d"),
            ("../../../d", "http://host/d"),
        ] {
            assert_eq!(redirect_target(&current, location.as_bytes()).unwrap(), target);
        }
    }
}
