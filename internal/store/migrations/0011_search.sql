-- The threads whose words are indexed. The words themselves are kept in each engine's own way: see search.go.
CREATE TABLE indexed_threads (
	serial    SERIAL_KEY,
	thread_id TEXT NOT NULL UNIQUE,
	-- Changes with the thread's mail, and with the way in which words are indexed.
	stamp     TEXT NOT NULL
);
