package store

import (
	"crypto/sha256"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Time is a moment in a BIGINT column: milliseconds since 1970, or 0 for the zero time.
// Write store.Time(t), and scan into (*store.Time)(&t).
type Time time.Time

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) {
	if time.Time(t).IsZero() {
		return int64(0), nil
	}
	return time.Time(t).UnixMilli(), nil
}

// Scan implements sql.Scanner.
func (t *Time) Scan(value any) error {
	milliseconds, ok := value.(int64)
	if !ok && value != nil {
		return fmt.Errorf("a %T is not a stored time", value)
	}
	*t = Time{}
	if milliseconds != 0 {
		*t = Time(time.UnixMilli(milliseconds))
	}
	return nil
}

// longestKey keeps well within the 2,704 bytes that PostgreSQL can index.
const longestKey = 500

// Key returns a message id as an indexed column holds it: as it is, unless it is too long.
func Key(messageID string) string {
	if len(messageID) <= longestKey {
		return messageID
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(messageID)))
}

// recordVersion rises when a reader of the present JSON would misread the new.
const recordVersion = 1

type versioned[T any] struct {
	Version int `json:"version"`
	Value   T   `json:"value"`
}

// Encode returns a value as versioned JSON, for a BYTEA column.
func Encode[T any](value T) ([]byte, error) { return json.Marshal(versioned[T]{recordVersion, value}) }

// Decode is the reverse of Encode.
func Decode[T any](data []byte) (T, error) {
	var stored versioned[T]
	err := json.Unmarshal(data, &stored)
	if stored.Version > recordVersion {
		return stored.Value, errors.New("the state holds a record that was stored by a newer t2l; upgrade t2l")
	}
	if err != nil {
		return stored.Value, fmt.Errorf("a stored record is damaged: %w; restore the state from a backup", err)
	}
	return stored.Value, nil
}
