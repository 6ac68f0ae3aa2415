-- The hub, format 1. A station's credential reaches these tables directly, so every rule is a grant, a policy or a
-- trigger, and none rests on the program's good behaviour.

CREATE SCHEMA ivce;
CREATE SCHEMA ivce_reports;
SET LOCAL search_path = ivce;

-- `members` is the group role that holds the grants. Roles belong to the whole server, so their names are random.
CREATE TABLE hub (format integer NOT NULL, environment text NOT NULL, members name NOT NULL);

CREATE TABLE stations (
    id           integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text NOT NULL UNIQUE,
    login        name NOT NULL UNIQUE,
    access       text NOT NULL CHECK (access IN ('bench', 'supervision', 'reports')),
    enrolled_at  timestamptz NOT NULL DEFAULT now(),
    revoked_at   timestamptz,
    -- The data file's own id, now and at its first event. They differ once the file has been restored.
    journal      text,
    origin       text,
    head         bigint NOT NULL DEFAULT 0,
    hash         bytea NOT NULL DEFAULT '',
    heard_at     timestamptz,
    copy_seen_at timestamptz
);

-- The stations' journals, byte for byte. What an event refers to (messages, owners, secrets) is not here.
CREATE TABLE events (
    station integer NOT NULL,
    seq     bigint NOT NULL,
    journal text NOT NULL,
    at      bigint NOT NULL, -- Unix milliseconds
    author  text,
    version integer NOT NULL,
    body    text NOT NULL,
    hash    bytea NOT NULL,
    story   text,
    PRIMARY KEY (station, seq)
);
CREATE INDEX ON events (station, story) WHERE story IS NOT NULL;

-- Current state, as each station derived it from its events up to `as_of`.
CREATE TABLE requests (
    station       integer NOT NULL,
    id            bigint NOT NULL,
    as_of         bigint NOT NULL,
    operation     text NOT NULL,
    state         text NOT NULL,
    open          boolean NOT NULL,
    concern       text,
    subject       text NOT NULL,
    placa         text,
    opened_at     timestamptz NOT NULL,
    opened_by     text,
    since         timestamptz NOT NULL,
    result        text,
    refusal       text,
    cancel_reason text,
    doc           text NOT NULL,
    PRIMARY KEY (station, id)
);
CREATE INDEX ON requests (opened_at) INCLUDE (station, id, open, concern, operation, state)
    WHERE open OR concern IS NOT NULL;
CREATE INDEX ON requests (opened_at) INCLUDE (station, opened_by, state) WHERE operation = 'bind';
CREATE INDEX ON requests (opened_at) WHERE state = 'refused';

CREATE SEQUENCE stamps;
CREATE TABLE tags (
    tid        text NOT NULL,
    station    integer NOT NULL,
    as_of      bigint NOT NULL,
    head       bigint NOT NULL,
    state      text NOT NULL,
    since      timestamptz NOT NULL,
    request    bigint,
    identifier text,
    placa      text, -- in Mercosul form
    renavam    text,
    chassi     text,
    -- All that other benches may learn of it, and when that last changed.
    shared     json,
    stamp      bigint,
    PRIMARY KEY (tid, station)
);
CREATE INDEX ON tags (stamp);
CREATE INDEX ON tags (station, state) WHERE state IN ('granted', 'ready');
CREATE INDEX ON tags (placa) WHERE placa IS NOT NULL;
CREATE INDEX ON tags (renavam) WHERE renavam IS NOT NULL;
CREATE INDEX ON tags (chassi) WHERE chassi IS NOT NULL;

-- How each station's count of ready tags changed in each hour since 1970.
CREATE TABLE stock (station integer, hour bigint, change bigint NOT NULL, PRIMARY KEY (station, hour));

-- Null for a credential that is revoked, or is only for reports.
CREATE FUNCTION me() RETURNS integer LANGUAGE sql STABLE SECURITY DEFINER
    RETURN (SELECT id FROM stations WHERE login = session_user AND revoked_at IS NULL AND access <> 'reports');
CREATE FUNCTION my_access() RETURNS text LANGUAGE sql STABLE SECURITY DEFINER
    RETURN (SELECT access FROM stations WHERE login = session_user AND revoked_at IS NULL);

