package commitments

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"strings"

	"t2l/internal/store"
)

// Stored answers a query from the store, which the caller has refreshed.
func Stored(ctx context.Context, db *store.DB, q Query) (Listing, error) {
	where, args, searches := q.condition(db.Postgres())
	limit := q.Limit
	if limit <= 0 {
		limit = math.MaxInt32
	}
	// The index gives a page and a count at once. A search has to read every row, and so keeps what it finds.
	keep := "NOT MATERIALIZED"
	if searches {
		keep = "MATERIALIZED"
	}
	var listing Listing
	contents, err := store.All(ctx, db, func(rows *sql.Rows, content *[]byte) error { return rows.Scan(content, &listing.Total) },
		fmt.Sprintf(`WITH chosen AS %s (SELECT serial, due, written FROM commitments WHERE %s)
			SELECT content, (SELECT count(*) FROM chosen)
			FROM (SELECT * FROM chosen ORDER BY due, written, serial LIMIT %d) AS page
			JOIN commitment_contents USING (serial) ORDER BY due, written, serial`, keep, where, limit), args...)
	if err == nil {
		listing.Commitments, err = decodeAll(contents)
	}
	q.markOverdue(listing.Commitments)
	return listing, err
}

func (q Query) condition(postgres bool) (where string, args []any, searches bool) {
	clauses := []string{"TRUE"}
	add := func(clause string, arg any) {
		args = append(args, arg)
		clauses = append(clauses, strings.ReplaceAll(clause, "?", fmt.Sprint("$", len(args))))
	}
	party, words := q.terms()
	searches = len(party)+len(words) > 0
	switch {
	case q.State == Either:
	case searches:
		// "<>" keeps SQLite off the index, through which it would read the table out of order.
		add("done <> ?", q.State == Open)
	default:
		add("done = ?", q.State == Finished)
	}
	if q.Side != "" {
		add("side IN (?, 'shared')", string(q.Side))
	}
	if q.Account != "" {
		add("account = ?", q.Account)
	}
	if q.Overdue {
		add("due < ? AND NOT done", q.today())
	}
	// LIKE would suit both engines, but takes several times as long.
	position := "instr"
	if postgres {
		position = "strpos"
	}
	for _, term := range party {
		add(position+"(people, ?) > 0", term)
	}
	for _, term := range words {
		add("("+position+"(words, ?) > 0 OR "+position+"(people, ?) > 0)", term)
	}
	return strings.Join(clauses, " AND "), args, searches
}
