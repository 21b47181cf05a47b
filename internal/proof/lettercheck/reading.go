package lettercheck

import (
	"slices"
	"strconv"
	"strings"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/proof/evidence"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// premise is what the verifier is given. What it makes of one claim depends on the others, and the
// letter's maker had claims that the letter does not show. So a relation stands if any premise bears it out.
type premise struct {
	// unchanged leaves out the letter's changes. withEngine adds all that the built-in engine finds.
	unchanged, withEngine bool
}

var premises = []premise{{}, {unchanged: true}, {withEngine: true}, {unchanged: true, withEngine: true}}

// reading is what the verifier makes of one thread.
type reading struct {
	report *verify.Report
	byID   map[string]verify.Row
	// byWords holds rows by their turn and quote, and byTurn by their turn alone.
	byWords map[rowKey][]verify.Row
	byTurn  map[int][]verify.Row
	// changes holds the ids of the rows that a term has as a proven change.
	changes map[string]bool
	// events and marks are a chronology's, by their message's id. They are made when they are needed.
	events map[string][]verify.Event
	marks  map[string][]string
}

type rowKey struct {
	turn  int
	quote string
}

type readingKey struct {
	thread *thread.Thread
	premise
}

func (c *checker) anyReading(t *thread.Thread, holds func(*reading) bool) bool {
	return slices.ContainsFunc(premises, func(p premise) bool { return holds(c.read(t, p)) })
}

// read runs the verifier once for each thread and premise.
func (c *checker) read(t *thread.Thread, p premise) *reading {
	if r := c.readings[readingKey{t, p}]; r != nil {
		return r
	}
	claims := c.claims(t, p)
	if p.withEngine {
		claims = append(claims, c.engineClaims(t)...)
	}
	r := newReading(verify.Check(t, claims, verify.Options{Me: strings.Fields(c.record.Sender)}))
	var keep []string
	for n, e := range c.found {
		if e != nil && e.thread == t && c.states(n) {
			keep = append(keep, r.rowOf(e).ID)
		}
	}
	r = r.ticking(keep)
	c.readings[readingKey{t, p}] = r
	return r
}

// ticking ticks the letter's rows, whatever doubts a person had to overrule.
func (r *reading) ticking(ids []string) *reading {
	decisions := verify.Decisions{TrustHistory: true, Keep: slices.DeleteFunc(ids, func(id string) bool { return r.byID[id].Status != candidate.Firm })}
	for _, row := range r.report.Rows() {
		if row.Unsettled {
			decisions.Drop = append(decisions.Drop, row.ID)
		}
	}
	if decided, err := r.report.Apply(decisions); err == nil {
		return newReading(decided)
	}
	return r
}

func newReading(report *verify.Report) *reading {
	r := &reading{report: report, byID: map[string]verify.Row{}, byWords: map[rowKey][]verify.Row{}, byTurn: map[int][]verify.Row{}, changes: map[string]bool{}}
	for _, row := range report.Rows() {
		key := rowKey{row.Place.Turn, row.Quote}
		r.byID[row.ID], r.byWords[key] = row, append(r.byWords[key], row)
		r.byTurn[row.Place.Turn] = append(r.byTurn[row.Place.Turn], row)
	}
	for _, term := range report.Terms() {
		for _, step := range term.Steps {
			r.changes[step.Row] = r.changes[step.Row] || step.Kind == verify.StepChange
		}
	}
	return r
}

// rowsOf returns the rows that hold some words. There are several where a message repeats them.
func (r *reading) rowsOf(e *excerpt) []verify.Row {
	text := e.text()
	if rows := r.byWords[rowKey{e.turn, text}]; rows != nil {
		return rows
	}
	for _, row := range r.byTurn[e.turn] {
		if strings.Contains(row.Quote, text) {
			return []verify.Row{row}
		}
	}
	return nil
}

// rowOf returns the first of rowsOf, or the zero Row.
func (r *reading) rowOf(e *excerpt) verify.Row {
	if rows := r.rowsOf(e); rows != nil {
		return rows[0]
	}
	return verify.Row{}
}

// claims returns what the letter says of one thread, as an engine would have claimed it.
func (c *checker) claims(t *thread.Thread, p premise) []candidate.Candidate {
	id := func(n int) string { return "letter " + strconv.Itoa(c.record.Printing(n)) }
	var claims []candidate.Candidate
	for n, e := range c.found {
		kind := c.kindOf(n)
		if e == nil || e.thread != t || !c.states(n) && kind != verify.StepRequest {
			continue
		}
		claim := candidate.Candidate{ID: id(n), MessageID: e.message.ID, Status: candidate.Firm, Quote: e.text()}
		if e.file != nil {
			claims = append(claims, candidate.Candidate{MessageID: e.message.ID, Attachment: e.file.Name, Status: candidate.Firm, Quote: e.text()})
			continue
		}
		if kind == verify.StepProposal || kind == verify.StepRequest {
			claim.Status = candidate.Proposed
		}
		if proposal := c.proposalOf(n); proposal >= 0 {
			claim.Accepts = id(proposal)
		}
		if o := c.objectionTo(n); o != nil && o.thread == t {
			claim.Objected = &candidate.Words{MessageID: o.message.ID, Quote: o.text()}
		}
		if next := c.replacedBy(n); next >= 0 && !p.unchanged && c.found[next].thread == t {
			claim.Status, claim.ReplacedBy = candidate.Superseded, id(next)
		}
		if c.record.Kind == evidence.Chronology {
			c.claimEnding(n, &claim)
		}
		claims = append(claims, claim)
	}
	return claims
}

// engineClaims runs the built-in engine once for each thread.
func (c *checker) engineClaims(t *thread.Thread) []candidate.Candidate {
	claims, known := c.extracted[t]
	if known || c.err != nil {
		return claims
	}
	judged, err := extract.NewBuiltin().Extract(c.ctx, t)
	if err != nil {
		c.err = err
		return nil
	}
	c.extracted[t] = judged.Candidates
	return judged.Candidates
}
