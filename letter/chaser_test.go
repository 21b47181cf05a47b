package letter_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"t2l/candidate"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

// chase asks after every term on a day of March 2026. It returns nil if none is worth asking after.
func chase(t *testing.T, c *lettertest.Case, day int) *letter.Letter {
	t.Helper()
	brief := c.Brief(t, verify.Decisions{})
	var ids []string
	for _, term := range brief.Terms() {
		ids = append(ids, term.ID)
	}
	l, _, err := letter.Chase(brief, ids, letter.Options{Date: time.Date(2026, time.March, day, 23, 30, 0, 0, time.FixedZone("", -8*60*60))})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAChaserSaysHowLate(t *testing.T) {
	const shipping = "We will ship the pumps on 14 March."
	moved, doubted := lettertest.Refused(), lettertest.Promise(shipping, "The price is £4,000.")
	moved.Thread.Messages, moved.Candidates[1].Objected = moved.Thread.Messages[:2], nil
	instead := lettertest.Promise(shipping)
	instead.Say(lettertest.Ian, "We will ship the pumps on 21 March instead of 14 March.")
	instead.Candidates = append(instead.Candidates, candidate.Candidate{MessageID: "m2", Status: candidate.Firm, Quote: instead.Thread.Messages[1].OwnText()})
	doubted.Say(lettertest.Ian, "Things have moved on at our end.")
	doubted.Candidates[0].Status, doubted.Candidates[0].Withdrawn = candidate.Superseded, &candidate.Words{MessageID: "m2", Quote: "Things have moved on at our end."}
	for _, test := range []struct {
		*lettertest.Case
		day          int
		want, absent string
	}{
		{lettertest.Promise(shipping), 14, "Please let me know by 23 March whether this is on schedule.", "overdue"},
		{lettertest.Promise(shipping), 15, "It is now 1 day past the date given, 14 March.", "on schedule"},
		{moved, 20, "It is now 6 days past the date first given, 14 March.", "overdue"},
		{moved, 24, "It is now 10 days past the date first given, 14 March, and 3 days past the latest, 21 March.", "Still to come"},
		{instead, 24, "and 3 days past the latest, 21 March.", "follow up"},
		{lettertest.Refused(), 20, "the earlier date, 14 March 2026. It is now 6 days overdue.", "the latest"},
		{doubted, 20, "“Things have moved on at our end.” It is now 6 days past the date first given", "overdue"},
		{lettertest.Promise("We will send the drawings.", shipping, "We will fit the valves on 30 March."), 20, "when to expect items 1 and 3, and whether item 2 is on schedule", "these"},
	} {
		text := render(t, chase(t, test.Case, test.day), letter.Markdown)
		if expect(t, text, test.want, "neither accepts it nor waives any right"); strings.Contains(text, test.absent) {
			t.Errorf("has %q:\n%s", test.absent, text)
		}
	}
}

func TestAChaserLeavesOutWhatIsNoThingToWaitFor(t *testing.T) {
	for _, words := range []string{
		"We will hold the price until 10 March.", "We will not ship before 10 March.", "The price is £4,000.",
		"We will refund £200 on 10 March if the pumps fail.", "We will pay within 14 days of delivery.", "We will take the old pump away at no charge.",
	} {
		if l := chase(t, lettertest.Promise(words), 20); l != nil {
			t.Errorf("%s is chased:\n%s", words, l.CoveringNote())
		}
	}
}

func TestAChaserIsNeverWithoutPrejudice(t *testing.T) {
	c := lettertest.Promise("We will ship the pumps on 14 March.")
	c.Thread.Subject = "Without prejudice: pumps"
	brief := c.Brief(t, verify.Decisions{})
	if _, _, err := letter.Chase(brief, []string{brief.Terms()[0].ID}, letter.Options{}); err == nil {
		t.Error("it was written")
	}
}

func TestAChronologyClaimsOnlyWhatIsProved(t *testing.T) {
	unproven := lettertest.Promise("We will ship the pumps on 14 March.")
	unproven.Say(lettertest.Ian, "We will fit the valves on 21 March.")
	unproven.Candidates = append(unproven.Candidates, candidate.Candidate{ID: "later", MessageID: "m2", Status: candidate.Firm, Quote: "We will fit the valves on 21 March."})
	unproven.Candidates[0].Status, unproven.Candidates[0].ReplacedBy = candidate.Superseded, "later"
	for _, test := range []struct {
		*lettertest.Case
		want, absent string
	}{
		{lettertest.Pumps(), "<strong>Moved</strong> no. 1<br>from 14 March 2026<br>to 21 March 2026", "training"},
		{lettertest.Pumps(), "<strong>Accepted</strong> no. 3<br>Date given: 6 March 2026", "Private"},
		{lettertest.Pumps(), "<strong>Withdrew</strong> no. 2", "Objected"},
		{lettertest.Pumps(), `<li class="was"><strong>14 March 2026</strong>`, "before the first date"},
		{lettertest.Refused(), `<li class="now"><strong>14 March 2026</strong>`, `<li class="was"`},
		{unproven, "We will fit the valves on 21 March.", "Moved"},
		{lettertest.Answered([]string{"Yes, half of it."}, "We can supply the pumps for £4,000."), "Proposed", "Accepted"},
		{lettertest.Promise("The price is <b>£4,000</b>."), "The price is &lt;b&gt;£4,000", "Promised"},
	} {
		page := chronologyPage(t, test.Case)
		if expect(t, page, test.want); strings.Contains(page, test.absent) {
			t.Errorf("has %q:\n%s", test.absent, page)
		}
	}
}

// said is a thread in which Ian makes the promises, and then writes the later words, which are claimed with a status.
func said(status candidate.Status, later string, promises ...string) *lettertest.Case {
	c := lettertest.Promise(promises...)
	c.Say(lettertest.Ian, later)
	c.Candidates = append(c.Candidates, candidate.Candidate{MessageID: "m2", Status: status, Quote: later})
	return c
}

func TestNothingThatIsPastIsStillToCome(t *testing.T) {
	c := said(candidate.Firm, "We will ship the pumps on 28 March instead of 14 March.", "We will ship the pumps on 14 March.", "We will fit the valves on 30 March.")
	before, after, _ := strings.Cut(render(t, chase(t, c, 20), letter.Markdown), "Still to come")
	expect(t, before, "## Past the date first given", "6 days past")
	expect(t, after, "fit the valves", "!past")
}

func chronologyPage(t *testing.T, c *lettertest.Case) string {
	t.Helper()
	chronology, err := verify.Chronicle("", c.Report())
	if err != nil {
		t.Fatal(err)
	}
	l, err := letter.Chronicle(chronology, letter.Options{})
	if err != nil {
		t.Fatal(err)
	}
	render(t, l, letter.PDF)
	return render(t, l, letter.HTML)
}

func TestAnUnacceptedChangeIsAskedForOnlyIfItAsks(t *testing.T) {
	for words, want := range map[string]string{
		"The pumps have moved from 14 March to 28 March.":                  "Announced a change",
		"The pumps are delayed, and ship on 28 March instead of 14 March.": "Announced a change",
		"Could we ship the pumps on 28 March instead of 14 March?":         "Asked for a change",
		"We propose to ship the pumps on 28 March instead of 14 March.":    "Asked for a change",
		"We might ship the pumps on 28 March instead of 14 March.":         "Wrote",
	} {
		page := chronologyPage(t, said(candidate.Proposed, words, "We will ship the pumps on 14 March."))
		expect(t, page, "<strong>"+want+"</strong> (see no. 1)", `<li class="now"><strong>14 March 2026`, `<li class="other"><strong>28 March 2026`)
	}
}

func TestTimelinesHaveAMoveAndAHeadingOfTheirOwn(t *testing.T) {
	c := lettertest.Promise("For phase 1, we will ship the pumps on 14 March.", "For phase 2, we will ship the pumps on 14 May.")
	for i, words := range []string{"For phase 1, we will ship the pumps on 21 March instead.", "For phase 2, we will ship the pumps on 21 May instead."} {
		c.Say(lettertest.Ian, words)
		c.Candidates[i].Status, c.Candidates[i].ReplacedBy = candidate.Superseded, words
		c.Candidates = append(c.Candidates, candidate.Candidate{ID: words, MessageID: c.Thread.Messages[i+1].ID, Status: candidate.Firm, Quote: words})
	}
	c.Say(lettertest.Zoe, "OK, 21 May is fine.")
	c.Candidates = append(c.Candidates, candidate.Candidate{MessageID: "m4", Status: candidate.Firm, Quote: "OK, 21 May is fine.", Accepts: c.Candidates[3].ID})
	page := chronologyPage(t, c)
	headings := regexp.MustCompile(`[^>]*: how the date moved`).FindAllString(page, -1)
	if len(headings) != 2 || headings[0] == headings[1] || strings.Count(page, "<strong>21 May 2026") != 1 {
		t.Errorf("%q in:\n%s", headings, page)
	}
}
