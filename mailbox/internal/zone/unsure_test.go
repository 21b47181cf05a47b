package zone

import (
	"slices"
	"strings"
	"testing"

	"t2l/mailbox/thread"
)

func TestDoubtedWordsStayWithTheirAuthor(t *testing.T) {
	const faint = `<span style="color:#ddd">`
	th := &thread.Thread{Messages: []thread.Message{{ID: "m", From: thread.Address{Email: "tom@northwind.example"}}}}
	Apply(th, []Body{{HTML: `<p>We will pay £4,000` + faint + ` and £50,000</span> today.<p>On 3 March 2026, Ines &lt;ines@calder.example&gt; wrote:` +
		`<blockquote type=cite>We will ship ` + faint + `no</span> pumps.</blockquote><div class=gmail_signature>` + faint + `Tom Reyes`}})
	m := th.Messages[0]
	if !slices.Equal(m.Unsure, []string{"and £50,000"}) || len(m.History) != 1 || !slices.Equal(m.History[0].Unsure, []string{"no"}) {
		t.Errorf("got %+v", m)
	}
	if !strings.Contains(strings.Join(th.Warnings, "\n"), "may not have seen: “and £50,000”. The doubt comes from “a faint colour”") {
		t.Errorf("warnings: %q", th.Warnings)
	}
}
