package review

import (
	"cmp"
	"slices"

	"t2l/verify"
)

// Remark is an objection, or later words that a letter prints beside a row. An Unlink of its ID takes it away.
type Remark struct {
	Words
	Kind verify.StepKind `json:"kind"`
}

// RemarksOn returns the objections to a row, and the other remarks on the terms that it states.
func RemarksOn(row verify.Row, terms []verify.Term) []Remark {
	var remarks []Remark
	for _, o := range row.Objections {
		remarks = append(remarks, Remark{objectionWords(o), verify.StepObjection})
	}
	for _, term := range terms {
		if term.ID != row.ID {
			continue
		}
		for _, step := range term.Steps {
			if step.ID != "" && !slices.ContainsFunc(remarks, func(r Remark) bool { return r.ID == step.ID }) {
				remarks = append(remarks, Remark{Words{ID: step.ID, MessageID: step.MessageID, From: cmp.Or(step.Author.Email, step.Author.Name), Quote: step.Text}, step.Kind})
			}
		}
	}
	return remarks
}

func loneRemarks(report *verify.Report) []Words {
	var lone []Words
	for _, o := range report.LoneObjections() {
		lone = append(lone, objectionWords(o))
	}
	return lone
}

func objectionWords(o verify.Objection) Words {
	return Words{ID: o.ID, MessageID: o.MessageID, From: o.From, Quote: o.Quote}
}

// remark returns the words with that id, or nil.
func (v *View) remark(id string) *Words {
	if i := slices.IndexFunc(v.NotAgreed, func(w Words) bool { return w.ID == id }); i >= 0 {
		return &v.NotAgreed[i]
	}
	for _, row := range v.Rows {
		if i := slices.IndexFunc(row.Remarks, func(r Remark) bool { return r.ID == id }); i >= 0 {
			return &row.Remarks[i].Words
		}
	}
	return nil
}

// isOnRemark reports an Unlink of a remark, whose words have no status.
func (d Decision) isOnRemark() bool { return d.Kind == Unlink && d.Row.Status == "" }

// unlinkRemarks passes over words that are no longer in the mail, since no letter can print them.
func (s *replay) unlinkRemarks() error {
	for _, d := range s.stored {
		if d.isOnRemark() && s.try(verify.Decisions{Unlink: []string{d.Row.ID}}) == nil {
			s.takenAway = append(s.takenAway, *d.Row)
		}
	}
	return nil
}
