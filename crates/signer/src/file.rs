//! Keys in files: an A1 certificate (`.pfx`), or the plain OpenSSL key that the manual describes.

use std::{fs, path::Path, sync::OnceLock};

use domain::{Code, Context, Result, Scheme, SigningKey};
use openssl::{
    asn1::Asn1Time,
    error::ErrorStack,
    hash::MessageDigest,
    pkcs12::Pkcs12,
    pkey::{PKey, Private},
    provider::Provider,
    rsa::Padding,
    sign::{RsaPssSaltlen, Signer},
    x509::{X509, X509Name, extension::ExtendedKeyUsage},
};

/// Real files are a few kilobytes.
const MAX_BYTES: u64 = 1 << 20;

pub struct FileKey {
    key: PKey<Private>,
    chain: Vec<Vec<u8>>,
}

impl FileKey {
    pub fn open(path: &Path, password: &str) -> Result<Self> {
        let unreadable = || Code::FileUnreadable.with("path", path.display());
        if fs::metadata(path).context(unreadable())?.len() > MAX_BYTES {
            return Err(Code::NotAKeyFile.into());
        }
        Self::from_bytes(&fs::read(path).context(unreadable())?, password)
    }

    pub fn from_bytes(bytes: &[u8], password: &str) -> Result<Self> {
        // Many authorities still issue files encrypted with RC2-40, which OpenSSL 3 keeps in this provider.
        static LEGACY: OnceLock<Option<Provider>> = OnceLock::new();
        LEGACY.get_or_init(|| Provider::try_load(None, "legacy", true).ok());
        if password.contains('\0') {
            return Err(Code::PasswordWrong.into());
        }
        let (key, mut certificates) = match Pkcs12::from_der(bytes) {
            Ok(pfx) => {
                let parsed =
                    pfx.parse2(password).map_err(|error| match error.to_string().contains("mac verify failure") {
                        true => Code::PasswordWrong.into(),
                        false => Code::NotAKeyFile.because(error),
                    })?;
                (
                    parsed.pkey.ok_or(Code::KeyMissing)?,
                    parsed.cert.into_iter().chain(parsed.ca.into_iter().flatten()).collect(),
                )
            }
            Err(_) => (pem_key(bytes, password)?, X509::stack_from_pem(bytes).unwrap_or_default()),
        };
        if certificates.is_empty() {
            certificates.push(self_signed(&key).context(Code::NotAKeyFile)?);
        }
        let is_ours = |certificate: &X509| certificate.public_key().is_ok_and(|public| public.public_eq(&key));
        let ours = certificates.iter().position(is_ours).ok_or(Code::KeyMissing)?;
        certificates[..=ours].rotate_right(1);
        let chain = certificates.iter().map(|certificate| certificate.to_der()).collect::<Result<_, _>>();
        Ok(Self { key, chain: chain.context(Code::CertificateUnreadable)? })
    }
}

fn pem_key(bytes: &[u8], password: &str) -> Result<PKey<Private>> {
    PKey::private_key_from_pem_passphrase(bytes, password.as_bytes()).map_err(|_| {
        let text = String::from_utf8_lossy(bytes);
        match () {
            () if text.contains("ENCRYPTED") => Code::PasswordWrong.into(),
            () if text.contains("BEGIN CERTIFICATE") || X509::from_der(bytes).is_ok() => Code::KeyMissing.into(),
            () => Code::NotAKeyFile.into(),
        }
    })
}

/// Wraps a bare key in a certificate, which signatures and TLS need. The same key always gives the same bytes.
fn self_signed(key: &PKey<Private>) -> Result<X509, ErrorStack> {
    let mut name = X509Name::builder()?;
    name.append_entry_by_text("CN", "Chave RSA sem certificado")?;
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
            let digest = if scheme == Scheme::Pkcs1Sha1 { MessageDigest::sha1() } else { MessageDigest::sha256() };
            let mut signer = Signer::new(digest, &self.key)?;
            if scheme == Scheme::PssSha256 {
                signer.set_rsa_padding(Padding::PKCS1_PSS)?;
                signer.set_rsa_pss_saltlen(RsaPssSaltlen::DIGEST_LENGTH)?;
            }
            signer.sign_oneshot_to_vec(message)
        };
        sign().context(Code::CryptoFailed)
    }
}
