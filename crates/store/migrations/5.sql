-- Set in the row of a CRLV whose signature is good: when it was issued, and under which key.
ALTER TABLE listings ADD COLUMN signing TEXT;
-- And what opens its picture.
ALTER TABLE listings ADD COLUMN picture TEXT;

-- In the row of a list: the customer's own columns, their words for a search, and why the vehicle was not fitted.
ALTER TABLE listings ADD COLUMN own TEXT;
ALTER TABLE listings ADD COLUMN words TEXT;
ALTER TABLE listings ADD COLUMN unfitted TEXT;
CREATE INDEX listings_by_words ON listings (words, fleet, placa) WHERE words IS NOT NULL;
CREATE INDEX listings_excused ON listings (fleet, fitted) WHERE unfitted IS NOT NULL;

ALTER TABLE installations ADD COLUMN lacks_photo INTEGER NOT NULL DEFAULT 0;
CREATE INDEX installations_lacking_photos ON installations (id) WHERE lacks_photo;

-- When a person last changed a list's row, at any station that shares the list.
ALTER TABLE listings ADD COLUMN changed_at INTEGER NOT NULL DEFAULT 0;

-- Current state: the tags that each other station has a part in. `seq` is the latest event that it is to be told of, and
-- `whole` is whether it is told of the installation too.
CREATE TABLE dealings (tid TEXT, peer TEXT, seq INTEGER NOT NULL, whole INTEGER NOT NULL, PRIMARY KEY (tid, peer))
    STRICT, WITHOUT ROWID;
CREATE INDEX dealings_by_peer ON dealings (peer, seq);
