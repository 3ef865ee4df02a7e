//! Chooses the proxy for an address from the environment, as curl does.

use std::env;

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use crate::model::{Message, msg};

/// `None` for a direct connection. Fails if a proxy is set for the address and none can be used,
/// because going around it may be just what the user does not want.
pub fn for_address(address: &Uri) -> Result<Option<Proxy>, Message> {
    if is_exempt(address) {
        return Ok(None);
    }
    let own_variable = if address.scheme_str() == Some("https") { "HTTPS_PROXY" } else { "HTTP_PROXY" };
    let mut unusable = None;
    for (name, value) in [own_variable, "ALL_PROXY"].into_iter().flat_map(settings) {
        let why = match Proxy::new(&value) {
            Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
                return Ok(Some(proxy));
            }
            Ok(_) => msg!(
                "{0} names a SOCKS proxy, which Glyphscope cannot use. Set {1} to an HTTP proxy, or download the file with another program.",
                name,
                own_variable
            ),
            Err(_) => msg!("{0} does not hold the address of a proxy. Correct it, or unset it.", name),
        };
        unusable.get_or_insert(why);
    }
    unusable.map_or(Ok(None), Err)
}

/// Whether `NO_PROXY` lists the host. ureq matches such a list only as part of a proxy.
fn is_exempt(address: &Uri) -> bool {
    let mut matcher = Proxy::builder(ProxyProtocol::Http);
    for (_, hosts) in settings("NO_PROXY") {
        for host in hosts.split(',') {
            matcher = matcher.no_proxy(host.trim());
        }
    }
    matcher.build().is_ok_and(|matcher| matcher.is_no_proxy(address))
}

/// The name and value of a variable in lower case and in upper case, where it is set and not empty.
fn settings(name: &str) -> impl Iterator<Item = (String, String)> {
    [name.to_lowercase(), name.to_owned()].into_iter().filter_map(|name| {
        let value = env::var(&name).ok()?.trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}
