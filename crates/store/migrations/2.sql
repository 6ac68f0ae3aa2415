-- Whether a live tag names the vehicle, so that a fleet's lists and counts come from one index.
ALTER TABLE vehicles ADD COLUMN fitted INTEGER NOT NULL DEFAULT 0;
UPDATE vehicles SET fitted = 1 WHERE placa IN (SELECT placa FROM tags WHERE state IN ('fitted', 'bound'));
DROP INDEX vehicles_by_fleet;
CREATE INDEX vehicles_by_fleet ON vehicles (fleet, fitted, placa);
