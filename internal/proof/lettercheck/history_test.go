package lettercheck

import (
	"fmt"
	"strings"
	"testing"

	"t2l/extract"
	"t2l/internal/proof/lettertext"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/mailbox"
	"t2l/verify"
)

func TestTheSameYesTwiceInQuotedHistory(t *testing.T) {
	const ian, zoe = "Ian Calder <ian@calder.example>", "Zoe Hart <zoe@hartdairy.example>"
	said := []string{"We can supply the pumps for £4,000 on 14 March.", "Yes, that works.", "We can fit the valves for £300 on 20 March.", "Yes, that works."}
	for _, days := range [][]int{{2, 3, 4, 5}, {2, 2, 2, 2}, {2, 2, 3, 3}} {
		history := ""
		for i, words := range said {
			people := []string{ian, zoe, ian}[i%2:]
			history = fmt.Sprintf("From: %s\nSent: %d March 2026 1%d:00\nTo: %s\nSubject: RE: Pumps\n\n%s\n\n", people[0], days[i], i, people[1], words) + history
		}
		mail := must(mailbox.Parse([]byte("From: " + ian + "\nTo: " + zoe + "\nSubject: RE: Pumps\nDate: Fri, 6 Mar 2026 10:00:00 +0000\nMessage-ID: <5@calder.example>\n\nThanks.\n\n" + history)))(t)[0]
		c := &lettertest.Case{Thread: mail, Candidates: must(extract.NewBuiltin().Extract(t.Context(), mail))(t).Candidates, Me: "zoe@hartdairy.example"}
		brief, _, err := c.Report().Brief(verify.Decisions{TrustHistory: true})
		if err != nil || len(brief.Terms()) != 2 {
			t.Fatal(days, err, brief.Terms())
		}
		docx := render(t, brief, letter.Options{})
		expect(t, check(t, docx, mail), "", "")
		expect(t, check(t, chronologyOf(t, c, letter.Options{}), mail), "", "")
		if days[3] == 5 {
			// The yes of that day answered the other offer.
			if problems := problemsOf(t, forge(must(lettertext.Read(docx))(t), func(_ int, text string) string {
				return strings.NewReplacer("5 March", "3 March", "5\u00a0March", "3 March").Replace(text)
			}), mail); problems == "[]" {
				t.Error("a yes with the other's day passes")
			}
		}
	}
}