CREATE TABLE decisions (
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    station     integer NOT NULL REFERENCES stations,
    request     bigint NOT NULL,
    seen        timestamptz NOT NULL, -- the request's `since`, as the supervisor saw it
    decision    json NOT NULL,
    note        text,
    author      text,
    posted_from integer NOT NULL DEFAULT me() REFERENCES stations,
    posted_at   timestamptz NOT NULL DEFAULT now(),
    answered_at timestamptz,
    refusal     json
);
CREATE UNIQUE INDEX ON decisions (station, request) WHERE answered_at IS NULL;
CREATE INDEX ON decisions (station, request);

CREATE TABLE conflicts (
    id             integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pair           text NOT NULL UNIQUE,
    first_station  integer NOT NULL,
    first_tid      text NOT NULL,
    first_placa    text,
    first_request  bigint,
    second_station integer NOT NULL,
    second_tid     text NOT NULL,
    second_placa   text,
    second_request bigint,
    raised_at      timestamptz NOT NULL DEFAULT now(),
    closed_at      timestamptz,
    closed_by      text,
    note           text
);
CREATE INDEX ON conflicts (id) WHERE closed_at IS NULL;

-- Writers go one at a time. So stamps commit in order, and of two uses of one tag the second sees the first.
CREATE FUNCTION take_turn() RETURNS void LANGUAGE sql
    RETURN pg_advisory_xact_lock('ivce.stamps'::regclass::oid::bigint);

-- Admits only events that continue the station's hash chain.
CREATE FUNCTION extend_chain() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
DECLARE
    own stations;
    event events;
    former record;
BEGIN
    SELECT * INTO STRICT own FROM stations WHERE id = me() FOR UPDATE;
    FOR event IN SELECT * FROM added ORDER BY seq LOOP
        own.hash := sha256(own.hash || convert_to(format('[%s,%s,%s,%s,%s]', event.seq, to_json(event.journal),
            event.at, coalesce(to_json(event.author), 'null'), event.version) || event.body, 'UTF8'));
        own.head := own.head + 1;
        IF (event.seq, event.hash) <> (own.head, own.hash) THEN
            RAISE 'event % does not continue the journal', event.seq USING ERRCODE = 'IV001';
        END IF;
    END LOOP;
    UPDATE stations SET (head, hash) = (own.head, own.hash) WHERE id = own.id;

    -- A restored file, enrolled anew, takes over the state that comes from events that it also holds.
    FOR former IN SELECT id, (SELECT max(seq) FROM events JOIN added USING (seq, hash) WHERE events.station = id) AS shared
                  FROM stations WHERE origin = own.origin AND revoked_at IS NOT NULL LOOP
        UPDATE decisions SET station = own.id WHERE station = former.id AND request <= former.shared AND answered_at IS NULL;
        DELETE FROM requests WHERE station = former.id AND id <= former.shared;
        UPDATE tags SET (state, placa, renavam, chassi, shared) = ('blank', NULL, NULL, NULL, NULL)
        WHERE station = former.id AND head <= former.shared AND state <> 'blank';
    END LOOP;
    RETURN NULL;
END $$;
CREATE TRIGGER extend_chain AFTER INSERT ON events REFERENCING NEW TABLE AS added EXECUTE FUNCTION extend_chain();

-- Stamps follow the clock, so they go on rising after the hub itself is restored from a backup.
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
BEGIN
    PERFORM take_turn();
    NEW.stamp := CASE WHEN TG_OP = 'UPDATE' AND NEW.shared::text IS NOT DISTINCT FROM OLD.shared::text THEN OLD.stamp
        ELSE setval('stamps', greatest(nextval('stamps'), (extract(epoch FROM now()) * 1e6)::bigint)) END;
    RETURN NEW;
END $$;
CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON tags FOR EACH ROW EXECUTE FUNCTION stamp();

