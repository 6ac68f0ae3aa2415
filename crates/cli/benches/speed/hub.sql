-- Makes station 1 into 200, each with 50 bindings in doubt. Triggers are off, since the copies' hash chains do not hold.
SET session_replication_role = replica;
SET maintenance_work_mem = '512MB';
UPDATE requests SET state = 'in_doubt', open = true, concern = 'in_doubt', doc = replace(doc, '"state":"done"', '"state":"in_doubt"')
WHERE (station, id) IN (SELECT station, id FROM requests WHERE operation = 'bind' ORDER BY md5(id::text) LIMIT 50);

CREATE TEMPORARY TABLE copies AS WITH made AS (
    INSERT INTO stations (name, login, access, journal, origin, head, heard_at, health)
    SELECT 'Posto ' || n, 'copy_' || n, 'bench', n, n, head, now() - n * interval '20 minutes', health
    FROM stations, generate_series(2, 200) n WHERE id = 1 RETURNING id
) SELECT id AS copy FROM made;

INSERT INTO events SELECT copy, seq, journal, at, author, version, body, hash, story
FROM copies, events WHERE station = 1 ORDER BY copy, seq;
INSERT INTO stock SELECT copy, hour, change FROM copies, stock;
INSERT INTO requests
SELECT copy, id, as_of, operation, state, open, concern, 'E280' || left(upper(md5(copy || subject)), 20), placa, opened_at, opened_by, since, result, refusal,
       cancel_reason, doc, fitting
FROM copies, requests ORDER BY id;

-- Other numbers, in no order, for each copy's tags and vehicles. RENAVAM keeps its check digit by staying the same.
INSERT INTO tags
SELECT new.tid, copy, as_of, head, state, since, request, identifier, new.placa, renavam, new.chassi,
       replace(replace(shared::text, tags.placa, new.placa), tags.chassi, new.chassi)::json, nextval('stamps')
FROM copies, tags, upper(md5(copy || tid)) noise, LATERAL (
    SELECT 'E280' || left(noise, 20) AS tid, '9B' || right(noise, 15) AS chassi,
           translate(left(noise, 3), '0123456789', 'GHJKLMNPRS') || right(tags.placa, 4) AS placa) new
ORDER BY head;

TRUNCATE installations;
INSERT INTO installations TABLE best_bindings;
