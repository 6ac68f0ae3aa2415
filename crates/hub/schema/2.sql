-- From format 1 to 2: pouches, profiles, health, and installations of which several stations have a record.

SET LOCAL search_path = ivce;

-- The station's public keys, by which the other members pair with it, and what it says of itself.
ALTER TABLE stations ADD COLUMN card text CHECK (length(card) <= 4000), ADD COLUMN health json CHECK (length(health::text) <= 1024 * 1024);

CREATE FUNCTION my_origin() RETURNS text LANGUAGE sql STABLE SECURITY DEFINER
    RETURN (SELECT origin FROM stations WHERE id = me());

-- They are encrypted to their receivers. Both ends go by origin, so a station that is enrolled anew still gets its own.
CREATE TABLE pouches (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sender    text NOT NULL DEFAULT my_origin(),
    receiver  text NOT NULL,
    posted_at timestamptz NOT NULL DEFAULT now(),
    bytes     bytea NOT NULL CHECK (length(bytes) <= 128 * 1024 * 1024)
);
CREATE INDEX ON pouches (receiver, id);
ALTER TABLE pouches ALTER bytes SET STORAGE EXTERNAL, ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON pouches FOR SELECT USING ((SELECT my_origin()) IN (sender, receiver));
CREATE POLICY post ON pouches FOR INSERT WITH CHECK (sender = (SELECT my_origin()));
CREATE POLICY take ON pouches FOR DELETE USING (receiver = (SELECT my_origin()));

