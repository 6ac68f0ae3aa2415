//! Pouches that travel through the hub, and work on another station's trucks.

use serde_json::json;
use training::truck;

use super::{Hub, each, postgres};
use crate::{
    linux::rig::isolated,
    support::{Desk, bound_and_repeated, holds, paired::keyless, shop, states, until},
};

#[test]
fn a_station_with_no_key_is_confirmed_through_a_hub_that_cannot_read_its_pouches() {
    isolated(|admin| {
        let (hub, (desk, server)) = (Hub::start(admin, "producao"), shop());
        let head = hub.with_member(desk, "matriz --access supervision");
        let [site, other] = ["obra", "outra"].map(|name| hub.with_member(keyless(), name));
        site.queue_binding(1);
        assert_eq!(site.ok("hub sync")["pouches_out"], 1);

        let (dump, owner) = (hub.dump(), &truck(1)["proprietario_nome"]);
        assert!(dump.contains(&hex::encode("IVC-e pouch")));
        assert!(!dump.contains(&owner.to_lowercase()) && !dump.contains(&hex::encode(owner)));
        assert_eq!([&site, &other].map(|post| post.sql("SELECT count(*) FROM pouches")), ["1", "0"]);
        assert_eq!([&site, &other].map(|post| post.sql("DELETE FROM pouches RETURNING 1")), ["", ""]);

        let _running = [&head, &site].map(|post| post.spawn("queue run --watch"));
        site.queue_binding(2);
        until("both confirmations", || states(&site) == ["done"; 2]);
        until("the pouches to stop", || hub.sql("SELECT count(*) FROM pouches") == "0");
        assert_eq!((bound_and_repeated(&server), head.ok("hub conflicts")), ((2, 0), json!([])));
        assert!(!hub.dump().contains(&owner.to_lowercase()));
        until("the hub to count each truck once", || {
            head.sql("SELECT count(*) FROM ivce_reports.installations") == "2"
        });
    });
}

#[test]
fn a_truck_is_found_and_given_a_new_tag_while_its_own_station_is_off() {
    isolated(|admin| {
        let (hub, (desk, server)) = (Hub::start(admin, "producao"), shop());
        let (north, south) = (hub.with_member(desk, "norte"), Desk::new());
        south.in_production(&server.url());
        south.use_key(&crate::support::company());
        let south = hub.with_member(south, "sul --access supervision");
        (1..=2).for_each(|number| _ = north.queue_binding(number));
        north.ok("queue run");
        south.ok("hub sync");

        let first = truck(1);
        for text in [&first["placa"], &first["renavam"], &first["chassi"], "E20000000001", "000001"] {
            assert_eq!(each(&south.ok(&format!("search {text}"))["elsewhere"], "/station"), ["norte"], "{text}");
        }
        south.write("truck.json", json!(first).to_string());
        assert_eq!(south.refusal("tag bind --tid E20000000003 --vehicle truck.json"), "warning-unconfirmed");
        let replacement = south.ok("tag bind --tid E20000000003 --vehicle truck.json --replace Quebrou");
        let cancellation = south.ok("tag cancel E20000000002 --reason Vendido");
        south.run("queue run");
        assert_eq!(bound_and_repeated(&server), (2, 0), "it waits for a supervisor");
        south.ok(&format!("queue approve {} {}", replacement["id"], cancellation["id"]));
        south.ok("queue run");
        assert_eq!(bound_and_repeated(&server), (1, 0));

        north.ok("hub sync");
        assert_eq!(north.ok("tag stock")["by_state"], json!({"cancelled": 2}));
        let found = north.ok(&format!("search {}", first["placa"]));
        assert_eq!(each(&found["elsewhere"], "/tid"), ["E20000000003"]);
        assert_eq!(south.ok("hub conflicts"), json!([]));
        south.ok("report work.csv --from 2020-01-01 --to 2099-01-01 --installations --station sul");
        assert!(!holds(&south.path("work.csv"), "E20000000002"), "the other station's work counts here");
    });
}

#[test]
fn a_hub_of_format_1_is_upgraded_with_all_that_it_holds() {
    isolated(|mut admin| {
        let server = postgres(&admin, "");
        admin.env = super::admin_variables();
        let hub = Hub { admin, server };
        let schema = include_str!("../../../../../hub/schema/1.sql");
        assert_eq!(hub.sql(&format!("SET LOCAL ivce.environment = 'producao'; {schema}")), "");
        let (old, (desk, _office)) = (hub.enrol(Desk::new(), "antigo"), shop());
        let shared =
            json!({"state": "bound", "vehicle": {"placa": "ABC1D23", "renavam": null, "chassi": null}, "ready": null});
        let doc = json!({"opening": {"replaces": "E20000000009"}});
        let work = format!(
            "SELECT FROM check_in(1, 'producao', 'journal', 'origin');
             INSERT INTO tags (tid, station, as_of, head, state, since, identifier, placa, shared)
             VALUES ('E20000000001', 1, 1, 1, 'bound', now(), '1', 'ABC1D23', '{shared}');
             INSERT INTO requests (station, id, as_of, operation, state, open, subject, placa, opened_at, opened_by, since, doc)
             VALUES (1, 1, 1, 'bind', 'done', false, 'E20000000001', 'ABC1D23', now(), 'ana', now(), '{doc}')"
        );
        assert_eq!(old.sql(&work), "");

        let post = hub.enrol(desk, "novo");
        assert_eq!(post.refusal(&post.join("127.0.0.1")), "hub-format");
        (0..2).for_each(|_| _ = hub.admin.ok("hub upgrade"));
        post.ok(&post.join("127.0.0.1"));
        assert_eq!(old.sql("SELECT name FROM check_in(1, 'producao', 'journal', 'origin')"), "antigo");
        let row = json!({"station": 1, "id": 2, "as_of": 2, "operation": "bind", "state": "queued", "open": true,
                         "subject": "E20000000002", "opened_at": "2027-01-01Z", "since": "2027-01-01Z", "doc": "{}"});
        old.sql(&format!("SELECT push('[]', '[{row}]', '[]', '[]')"));
        let reported = "SELECT tid, shop, fitted_by, kind, identifier FROM ivce_reports.installations ORDER BY 1";
        assert_eq!(hub.sql(reported), "E20000000001|antigo|ana|replacement|1\nE20000000002|antigo||new|");
        let supervising = hub.enrol(Desk::new(), "matriz --access supervision");
        assert_eq!(supervising.sql("SELECT FROM check_in(1, 'producao', 'other', 'other')"), "ERROR:  IV003");
        assert_eq!(each(&post.ok("search ABC1D23")["elsewhere"], "/station"), ["antigo"]);
        assert_eq!(post.ok("tag cancel E20000000001 --reason Vendido")["placa"], "ABC1D23");
    });
}
