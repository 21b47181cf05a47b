package review_test

import (
	"testing"

	"t2l/candidate"
	"t2l/internal/review"
	rt "t2l/internal/review/reviewtest"
)

func TestARefusalWithNoRowCanBeTakenAway(t *testing.T) {
	db, mail := newStore(t), append(rt.Pumps(), says(rt.Me, "We never agreed to £50,000."))
	s := startSession(t, db, mail, rt.Claims())
	if len(s.view.NotAgreed) != 1 {
		t.Fatalf("got %+v", s.view.NotAgreed)
	}
	s.write(review.Form{})
	s.do(review.Action{Kind: review.Unlink, Row: s.view.NotAgreed[0].ID})
	s = startSession(t, db, mail, rt.Claims())
	if len(s.view.NotAgreed) > 0 || len(s.view.TakenAway) != 1 || s.view.Letters[0].Current {
		t.Errorf("not agreed %+v, taken away %+v, letters %+v", s.view.NotAgreed, s.view.TakenAway, s.view.Letters)
	}
}

func TestOnlyWhatALetterCallsAgreedAccepts(t *testing.T) {
	for yes, want := range map[string]string{"Yes, we will.": "accepts", "Yes, half of them.": "answers"} {
		claim := firm(1, yes)
		claim.Accepts = "request"
		s := startSession(t, newStore(t), []rt.Message{says(rt.Me, rt.Request), says(rt.Them, yes)}, []candidate.Candidate{rt.Claims()[0], claim})
		if row := s.row(yes); row.Accepts == "" || row.Relation(row.Accepts) != want {
			t.Errorf("%q: got %+v", yes, row)
		}
	}
}