-- Publishes the caller's card and health, and gives every other station's card, unless they are still those of the digest `known`.
CREATE FUNCTION meet(own_card text, own_health json, known text) RETURNS TABLE (digest text, members json, has_pouches boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
BEGIN
    IF me() IS NULL THEN
        RAISE insufficient_privilege;
    END IF;
    UPDATE stations SET (card, health) = (own_card, own_health)
    WHERE id = me() AND (card, health::text) IS DISTINCT FROM (own_card, own_health::text);
    SELECT coalesce(json_agg(member ORDER BY enrolled), '[]') INTO members FROM (
        SELECT DISTINCT ON (origin) origin, name, card, access = 'supervision' AS supervises,
               revoked_at IS NOT NULL AS revoked, id AS enrolled
        FROM stations WHERE origin <> my_origin() ORDER BY origin, revoked_at IS NOT NULL, id DESC) member;
    digest := encode(sha256(convert_to(members::text, 'UTF8')), 'hex');
    members := CASE WHEN digest IS DISTINCT FROM known THEN members END;
    has_pouches := EXISTS (SELECT FROM pouches WHERE receiver = my_origin());
    RETURN NEXT;
END $$;

-- A row is no second use of a tag or a vehicle if it is a copy of another's, or if a copy has since cancelled it.
CREATE FUNCTION is_overruled(own tags) RETURNS boolean LANGUAGE sql STABLE
    RETURN EXISTS (
        SELECT FROM tags other WHERE other.tid = own.tid AND other.station <> own.station AND other.placa IS NOT NULL
        AND CASE WHEN own.shared ->> 'copied' IS NOT NULL THEN other.shared ->> 'copied' IS NULL
                 ELSE other.shared ->> 'copied' IS NOT NULL AND other.state IN ('cancelling', 'cancelled') END);

CREATE OR REPLACE FUNCTION raise_conflicts() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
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
      AND CASE WHEN other.tid = NEW.tid THEN coalesce(other.shared ->> 'copied', NEW.shared ->> 'copied') IS NULL
               ELSE ARRAY[other.state, NEW.state] <@ '{fitted,bound,refused}' AND NOT is_overruled(other) AND NOT is_overruled(NEW)
          END
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

-- A bench that knows only format 1 uses nothing that has changed. A supervising one could not read the others' work.
CREATE OR REPLACE FUNCTION check_in(known_format integer, own_environment text, own_journal text, own_origin text)
RETURNS stations LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
DECLARE
    own stations;
    twin text := (SELECT name FROM stations WHERE origin = own_origin AND id <> me() AND revoked_at IS NULL);
BEGIN
    IF known_format > (SELECT format FROM hub) OR (known_format < 2 AND my_access() = 'supervision') THEN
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

-- A cancellation needs the tag's identifier, and the station that bound the tag may never come back to tell it.
ALTER TABLE tags DISABLE TRIGGER raise_conflicts;
UPDATE tags SET shared = shared::jsonb || jsonb_build_object('carried', jsonb_build_object('identifier', identifier))
WHERE state = 'bound' AND identifier IS NOT NULL AND shared IS NOT NULL;
ALTER TABLE tags ENABLE TRIGGER raise_conflicts;

-- A station that was revoked keeps its work under its name and number.
CREATE FUNCTION shop_of(name text) RETURNS text LANGUAGE sql IMMUTABLE RETURN split_part(name, ' #', 1);

-- A binding's fleet, the tag that it replaces, its CRLV's verdict and, if it was handed over, who fitted it and where.
ALTER TABLE requests ADD COLUMN fitting json;
CREATE INDEX ON requests (subject) WHERE operation = 'bind';

-- An installation is one tag, fitted by one origin. Corrections, hand-overs and restores give it several bindings, of
-- which the one that has got furthest speaks.
CREATE VIEW best_bindings AS
SELECT DISTINCT ON (subject, fitted_by_origin)
       subject AS tid, fitted_by_origin AS origin, station, r.id AS request, shop_of(coalesce(fitter ->> 'station', name)) AS shop,
       opened_at AS fitted_at, CASE WHEN fitter ->> 'origin' IS NULL THEN opened_by ELSE fitter ->> 'person' END AS fitted_by,
       placa, state, CASE WHEN state = 'done' THEN since END AS confirmed_at, fitting ->> 'fleet' AS fleet,
       CASE WHEN fitting IS NULL THEN doc::json #>> '{opening,replaces}' ELSE fitting ->> 'replaces' END AS replaces,
       fitting -> 'crlv' AS crlv
FROM requests r JOIN stations s ON s.id = station, LATERAL (SELECT fitting -> 'fitter' AS fitter) f,
     coalesce(fitter ->> 'origin', s.origin, s.id::text) fitted_by_origin
WHERE operation = 'bind' AND (open OR state = 'done')
ORDER BY subject, fitted_by_origin, state <> 'done', revoked_at IS NOT NULL, fitter ->> 'origin' IS NOT NULL, station DESC, r.id DESC;

CREATE TABLE installations AS TABLE best_bindings;
ALTER TABLE installations ADD PRIMARY KEY (tid, origin), ENABLE ROW LEVEL SECURITY;
CREATE INDEX ON installations (fitted_at) INCLUDE (shop, fitted_by, station);
CREATE INDEX ON installations (station) WHERE state <> 'done';
CREATE POLICY seen ON installations FOR SELECT
    USING ((SELECT my_access()) IN ('supervision', 'reports') OR station = (SELECT me()));

CREATE FUNCTION choose_binding(tag text) RETURNS void LANGUAGE plpgsql SET search_path = ivce, pg_temp AS $$
BEGIN
    PERFORM take_turn();
    DELETE FROM installations WHERE tid = tag;
    INSERT INTO installations SELECT * FROM best_bindings WHERE tid = tag;
END $$;

CREATE FUNCTION follow_binding() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
BEGIN
    PERFORM choose_binding(coalesce(NEW.subject, OLD.subject));
    RETURN NULL;
END $$;
CREATE TRIGGER follow_binding AFTER INSERT OR UPDATE ON requests FOR EACH ROW
    WHEN (NEW.operation = 'bind') EXECUTE FUNCTION follow_binding();
CREATE TRIGGER follow_lost_binding AFTER DELETE ON requests FOR EACH ROW
    WHEN (OLD.operation = 'bind') EXECUTE FUNCTION follow_binding();

-- What a revoked station had handed over is now the receiver's alone.
CREATE FUNCTION follow_revocation() RETURNS trigger LANGUAGE plpgsql SET search_path = ivce, pg_temp AS $$
BEGIN
    PERFORM choose_binding(tid) FROM installations WHERE station = NEW.id AND state <> 'done';
    RETURN NULL;
END $$;
CREATE TRIGGER follow_revocation AFTER UPDATE OF revoked_at ON stations FOR EACH ROW EXECUTE FUNCTION follow_revocation();

CREATE OR REPLACE VIEW ivce_reports.installations WITH (security_invoker) AS
SELECT name AS station, i.request, tid, i.placa, fitted_at, fitted_by, i.state, confirmed_at, shop, fleet, identifier,
       CASE WHEN replaces IS NULL THEN 'new' ELSE 'replacement' END AS kind, replaces, crlv ->> 'is' AS crlv
FROM installations i LEFT JOIN tags USING (tid, station) JOIN stations ON id = station WHERE i.state <> 'refused';

-- As before, but a request's day and its installation can now change.
CREATE OR REPLACE FUNCTION push(new_events json, new_requests json, new_tags json, new_stock json) RETURNS void
LANGUAGE plpgsql SET search_path = ivce, pg_temp AS $$
BEGIN
    PERFORM take_turn();
    INSERT INTO events SELECT * FROM json_populate_recordset(NULL::events, new_events) new
    WHERE new.hash IS DISTINCT FROM (SELECT hash FROM events WHERE (station, seq) = (new.station, new.seq));
    INSERT INTO requests SELECT * FROM json_populate_recordset(NULL::requests, new_requests)
    ON CONFLICT (station, id) DO UPDATE SET (as_of, state, open, concern, opened_at, since, result, refusal, fitting, doc) =
        (excluded.as_of, excluded.state, excluded.open, excluded.concern, excluded.opened_at, excluded.since,
         excluded.result, excluded.refusal, excluded.fitting, excluded.doc)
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

-- A revoked station can carry out no decision, so this one is carried out here. Says whether there was such a binding.
CREATE FUNCTION write_off(station_name text, binding bigint, why text, person text) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
DECLARE
    given_up requests;
BEGIN
    IF my_access() IS DISTINCT FROM 'supervision' THEN
        RAISE insufficient_privilege;
    END IF;
    PERFORM take_turn();
    UPDATE requests SET (state, open, concern) = ('abandoned', false, NULL)
    WHERE station = (SELECT id FROM stations WHERE name = station_name AND revoked_at IS NOT NULL) AND id = binding
      AND operation = 'bind' AND open RETURNING * INTO given_up;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    UPDATE tags SET (state, placa, renavam, chassi, shared) = ('blank', NULL, NULL, NULL, NULL)
    WHERE (tid, station) = (given_up.subject, given_up.station);
    INSERT INTO decisions (station, request, seen, decision, note, author, answered_at)
    VALUES (given_up.station, binding, given_up.since, '{"action": "write_off"}', why, person, now());
    RETURN true;
END $$;

CREATE TABLE profiles (
    publisher text PRIMARY KEY DEFAULT my_origin(),
    version   timestamptz NOT NULL,
    text      text NOT NULL CHECK (length(text) <= 64 * 1024 * 1024)
);
ALTER TABLE profiles ENABLE ROW LEVEL SECURITY;
CREATE POLICY seen ON profiles FOR SELECT USING ((SELECT me()) IS NOT NULL);
CREATE POLICY own ON profiles USING (publisher = (SELECT my_origin()) AND (SELECT my_access()) = 'supervision');

DO $$
BEGIN
    UPDATE hub SET format = 2;
    EXECUTE format($sql$
        GRANT SELECT, INSERT (receiver, bytes), DELETE ON pouches TO %1$I;
        GRANT SELECT, INSERT (version, text), UPDATE (version, text) ON profiles TO %1$I;
        GRANT SELECT ON installations TO %1$I;
        REVOKE ALL ON ALL FUNCTIONS IN SCHEMA ivce FROM PUBLIC;
        GRANT EXECUTE ON FUNCTION my_origin, meet, shop_of, write_off TO %1$I;
    $sql$, (SELECT members FROM hub));
END $$;
