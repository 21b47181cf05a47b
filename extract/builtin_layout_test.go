package extract

import (
	"testing"

	"t2l/candidate"
	"t2l/mailbox/thread"
)

func TestAnInlineYesThatTheModelMissedIsClaimed(t *testing.T) {
	const asked = "Will you store the crates for a month?"
	proposal := candidate.Candidate{ID: "p", MessageID: "m1", Status: candidate.Proposed, Quote: asked}
	for passage, want := range map[thread.Passage]int{
		{Answers: "2. " + asked, Text: "Yes if they are dry. Sorry for the wait."}: 2,
		{Answers: asked, Text: "Not this time."}:                                   1,
		{Answers: "Is the address the same?", Text: "Yes."}:                        1,
	} {
		found := withInlineYeses(&thread.Thread{Messages: []thread.Message{{ID: "m2", Own: []thread.Passage{passage}}}}, []candidate.Candidate{proposal})
		if len(found) != want || want == 2 && (found[1].Quote != "Yes if they are dry." || found[1].Accepts != "p") {
			t.Errorf("%+v: got %+v", passage, found)
		}
	}
}

func TestAListOfProposalsIsClaimedWhole(t *testing.T) {
	list := &thread.Thread{Messages: []thread.Message{{ID: "m1", Own: []thread.Passage{{Text: "1. A fee of £900.\n2. The job is ours alone.\n3. Payment in 7 days."}}}}}
	claims := []candidate.Candidate{
		{MessageID: "m1", Status: candidate.Proposed, Quote: "A fee of £900."}, {MessageID: "m1", Status: candidate.Proposed, Quote: "Payment in 7 days."},
	}
	if found := withWholeLists(list, claims); len(found) != 3 || found[2].Quote != "The job is ours alone." {
		t.Errorf("got %+v", found)
	}
	if found := withWholeLists(list, claims[:1]); len(found) != 1 {
		t.Errorf("one proposal made a list of them: %+v", found)
	}
}
