-- Set in the row of a CRLV whose signature is good: when it was issued, and under which key.
ALTER TABLE listings ADD COLUMN signing TEXT;