-- A conflict is a fact of its own: it stays, whatever the back office says, until a supervisor closes it.
CREATE FUNCTION raise_conflicts() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
BEGIN
    -- A restored file that has settled a binding now speaks for it, in place of its former self.
    UPDATE tags SET (state, placa, renavam, chassi, shared) = ('blank', NULL, NULL, NULL, NULL)
    WHERE (tid, placa) = (NEW.tid, NEW.placa) AND NEW.state IN ('bound', 'cancelling', 'cancelled') AND station IN (
        SELECT id FROM stations WHERE revoked_at IS NOT NULL AND origin = (SELECT origin FROM stations WHERE id = NEW.station));

    INSERT INTO conflicts (pair, first_station, first_tid, first_placa, first_request,
                           second_station, second_tid, second_placa, second_request)
    SELECT least(theirs, ours) || ' ' || greatest(theirs, ours), other.station, other.tid, other.placa, other.request,
           NEW.station, NEW.tid, NEW.placa, NEW.request
    FROM tags other,
         concat_ws('/', (SELECT origin FROM stations WHERE id = other.station), other.tid, other.placa) theirs,
         concat_ws('/', (SELECT origin FROM stations WHERE id = NEW.station), NEW.tid, NEW.placa) ours
    WHERE other.station <> NEW.station AND theirs <> ours
      AND (other.placa IS NOT NULL OR (other.state = 'scrapped' AND NEW.placa IS NOT NULL))
      AND (other.tid = NEW.tid OR other.placa = NEW.placa OR other.renavam = NEW.renavam OR other.chassi = NEW.chassi)
      AND (other.tid = NEW.tid OR ARRAY[other.state, NEW.state] <@ '{fitted,bound,refused}')
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE TRIGGER raise_conflicts AFTER INSERT OR UPDATE ON tags FOR EACH ROW
    WHEN (NEW.placa IS NOT NULL OR NEW.state = 'scrapped') EXECUTE FUNCTION raise_conflicts();

-- The first data file to check in owns the credential.
CREATE FUNCTION check_in(known_format integer, own_environment text, own_journal text, own_origin text) RETURNS stations
LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
DECLARE
    own stations;
    twin text := (SELECT name FROM stations WHERE origin = own_origin AND id <> me() AND revoked_at IS NULL);
BEGIN
    IF known_format <> (SELECT format FROM hub) THEN
        RAISE '%', (SELECT format FROM hub) USING ERRCODE = 'IV003';
    ELSIF own_environment <> (SELECT environment FROM hub) THEN
        RAISE '%', (SELECT environment FROM hub) USING ERRCODE = 'IV004';
    ELSIF twin IS NOT NULL THEN
        RAISE '%', twin USING ERRCODE = 'IV002';
    END IF;
    UPDATE stations SET journal = coalesce(journal, own_journal), origin = coalesce(origin, own_origin),
                        heard_at = CASE WHEN journal <> own_journal THEN heard_at ELSE now() END
    WHERE id = me() RETURNING * INTO own;
    IF NOT FOUND THEN
        RAISE insufficient_privilege;
    END IF;
    RETURN own;
END $$;

CREATE FUNCTION report_copy() RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    UPDATE stations SET copy_seen_at = now() WHERE id = me();
END;

-- Runs with the caller's rights. A batch that the hub already holds changes nothing.
CREATE FUNCTION push(new_events json, new_requests json, new_tags json, new_stock json) RETURNS void
LANGUAGE plpgsql SET search_path = ivce, pg_temp AS $$
BEGIN
    PERFORM take_turn();
    INSERT INTO events SELECT * FROM json_populate_recordset(NULL::events, new_events) new
    WHERE new.hash IS DISTINCT FROM (SELECT hash FROM events WHERE (station, seq) = (new.station, new.seq));
    INSERT INTO requests SELECT * FROM json_populate_recordset(NULL::requests, new_requests)
    ON CONFLICT (station, id) DO UPDATE SET (as_of, state, open, concern, since, result, refusal, doc) =
        (excluded.as_of, excluded.state, excluded.open, excluded.concern, excluded.since, excluded.result,
         excluded.refusal, excluded.doc)
    WHERE requests.as_of < excluded.as_of;
    INSERT INTO tags SELECT * FROM json_populate_recordset(NULL::tags, new_tags)
    ON CONFLICT (tid, station) DO UPDATE SET
        (as_of, head, state, since, request, identifier, placa, renavam, chassi, shared) =
        (excluded.as_of, excluded.head, excluded.state, excluded.since, excluded.request, excluded.identifier,
         excluded.placa, excluded.renavam, excluded.chassi, excluded.shared)
    WHERE tags.as_of < excluded.as_of;
    INSERT INTO stock SELECT * FROM json_populate_recordset(NULL::stock, new_stock)
    ON CONFLICT (station, hour) DO UPDATE SET change = excluded.change;
