package review

import (
	"slices"

	"t2l/candidate"
	"t2l/internal/party"
	"t2l/internal/pipeline"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// View is a thread's review at one moment. It never changes.
type View struct {
	ID string `json:"id"`
	// Revision changes with the mail, the rows and each decision. A proposal leaves it alone.
	Revision string `json:"revision"`
	Subject  string `json:"subject"`
	Engine   string `json:"engine"`
	// Asked says that the rows come from a model's stored answer.
	Asked bool `json:"asked"`
	Progress
	Rows []Row `json:"rows"`
	// Asks are the questions about rows, the weightiest first.
	Asks []Question `json:"asks"`
	// Parties are those whom a letter could go to. It goes to the first, unless its Form names another.
	Parties   []verify.Party  `json:"parties"`
	Rejected  []verify.Reject `json:"rejected"`
	Warnings  []string        `json:"warnings"`
	Notices   []Notice        `json:"notices"`
	Proposals []Proposal      `json:"proposals"`
	// Log holds every decision, oldest first.
	Log []Decision `json:"log"`
	// Letters are newest first.
	Letters []Version `json:"letters"`

	TrustHistory  bool `json:"trust_history"`
	NothingAgreed bool `json:"nothing_agreed"`
	// Me holds the user's addresses. MayChooseMe says that the settings give none that is in the thread.
	Me          []string `json:"me"`
	MayChooseMe bool     `json:"may_choose_me"`

	Thread *thread.Thread `json:"-"`
	// Findings are the rows, warnings and problems after the decisions.
	Findings *pipeline.Findings `json:"-"`

	replay      *replay
	pipeline    *pipeline.Pipeline
	rowIndex    map[string]int
	commitments []commitments.Commitment
}

// Row is a verified row, and what a person has done to it.
type Row struct {
	verify.Row
	// Number counts from 1, in the order written.
	Number int `json:"number"`
	// Decision is the one that ticked or unticked the row, and nil if it is as it arrived.
	Decision *Decision `json:"decision,omitempty"`
	// Added marks a row that the engine did not find.
	Added bool `json:"added,omitempty"`
	// ArrivedAside marks a row that was set aside before any decision.
	ArrivedAside bool `json:"arrived_aside,omitempty"`
	// These mark what a person chose.
	DueSettled         bool `json:"due_settled,omitempty"`
	ReplacementSettled bool `json:"replacement_settled,omitempty"`
	AcceptsSettled     bool `json:"accepts_settled,omitempty"`
	Unlinked           bool `json:"unlinked,omitempty"`
	HoldSettled        bool `json:"hold_settled,omitempty"`
	// Held marks the promise that the user keeps to, on request or by refusing its change.
	Held bool `json:"held,omitempty"`
	// Label is the heading that a person gave it, and Answer is what a reply to a letter made of its item.
	Label  string `json:"label,omitempty"`
	Answer string `json:"answer,omitempty"`
	// InDoubt marks a firm row that arrived neither ticked nor set aside, and that nobody has decided on.
	InDoubt bool `json:"in_doubt,omitempty"`
	// Done is set on a row that a person marked done, which is then not ticked. SeemsDone is the mail's word for that.
	Done      *commitments.Mark  `json:"done,omitempty"`
	SeemsDone *commitments.Words `json:"seems_done,omitempty"`
}

// AcceptedIDs returns those of every row that this one accepts.
func (r Row) AcceptedIDs() []string {
	if r.Accepts == "" {
		return nil
	}
	return append([]string{r.Accepts}, r.AlsoAccepts...)
}

// IsCorrected reports whether Clear would take anything back.
func (r Row) IsCorrected() bool {
	return r.Decision != nil || r.Added || r.DueSettled || r.ReplacementSettled || r.AcceptsSettled || r.Unlinked || r.HoldSettled || r.Label != ""
}

// Row returns the row with that id.
func (v *View) Row(id string) (Row, bool) {
	i, ok := v.rowIndex[id]
	if !ok {
		return Row{}, false
	}
	return v.Rows[i], true
}

// By returns the request for a decision that this person makes on this view.
func (v *View) By(person string) Request {
	return Request{Thread: v.ID, Revision: v.Revision, By: person}
}

func newView(p *pipeline.Pipeline, found *pipeline.Findings, log []Decision, letters []Version) (*View, error) {
	t := found.Thread
	mayChooseMe := !hasCorrespondent(t, p.Settings.Me)
	p, found = asSender(p, found, log)
	s, err := newReplay(found, log)
	if err != nil {
		return nil, err
	}
	v := &View{
		ID: t.ID, Subject: t.Subject, Engine: found.Result.Engine, Asked: store.ByModel(found.Result), Thread: t, Findings: s.decided,
		Rejected: s.decided.Report.Rejected(), Warnings: s.decided.Warnings(), Notices: s.notices, Proposals: s.proposals(),
		Log: log, Letters: letters, TrustHistory: s.decisions.TrustHistory, NothingAgreed: s.decisions.NothingAgreed,
		Me: p.Settings.Me, MayChooseMe: mayChooseMe, replay: s, pipeline: p, rowIndex: map[string]int{},
	}
	v.listRows()
	v.Asks, v.Parties = v.questions(), s.decided.Report.Parties()
	v.Revision = v.revision()
	for i := range v.Letters {
		v.Letters[i].Current = !v.Letters[i].Discarded && v.Letters[i].ContentHash == v.contentHash()
	}
	v.Progress = v.progress()
	return v, nil
}

// asSender verifies again as the address that a person chose, if the settings give none that is in the thread.
func asSender(p *pipeline.Pipeline, found *pipeline.Findings, log []Decision) (*pipeline.Pipeline, *pipeline.Findings) {
	for _, d := range inForce(log) {
		if d.Kind == WriteAs && !hasCorrespondent(found.Thread, p.Settings.Me) {
			p = withMe(p, []string{d.Value})
			return p, p.Verify(found.Thread, found.Result)
		}
	}
	return p, found
}

func hasCorrespondent(t *thread.Thread, emails []string) bool {
	return slices.ContainsFunc(Correspondents(t), func(a thread.Address) bool { return slices.Contains(emails, a.Email) })
}

// Correspondents returns everybody in the headers of a thread's messages, once each. WriteAs takes any of them.
func Correspondents(t *thread.Thread) []thread.Address {
	var people []thread.Address
	seen := map[string]bool{"": true}
	for i := range t.Messages {
		for _, person := range party.Everyone(&t.Messages[i]) {
			if !seen[person.Email] {
				seen[person.Email], people = true, append(people, person)
			}
		}
	}
	return people
}

func (v *View) listRows() {
	s := v.replay
	arrived := map[string]verify.Row{}
	for _, row := range s.found.Report.Rows() {
		arrived[row.ID] = row
	}
	listed := map[string]commitments.Commitment{}
	v.commitments = v.Tracked().Commitments()
	for _, c := range v.commitments {
		listed[c.ID] = c
	}
	for i, verified := range s.rows {
		row := Row{Row: verified, Number: i + 1, Added: arrived[verified.ID].ID == "", ArrivedAside: arrived[verified.ID].SetAside != ""}
		if d, ok := s.ticks[row.ID]; ok {
			row.Decision = &d
		}
		_, row.DueSettled = s.decisions.Due[row.ID]
		_, row.ReplacementSettled = s.decisions.ReplacedBy[row.ID]
		_, row.AcceptsSettled = s.decisions.Accepts[row.ID]
		row.Unlinked, row.HoldSettled = slices.Contains(s.decisions.Unlink, row.ID), slices.Contains(s.decisions.Hold, row.ID)
		c := listed[row.ID]
		row.Done, row.SeemsDone, row.Held, row.Label, row.Answer = c.Done, c.SeemsDone, c.Held, s.decisions.Label[row.ID], c.Answer
		row.InDoubt = row.Status == candidate.Firm && !row.Ticked && row.SetAside == "" && row.Decision == nil && !row.Held &&
			row.Done == nil && !slices.Contains(s.retired, row.ID)
		v.Rows, v.rowIndex[row.ID] = append(v.Rows, row), i
	}
}

// contentHash identifies what a letter written now would rest on.
func (v *View) contentHash() string {
	var parts []any
	for _, row := range v.Rows {
		released := row.Decision != nil && row.Decision.Kind == Release
		if row.Ticked || row.Status == candidate.Superseded {
			parts = append(parts, row.ID, row.Ticked, row.Due, row.Accepts, row.ReplacedBy, row.Unsettled, released)
		}
	}
	// What follows is added only where there is any, so that the hash of a letter from before terms still matches.
	for _, row := range v.Rows {
		leftOut := row.Decision != nil && row.Decision.Kind == Untick && row.Status != candidate.Firm && row.Status != candidate.Superseded
		if leftOut || row.Label != "" || row.HoldSettled || row.AcceptsSettled || row.Unlinked {
			parts = append(parts, row.ID, leftOut, row.Label, row.HoldSettled, row.AcceptedIDs(), row.Unlinked)
		}
	}
	for _, term := range v.Findings.Report.Terms() {
		if term.InDoubt {
			parts = append(parts, term.ID, term.Due)
		}
	}
	return store.Digest(lastMessage(v.Thread), len(v.Thread.Messages), v.NothingAgreed, v.TrustHistory, v.sender(), parts)
}

func (v *View) sender() string {
	for _, person := range Correspondents(v.Thread) {
		if slices.Contains(v.Me, person.Email) {
			return person.Email
		}
	}
	return ""
}

func (v *View) revision() string {
	parts := []any{store.Fingerprint(v.Thread)}
	for _, row := range v.Rows {
		parts = append(parts, row.ID, row.Status, row.Ticked, row.Flags, row.Due, row.Accepts, row.ReplacedBy)
	}
	return store.Digest(parts, serials(v.Log))
}

func lastMessage(t *thread.Thread) string {
	if len(t.Messages) == 0 {
		return t.ID
	}
	return t.Messages[len(t.Messages)-1].ID
}
