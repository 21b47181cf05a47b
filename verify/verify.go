// Package verify checks an engine's claims against the mail, applies a person's decisions,
// and alone makes the Brief that a letter is written from.
package verify

import (
	"slices"

	"t2l/candidate"
	"t2l/mailbox/thread"
)

// Options is what the checks need to know besides the thread.
type Options struct {
	// Me holds the user's addresses. A Brief needs one.
	Me []string
	// Unjudged holds the ids of messages that the engine could not judge.
	Unjudged []string
	// Warnings are the caller's own, to be given with the report's.
	Warnings []string
}

// Report is the outcome of the checks. It never changes, and is safe for concurrent use.
type Report struct {
	thread     *thread.Thread
	candidates []candidate.Candidate
	options    Options
	applied    Decisions
	// matter is set on a report on several threads.
	matter *matter

	rows               []Row
	terms              []Term
	questions          []Question
	lone               []Objection
	parties            []Party
	rejected           []Reject
	warnings, problems []string
	unread             []string
	reservation        string
	contested          bool
}

// Check verifies candidates against the thread, which must not change afterwards.
func Check(t *thread.Thread, candidates []candidate.Candidate, options Options) *Report {
	r := &Report{thread: t, candidates: slices.Clone(candidates), options: options}
	c := r.run(Decisions{})
	c.terms = c.buildTerms()
	return r.with(c)
}

// run starts from the mail each time, so that no decision can build on an unchecked state.
func (r *Report) run(d Decisions) *checker {
	if r.matter != nil {
		return r.matter.run(r, d)
	}
	c := newChecker(r.thread, r.options, d)
	c.findRows(c.findAttachedRows(c.withinLimit(r.candidates), d.Add))
	c.findObjections()
	c.linkAcceptances()
	c.findFulfilments()
	c.linkReplacements()
	c.dropDeadAcceptances()
	c.resolveDates()
	c.raiseFlags()
	c.collapseRepeats()
	c.findParts()
	c.noteConfirmations()
	c.judgeAttachedRows()
	c.tickClean()
	return c
}

func (c *checker) tickClean() {
	for _, row := range c.rows {
		row.ticked, row.setAside = row.status == candidate.Firm && len(row.flags) == 0 && c.isTrusted(row.turn), ""
	}
	c.setAside()
	c.tickSentNotes()
}

func (r *Report) with(c *checker) *Report {
	result := &Report{thread: r.thread, candidates: r.candidates, options: r.options, applied: c.decisions, rejected: c.rejected, matter: r.matter}
	for _, row := range c.shownRows() {
		result.rows = append(result.rows, row.public())
	}
	for _, t := range c.terms {
		result.terms = append(result.terms, c.publicTerm(t))
	}
	result.questions, result.parties = c.questions(), c.parties()
	result.lone = c.loneObjections()
	result.problems, result.unread = c.problems(), c.unread()
	result.reservation = c.reservation()
	questions, warnings := c.crossQuestions()
	result.questions, result.contested = append(result.questions, questions...), c.isContested()
	result.warnings = slices.Concat(c.warnings(result.reservation), warnings, r.options.Warnings)
	return result
}

// Rows returns the verified rows, in the order written.
func (r *Report) Rows() []Row {
	rows := slices.Clone(r.rows)
	for i := range rows {
		rows[i] = rows[i].clone()
	}
	return rows
}

// Terms returns what is owed, with anybody, in the order first written: the terms of the rows that are
// ticked or set aside, and each promise that later words put in doubt.
func (r *Report) Terms() []Term { return cloneTerms(r.terms) }

// LoneObjections returns the refusals and denials that go with no row. A letter to their readers has them under "Not agreed".
func (r *Report) LoneObjections() []Objection { return slices.Clone(r.lone) }

// Questions returns what a person should settle, the weightiest first.
func (r *Report) Questions() []Question { return slices.Clone(r.questions) }

// Parties returns the outside parties with whom terms were made. A letter goes to the first, unless
// Decisions.Party names another. There are none until the user's address is known.
func (r *Report) Parties() []Party { return slices.Clone(r.parties) }

// Rejected returns the candidates that the mail does not bear out.
func (r *Report) Rejected() []Reject { return slices.Clone(r.rejected) }

// Warnings returns what the user should know, the thread's own warnings included.
func (r *Report) Warnings() []string { return slices.Clone(r.warnings) }

// Problems returns what stops a letter until a person settles it.
func (r *Report) Problems() []string { return slices.Clone(r.problems) }

// Complete reports whether every message was read and judged. If not, finding nothing means nothing.
func (r *Report) Complete() bool { return len(r.unread) == 0 }

// Reservation returns a marking such as "Without prejudice" that the thread carries, or "".
func (r *Report) Reservation() string { return r.reservation }
