-- What each stored thread may have promised or changed, for each two parties between whom it went.
CREATE TABLE thread_clues (
    account   TEXT   NOT NULL,
    parties   TEXT   NOT NULL,
    last_date BIGINT NOT NULL,
    thread_id TEXT   NOT NULL,
    content   BYTEA  NOT NULL, -- as versioned JSON
    FOREIGN KEY (account, thread_id) REFERENCES threads (account, id) ON DELETE CASCADE
);
CREATE INDEX thread_clues_by_parties ON thread_clues (parties, last_date);
CREATE INDEX thread_clues_by_thread ON thread_clues (account, thread_id);

-- Listing a thread files its clues.
UPDATE threads SET listed = FALSE;
