//! Lists, CRLVs and bindings: three sources that are checked against each other, and never overwritten.

use domain::VehicleForm;
use serde_json::json;

use crate::support::{Desk, shop};

/// Saves a list of one truck, and gives the command that imports it.
fn list(desk: &Desk, name: &str, truck: &VehicleForm) -> String {
    // A form has its weights in tonnes, whatever their names say.
    let cells = truck.iter().filter(|(name, _)| !name.ends_with("_kg"));
    let (header, row): (Vec<_>, Vec<_>) = cells.map(|(name, text)| (name.as_str(), text.as_str())).unzip();
    desk.write(&format!("{name}.csv"), format!("{}\n{}\n", header.join(";"), row.join(";")));
    format!("fleet import {name}.csv")
}

/// Truck `number`, with one field of truck `other`.
fn mixed(number: u64, field: &str, other: u64) -> VehicleForm {
    let mut truck = training::truck(number);
    truck.insert(field.into(), training::truck(other)[field].clone());
    truck
}

#[test]
fn a_form_is_stopped_by_any_list_or_crlv_that_it_contradicts_and_changes_neither() {
    let desk = Desk::new();
    desk.ok(&list(&desk, "sul", &training::truck(1)));
    let crlv = desk.ok("training crlv")["path"].as_str().unwrap().to_owned();
    let id = desk.ok(&format!("tag bind --tid E2000001 --crlv {crlv}"))["id"].clone();
    desk.ok(&format!("queue withdraw {id}"));

    for known in [json!(training::truck(1)), desk.ok(&format!("crlv {crlv}"))] {
        let placa = known["placa"].as_str().unwrap();
        let before = desk.ok(&format!("search {placa}"));
        for field in ["placa", "renavam", "chassi"] {
            desk.write("truck.json", json!(training::truck(2)).to_string());
            let bind = format!(
                "tag bind --tid E2000002 --vehicle truck.json --set {field}={}",
                known[field].as_str().unwrap()
            );
            assert_eq!(desk.refusal(&bind), "warning-unconfirmed", "{field}");
            let id = desk.ok(&format!("{bind} --accept renavam --accept chassi"))["id"].clone();
            assert_eq!(desk.ok(&format!("search {placa}"))["vehicles"][0]["form"], before["vehicles"][0]["form"]);
            desk.ok(&format!("queue withdraw {id}"));
            assert_eq!(desk.ok(&format!("search {placa}")), before);
        }
    }
}

#[test]
fn a_list_mends_its_own_numbers_and_contradicts_no_other_source() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    desk.ok("queue run");
    desk.ok(&list(&desk, "sul", &training::truck(2)));
    for (name, truck) in
        [("norte", mixed(3, "placa", 1)), ("norte", mixed(2, "renavam", 3)), ("sul", mixed(3, "placa", 2))]
    {
        assert_eq!(desk.refusal(&list(&desk, name, &truck)), "fleet-has-problems");
    }
    assert_eq!(
        desk.ok(&list(&desk, "sul", &mixed(2, "renavam", 3))),
        json!({"added": 0, "updated": 1, "lacking": [], "skipped": []})
    );

    for name in ["sul", "norte"] {
        desk.ok(&list(&desk, name, &training::truck(1)));
    }
    let fleets = json!([{"name": "norte", "vehicles": 1, "fitted": 1}, {"name": "sul", "vehicles": 2, "fitted": 1}]);
    assert_eq!(desk.ok("fleet list"), fleets);
}

#[test]
fn a_wrong_plate_goes_with_its_cancellation_and_both_real_trucks_are_then_fitted() {
    let (desk, _server) = shop();
    desk.write("truck.json", json!(mixed(1, "placa", 2)).to_string());
    desk.ok("tag bind --tid E20000000009 --vehicle truck.json");
    desk.ok("queue run");
    desk.ok(&format!("queue approve {}", desk.ok("tag cancel E20000000009 --reason placa~errada")["id"]));
    desk.ok("queue run");

    let found = desk.ok(&format!("search {}", training::truck(2)["placa"]));
    assert_eq!((&found["vehicles"], &found["tags"][0]["state"]), (&json!([]), &json!("cancelled")));
    assert_eq!(desk.ok("fleet list"), json!([]));
    for number in [1, 2] {
        desk.ok(&list(&desk, "sul", &training::truck(number)));
        desk.queue_binding(number);
    }
    desk.ok("queue run");
}

#[test]
fn a_list_is_edited_renamed_and_removed_and_its_installations_stay() {
    let (desk, _server) = shop();
    let [first, second] = [1, 2].map(|number| {
        let mut truck = training::truck(number);
        truck.insert("telefone".into(), "5130000000".into());
        desk.ok(&list(&desk, "sul", &truck));
        truck["placa"].clone()
    });
    let id = desk.queue_binding(1);
    let edit = |changes: &str| format!("fleet edit sul {second} {changes}");
    assert_eq!(desk.refusal(&edit("--set renavam=123")), "renavam-format");
    assert_eq!(desk.refusal(&edit(&format!("--set placa={first}"))), "vehicle-listed");
    let edited = desk.ok(&edit("--set placa=ABC1D23 --set cor= --set proprietario_documento=52998224725"));
    assert!(edited["cor"].is_null() && edited["telefone"].is_null() && edited["uf"].is_string(), "{edited}");
    assert_eq!(desk.refusal(&edit("--set cor=AZUL")), "vehicle-unknown");

    desk.ok("fleet rename sul Sul~Cargas");
    assert_eq!(desk.ok(&format!("queue show {id}"))["installation"]["fleet"], "Sul Cargas");
    assert_eq!(desk.ok("fleet remove Sul~Cargas ABC1D23")["count"], 1);
    assert_eq!(desk.ok("fleet remove Sul~Cargas")["count"], 1);
    assert_eq!(desk.refusal("fleet remove Sul~Cargas"), "fleet-unknown");
    assert_eq!(desk.ok("fleet list"), json!([{"name": "", "vehicles": 1, "fitted": 1}]));
    desk.ok("audit verify");
}
