//! Key files as OpenSSL's own command writes them.

use serde_json::json;

use super::rig::must;
use crate::support::{Desk, PASSWORD, SUPERVISOR, bound_and_repeated, grant};

const CLIENT: &str = "-addext extendedKeyUsage=clientAuth";

fn issue(desk: &Desk, options: &str) {
    must(
        desk,
        "openssl",
        &format!("req -x509 -newkey rsa:2048 -nodes -utf8 -keyout key.pem -out cert.pem -days 400 {options}"),
    );
}

fn pack(desk: &Desk, options: &str) {
    must(desk, "openssl", &format!("pkcs12 -export -inkey key.pem -in cert.pem -out a1.pfx {options}"));
}

#[test]
fn the_holders_number_is_read_in_both_profiles_and_the_registrars_never() {
    let desk = Desk::new();
    let other = |arc, text| format!("otherName:2.16.76.1.3.{arc};{text}");
    let person = "0101198011144477735000000000000000000000000000";
    for (subject, names, policy, expected) in [
        (
            "/OU=00000000000191/CN=JOSÉ~DA~SILVA:11144477735",
            other(1, format!("OCTETSTRING:{person}")),
            3,
            ["JOSÉ DA SILVA", "11144477735", "A3"],
        ),
        (
            "/OU=00000000000191/CN=POSTO~LTDA:11222333000181",
            other(4, format!("OCTETSTRING:{person}")) + "," + &other(3, "PRINTABLESTRING:11222333000181".into()),
            1,
            ["POSTO LTDA", "11222333000181", "A1"],
        ),
        (
            "/serialNumber=12ABC34501DE35/CN=POSTO~NOVO",
            other(8, "UTF8:x".into()),
            202,
            ["POSTO NOVO", "12ABC34501DE35", "SE-H"],
        ),
    ] {
        issue(
            &desk,
            &format!(
                "-subj {subject} -addext subjectAltName={names} -addext certificatePolicies=2.16.76.1.2.{policy}.7"
            ),
        );
        pack(&desk, "-passout pass:");
        let shown = desk.ok("certificate show --pfx a1.pfx");
        assert_eq!(json!([shown["holder"], shown["document"], shown["kind"]]), json!(expected));
        assert_eq!(shown["days_left"], 399);
    }
}

#[test]
fn old_ciphers_and_accented_passwords_open_and_a_wrong_password_is_named() {
    let mut desk = Desk::new();
    issue(&desk, "-subj /CN=POSTO");
    for cipher in ["", "-legacy"] {
        pack(&desk, &format!("{cipher} -passout pass:ação~2027"));
        desk.env = vec![];
        assert_eq!(desk.refusal("certificate show --pfx a1.pfx"), "secret-missing");
        desk.env = vec![("IVCE_PFX_PASSWORD", "acao 2027".into())];
        assert_eq!(desk.refusal("certificate show --pfx a1.pfx"), "password-wrong");
        desk.env = vec![("IVCE_PFX_PASSWORD", "ação 2027".into())];
        assert_eq!(desk.ok("certificate show --pfx a1.pfx")["holder"], "POSTO");
    }
    desk.write("cut.pfx", &std::fs::read(desk.path("a1.pfx")).unwrap()[..500]);
    assert_eq!(desk.refusal("certificate show --pfx cut.pfx"), "not-a-key-file");
    assert_eq!(desk.refusal("certificate show --pfx cert.pem"), "key-missing");
}

#[test]
fn a_certificate_that_breaks_the_manuals_rules_is_refused_and_one_near_its_end_is_warned_of() {
    let desk = Desk::new();
    for (options, code) in
        [(String::new(), "certificate-usage"), (format!("{CLIENT} -newkey rsa:1024"), "key-too-weak")]
    {
        issue(&desk, &format!("-subj /CN=POSTO {options}"));
        pack(&desk, "-passout pass:");
        assert_eq!(desk.refusal("certificate use --pfx a1.pfx"), code);
    }
    let authority = sandbox::certificates::Credential::authority().unwrap();
    desk.write("old.pem", authority.company("POSTO", "11222333000181", -1).unwrap().to_pem().unwrap());
    assert_eq!(desk.refusal("certificate use --pfx old.pem"), "certificate-expired");
    for (days, warnings) in [(47, json!(null)), (45, json!("certificate-expiring"))] {
        desk.use_key(&authority.company("POSTO", "11222333000181", days).unwrap());
        assert_eq!(desk.ok("status")["warnings"][0]["code"], warnings);
    }
}

