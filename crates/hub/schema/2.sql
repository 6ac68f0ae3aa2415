-- From format 1 to 2: pouches, and installations of which several stations have a record.

SET LOCAL search_path = ivce;

-- The station's public keys, by which the other members pair with it.
ALTER TABLE stations ADD COLUMN card text CHECK (length(card) <= 4000);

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

-- Publishes the caller's card, and gives every other station's, unless they are still those of the digest `known`.
CREATE FUNCTION meet(own_card text, known text) RETURNS TABLE (digest text, members json, has_pouches boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
BEGIN
    IF me() IS NULL THEN
        RAISE insufficient_privilege;
    END IF;
    UPDATE stations SET card = own_card WHERE id = me() AND card IS DISTINCT FROM own_card;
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

-- A station that knows only format 1 uses nothing that has changed.
CREATE OR REPLACE FUNCTION check_in(known_format integer, own_environment text, own_journal text, own_origin text)
RETURNS stations LANGUAGE plpgsql SECURITY DEFINER SET search_path = ivce, pg_temp AS $$
DECLARE
    own stations;
    twin text := (SELECT name FROM stations WHERE origin = own_origin AND id <> me() AND revoked_at IS NULL);
BEGIN
    IF known_format > (SELECT format FROM hub) THEN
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

DO $$
BEGIN
    UPDATE hub SET format = 2;
    EXECUTE format($sql$
        GRANT SELECT, INSERT (receiver, bytes), DELETE ON pouches TO %1$I;
        REVOKE ALL ON FUNCTION my_origin, meet, is_overruled FROM PUBLIC;
        GRANT EXECUTE ON FUNCTION my_origin, meet TO %1$I;
    $sql$, (SELECT members FROM hub));
END $$;
