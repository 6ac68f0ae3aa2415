-- An index by tag or by plate is written at a scattered page each time, so sending a request touches neither.
ALTER TABLE events ADD COLUMN request INTEGER AS (iif(story IS NOT NULL AND json_valid(body), body ->> 'id', NULL));
CREATE INDEX events_by_request ON events (request) WHERE request IS NOT NULL;
DROP INDEX events_by_story;
CREATE INDEX events_by_story ON events (story) WHERE story IS NOT NULL AND request IS NULL;

-- Every event of each story. A request's later events are reached through the one that opened it.
CREATE VIEW stories (story, seq) AS
SELECT story, seq FROM events WHERE request IS NULL
UNION ALL
SELECT opened.story, later.seq FROM events opened CROSS JOIN events later ON later.request = opened.seq
WHERE opened.request IS NULL;

DROP INDEX tags_by_placa;
CREATE INDEX tags_by_placa ON tags (placa) WHERE placa IS NOT NULL;
