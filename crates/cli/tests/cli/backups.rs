//! Making, finding and opening backups.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde_json::{Value, json};

use crate::support::{Desk, back_up_to, flip, holds, shop, states};

fn back_up(desk: &Desk) -> PathBuf {
    desk.ok("backup now")["path"].as_str().unwrap().into()
}

fn doctor_on_backups(desk: &Desk) -> Value {
    let checks = desk.run("doctor").1["checks"].clone();
    checks.as_array().unwrap().iter().find(|check| check["step"] == "backups").unwrap()["problem"]["code"].clone()
}

/// Another PC, with nothing on it but this backup.
fn bare_pc(backup: &Path) -> Desk {
    let desk = Desk::new();
    desk.write("backup", fs::read(backup).unwrap());
    desk.ok("environment producao");
    desk
}

#[test]
fn backups_are_made_daily_rotated_and_private_and_half_written_ones_go() {
    let (desk, _server) = shop();
    desk.ok("config --backup-folder copias --backups-kept 2");
    desk.ok("queue run");
    let today = desk.ok("backup list")[0]["path"].as_str().unwrap().to_owned();
    let older = |day, ending| format!("{}2020-01-0{day}.{ending}", &today[..today.len() - "2027-01-01.backup".len()]);
    for (day, ending) in [(1, "db"), (2, "backup"), (3, "db"), (4, "partial"), (5, "partial-77")] {
        let made = std::time::UNIX_EPOCH + Duration::from_secs(day);
        fs::File::create(older(day, ending)).unwrap().set_modified(made).unwrap();
    }
    back_up(&desk);
    let mut kept: Vec<_> = fs::read_dir(desk.path("copias")).unwrap().map(|entry| entry.unwrap().path()).collect();
    kept.sort();
    assert_eq!(kept, [desk.path("copias/.ivce-backups"), older(3, "db").into(), today.clone().into()]);
    #[cfg(unix)]
    for path in [today.into(), desk.path("data"), desk.path("data/producao.db"), desk.path("data/logs")] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o077, 0, "{path:?}");
    }
}

#[test]
fn a_backup_hides_its_data_and_opens_on_a_bare_pc_to_a_supervisor_or_the_recovery_code() {
    let mut desk = Desk::new();
    desk.ok("environment producao");
    let code = desk.ok("user init chefia")["recovery_code"].as_str().unwrap().to_owned();
    for step in ["config --client-id 1001", "contract use --accept-reconstructed"] {
        desk.ok(step);
    }
    desk.queue_binding(1);
    for (password, account) in [("da bancada 1", "bancada"), ("da gerencia 2", "gerencia --role supervisor")] {
        desk.env = vec![("IVCE_NEW_PASSWORD", password.into())];
        desk.ok(&format!("user add {account}"));
    }
    let backup = back_up(&desk);
    let truck = training::truck(1);
    for secret in [&truck["proprietario_nome"], &truck["placa"], "gerencia", "SQLite"] {
        assert!(holds(&desk.path("data/producao.db"), secret) && !holds(&backup, secret), "{secret}");
    }

    let mut other = bare_pc(&backup);
    for (user, password, refusal) in [
        ("bancada", "da bancada 1", "backup-locked"),
        ("gerencia", "errada", "backup-locked"),
        ("chefia", "da gerencia 2", "sign-in-failed"),
    ] {
        other.env = vec![("IVCE_USER", user.into()), ("IVCE_PASSWORD", password.into())];
        assert_eq!(other.refusal("backup restore backup"), refusal);
        assert!(!holds(&other.path("data"), &truck["placa"]));
    }
    other.env = vec![("IVCE_USER", "gerencia".into()), ("IVCE_PASSWORD", "da gerencia 2".into())];
    other.ok("backup restore backup");
    assert_eq!(states(&other), ["in_doubt"]);

    let mut other = bare_pc(&backup);
    other.env = vec![("IVCE_RECOVERY_CODE", code.to_lowercase())];
    other.ok("backup restore backup --recovery-code");
    other.ok("user recover chefia");
    assert_eq!(states(&other), ["in_doubt"]);
}

