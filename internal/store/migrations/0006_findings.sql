-- What the engines found: for each mail, at most one model's answer and one result of the built-in engine.
CREATE TABLE findings (
    mail      TEXT    NOT NULL, -- a hash of the words that the engine was shown
    by_model  BOOLEAN NOT NULL,
    version   TEXT    NOT NULL, -- the built-in engine's, or '' if it is not known
    thread_id TEXT    NOT NULL,
    content   BYTEA   NOT NULL, -- as versioned JSON
    PRIMARY KEY (mail, by_model)
);
CREATE INDEX findings_by_thread ON findings (thread_id);

-- The results inside threads.content follow, in moveThreadResults.
INSERT INTO findings (mail, by_model, version, thread_id, content) SELECT fingerprint, TRUE, '', '', content FROM review_results;
DROP TABLE review_results;

-- The list is only a copy, and is made again from terms.
DELETE FROM commitments;
UPDATE threads SET listed = FALSE;
