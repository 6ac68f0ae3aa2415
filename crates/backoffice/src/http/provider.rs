//! Lends OpenSSL a key that it cannot hold, such as one on a card.
//!
//! OpenSSL's way to do that is a provider (`provider-keymgmt(7)` and `provider-signature(7)`), for which its Rust
//! crate has no binding. This one lives in a library context of its own, so it is asked about no other key. It exports
//! nothing, which makes OpenSSL come back to it for the signature.
#![allow(unsafe_code)]

use std::{
    cell::Cell,
    ffi::{CStr, c_char, c_int, c_void},
    ptr::{self, null, null_mut},
    slice,
    sync::{Arc, LazyLock},
};

use domain::{Code, Problem, Scheme, SigningKey};
use foreign_types::ForeignType;
use openssl::{
    error::ErrorStack,
    pkey::{PKey, PKeyRef, Private, Public},
    pkey_ctx::PkeyCtx,
    ssl::SslContextBuilder,
};
use openssl_sys::{self as sys, OSSL_LIB_CTX, OSSL_PARAM, SSL, SSL_CTX};

const NAME: &CStr = c"ivce";
/// The parameter that carries a [`Lent`] key into the provider.
const LENT_KEY: &CStr = c"ivce-key";
/// `OSSL_PARAM_INTEGER` and `OSSL_PARAM_OCTET_STRING`.
const INTEGER: u32 = 1;
const OCTETS: u32 = 5;

type Void = *mut c_void;

unsafe extern "C" {
    fn OSSL_PROVIDER_add_builtin(
        context: *mut OSSL_LIB_CTX,
        name: *const c_char,
        init: unsafe extern "C" fn(Void, Void, *mut *const Dispatch, *mut Void) -> c_int,
    ) -> c_int;
    fn OSSL_PARAM_get_int(parameter: *const OSSL_PARAM, value: *mut c_int) -> c_int;
    fn OSSL_PARAM_set_int(parameter: *mut OSSL_PARAM, value: c_int) -> c_int;
    fn SSL_CTX_set_cert_cb(context: *mut SSL_CTX, callback: extern "C" fn(*mut SSL, Void) -> c_int, argument: Void);
}

thread_local! {
    /// OpenSSL's errors cannot carry ours. Its callbacks run on the thread that then sees its call fail.
    static KEY_FAILURE: Cell<Option<Problem>> = const { Cell::new(None) };
}

/// Why the key gave no signature, if that is what made the last call of OpenSSL on this thread fail.
pub(super) fn take_key_failure() -> Option<Problem> {
    KEY_FAILURE.take()
}

/// Makes a handshake fail as soon as the server asks for a certificate.
pub(super) fn fail_when_asked(context: &mut SslContextBuilder) {
    extern "C" fn asked(_: *mut SSL, _: Void) -> c_int {
        KEY_FAILURE.set(Some(Code::KeyLocked.into()));
        0
    }
    // SAFETY: the context is alive, and the callback reads neither of its arguments.
    unsafe { SSL_CTX_set_cert_cb(context.as_ptr(), asked, null_mut()) }
}

/// `key` as OpenSSL sees it. It signs with SHA-256 only. `public` is its other half.
pub(super) fn lend(key: Arc<dyn SigningKey>, public: &PKeyRef<Public>) -> Result<PKey<Private>, ErrorStack> {
    static LIBRARY: LazyLock<Shared<*mut OSSL_LIB_CTX>> = LazyLock::new(|| {
        // SAFETY: the name and the tables are static. If a step fails, no RSA is found in the context below.
        unsafe {
            openssl::init();
            let library = sys::OSSL_LIB_CTX_new();
            assert!(!library.is_null(), "out of memory");
            OSSL_PROVIDER_add_builtin(library, NAME.as_ptr(), start);
            sys::OSSL_PROVIDER_load(library, NAME.as_ptr());
            Shared(library)
        }
    });
    let mut lent = Lent { key, bits: public.bits(), security_bits: public.security_bits(), bytes: public.size() };
    let carrier =
        OSSL_PARAM { data: ptr::from_mut(&mut lent).cast(), data_size: size_of::<Lent>(), ..named(LENT_KEY, OCTETS) };
    let mut made = null_mut();
    // SAFETY: `lent` outlives the call, in which `import` clones it. Each new pointer is checked, then given an owner.
    unsafe {
        let maker = sys::EVP_PKEY_CTX_new_from_name(LIBRARY.0, c"RSA".as_ptr(), null());
        if maker.is_null() {
            return Err(ErrorStack::get());
        }
        let maker = PkeyCtx::<()>::from_ptr(maker);
        let is_made = sys::EVP_PKEY_fromdata_init(maker.as_ptr()) == 1
            && sys::EVP_PKEY_fromdata(maker.as_ptr(), &mut made, sys::EVP_PKEY_KEYPAIR, [carrier, END].as_mut_ptr())
                == 1;
        if is_made { Ok(PKey::from_ptr(made)) } else { Err(ErrorStack::get()) }
    }
}

