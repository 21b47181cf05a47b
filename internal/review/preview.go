package review

import (
	"context"
	"slices"

	"t2l/internal/pipeline/compose"
	"t2l/verify"
)

// Form is how a letter is set out and addressed. It changes no row.
type Form struct {
	Memo       bool `json:"memo,omitempty"`
	OpenPoints bool `json:"open_points,omitempty"`
	// To replaces the recipients.
	To        []string `json:"to,omitempty"`
	Reference string   `json:"reference,omitempty"`
}

// Preview is the letter as the view stands, in the template's wording.
type Preview struct {
	// Draft is nil if Err says why no letter can be written.
	Draft *compose.Draft
	Err   error
	// HeldBack holds the ids of ticked rows that a recipient never got. Release puts one in.
	HeldBack []string
	Warnings []string
	// Version is the current one that has this form, if it has been written.
	Version *Version
}

// Preview drafts the letter without keeping it. It calls no model.
func (v *View) Preview(ctx context.Context, form Form) Preview {
	var p Preview
	p.Draft, p.Warnings, p.Err = v.draft(ctx, form, false)
	if p.Err != nil && len(p.Warnings) == 0 {
		return p
	}
	var items []verify.Item
	if p.Draft != nil {
		items = p.Draft.Brief.Items()
		p.Version = v.written(form)
	}
	for _, row := range v.Rows {
		if row.Ticked && !slices.ContainsFunc(items, func(item verify.Item) bool { return item.ID == row.ID }) {
			p.HeldBack = append(p.HeldBack, row.ID)
		}
	}
	return p
}

func (v *View) draft(ctx context.Context, form Form, reword bool) (*compose.Draft, []string, error) {
	return compose.Letter(ctx, v.pipeline, v.standing.found, compose.Request{
		Decisions: Overlay(v.standing.decisions, verify.Decisions{To: form.To, OpenPoints: form.OpenPoints}),
		Memo:      form.Memo, Reference: form.Reference, Plain: !reword,
	})
}
