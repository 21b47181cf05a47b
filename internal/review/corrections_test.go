package review_test

import (
	"slices"
	"testing"
	"time"

	"t2l/candidate"
	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/internal/review/letters"
	rt "t2l/internal/review/reviewtest"
	"t2l/internal/store/storetest"
	"t2l/verify"
)

func says(from, body string) rt.Message { return rt.Message{From: from, Body: body} }

func proposal(place int, quote string) candidate.Candidate {
	c := firm(place, quote)
	c.Status = candidate.Proposed
	return c
}

func (s *session) owed(q commitments.Query) []commitments.Commitment {
	s.Helper()
	listing, _, err := s.Commitments(s.Context(), q, review.Scope{Strict: true})
	must(s.T, err)
	return listing.Commitments
}

func (s *session) wantOwed(q commitments.Query, want ...string) {
	s.Helper()
	var got []string
	for _, c := range s.owed(q) {
		got = append(got, c.Quote)
	}
	if !slices.Equal(got, want) {
		s.Fatalf("the list has %q, want %q", got, want)
	}
}

func overdueOn(day int) commitments.Query {
	return commitments.Query{Overdue: true, Today: time.Date(2026, 3, day, 12, 0, 0, 0, time.Local)}
}

func TestAnUnlinkedRowStandsUntilNewerMailChangesIt(t *testing.T) {
	db := newStore(t)
	s := startSession(t, db, rt.Pumps(), rt.Claims())
	s.on(review.Unlink, rt.First)
	startSession(t, db, rt.Pumps(), rt.Claims()).wantTicked(rt.First, rt.Payment, rt.Moved)

	const again = "The pumps due on 10 March will now ship on 24 March."
	claims := append(rt.Claims(), firm(4, again))
	claims[1].ReplacedBy = again
	s = startSession(t, db, append(rt.Pumps(), says(rt.Them, again)), claims)
	if s.row(rt.First).Ticked {
		t.Error("an old unlink undid a new change")
	}
	s.wantNotice("newer mail")
}

func TestHoldingKeepsTheListToTheOldDate(t *testing.T) {
	s := startSession(t, newStore(t), rt.Pumps(), rt.Claims())
	s.wantOwed(overdueOn(12), rt.Payment)
	uid := s.owed(commitments.Query{})[1].UID
	written := s.write(review.Form{})
	s.on(review.Hold, rt.First)
	s.wantOwed(overdueOn(12), rt.Payment, rt.First)
	held := s.owed(commitments.Query{})[1]
	if version, _ := s.view.Letter(written.Number); version.Current || held.UID != uid || !held.Held || held.Beside[0].Quote != rt.Moved {
		t.Errorf("the letter is current: %v; the commitment: %+v", version.Current, held)
	}
	s.on(review.Done, rt.First)
	s.wantOwed(commitments.Query{}, rt.Payment)
	s.wantTicked(rt.Payment)
	s.do(review.Action{Kind: review.Done, Row: held.ID, Off: true})
	s.do(review.Action{Kind: review.Hold, Row: held.ID, Off: true})
	s.wantOwed(commitments.Query{}, rt.Payment, rt.Moved)
}

func TestRefusingANewDateKeepsTheOld(t *testing.T) {
	mail := append(rt.Pumps(), says(rt.Me, "We do not agree to 17 March."))
	startSession(t, newStore(t), mail, rt.Claims()).wantOwed(overdueOn(12), rt.Payment, rt.First)
}

func TestAnyLaterWordsMayBeTheReplacement(t *testing.T) {
	db, claims := newStore(t), claimsWithout("moved")
	s := startSession(t, db, rt.Pumps(), claims)
	if len(s.view.Asks) != 1 || s.view.State != review.NeedsDecision {
		t.Fatalf("asks %+v", s.view.Asks)
	}
	s.do(review.Action{Kind: review.Replace, Row: s.row(rt.First).ID, MessageID: rt.MessageID(3), Quote: "now ship the pumps on 17 March"})
	s = startSession(t, db, rt.Pumps(), claims)
	if s.row(rt.First).ReplacedBy != s.row(rt.Moved).ID || len(s.view.Asks) > 0 {
		t.Errorf("got %+v, and asks %+v", s.row(rt.First), s.view.Asks)
	}
}