#[test]
fn a_changed_password_gets_a_new_backup_and_still_restores_an_older_one() {
    let (mut desk, _server) = shop();
    back_up_to(&desk, "older");
    desk.ok("queue run");
    desk.env = vec![("IVCE_NEW_PASSWORD", "outra senha".into())];
    desk.ok("user password");
    desk.env = vec![("IVCE_PASSWORD", "outra senha".into())];
    desk.ok("queue run");

    let mut other = bare_pc(Path::new(desk.ok("backup list")[0]["path"].as_str().unwrap()));
    other.env = desk.env.clone();
    other.ok("backup restore backup");
    desk.ok("backup restore older");
    desk.ok("queue list");
}

#[test]
fn a_damaged_backup_is_refused_and_changes_nothing() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    let whole = fs::read(back_up(&desk)).unwrap();
    let before = fs::read(desk.path("data/producao.db")).unwrap();
    let flipped = |place: usize| [&whole[..place], &[whole[place] ^ 1], &whole[place + 1..]].concat();
    for bytes in [flipped(3), flipped(16), flipped(whole.len() / 2), whole[..whole.len() - 70_000].to_vec(), Vec::new()]
    {
        desk.write("backup", bytes);
        assert_eq!(desk.refusal("backup restore backup"), "backup-damaged");
    }
    assert!(
        fs::read(desk.path("data/producao.db")).unwrap() == before && !desk.path("data/producao.restoring.db").exists()
    );
}

#[test]
fn damage_is_raised_and_replaces_no_backup() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    let backup = back_up(&desk);
    let good = fs::read(&backup).unwrap();
    flip(&desk, &format!(r#""proprietario_nome":"{}"#, training::truck(1)["proprietario_nome"]));
    assert_eq!(desk.refusal("backup now"), "journal-broken");
    assert!(fs::read(&backup).unwrap() == good);
    assert_eq!([&desk.run("status").1["warnings"][0]["code"], &doctor_on_backups(&desk)], ["data-damaged"; 2]);

    desk.ok(&format!("backup restore {}", backup.display()));
    assert_eq!(doctor_on_backups(&desk), Value::Null);
    desk.ok("queue run");
}

#[test]
fn in_a_shared_folder_each_backup_says_whose_it_is_and_no_station_takes_anothers() {
    let [(norte, _a), (sul, _b)] = [shop(), shop()];
    for (desk, trucks) in [(&norte, 1), (&sul, 2)] {
        desk.ok(&format!("config --backup-folder {}", norte.path("copias").display()));
        (1..=trucks).for_each(|number| _ = desk.queue_binding(number));
        back_up(desk);
    }
    let listed = norte.ok("backup list");
    let row = |place: usize| json!([listed[place]["own"], listed[place]["label"]["requests"]]);
    assert_eq!([row(0), row(1)], [json!([true, 1]), json!([false, 2])]);
    assert!(listed[1]["label"]["names"].to_string().contains("POSTO EXEMPLO LTDA"));
    let restore = format!("backup restore {}", listed[1]["path"].as_str().unwrap());
    assert_eq!(norte.refusal(&restore), "backup-of-another");
    fs::remove_file(norte.path("data/producao.db")).unwrap();
    assert_eq!(norte.refusal(&restore), "backup-of-another");
}

#[test]
fn an_unplugged_drive_is_an_error_and_not_a_new_folder() {
    let (desk, _server) = shop();
    desk.ok("config --backup-folder drive/copias");
    fs::rename(desk.path("drive"), desk.path("unplugged")).unwrap();
    desk.ok("queue run");
    assert_eq!(desk.run("status").1["warnings"][0]["code"], "backup-folder-missing");
    assert!(doctor_on_backups(&desk) == "backup-folder-missing" && !desk.path("drive").exists());
    // As where the folder is the drive's own mount point.
    fs::create_dir_all(desk.path("drive/copias")).unwrap();
    assert_eq!(desk.refusal("backup now"), "backup-folder-missing");

    fs::remove_dir_all(desk.path("drive")).unwrap();
    fs::rename(desk.path("unplugged"), desk.path("drive")).unwrap();
    assert_eq!(doctor_on_backups(&desk), Value::Null);
    back_up(&desk);
    assert_eq!(desk.run("status").1["warnings"], json!([]));
}
