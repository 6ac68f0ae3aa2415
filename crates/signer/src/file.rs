//! Keys in files: an A1 certificate (`.pfx`), or the plain OpenSSL key that the manual describes.

use std::{fs, path::Path, sync::OnceLock};

use domain::{Code, Context, Result, Scheme, SigningKey};
use jiff::Timestamp;
use openssl::{
    asn1::Asn1Time,
    error::ErrorStack,
    hash::MessageDigest,
    md::Md,
    pkcs12::Pkcs12,
    pkey::{PKey, Private},
    pkey_ctx::PkeyCtx,
    provider::Provider,
    rsa::Padding,
    sign::RsaPssSaltlen,
    x509::{X509, X509Name, extension::ExtendedKeyUsage},
};

use crate::{
    Certificate,
    certificate::BARE_KEY,
    hashing::hash,
    pfx::{self, Contents},
};

/// Real files are a few kilobytes.
const MAX_BYTES: u64 = 1 << 20;

pub struct FileKey {
    key: PKey<Private>,
    chain: Vec<Vec<u8>>,
    digest: String,
}

impl FileKey {
    pub fn open(path: &Path, password: &str) -> Result<Self> {
        Self::from_bytes(&read(path)?, password)
    }

    /// Tells, with no password, whether a file is still the one that was opened before.
    pub fn digest_of(path: &Path) -> Result<String> {
        read(path).map(|bytes| digest(&bytes))
    }

    /// Of the file that this key came from.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    pub fn from_bytes(bytes: &[u8], password: &str) -> Result<Self> {
        // Many authorities still issue files encrypted with RC2-40, which OpenSSL 3 keeps in this provider.
        static LEGACY: OnceLock<Option<Provider>> = OnceLock::new();
        LEGACY.get_or_init(|| Provider::try_load(None, "legacy", true).ok());
        if password.contains('\0') {
            return Err(Code::PasswordWrong.into());
        }
        let Contents { keys, mut certificates } = match Pkcs12::from_der(bytes) {
            Ok(file) => pfx::open(&file, password)?,
            Err(_) => pem_contents(bytes, password)?,
        };
        if certificates.is_empty() {
            certificates.push(self_signed(keys.first().ok_or(Code::KeyMissing)?).context(Code::NotAKeyFile)?);
        }
        let (mut pairs, mut authorities) = (Vec::new(), Vec::new());
        for certificate in certificates {
            match keys.iter().find(|key| certificate.public_key().is_ok_and(|public| public.public_eq(key))) {
                Some(key) => pairs.push((key, Certificate::parse(&der(&certificate)?)?)),
                None => authorities.push(der(&certificate)?),
            }
        }
        // A file may hold an expired certificate beside its renewal.
        let now = Timestamp::now();
        let best =
            pairs.into_iter().max_by_key(|(_, certificate)| (certificate.check(now).is_ok(), certificate.not_after));
        let (key, own) = best.ok_or(Code::KeyMissing)?;
        Ok(Self { key: key.clone(), chain: [vec![own.der().to_vec()], authorities].concat(), digest: digest(bytes) })
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = || Code::FileUnreadable.with("path", path.display());
    if fs::metadata(path).context(unreadable())?.len() > MAX_BYTES {
        return Err(Code::NotAKeyFile.into());
    }
    fs::read(path).context(unreadable())
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(openssl::sha::sha256(bytes))
}

fn der(certificate: &X509) -> Result<Vec<u8>> {
    certificate.to_der().context(Code::CertificateUnreadable)
}

fn pem_contents(bytes: &[u8], password: &str) -> Result<Contents> {
    let text = String::from_utf8_lossy(bytes);
    // OpenSSL reads only the first key of a text.
    let keys: Vec<_> = text
        .split("-----BEGIN")
        .filter(|block| block.contains("PRIVATE KEY-----"))
        .map(|block| format!("-----BEGIN{block}"))
        .filter_map(|block| PKey::private_key_from_pem_passphrase(block.as_bytes(), password.as_bytes()).ok())
        .collect();
    match () {
        () if !keys.is_empty() => Ok(Contents { keys, certificates: X509::stack_from_pem(bytes).unwrap_or_default() }),
        () if text.contains("ENCRYPTED") => Err(Code::PasswordWrong.into()),
        () if text.contains("BEGIN CERTIFICATE") || X509::from_der(bytes).is_ok() => Err(Code::KeyMissing.into()),
        () => Err(Code::NotAKeyFile.into()),
    }
}

/// Wraps a bare key in a certificate, which signatures and TLS need. The same key always gives the same bytes.
fn self_signed(key: &PKey<Private>) -> Result<X509, ErrorStack> {
    let mut name = X509Name::builder()?;
    name.append_entry_by_text("CN", BARE_KEY)?;
    let name = name.build();
    let mut builder = X509::builder()?;
    builder.set_version(2)?;
    builder.set_serial_number(&*openssl::bn::BigNum::from_u32(1)?.to_asn1_integer()?)?;
    builder.set_subject_name(&name)?;
    builder.set_issuer_name(&name)?;
    builder.set_not_before(&*Asn1Time::from_str_x509("20130101000000Z")?)?;
    builder.set_not_after(&*Asn1Time::from_str_x509("20991231235959Z")?)?;
    builder.set_pubkey(key)?;
    builder.append_extension(ExtendedKeyUsage::new().client_auth().build()?)?;
    builder.sign(key, MessageDigest::sha256())?;
    Ok(builder.build())
}

impl SigningKey for FileKey {
    fn chain(&self) -> &[Vec<u8>] {
        &self.chain
    }

    fn supports(&self, _: Scheme) -> bool {
        true
    }

    fn sign(&self, scheme: Scheme, message: &[u8]) -> Result<Vec<u8>> {
        let sign = || {
            let mut context = PkeyCtx::new(&self.key)?;
            context.sign_init()?;
            if scheme == Scheme::PssSha256 {
                context.set_rsa_padding(Padding::PKCS1_PSS)?;
                context.set_signature_md(Md::sha256())?;
                context.set_rsa_pss_saltlen(RsaPssSaltlen::DIGEST_LENGTH)?;
            }
            let mut signature = Vec::new();
            context.sign_to_vec(&scheme.to_sign(&hash(scheme, message)), &mut signature)?;
            Ok::<_, ErrorStack>(signature)
        };
        sign().context(Code::CryptoFailed)
    }
}
