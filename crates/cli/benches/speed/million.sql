-- Two more tags and vehicles for each that the copied stations have. These have RENAVAMs of their own.
SET session_replication_role = replica;
INSERT INTO tags
SELECT new.tid, station, as_of, head, state, since, request, identifier, new.placa, new.renavam, new.chassi,
       replace(replace(replace(shared::text, tags.placa, new.placa), tags.chassi, new.chassi), tags.renavam, new.renavam)::json,
       nextval('stamps')
FROM tags, generate_series(1, 2) n, upper(md5(n || tid)) noise, translate(left(noise, 10), 'ABCDEF', '012345') digits, LATERAL (
    SELECT 'E280' || left(noise, 20) AS tid, '9B' || right(noise, 15) AS chassi,
           translate(left(noise, 3), '0123456789', 'GHJKLMNPRS') || right(tags.placa, 4) AS placa,
           digits || (SELECT sum(substr(digits, i, 1)::int * substr('3298765432', i, 1)::int) * 10 % 11 % 10
                      FROM generate_series(1, 10) i) AS renavam) new
WHERE station > 3;
ANALYZE tags;
