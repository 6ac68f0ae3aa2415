CREATE TABLE station (id TEXT NOT NULL, environment TEXT NOT NULL, machine TEXT) STRICT;

-- The journal. `hash` covers the previous row's hash and every other column but `story`, which is an index key.
CREATE TABLE events (
    seq     INTEGER PRIMARY KEY,
    station TEXT    NOT NULL,
    at      INTEGER NOT NULL, -- Unix milliseconds, like every time here
    user    TEXT,
    version INTEGER NOT NULL,
    body    TEXT    NOT NULL,
    hash    BLOB    NOT NULL,
    story   TEXT -- a TID, or # and the id of a request that concerns no tag
) STRICT;
CREATE INDEX events_by_story ON events (story) WHERE story IS NOT NULL;
CREATE TRIGGER events_never_change BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

-- Side tables: what events refer to, and what has no history.
CREATE TABLE attachments (id INTEGER PRIMARY KEY, salt BLOB NOT NULL, bytes BLOB NOT NULL) STRICT;
CREATE TABLE accounts (name TEXT PRIMARY KEY COLLATE NOCASE, doc TEXT NOT NULL) STRICT;
CREATE TABLE contracts (digest TEXT PRIMARY KEY, files TEXT NOT NULL) STRICT;
CREATE TABLE notes (name TEXT PRIMARY KEY, doc TEXT NOT NULL) STRICT;
CREATE TABLE drafts (id TEXT PRIMARY KEY, saved_at INTEGER NOT NULL, doc TEXT NOT NULL) STRICT;
CREATE TABLE vehicles (
    placa   TEXT PRIMARY KEY, -- in Mercosul form, like every plate that is a key
    renavam TEXT,
    chassi  TEXT,
    fleet   TEXT NOT NULL,
    doc     TEXT NOT NULL
) STRICT;
CREATE INDEX vehicles_by_renavam ON vehicles (renavam);
CREATE INDEX vehicles_by_chassi ON vehicles (chassi);
CREATE INDEX vehicles_by_fleet ON vehicles (fleet, placa);

-- Current state, written only by `apply`. `doc` is the whole record; the other columns exist to be searched.
CREATE TABLE requests (
    id        INTEGER PRIMARY KEY,
    operation TEXT    NOT NULL,
    state     TEXT    NOT NULL,
    open      INTEGER NOT NULL, -- unsettled, or refused with nothing yet done about it
    unsigned  INTEGER NOT NULL,
    step      TEXT,
    due       INTEGER,
    opened_at INTEGER NOT NULL,
    opened_by TEXT,
    concern   TEXT,
    after_tag TEXT,
    doc       TEXT    NOT NULL
) STRICT;
CREATE INDEX requests_open ON requests (id, state, opened_at, concern, operation) WHERE open;
CREATE INDEX requests_unsigned ON requests (id) WHERE unsigned;
CREATE INDEX requests_due ON requests (step, due) WHERE step IS NOT NULL;
CREATE INDEX requests_by_age ON requests (operation, opened_at, state, opened_by);
CREATE INDEX requests_of_concern ON requests (id, concern) WHERE concern IS NOT NULL;
CREATE INDEX requests_after_tag ON requests (after_tag) WHERE after_tag IS NOT NULL;
CREATE INDEX requests_refused ON requests (opened_at) WHERE state = 'refused';

CREATE TABLE tags (
    tid     TEXT PRIMARY KEY,
    state   TEXT    NOT NULL,
    head    INTEGER NOT NULL,
    placa   TEXT,
    renavam TEXT,
    chassi  TEXT,
    doc     TEXT    NOT NULL
) STRICT;
CREATE INDEX tags_by_state ON tags (state, head);
CREATE INDEX tags_by_identifier ON tags (doc ->> 'identifier');
CREATE INDEX tags_by_ending ON tags (substr(tid, -6));
CREATE INDEX tags_by_placa ON tags (placa, state) WHERE placa IS NOT NULL;
CREATE INDEX tags_by_renavam ON tags (renavam) WHERE renavam IS NOT NULL;
CREATE INDEX tags_by_chassi ON tags (chassi) WHERE chassi IS NOT NULL;

-- The sales that this station has fetched as buyer. `request` is the latest about each.
CREATE TABLE lots (sale TEXT PRIMARY KEY, state TEXT NOT NULL, request INTEGER NOT NULL) STRICT;
CREATE TABLE lot_tags (sale TEXT, tid TEXT, listed INTEGER NOT NULL, seen INTEGER NOT NULL, PRIMARY KEY (sale, tid))
    STRICT, WITHOUT ROWID;
CREATE INDEX lot_tags_by_tid ON lot_tags (tid);

-- How the count of tags in each state changed in each hour, which gives stock at any time without a scan.
CREATE TABLE flows (state TEXT, hour INTEGER, change INTEGER NOT NULL, PRIMARY KEY (state, hour)) STRICT, WITHOUT ROWID;

-- The latest fact about each certificate's PIN, and the settings in force.
CREATE TABLE facts (subject TEXT PRIMARY KEY, doc TEXT NOT NULL) STRICT;
