package lease

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"t2l/internal/store"
)

const (
	// offers is the class of the shared locks by which daemons say which accounts they can serve.
	offers = 0x74326c // "t2l"
	// answerWithin is well under the silence after which the server ends the session, so that a
	// daemon that is cut off stops before another starts.
	answerWithin = 5 * time.Second
)

// session holds leases as advisory locks on one connection to PostgreSQL.
type session struct {
	conn     *sql.Conn
	accounts []string
}

func openSession(ctx context.Context, db *store.DB, accounts []string) (Manager, error) {
	conn, err := db.SQL().Conn(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{conn, accounts}
	// These end the session of a machine that died or froze. The first needs PostgreSQL 14.
	err = s.exec(ctx, `SELECT set_config(name, value, false) FROM pg_settings JOIN (VALUES ('idle_session_timeout', '15000'),
		('tcp_keepalives_idle', '10'), ('tcp_keepalives_interval', '2'), ('tcp_keepalives_count', '3')) AS wanted (name, value) USING (name)`)
	for _, account := range accounts {
		if err == nil {
			err = s.exec(ctx, `SELECT pg_advisory_lock_shared($1::int, $2::int)`, offers, offer(account))
		}
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func offer(account string) int64 { return int64(hash(account) >> 33) }

func (s *session) exec(ctx context.Context, query string, args ...any) error {
	ctx, cancel := patiently(ctx)
	defer cancel()
	_, err := s.conn.ExecContext(ctx, query, args...)
	return err
}

// patiently ignores cancellation, which would close the connection and free leases whose work is still ending.
func patiently(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), answerWithin)
}

// Share gives each account to the daemon that draws the highest number for it (rendezvous hashing).
// Every daemon computes the same draw, and one that comes or goes moves only its own accounts.
func (s *session) Share(ctx context.Context) (map[string]bool, error) {
	ctx, cancel := patiently(ctx)
	defer cancel()
	rows, err := s.conn.QueryContext(ctx, `SELECT objid::bigint, pid, pid = pg_backend_pid() FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 2 AND classid::bigint = $1
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, offers)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	highest, won := map[int64]uint64{}, map[int64]bool{}
	for rows.Next() {
		var account, daemon int64
		var mine bool
		if err := rows.Scan(&account, &daemon, &mine); err != nil {
			return nil, err
		}
		if draw := hash(fmt.Sprint(account, daemon)); draw >= highest[account] {
			highest[account], won[account] = draw, mine
		}
	}
	share := map[string]bool{}
	for _, account := range s.accounts {
		share[account] = won[offer(account)]
	}
	return share, rows.Err()
}

func (s *session) Take(ctx context.Context, account string) (taken bool, err error) {
	ctx, cancel := patiently(ctx)
	defer cancel()
	err = s.conn.QueryRowContext(ctx, `SELECT pg_try_advisory_lock($1::bigint)`, int64(hash(account))).Scan(&taken)
	return taken, err
}

func (s *session) Release(ctx context.Context, account string) error {
	return s.exec(ctx, `SELECT pg_advisory_unlock($1::bigint)`, int64(hash(account)))
}

// Close calls the connection bad, since the pool would otherwise keep it and its locks.
func (s *session) Close() error {
	err := s.conn.Raw(func(any) error { return driver.ErrBadConn })
	if errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) {
		return nil
	}
	return err
}