EXCEPTION WHEN unique_violation THEN
    RAISE 'the hub holds other events under these numbers' USING ERRCODE = 'IV001';
END $$;

-- The two things that a bench learns of other stations: their tags, and their decisions about its own requests.
CREATE FUNCTION news(after bigint, most integer) RETURNS TABLE (stamp bigint, tid text, station integer, name text, shared json)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT stamp, tid, station, name, shared FROM tags JOIN stations ON id = station
    WHERE stamp > after AND station <> (SELECT me()) ORDER BY stamp LIMIT most;
END;

CREATE FUNCTION decisions_for_me()
RETURNS TABLE (id uuid, request bigint, seen timestamptz, decision json, note text, author text, posted_from text)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT d.id, request, seen, decision, note, author, name FROM decisions d JOIN stations s ON s.id = posted_from
    WHERE station = (SELECT me()) AND answered_at IS NULL AND revoked_at IS NULL ORDER BY posted_at;
END;

-- For the administrator alone. `verifier` is a SCRAM hash, so the password is in no server log.
CREATE FUNCTION enrol(new_name text, new_access text, verifier text) RETURNS name
LANGUAGE plpgsql SET search_path = ivce, pg_temp AS $$
DECLARE
    new_login name := 'ivce_' || left(md5(gen_random_uuid()::text), 12);
BEGIN
    IF EXISTS (SELECT FROM stations WHERE name = new_name) THEN
        RAISE '%', new_name USING ERRCODE = 'IV005';
    END IF;
    INSERT INTO stations (name, login, access) VALUES (new_name, new_login, new_access);
    -- As a member of the role, an administrator who is no superuser can end its sessions.
    EXECUTE format('CREATE ROLE %I LOGIN PASSWORD %L IN ROLE %I ROLE CURRENT_USER', new_login, verifier,
                   (SELECT members FROM hub));
    -- A station whose link drops must not keep its connection, or its turn, for hours.
    EXECUTE format('ALTER ROLE %I SET tcp_keepalives_idle = 30', new_login);
    EXECUTE format('ALTER ROLE %I SET tcp_keepalives_interval = 5', new_login);
    RETURN new_login;
END $$;

-- The station's history stays, under its name and number. The bare name is free again.
CREATE FUNCTION revoke_station(old_name text) RETURNS name LANGUAGE plpgsql SET search_path = ivce, pg_temp AS $$
DECLARE
    old stations;
BEGIN
    UPDATE stations SET revoked_at = now(), name = format('%s #%s', name, id)
    WHERE name = old_name AND revoked_at IS NULL RETURNING * INTO old;
    IF NOT FOUND THEN
        RAISE '%', old_name USING ERRCODE = 'IV006';
    END IF;
    DELETE FROM decisions WHERE posted_from = old.id AND answered_at IS NULL;
    -- Other stations may take the tags that it never finished.
    UPDATE tags SET shared = NULL WHERE station = old.id AND state IN ('requested', 'granted');
    EXECUTE format('ALTER ROLE %I NOLOGIN PASSWORD NULL', old.login);
    EXECUTE format('REVOKE %I FROM %I', (SELECT members FROM hub), old.login);
    RETURN old.login;
END $$;

CREATE VIEW ivce_reports.stations WITH (security_invoker) AS
SELECT name AS station, access, enrolled_at, revoked_at, heard_at, copy_seen_at, head AS events FROM stations;

CREATE VIEW ivce_reports.events WITH (security_invoker) AS
SELECT name AS station, seq, to_timestamp(at / 1000.0) AS at, author, story, body::json
FROM events JOIN stations ON id = station;

