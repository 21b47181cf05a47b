package verify

import "slices"

// Term is one thing that is owed, with its history. The letter, the list and the review all show the same ones.
type Term struct {
	// ID is the id of the row that states the term. Where one yes accepts several proposals,
	// each is a term, and those after the first have the proposal's id.
	ID string
	// Label is the heading that a person gave it, if any.
	Label string
	// Author made the promise, or said yes to the proposal.
	Author Person
	// Steps are in the order written. Two terms can share a quotation.
	Steps []Step
	// Due is the day that the user holds to, as YYYY-MM-DD, or empty. DueSettled says that a person chose it.
	Due        string
	DueSettled bool

	// Agreed says that the last word on the term is a proven yes.
	Agreed bool
	// Disputed says that somebody objected to the term as it now stands, reserved a right against it, or wrote
	// something since that seems to cut across it.
	Disputed bool
	// Held says that the user refused a change, so that Due is an earlier promise's.
	Held bool
	// InDoubt says that later words may have changed the promise. No row of the term is then ticked.
	InDoubt bool
	// SetAside is Minor or Done on a term that no letter shows.
	SetAside string
	// Answer is Confirmed or Disputed where the other side has answered the item in a letter.
	Answer string
	// Documents are the attachments that its words refer to. Only a Brief has them.
	Documents []Document
}

// The reasons for setting a row aside.
const (
	Minor = "minor"
	Done  = "done"
)

// The answers to an item of a letter.
const (
	Confirmed = "confirmed"
	Disputed  = "disputed"
)

// Step is words that bear on a term.
type Step struct {
	Quotation
	Kind StepKind
	// Row is the id of the row that holds the words, or empty if none does.
	Row string
	// ID names an objection, or later words, in Decisions.Unlink. It is empty on any other step.
	ID string
	// ByPerson says that a person, and not the words, tied the step to its term.
	ByPerson bool
}

// StepKind is what some words do to a term. Only StepAcceptance and StepChange claim a relation.
type StepKind string

// The kinds of step.
const (
	StepScope      StepKind = "scope"      // says what a bare price is for
	StepProposal   StepKind = "proposal"   // waits for a yes
	StepStatement  StepKind = "statement"  // one side's own words
	StepAcceptance StepKind = "acceptance" // says yes to the proposal or statement before it
	StepChange     StepKind = "change"     // takes the place of the same side's earlier words
	StepRequest    StepKind = "request"    // asks to change a promise, and has had no yes
	StepObjection  StepKind = "objection"  // refuses, disputes, excepts or reserves
	StepWithdrawal StepKind = "withdrawal" // drops a promise
	StepLater      StepKind = "later"      // may bear on the term; nothing is claimed of it
	StepDone       StepKind = "done"       // shows the promise carried out
)

func cloneTerms(terms []Term) []Term {
	terms = slices.Clone(terms)
	for i := range terms {
		steps := slices.Clone(terms[i].Steps)
		for j := range steps {
			steps[j].Quotation = *steps[j].clone()
		}
		terms[i].Steps, terms[i].Documents = steps, slices.Clone(terms[i].Documents)
	}
	return terms
}
