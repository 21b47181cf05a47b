package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	patience     = 30 * time.Second
	postgresPool = 16
)

// ErrUnreachable matches the error of a PostgreSQL server that is down or starting, and may be there later.
var ErrUnreachable = errors.New("cannot reach the state in PostgreSQL")

func reachability(err error) error {
	const operatorIntervention = "57" // the class of SQLSTATE
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && !strings.HasPrefix(refusal.Code, operatorIntervention) {
		return errors.New("PostgreSQL refuses to open the state")
	}
	return ErrUnreachable
}

func openPostgres(ctx context.Context, place string) (*DB, error) {
	config, err := pgx.ParseConfig(place)
	if err != nil {
		// The parser's own words may repeat the password.
		return nil, errors.New("T2L_STATE is not a PostgreSQL URL; write it as postgres://user:password@host/database")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = patience / 3
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresPool)
	pool.SetMaxIdleConns(postgresPool)
	pool.SetConnMaxIdleTime(time.Minute)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w; check T2L_STATE, and that the server runs", reachability(err), err), pool.Close())
	}
	return &DB{write: pool, read: pool, unsynced: pool}, nil
}