func TestOneYesGivesATermForEachProposal(t *testing.T) {
	const pumps, seals, yes = "Could you ship the pumps by 10 March?", "Could you supply the seals for £400?", "Agreed."
	s := startSession(t, newStore(t), []rt.Message{says(rt.Me, pumps+"\n\n"+seals), says(rt.Them, yes)},
		[]candidate.Candidate{proposal(0, pumps), proposal(0, seals), firm(1, yes)})
	s.do(review.Action{Kind: review.Answers, Row: s.row(yes).ID, Value: s.row(pumps).ID + "," + s.row(seals).ID})
	s.do(review.Action{Kind: review.Label, Row: s.row(seals).ID, Value: " Spare\nseals "})
	list := s.owed(commitments.Query{})
	if len(list) != 2 || list[0].Proposal.Quote != pumps || list[0].Due != "2026-03-10" ||
		list[1].Proposal.Quote != seals || list[1].Quote != yes || list[1].Label != "Spare seals" || list[0].UID == list[1].UID {
		t.Fatalf("got %+v", list)
	}
	s.do(review.Action{Kind: review.Done, Row: list[0].ID})
	if left := s.owed(commitments.Query{}); len(left) != 1 || left[0].ID != list[1].ID || !s.row(yes).Ticked {
		t.Fatalf("marking one term done left %+v", left)
	}
	s.do(review.Action{Kind: review.Done, Row: list[1].ID})
	s.wantTicked()
}

func TestUndoingAChangeKeepsWhatTheRowAccepts(t *testing.T) {
	const yes = "Yes, we will send the test certificates by 20 March."
	accepting := firm(1, yes)
	accepting.Status, accepting.Accepts, accepting.ReplacedBy = candidate.Superseded, rt.Request, "later"
	later := firm(2, "We will now send the test certificates by 27 March.")
	later.ID = "later"
	s := startSession(t, newStore(t), []rt.Message{says(rt.Me, rt.Request), says(rt.Them, yes), says(rt.Them, later.Quote)},
		[]candidate.Candidate{proposal(0, rt.Request), accepting, later})
	s.on(review.Unlink, yes)
	if row := s.row(yes); !row.Ticked || row.Accepts != s.row(rt.Request).ID {
		t.Errorf("got %+v", row)
	}
	s.on(review.Unlink, yes)
	if row := s.row(yes); row.Accepts != "" {
		t.Errorf("a second unlink left %+v", row)
	}
}

func TestWhatIsSetAsideComesLastAndIsNeverOverdue(t *testing.T) {
	const errand, paid = "I will call you on 3 March.", "We have paid the deposit."
	mail := []rt.Message{says(rt.Them, errand+"\n\n"+rt.First), says(rt.Me, rt.Payment), says(rt.Me, paid)}
	claims := []candidate.Candidate{firm(0, errand), firm(0, rt.First), firm(1, rt.Payment)}
	claims[0].Minor = true
	db := storetest.Open(t, t.TempDir())
	startSession(t, db, mail[:2], claims).write(review.Form{}) // A letter confirms the deposit before it is paid.
	s := startSession(t, db, mail, claims)
	s.wantOwed(commitments.Query{}, rt.First, errand, rt.Payment)
	s.wantOwed(overdueOn(20), rt.First)
	if last := s.owed(commitments.Query{})[2]; last.SetAside != verify.Done || last.SeemsDone.Quote != paid || s.row(errand).InDoubt || len(s.view.Asks) > 0 {
		t.Errorf("got %+v, and asks %+v", last, s.view.Asks)
	}
	s.on(review.Done, errand)
	s.wantOwed(commitments.Query{}, rt.First, rt.Payment)
}

