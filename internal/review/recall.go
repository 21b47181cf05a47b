package review

import (
	"context"
	"maps"
	"slices"

	"t2l/internal/pipeline"
	"t2l/internal/store"
	"t2l/verify"
)

// Recalled is what people decided about a thread, for a command or a daemon that has its own findings.
type Recalled struct {
	// Findings are those given, before any decision. They are verified again if a person chose whom to write as.
	Findings *pipeline.Findings
	// Decisions are those that still hold, and Notices tell of the rest.
	Decisions verify.Decisions
	Notices   []Notice
	// Stored holds the decisions in force as they were made, oldest first. It is empty if nobody has reviewed the thread.
	Stored []Decision
	// SetAside says that a person wants no letter for this mail.
	SetAside bool
}

// Recall lays a thread's stored decisions over findings. It changes nothing, and ignores proposals.
func Recall(ctx context.Context, db store.Querier, p *pipeline.Pipeline, found *pipeline.Findings) (Recalled, error) {
	log, err := readLog(ctx, db, found.Thread)
	if err != nil {
		return Recalled{}, err
	}
	log = slices.DeleteFunc(log, func(d Decision) bool { return d.Kind == proposed })
	_, found = asSender(p, found, log)
	s, err := newReplay(found, log)
	if err != nil {
		return Recalled{}, err
	}
	return s.recalled(), nil
}

// Overlay returns the decisions below with those on top, which win where the two disagree.
func Overlay(below, top verify.Decisions) verify.Decisions {
	return verify.Decisions{
		Keep:          append(without(below.Keep, slices.Concat(top.Drop, slices.Collect(maps.Keys(top.ReplacedBy)))), top.Keep...),
		Drop:          append(without(below.Drop, top.Keep), top.Drop...),
		TrustHistory:  below.TrustHistory || top.TrustHistory,
		NothingAgreed: top.NothingAgreed || below.NothingAgreed && len(top.Keep) == 0,
		Add:           slices.Concat(below.Add, top.Add),
		Due:           merged(below.Due, top.Due),
		ReplacedBy:    merged(below.ReplacedBy, top.ReplacedBy),
		To:            top.To,
		OpenPoints:    top.OpenPoints,
	}
}

func without(ids, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(unwanted, id) })
}

func merged(below, top map[string]string) map[string]string {
	both := map[string]string{}
	maps.Copy(both, below)
	maps.Copy(both, top)
	return both
}

// Recalled returns what a letter is written from: the pipeline of whoever writes it, and the findings with their decisions.
func (v *View) Recalled() (*pipeline.Pipeline, Recalled) { return v.pipeline, v.replay.recalled() }

func (s *replay) recalled() Recalled {
	return Recalled{Findings: s.found, Decisions: s.decisions, Notices: s.notices, Stored: s.stored, SetAside: s.isSetAside()}
}
