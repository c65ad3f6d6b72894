//! One HTTP GET, with the system's certificates and proxy, and retries. Start at [`get`].

use std::io::Read as _;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ureq::http::{Response, StatusCode, Uri, header::RETRY_AFTER};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Error, Proxy};

use super::{MAX_BYTES, download::address_in};

/// The pause before each retry, unless the server asks for another.
const PAUSES: [Duration; 4] = [
    Duration::from_millis(500),
    Duration::from_secs(1),
    Duration::from_secs(2),
    Duration::from_secs(4),
];
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// The body of a successful answer.
pub fn get(url: &str) -> Result<Vec<u8>, Error> {
    let uri: Uri = url
        .parse()
        .map_err(|cause| Error::BadUri(format!("{cause}")))?;
    let agent = agent(&uri)?;
    let mut pauses = PAUSES.into_iter();
    loop {
        let response = agent.get(&uri).call()?;
        let status = response.status();
        if status.is_success() {
            return read(response.into_body());
        }
        let is_temporary = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
        let Some(pause) = pauses.next().filter(|_| is_temporary) else {
            return Err(Error::StatusCode(status.as_u16()));
        };
        let pause = requested_pause(&response).unwrap_or(pause);
        eprintln!("The server answered {status}; trying again in {pause:?}");
        thread::sleep(pause);
    }
}

fn requested_pause(response: &Response<Body>) -> Option<Duration> {
    let seconds = response.headers().get(RETRY_AFTER)?.to_str().ok()?;
    Some(Duration::from_secs(seconds.parse().ok()?).min(LONGEST_PAUSE))
}

/// TLS that trusts these certificates.
pub fn tls(roots: RootCerts) -> TlsConfig {
    // ring, as ureq's own choice takes minutes to compile.
    #[allow(
        deprecated,
        reason = "it lacks post-quantum key exchange, and nothing here is secret"
    )]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ring);
    tls.root_certs(roots).build()
}

fn agent(uri: &Uri) -> Result<Agent, Error> {
    let config = Agent::config_builder()
        .tls_config(tls(trusted_roots()))
        .proxy(proxy(uri)?)
        .http_status_as_error(false)
        .timeout_resolve(Some(Duration::from_secs(10)))
        .timeout_connect(Some(Duration::from_secs(10)))
        .timeout_recv_response(Some(Duration::from_secs(30)))
        .timeout_recv_body(Some(Duration::from_secs(600)));
    Ok(config.build().into())
}

/// Those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, else the system's. A bare container has none, and
/// gets Mozilla's.
fn trusted_roots() -> RootCerts {
    let found = rustls_native_certs::load_native_certs();
    for error in &found.errors {
        eprintln!("warning: {error}");
    }
    let certificates = found.certs.iter();
    let certificates = certificates.map(|der| Certificate::from_der(der).to_owned());
    match found.certs.is_empty() && found.errors.is_empty() {
        true => RootCerts::WebPki,
        false => certificates.into(),
    }
}

/// The proxy for this address, as curl would choose it. By itself, ureq takes the first variable
/// that is set, whichever scheme it is for.
fn proxy(uri: &Uri) -> Result<Option<Proxy>, Error> {
    if Proxy::try_from_env().is_some_and(|proxy| proxy.is_no_proxy(uri)) {
        return Ok(None);
    }
    let own = format!("{}_proxy", uri.scheme_str().unwrap_or_default());
    let variables = [&own, &own.to_uppercase(), "all_proxy", "ALL_PROXY"];
    let address = variables.into_iter().find_map(address_in);
    address.as_deref().map(Proxy::new).transpose()
}

fn read(body: Body) -> Result<Vec<u8>, Error> {
    let length = body.content_length();
    let progress = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    if let Ok(style) = ProgressStyle::with_template("{bar:30} {bytes} {bytes_per_sec}") {
        progress.set_style(style);
    }
    let mut bytes = Vec::new();
    let mut bounded = progress.wrap_read(body.into_reader()).take(MAX_BYTES + 1);
    bounded.read_to_end(&mut bytes)?;
    progress.finish_and_clear();
    match bytes.len() as u64 > MAX_BYTES {
        true => Err(Error::BodyExceedsLimit(MAX_BYTES)),
        false => Ok(bytes),
    }
}