func TestTheListHasTheTermsOfTheLetter(t *testing.T) {
	// The engine missed the new date, so the promise is in doubt and not ticked.
	claims := claimsWithout("moved", "first")
	s := startSession(t, newStore(t), rt.Pumps(), append(claims, firm(1, rt.First)))
	terms, list := letters.NewPreview(t.Context(), s.view, review.Form{}).Draft.Brief.Terms(), s.owed(commitments.Query{})
	if len(terms) != 2 || len(list) != 2 || list[1].ID != terms[0].ID || !list[1].InDoubt || list[1].Beside[0].Quote != rt.Moved {
		t.Fatalf("the letter has %+v, and the list %+v", terms, list)
	}
	s.do(s.view.Asks[0].Answers[1].Action)
	s.wantTicked(rt.First, rt.Payment)
}

func TestOnlyAProvenChangeMakesAChain(t *testing.T) {
	s := startSession(t, newStore(t), rt.Pumps(), rt.Claims())
	if want := []string{s.row(rt.First).ID, s.row(rt.Moved).ID}; !slices.Equal(s.row(rt.Moved).Chain, want) {
		t.Errorf("got %q, want %q", s.row(rt.Moved).Chain, want)
	}
	const vague = "We will do it on 19 March."
	claims := []candidate.Candidate{firm(0, rt.First), firm(0, rt.Missed), firm(1, vague)}
	claims[1].Status, claims[1].ReplacedBy = candidate.Superseded, vague
	s = startSession(t, newStore(t), []rt.Message{says(rt.Them, rt.First+"\n\n"+rt.Missed), says(rt.Them, vague)}, claims)
	if chain := s.row(vague).Chain; chain != nil || len(s.view.Asks) == 0 {
		t.Errorf("a doubtful change has the chain %q, and asks %+v", chain, s.view.Asks)
	}
}

func TestATaggedAddressIsStillTheUsers(t *testing.T) {
	const tagged = "ann+orders@harbour.example"
	s := startSession(t, newStore(t), []rt.Message{says(tagged, rt.Payment)}, []candidate.Candidate{firm(0, rt.Payment)})
	if s.view.Sender != tagged || s.view.MayChooseMe {
		t.Errorf("writes as %q", s.view.Sender)
	}
}

func TestAConfirmedYesKeepsEveryProposalWhenTheEngineLosesThem(t *testing.T) {
	const pumps, seals, yes = "Could you ship the pumps by 10 March?", "Could you supply the seals for £400?", "Yes to both."
	db, mail := newStore(t), []rt.Message{says(rt.Me, pumps+"\n\n"+seals), says(rt.Them, yes)}
	claims := []candidate.Candidate{proposal(0, pumps), proposal(0, seals), firm(1, yes), firm(1, yes)}
	claims[2].Accepts, claims[3].Accepts = pumps, seals
	startSession(t, db, mail, claims).write(review.Form{})
	if row := startSession(t, db, mail, nil).row(yes); !row.Ticked || len(row.AcceptedIDs()) != 2 {
		t.Errorf("got %+v", row)
	}
}

func TestAnObjectionCanBeTakenAwayAndPutBack(t *testing.T) {
	db, mail := newStore(t), append(rt.Pumps(), says(rt.Me, "We do not agree to 17 March."))
	s := startSession(t, db, mail, rt.Claims())
	s.write(review.Form{})
	s.do(review.Action{Kind: review.Unlink, Row: s.row(rt.Moved).Remarks[0].ID})
	s = startSession(t, db, mail, rt.Claims())
	s.wantOwed(commitments.Query{}, rt.Payment, rt.Moved)
	if len(s.row(rt.Moved).Remarks) > 0 || s.view.Letters[0].Current {
		t.Errorf("remarks %+v, and the letter that quotes them is current: %v", s.row(rt.Moved).Remarks, s.view.Letters[0].Current)
	}
	s.do(review.Action{Kind: review.Unlink, Row: s.view.TakenAway[0].ID, Off: true})
	s.wantOwed(commitments.Query{}, rt.Payment, rt.First)
}