#[derive(Clone)]
struct Lent {
    key: Arc<dyn SigningKey>,
    bits: u32,
    security_bits: u32,
    bytes: usize,
}

/// Empty where OpenSSL has brought in a certificate's key, to compare it with ours.
type Key = Option<Lent>;

struct Signing {
    key: Key,
    scheme: Scheme,
}

/// Holds pointers to what never changes or is never freed.
struct Shared<T>(T);
// SAFETY: the tables are read only, and a library context does its own locking.
unsafe impl<T> Sync for Shared<T> {}
// SAFETY: as above.
unsafe impl<T> Send for Shared<T> {}

/// `OSSL_DISPATCH`: a function, with its number from `core_dispatch.h`.
#[repr(C)]
struct Dispatch(c_int, *const ());

/// `OSSL_ALGORITHM`: names, properties, functions and description.
#[repr(C)]
struct Algorithm(*const c_char, *const c_char, *const Dispatch, *const c_char);

const END: OSSL_PARAM = OSSL_PARAM { key: null(), data_type: 0, data: null_mut(), data_size: 0, return_size: 0 };

const fn named(name: &'static CStr, data_type: u32) -> OSSL_PARAM {
    OSSL_PARAM { key: name.as_ptr(), data_type, return_size: usize::MAX, ..END }
}

const fn only_rsa(functions: &'static [Dispatch]) -> Shared<[Algorithm; 2]> {
    let rsa = Algorithm(c"RSA:rsaEncryption".as_ptr(), c"provider=ivce".as_ptr(), functions.as_ptr(), null());
    Shared([rsa, Algorithm(null(), null(), null(), null())])
}

static KEYS: Shared<[Algorithm; 2]> = only_rsa(&[
    Dispatch(1, new_key as _),
    Dispatch(10, free_key as _),
    Dispatch(11, describe as _),
    Dispatch(12, key_parameters as _),
    Dispatch(21, agree as _),
    Dispatch(23, agree as _),
    Dispatch(40, import as _),
    Dispatch(41, key_parameters as _),
    Dispatch(0, null()),
]);

static SIGNATURES: Shared<[Algorithm; 2]> = only_rsa(&[
    Dispatch(1, new_signing as _),
    Dispatch(8, begin_signing as _),
    Dispatch(11, sign as _),
    Dispatch(16, free_signing as _),
    Dispatch(20, set_padding as _),
    Dispatch(21, signing_parameters as _),
    Dispatch(0, null()),
]);

// SAFETY, for every function below: OpenSSL calls it as its manual says, with the pointers that these functions made.
// One that declares fewer arguments than it is passed ignores the last ones, which the C calling convention allows.

unsafe extern "C" fn start(_core: Void, _core_functions: Void, functions: *mut *const Dispatch, _: *mut Void) -> c_int {
    static FUNCTIONS: Shared<[Dispatch; 2]> = Shared([Dispatch(1027, algorithms as _), Dispatch(0, null())]);
    unsafe { *functions = FUNCTIONS.0.as_ptr() };
    1
}

unsafe extern "C" fn algorithms(_provider: Void, operation: c_int, no_cache: *mut c_int) -> *const Algorithm {
    unsafe { *no_cache = 0 };
    match operation {
        10 => KEYS.0.as_ptr(),
        12 => SIGNATURES.0.as_ptr(),
        _ => null(),
    }
}

