package corpus

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/mailbox/thread"
)

const people = "=== Tent\n@ d Dev <dev@tents.example>\n@ m Mia <mia@roth.example>\n"

func TestParseReadsLabelsAndStructure(t *testing.T) {
	threads, err := Parse("deals-1.txt", people+`@ b Bo <bo@roth.example>
! no-deal
--- m 2026-05-04
Hello. {a proposed objected=o|Any chance of 900?} {b proposed|And lights?}
--- m 2026-05-04 to=b
{r firm minor done=f|I will ring.}
--- d 2026-05-05 re=1
Hi.
> Any chance
> of 900?
{o objection|No.}
> And lights?
{y firm accepts=a,b|Yes.} {f fulfilment|Rang.}
`)
	if err != nil {
		t.Fatal(err)
	}
	tent := threads[0]
	aside, reply := tent.Messages[1], tent.Messages[2]
	if !tent.NoDeal || !tent.Judged || len(aside.To) != 1 || aside.To[0].Name != "Bo" || !slices.Equal(reply.References, []string{tent.Messages[0].ID}) {
		t.Errorf("got %+v", tent)
	}
	want := []thread.Passage{{Text: "Hi."}, {Text: "No.", Answers: "Any chance\nof 900?"}, {Text: "Yes. Rang.", Answers: "And lights?"}}
	if !slices.Equal(reply.Own, want) {
		t.Errorf("the reply's passages are %q", reply.Own)
	}
	labels := tent.Case().Labels.Items
	if len(labels) != 4 || labels[0].Objected.Quote != "No." || !*labels[2].Minor || labels[2].Done.Quote != "Rang." || labels[3].Quote != "Yes." {
		t.Errorf("the labels are %+v", labels)
	}
	if got := tent.Item("y").Accepts; !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("the yes accepts %q", got)
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for message, want := range map[string]string{
		"--- x 2026-05-04\nHello.":                    `introduces "x"`,
		"--- d 2026-05-04 re=1\nHello.":               "names no earlier message",
		"--- d 2026-05-04\n{a firm|Yes.":              "is not {ID STATUS",
		"--- d 2026-13-04\nHello.":                    "month out of range",
		"--- d 2026-05-04\n{a sure|Yes.}":             `"sure" is not a status`,
		"--- d 2026-05-04\n{a firm answers=a|Yes.}":   `"answers" is not a kind of link`,
		"--- d 2026-05-04\n{a firm accepts=z|Yes.}\n": "points at z",
	} {
		_, err := Parse("a.txt", people+message)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `a.txt, thread "Tent"`) {
			t.Errorf("%q: got %v, want %s", message, err, want)
		}
	}
}

func TestTrainingDataIsWellFormed(t *testing.T) {
	if _, err := Load("../../../training/threads"); err != nil {
		t.Error(err)
	}
	drills, err := LoadDrills("../../../training/drills.txt")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range 3000 {
		drill := drills.Draw(random)
		known := drill.Status.Valid() || slices.Contains([]candidate.Status{None, Withdrawal, Fulfilment, Objection}, drill.Status)
		if !known || strings.ContainsAny(drill.Text, "[|]") || slot.MatchString(drill.Text) {
			t.Fatalf("drew %+v", drill)
		}
	}
}
