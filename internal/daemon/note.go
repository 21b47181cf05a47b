package daemon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/drafts"
	"t2l/internal/store"
	"t2l/verify"
)

const draftRemoved = "The earlier draft, which you had not touched, has been removed."

// notice returns what the user should be told, or nil.
func (f *facts) notice(plans []*plan) *drafts.Notice {
	first, asked := plans[0], f.task.Request != ""
	hasDraft, details := first.write || first.keep != nil, f.details(first)
	n := &drafts.Notice{Verdict: "No draft", Paragraphs: []string{"There is no new draft for this thread: " + strings.TrimSuffix(first.reason, ".") + "."}}
	for i, p := range plans {
		if !p.write && p.keep == nil && len(p.outdated()) > 0 {
			n.Event = draftRemoved
			if i > 0 {
				n.Event = "The draft that you saved for another party has been removed: " + strings.TrimSuffix(p.reason, ".") + "."
			}
		}
		if p.doubtful {
			n.Paragraphs = append(n.Paragraphs, "The draft that you saved is left as it is, since its flags or its engine are not known here. "+
				"It may now be out of date, so check it, or save it again.")
		}
		if slices.ContainsFunc(p.drafts, func(e *drafts.Entry) bool { return e.Edited && e != p.keep && !p.label.Matches(e) }) {
			n.Paragraphs = append(n.Paragraphs, "A draft that you have changed is left as it is. It may now be out of date, so check it before you send it.")
		}
	}
	hasNews := asked || n.Event != "" || len(n.Paragraphs) > 1
	switch {
	case first.doubtful:
		n.Verdict = "Check your draft"
	case hasDraft && (hasNews || len(details) > 0 && first.reason == ""):
		n.Verdict, n.Paragraphs[0] = "Drafted", drafts.Confirmation(drafts.Kind(first.request.Kind()))
	case first.outcome == store.Unknown:
		n.Verdict = "Not sure"
		n.Paragraphs[0] = "t2l " + first.reason + ". It will not risk a second one. t2l status shows how to retry or settle the job."
	case !hasNews && !first.tell:
		return nil
	}
	n.Paragraphs = append(n.Paragraphs, details...)
	return n
}

// details says what was left out and why.
func (f *facts) details(p *plan) (paragraphs []string) {
	section := func(heading string, entries []string) {
		if len(entries) > 0 {
			paragraphs = append(append(paragraphs, heading), entries...)
		}
	}
	var unticked, rejected, warnings []string
	rows := f.decided.Report.Rows()
	if decided, err := f.recalled.Findings.Decided(p.request.Decisions); err == nil {
		rows = decided.Report.Rows()
	}
	accepted := map[string]bool{}
	for _, row := range rows {
		for _, id := range append([]string{row.Accepts}, row.AlsoAccepts...) {
			accepted[id] = accepted[id] || row.Ticked
		}
	}
	for _, row := range rows {
		if why := whyLeftOut(row, accepted[row.ID], p.request.Drop); why != "" {
			unticked = append(unticked, fmt.Sprintf("- %s: “%s” (row %s)\n  %s", cmp.Or(row.FromName, row.From), row.Shown(), row.ID, why))
		}
	}
	for _, reject := range f.recalled.Findings.Report.Rejected() {
		rejected = append(rejected, fmt.Sprintf("- “%s”\n  %s", reject.Quote, reject.Reason))
	}
	for _, notice := range f.recalled.Notices {
		warnings = append(warnings, "- "+notice.Text)
	}
	for _, warning := range slices.Concat(p.warnings, f.recalled.Findings.Warnings()) {
		warnings = append(warnings, "- "+warning)
	}
	section("Left out:", unticked)
	section("Claimed by the engine, and not borne out by the mail:", rejected)
	section("Take note:", warnings)
	return paragraphs
}

// whyLeftOut returns "" for a row that a letter shows: one that is ticked, accepted or replaced.
func whyLeftOut(row verify.Row, isAccepted bool, dropped []string) string {
	switch {
	case row.Ticked || isAccepted || row.ReplacedBy != "":
		return ""
	case slices.Contains(dropped, row.ID):
		return "It was unticked in the review, or with --drop."
	case row.SetAside != "":
		return "" // Errands and finished things are not missed.
	case row.Withdrawn != nil:
		return "It was withdrawn: “" + row.Withdrawn.Quote + "”"
	case row.Status == candidate.Superseded:
		return "It seems to have been changed, but nothing that replaces it was found."
	case row.Attachment != "":
		return "It stands in the attached file " + row.Attachment + "."
	case row.Status == candidate.Hedged:
		return "It is hedged."
	case row.Status == candidate.Proposed:
		return "It was proposed, and not accepted."
	case row.QuotedBy != "":
		return "It is known only as " + row.QuotedBy + " quotes it."
	case row.Status == candidate.SecondHand:
		return "It reports what somebody else said."
	}
	return "It is in doubt: " + strings.Join(row.Flags, " ")
}
