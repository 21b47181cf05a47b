package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"t2l/internal/review"
	"t2l/internal/review/commitments"
)

// listPatience is how long one request for the list examines threads. The page then asks again.
const listPatience = time.Second

// listed is a commitment, in the words that the terminal uses for it too.
type listed struct {
	commitments.Commitment
	Who   string             `json:"who"`
	Notes []commitments.Note `json:"notes"`
}

func commitmentsQuery(values url.Values) commitments.Query {
	q := commitments.Query{Words: values.Get("q"), Today: time.Now()}
	switch show := values.Get("show"); show {
	case "mine", "theirs":
		q.Side = commitments.Side(show)
	case "overdue":
		q.Overdue = true
	case "done":
		q.State = commitments.Finished
	}
	return q
}

func (s *Server) commitments(r *http.Request) (any, error) {
	q := commitmentsQuery(r.URL.Query())
	wanted, _ := strconv.Atoi(r.URL.Query().Get("limit")) // Anything else is one page.
	q.Limit = max(wanted, listedAtOnce)
	owed, gaps, err := s.reviews.Commitments(r.Context(), q, review.Scope{Deadline: time.Now().Add(listPatience)})
	if gaps.Outdated != nil {
		gaps.Failed++
	}
	rows := make([]listed, len(owed.Commitments))
	for i, c := range owed.Commitments {
		rows[i] = listed{c, c.Who(), c.Notes()}
	}
	return map[string]any{"rows": rows, "total": owed.Total, "pending": gaps.Pending, "failed": gaps.Failed}, err
}

func (s *Server) markDone(r *http.Request) (any, error) {
	var mark struct {
		Thread, Row string
		Off         bool
	}
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, largestRequest)).Decode(&mark); err != nil {
		return nil, fmt.Errorf("cannot read the request: %w", err)
	}
	row, err := s.reviews.MarkDone(r.Context(), mark.Thread, s.Reviewer, mark.Row, mark.Off)
	return map[string]any{"done": row.Done}, err
}

func (s *Server) commitmentsFile(r *http.Request) (name string, data []byte, err error) {
	var file bytes.Buffer
	format := r.URL.Query().Get("format")
	owed, _, err := s.reviews.Commitments(r.Context(), commitmentsQuery(r.URL.Query()), review.Scope{})
	switch {
	case err != nil:
	case format == "csv":
		file.WriteString(commitments.ByteOrderMark)
		err = commitments.WriteCSV(&file, owed.Commitments)
	case format == "ics":
		_, err = commitments.WriteCalendar(&file, owed.Commitments, time.Now())
	default:
		err = fmt.Errorf("there is no format %q; choose csv or ics", format)
	}
	return "commitments." + format, file.Bytes(), err
}
