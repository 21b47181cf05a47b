-- Places in a mailbox become text that only its adapter reads.
ALTER TABLE ledger ADD COLUMN ref TEXT NOT NULL DEFAULT '';
ALTER TABLE ledger ADD COLUMN mark TEXT NOT NULL DEFAULT ''; -- the folder's, before the message was added
UPDATE ledger SET
    ref  = CAST(uid_validity AS TEXT) || '.' || CAST(uid AS TEXT),
    mark = CAST(uid_validity AS TEXT) || '.' || CAST(uid_next AS TEXT);
ALTER TABLE ledger DROP COLUMN uid_validity;
ALTER TABLE ledger DROP COLUMN uid_next;
ALTER TABLE ledger DROP COLUMN uid;

ALTER TABLE watched_folders ADD COLUMN mark TEXT NOT NULL DEFAULT '';
UPDATE watched_folders SET mark = CAST(uid_validity AS TEXT) || '.' || CAST(uid_next AS TEXT);
ALTER TABLE watched_folders DROP COLUMN uid_validity;
ALTER TABLE watched_folders DROP COLUMN uid_next;

-- How a person asked for the draft, as versioned JSON. Empty for the daemon's own.
ALTER TABLE ledger ADD COLUMN origin TEXT NOT NULL DEFAULT '';
