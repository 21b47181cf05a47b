package pipeline

import (
	"slices"

	"t2l/extract"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// joined is what findings about several threads were made from.
type joined struct {
	named, others []*Findings
	answers       map[string]bool
}

// Join is verify.Join for findings that Examine or Verify made.
func Join(named, others []*Findings, answers map[string]bool) *Findings {
	report := verify.Join(reportsOf(named), reportsOf(others), answers)
	if i := slices.IndexFunc(named, func(f *Findings) bool { return f.Report == report }); i >= 0 {
		return named[i]
	}
	f := &Findings{Thread: report.Thread(), Report: report, joined: &joined{named, others, answers}}
	// The candidates stay with their own threads, where alone they can be checked.
	f.Result = extract.Result{Engine: f.Own().Result.Engine, NoDeal: true}
	for _, part := range f.Parts() {
		f.Result.Warnings, f.Result.NoDeal = append(f.Result.Warnings, part.Result.Warnings...), f.Result.NoDeal && part.Result.NoDeal
	}
	return f
}

func reportsOf(findings []*Findings) []*verify.Report {
	var reports []*verify.Report
	for _, f := range findings {
		reports = append(reports, f.Report)
	}
	return reports
}

// Parts returns the findings about each of the threads that were joined, or else f alone.
func (f *Findings) Parts() []*Findings {
	joined, _ := f.Report.Threads()
	return f.about(joined)
}

// Bearing returns the Parts, and the findings about each thread that only raises a question.
func (f *Findings) Bearing() []*Findings { return f.about(slices.Concat(f.Report.Threads())) }

func (f *Findings) about(threads []*thread.Thread) []*Findings {
	if f.joined == nil {
		return []*Findings{f}
	}
	return slices.DeleteFunc(slices.Concat(f.joined.named, f.joined.others), func(part *Findings) bool { return !slices.Contains(threads, part.Thread) })
}

// Own returns the findings about the thread that was asked for, without any that were joined to it.
func (f *Findings) Own() *Findings {
	parts := f.Parts()
	return parts[slices.IndexFunc(parts, func(part *Findings) bool { return part.Thread.ID == f.Thread.ID })]
}

// IsJoined reports findings that took account of other threads.
func (f *Findings) IsJoined() bool { return f.joined != nil }

// NamesSeveral reports that more threads than one were asked for.
func (f *Findings) NamesSeveral() bool { return f.joined != nil && len(f.joined.named) > 1 }

// VerifyAgain checks the same candidates under this pipeline's settings.
func (p *Pipeline) VerifyAgain(f *Findings) *Findings {
	if f.joined == nil {
		return p.Verify(f.Thread, f.Result)
	}
	again := func(parts []*Findings) (checked []*Findings) {
		for _, part := range parts {
			checked = append(checked, p.VerifyAgain(part))
		}
		return checked
	}
	return Join(again(f.joined.named), again(f.joined.others), f.joined.answers)
}