extern "C" fn new_key() -> Box<Key> {
    Box::new(None)
}

extern "C" fn free_key(_: Option<Box<Key>>) {}

/// Answers "has it this half?" and "is it the certificate's key?". The key came with its certificate.
extern "C" fn agree() -> c_int {
    1
}

extern "C" fn key_parameters() -> *const OSSL_PARAM {
    static NAMES: Shared<[OSSL_PARAM; 4]> =
        Shared([named(c"bits", INTEGER), named(c"security-bits", INTEGER), named(c"max-size", INTEGER), END]);
    NAMES.0.as_ptr()
}

unsafe extern "C" fn import(key: &mut Key, _selection: c_int, parameters: *const OSSL_PARAM) -> c_int {
    let carrier = unsafe { sys::OSSL_PARAM_locate_const(parameters, LENT_KEY.as_ptr()).as_ref() };
    *key = carrier.map(|carrier| unsafe { &*carrier.data.cast::<Lent>() }.clone());
    1
}

unsafe extern "C" fn describe(key: &Key, parameters: *mut OSSL_PARAM) -> c_int {
    let Some(key) = key else { return 1 };
    for (name, value) in [(c"bits", key.bits), (c"security-bits", key.security_bits), (c"max-size", key.bytes as u32)] {
        if let Some(asked) = unsafe { sys::OSSL_PARAM_locate(parameters, name.as_ptr()).as_mut() } {
            unsafe { OSSL_PARAM_set_int(asked, value as c_int) };
        }
    }
    1
}

extern "C" fn new_signing() -> Box<Signing> {
    Box::new(Signing { key: None, scheme: Scheme::Pkcs1Sha256 })
}

extern "C" fn free_signing(_: Option<Box<Signing>>) {}

extern "C" fn signing_parameters() -> *const OSSL_PARAM {
    static NAMES: Shared<[OSSL_PARAM; 3]> = Shared([named(c"pad-mode", INTEGER), named(c"saltlen", INTEGER), END]);
    NAMES.0.as_ptr()
}

unsafe extern "C" fn begin_signing(
    signing: &mut Signing,
    digest: *const c_char,
    key: Option<&Key>,
    parameters: *const OSSL_PARAM,
) -> c_int {
    signing.key = key.cloned().flatten();
    let is_sha256 = !digest.is_null() && unsafe { CStr::from_ptr(digest) }.to_bytes().ends_with(b"256");
    if is_sha256 { unsafe { set_padding(signing, parameters) } } else { 0 }
}

/// TLS always asks for a salt as long as the digest, which is what [`Scheme::PssSha256`] has.
unsafe extern "C" fn set_padding(signing: &mut Signing, parameters: *const OSSL_PARAM) -> c_int {
    let Some(asked) = (unsafe { sys::OSSL_PARAM_locate_const(parameters, c"pad-mode".as_ptr()).as_ref() }) else {
        return 1;
    };
    let mut padding = 0;
    unsafe { OSSL_PARAM_get_int(asked, &mut padding) };
    signing.scheme = match padding {
        sys::RSA_PKCS1_PADDING => Scheme::Pkcs1Sha256,
        sys::RSA_PKCS1_PSS_PADDING => Scheme::PssSha256,
        _ => return 0,
    };
    1
}

/// With no `output`, it only gives the length.
unsafe extern "C" fn sign(
    signing: &Signing,
    output: *mut u8,
    length: &mut usize,
    room: usize,
    message: *const u8,
    message_length: usize,
) -> c_int {
    let Some(Lent { key, bytes, .. }) = &signing.key else { return 0 };
    *length = *bytes;
    if output.is_null() {
        return 1;
    }
    let message = unsafe { slice::from_raw_parts(message, message_length) };
    match tokio::task::block_in_place(|| key.sign(signing.scheme, message)) {
        Ok(signature) if signature.len() == *bytes && *bytes <= room => {
            unsafe { output.copy_from(signature.as_ptr(), *bytes) };
            1
        }
        outcome => {
            KEY_FAILURE.set(Some(outcome.err().unwrap_or_else(|| Code::SignatureWrong.into())));
            0
        }
    }
}
