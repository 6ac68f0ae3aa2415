-- The tables of current state start empty, and the journal is then replayed into them.
ALTER TABLE requests RENAME TO former_requests;
DROP INDEX requests_open;
DROP INDEX requests_unsigned;
DROP INDEX requests_due;
DROP INDEX requests_by_age;
DROP INDEX requests_of_concern;
DROP INDEX requests_after_tag;
DROP INDEX requests_refused;
DROP TABLE tags;
DROP TABLE lots;
DELETE FROM lot_tags;
DELETE FROM flows;
DELETE FROM facts;

-- `doc` is the whole record. The other columns are what `domain` says of it, kept so that it can be searched.
CREATE TABLE requests (
    id        INTEGER PRIMARY KEY,
    operation TEXT    NOT NULL,
    state     TEXT    NOT NULL,
    open      INTEGER NOT NULL,
    unsigned  INTEGER NOT NULL,
    step      TEXT,
    due       INTEGER,
    opened_at INTEGER NOT NULL,
    concern   TEXT,
    stuck     INTEGER NOT NULL,
    refusal   TEXT, -- the back office's code for it, or else empty
    after_tag TEXT,
    doc       TEXT    NOT NULL
) STRICT;
CREATE INDEX requests_open ON requests (id, state, opened_at, concern, stuck, operation) WHERE open;
CREATE INDEX requests_unsigned ON requests (id) WHERE unsigned;
CREATE INDEX requests_due ON requests (step, due) WHERE step IS NOT NULL;
CREATE INDEX requests_by_age ON requests (opened_at);
CREATE INDEX requests_of_concern ON requests (id, concern) WHERE concern IS NOT NULL;
CREATE INDEX requests_after_tag ON requests (after_tag) WHERE after_tag IS NOT NULL;
CREATE INDEX requests_refused ON requests (opened_at) WHERE refusal IS NOT NULL;

CREATE TABLE tags (tid TEXT PRIMARY KEY, state TEXT NOT NULL, head INTEGER NOT NULL, doc TEXT NOT NULL) STRICT;
CREATE INDEX tags_by_state ON tags (state, head);
CREATE INDEX tags_by_identifier ON tags (doc ->> 'identifier');
CREATE INDEX tags_by_ending ON tags (substr(tid, -6));

CREATE TABLE installations (
    id        INTEGER PRIMARY KEY,
    live      INTEGER NOT NULL,
    standing  INTEGER NOT NULL,
    counts    INTEGER NOT NULL,
    fitted_at INTEGER NOT NULL,
    fitted_by TEXT,
    placa     TEXT, -- the three numbers are null once it is undone
    renavam   TEXT,
    chassi    TEXT,
    doc       TEXT    NOT NULL
) STRICT;
CREATE INDEX installations_by_day ON installations (fitted_at, fitted_by) WHERE counts;
CREATE INDEX installations_troubled ON installations (placa) WHERE standing AND NOT live;
CREATE INDEX installations_by_placa ON installations (placa) WHERE placa IS NOT NULL;
CREATE INDEX installations_by_renavam ON installations (renavam) WHERE renavam IS NOT NULL;
CREATE INDEX installations_by_chassi ON installations (chassi) WHERE chassi IS NOT NULL;

-- `request` is the latest about each.
CREATE TABLE lots (sale TEXT PRIMARY KEY, state TEXT NOT NULL, request INTEGER NOT NULL, shown INTEGER NOT NULL) STRICT;

-- Customers' lists and CRLVs, each vehicle once for each of them. A binding never writes here.
CREATE TABLE fleets (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE listings (
    placa   TEXT    NOT NULL,
    fleet   INTEGER NOT NULL, -- 0 for a CRLV
    renavam TEXT,
    chassi  TEXT,
    fitted  INTEGER NOT NULL, -- whether a live installation has this plate
    as_of   INTEGER NOT NULL, -- the event that told of it
    doc     TEXT    NOT NULL,
    PRIMARY KEY (placa, fleet)
) STRICT;
CREATE INDEX listings_by_renavam ON listings (renavam);
CREATE INDEX listings_by_chassi ON listings (chassi);
CREATE INDEX listings_by_fleet ON listings (fleet, fitted, placa);

-- A vehicle in no list was a copy of a binding's values, which the journal holds.
INSERT INTO fleets (name) SELECT DISTINCT fleet FROM vehicles WHERE fleet > '' ORDER BY fleet;
INSERT INTO listings SELECT placa, id, renavam, chassi, 0, (SELECT coalesce(max(seq), 0) FROM events), doc
FROM vehicles JOIN fleets ON name = fleet;
DROP TABLE vehicles;

CREATE TABLE forms (id TEXT PRIMARY KEY, saved_at INTEGER NOT NULL, doc TEXT NOT NULL) STRICT;
INSERT INTO forms SELECT id, saved_at, json_object('id', id, 'form', json(doc)) FROM drafts;
DROP TABLE drafts;

-- These rows are in no event, so each carries a hash of its key and its document.
ALTER TABLE accounts ADD COLUMN seal TEXT;
ALTER TABLE contracts ADD COLUMN seal TEXT;
ALTER TABLE forms ADD COLUMN seal TEXT;
ALTER TABLE notes ADD COLUMN seal TEXT;