#[test]
fn the_manuals_bare_key_signs_for_a_back_office_that_registered_it() {
    let desk = Desk::new();
    let server = desk.office();
    desk.in_production(&server.url());
    must(&desk, "openssl", "genrsa -traditional -out bare.pem 2048");
    desk.ok("certificate use --pfx bare.pem");
    assert_eq!(desk.ok("certificate show")["is_bare_key"], true);
    desk.ok("certificate export public.pem");
    server
        .office()
        .register("1001", sandbox::office::Role::Operator, &std::fs::read(desk.path("public.pem")).unwrap())
        .unwrap();
    desk.queue_binding(1);
    assert_eq!(desk.run("queue run").1["requests"][0]["reason"]["args"]["result"], "TAG_NAO_INICIALIZADA");
}

#[test]
fn a_file_with_no_mac_or_no_cipher_opens_and_a_wrong_password_is_still_named() {
    let mut desk = Desk::new();
    issue(&desk, "-subj /CN=POSTO");
    for options in ["-nomac", "-nomac -legacy", "-keypbe NONE -certpbe NONE"] {
        pack(&desk, &format!("{options} -passout pass:oficina"));
        desk.env = vec![("IVCE_PFX_PASSWORD", "outra".into())];
        assert_eq!(desk.refusal("certificate show --pfx a1.pfx"), "password-wrong", "{options}");
        desk.env = vec![("IVCE_PFX_PASSWORD", "oficina".into())];
        assert_eq!(desk.ok("certificate show --pfx a1.pfx")["holder"], "POSTO", "{options}");
    }
}

#[test]
fn of_an_expired_key_and_its_renewal_in_one_file_the_renewal_is_taken() {
    let mut desk = Desk::new();
    desk.env = vec![("IVCE_PFX_PASSWORD", "oficina".into())];
    let add =
        "-genkeypair -keystore a1.pfx -storetype PKCS12 -storepass oficina -keyalg RSA -keysize 2048 -validity 365";
    for names in ["-alias a -dname CN=ANTIGO -startdate -2y", "-alias b -dname CN=RENOVADO"] {
        must(&desk, "keytool", &format!("{add} -ext EKU=clientAuth {names}"));
    }
    must(&desk, "openssl", "pkcs12 -in a1.pfx -passin pass:oficina -nodes -out both.pem");
    for file in ["a1.pfx", "both.pem"] {
        assert_eq!(desk.ok(&format!("certificate show --pfx {file}"))["holder"], "RENOVADO");
    }
}

#[test]
fn a_renewal_copied_over_the_expired_file_is_taken_up_whole() {
    use station::command::{GetKey, SignIn, UnlockKey};

    let (mut desk, authority) = (Desk::new(), sandbox::certificates::Credential::quick_authority().unwrap());
    let server = desk.office();
    grant(&desk.path("office.db"), 9);
    desk.in_production(&server.url());
    let [old, new, newer] = ["ANTIGO", "RENOVADO", "TERCEIRO"]
        .map(|name| authority.company(name, "11222333000181", if name == "ANTIGO" { 5 } else { 400 }).unwrap());
    desk.write("a1.pfx", old.to_pfx("um").unwrap());
    desk.env = vec![("IVCE_PFX_PASSWORD", "um".into())];
    desk.ok("certificate use --pfx a1.pfx");
    desk.queue_binding(1);

    desk.program = ["faketime", "-f", "+10d", crate::support::IVCE].map(String::from).into();
    desk.env.clear();
    assert_eq!(desk.ok("status")["key"]["problem"]["code"], "certificate-expired");
    desk.write("a1.pfx", new.to_pfx("dois").unwrap());
    assert_eq!(desk.refusal("certificate export public.pem"), "secret-missing");
    desk.env = vec![("IVCE_PFX_PASSWORD", "dois".into())];
    desk.ok("certificate export public.pem");
    desk.env.clear();
    assert_eq!(desk.ok("certificate show")["holder"], "RENOVADO");
    let exported = std::fs::read(desk.path("public.pem")).unwrap();
    assert!(exported.ends_with(&new.certificate.to_pem().unwrap()));

    // A window that is open, with its key unlocked, lets go of it too.
    let station = station::Station::open(desk.data_folder(), domain::Environment::Producao).unwrap();
    station.call(SignIn { name: SUPERVISOR.into(), password: PASSWORD.into() }).unwrap();
    station.call(UnlockKey { secret: "dois".into(), typed: true, last_try: false }).unwrap();
    desk.write("a1.pfx", newer.to_pfx("").unwrap());
    assert_eq!(station.call(GetKey {}).unwrap().certificate.unwrap().holder, "TERCEIRO");
    drop(station);
    server.office().register("1001", sandbox::office::Role::Operator, &newer.key.public_key_to_pem().unwrap()).unwrap();
    desk.ok("queue run");
    assert_eq!(bound_and_repeated(&server), (1, 0));
}