CREATE VIEW ivce_reports.requests WITH (security_invoker) AS
SELECT name AS station, r.id AS request, operation, state, open, concern, subject, placa, opened_at, opened_by, since,
       result, refusal
FROM requests r JOIN stations s ON s.id = station;

CREATE VIEW ivce_reports.installations WITH (security_invoker) AS
SELECT station, request, subject AS tid, placa, opened_at AS fitted_at, opened_by AS fitted_by, state,
       CASE WHEN state = 'done' THEN since END AS confirmed_at
FROM ivce_reports.requests WHERE operation = 'bind' AND state NOT IN ('withdrawn', 'abandoned', 'refused');

CREATE VIEW ivce_reports.tags WITH (security_invoker) AS
SELECT name AS station, tid, state, since, identifier, placa, renavam, chassi
FROM tags JOIN stations ON id = station WHERE state <> 'blank';

CREATE VIEW ivce_reports.decisions WITH (security_invoker) AS
SELECT name AS station, request, decision ->> 'action' AS action, note, author, posted_at, answered_at,
       refusal ->> 'code' AS refusal
FROM decisions JOIN stations s ON s.id = station;

CREATE VIEW ivce_reports.conflicts WITH (security_invoker) AS
SELECT c.id AS conflict, CASE WHEN first_tid = second_tid THEN 'tag' ELSE 'vehicle' END AS kind,
       a.name AS first_station, first_tid, first_placa, first_request,
       b.name AS second_station, second_tid, second_placa, second_request, raised_at, closed_at, closed_by, note
FROM conflicts c JOIN stations a ON a.id = first_station JOIN stations b ON b.id = second_station;

DO $$
DECLARE
    members name := 'ivce_members_' || left(md5(gen_random_uuid()::text), 12);
    guarded name;
BEGIN
    INSERT INTO hub VALUES (1, current_setting('ivce.environment'), members);
    FOREACH guarded IN ARRAY '{stations,events,requests,tags,stock,decisions,conflicts}'::name[] LOOP
        EXECUTE format($sql$
            ALTER TABLE %1$I ENABLE ROW LEVEL SECURITY;
            CREATE POLICY overseen ON %1$I FOR SELECT USING ((SELECT my_access()) IN ('supervision', 'reports'));
        $sql$, guarded);
    END LOOP;
    FOREACH guarded IN ARRAY '{events,requests,tags,stock}'::name[] LOOP
        EXECUTE format('CREATE POLICY own ON %I USING (station = (SELECT me()))', guarded);
    END LOOP;
    EXECUTE format($sql$
        CREATE ROLE %1$I;
        GRANT USAGE ON SCHEMA ivce, ivce_reports TO %1$I;
        GRANT SELECT ON stations, events, requests, tags, stock, decisions, conflicts TO %1$I;
        GRANT SELECT ON ALL TABLES IN SCHEMA ivce_reports TO %1$I;
        GRANT INSERT ON events TO %1$I;
        GRANT INSERT, UPDATE ON requests, tags, stock TO %1$I;
        GRANT INSERT (station, request, seen, decision, note, author), UPDATE (answered_at, refusal) ON decisions TO %1$I;
        GRANT UPDATE (closed_at, closed_by, note) ON conflicts TO %1$I;
        REVOKE ALL ON ALL FUNCTIONS IN SCHEMA ivce FROM PUBLIC;
        GRANT EXECUTE ON FUNCTION me, my_access, take_turn, check_in, report_copy, push, news, decisions_for_me TO %1$I;
    $sql$, members);
END $$;

CREATE POLICY own ON stations FOR SELECT USING (id = (SELECT me()));
CREATE POLICY own ON decisions FOR SELECT USING (station = (SELECT me()));
CREATE POLICY answer ON decisions FOR UPDATE USING (station = (SELECT me()) AND answered_at IS NULL)
    WITH CHECK (answered_at IS NOT NULL);
CREATE POLICY post ON decisions FOR INSERT WITH CHECK ((SELECT my_access()) = 'supervision');
CREATE POLICY close ON conflicts FOR UPDATE USING ((SELECT my_access()) = 'supervision' AND closed_at IS NULL)
    WITH CHECK (closed_at IS NOT NULL);
