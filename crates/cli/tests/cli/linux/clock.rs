//! A clock that is wrong. A binding carries its date for good.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::{Desk, IVCE, shop};

/// Runs `ivce` with its clock moved, as by `+3d`.
fn shifted(desk: &Desk, shift: &str, arguments: &str) -> Value {
    let output = desk.command("faketime", &format!("-f {shift} {IVCE} --data data --json {arguments}")).output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

fn bind(desk: &Desk, number: u64) -> String {
    let truck = training::truck(number).into_iter().filter(|(name, _)| !name.starts_with("ano") && name != "exercicio");
    desk.write("truck.json", json!(truck.collect::<domain::VehicleForm>()).to_string());
    format!("tag bind --tid E200{number:08} --vehicle truck.json")
}

/// The date in the envelope that was signed last for a request's tag.
fn date_sent(desk: &Desk, id: &Value) -> Timestamp {
    let timeline = desk.ok(&format!("queue show {id}"))["timeline"].clone();
    let signed = timeline.as_array().unwrap().iter().rfind(|moment| moment["what"] == "signed").unwrap();
    signed["message"].as_str().unwrap().split("dataInstalacao>").nth(1).unwrap()[..20].parse().unwrap()
}

#[test]
fn no_binding_is_taken_under_a_doubted_clock_until_a_person_confirms_it() {
    let (desk, _server) = shop();
    let bind = bind(&desk, 1);
    for shift in ["-5y", "-1d", "+5y"] {
        assert_eq!(shifted(&desk, shift, &bind)["error"]["code"], "clock-wrong", "{shift}");
    }
    assert_eq!(shifted(&desk, "-30y", "confirm-clock")["error"]["code"], "clock-wrong");
    shifted(&desk, "+1y", "confirm-clock");
    assert_eq!(shifted(&desk, "+1y", &bind)["state"], "queued");
}

#[test]
fn a_date_that_the_back_offices_clock_disproves_is_mended_before_it_leaves() {
    let (desk, server) = shop();
    // The clock is put right before the link returns, or is still wrong then.
    for (number, shift_when_sent) in [(1, "+0d"), (2, "+9d")] {
        let id = shifted(&desk, "+9d", &bind(&desk, number))["id"].clone();
        shifted(&desk, shift_when_sent, "queue run");
        assert!(date_sent(&desk, &id).duration_since(Timestamp::now()).abs() < SignedDuration::from_mins(5));
    }
    assert_eq!(shifted(&desk, "+9d", &bind(&desk, 3))["error"]["code"], "clock-wrong");
    assert_eq!(server.office().report().unwrap().bound, 2);
    assert_eq!(desk.ok("figures")["days"][13]["installations"], json!([["chefia", 2]]));
    desk.ok("audit verify");
}

#[test]
fn a_correction_days_later_keeps_the_installations_day_and_technician() {
    let (desk, _server) = shop();
    desk.ok("user add bancada");
    let refused = desk.ok(&format!("--user bancada {} --set placa=ZZZ1A11", bind(&desk, 1)))["id"].clone();
    desk.run("queue run");
    let fitted = date_sent(&desk, &refused);
    let correction = shifted(&desk, "+3d", &format!("queue correct {refused} --set placa=ABC1A11"))["id"].clone();
    desk.ok("queue run");

    assert_eq!(date_sent(&desk, &correction), fitted);
    let days = shifted(&desk, "+3d", "figures")["days"].clone();
    assert_eq!([&days[10]["installations"], &days[13]["installations"]], [&json!([["bancada", 1]]), &json!([])]);
    desk.ok(&format!("receipt {correction} r.pdf"));
    let text = super::rig::must(&desk, "pdftotext", "r.pdf -");
    let fitted = fitted.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%d/%m/%Y %H:%M:%S").to_string();
    assert!(text.contains("bancada") && text.contains(&fitted) && !text.contains("chefia"), "{text}");
}

#[test]
fn a_correction_does_not_carry_a_disproved_date() {
    let (desk, _server) = shop();
    desk.ok("config --approve-bindings true");
    // The correction is made after the clocks are compared, or before.
    for (number, is_compared_first) in [(1, true), (2, false)] {
        let id = shifted(&desk, "+9d", &bind(&desk, number))["id"].clone();
        shifted(&desk, "+9d", &format!("queue reject {id} --reason data"));
        if is_compared_first {
            desk.run("doctor");
        }
        desk.ok("confirm-clock");
        let correction = desk.ok(&format!("queue correct {id}"))["id"].clone();
        desk.ok(&format!("queue approve {correction}"));
        desk.ok("queue run");
        assert!(date_sent(&desk, &correction).duration_since(Timestamp::now()).abs() < SignedDuration::from_mins(5));
    }
    desk.ok("audit verify");
}
