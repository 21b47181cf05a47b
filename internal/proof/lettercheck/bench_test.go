package lettercheck

import (
	"bytes"
	"fmt"
	"testing"

	"t2l/candidate"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

// BenchmarkCheck has a letter of ten items to a message.
func BenchmarkCheck(b *testing.B) {
	for _, items := range []int{100, 1000} {
		c := lettertest.Promise()
		for m := range items / 10 {
			text := ""
			for i := range 10 {
				quote := fmt.Sprintf("We will supply lot %d for £%d.", 10*m+i+1, 500+10*m+i)
				text += quote + "\n\n"
				c.Candidates = append(c.Candidates, candidate.Candidate{MessageID: fmt.Sprint("m", m+2), Status: candidate.Firm, Quote: quote})
			}
			c.Say(lettertest.Ian, text)
		}
		var docx bytes.Buffer
		l, err := letter.Draft(b.Context(), c.Brief(b, verify.Decisions{}), letter.Options{Schedule: true})
		if err != nil || l.Render(&docx, letter.DOCX) != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			for b.Loop() {
				read, err := Read(docx.Bytes())
				if err != nil {
					b.Fatal(err)
				}
				if result, err := read.Check(b.Context(), c.Thread); err != nil || len(result.Problems) > 0 {
					b.Fatal(result.Problems, err)
				}
			}
		})
	}
}
