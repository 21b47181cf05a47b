package main

import (
	"fmt"
	"strings"
	"testing"

	"t2l/verify"
)

const deliveries = "We will deliver on these dates:\n\nItem | Ordered | Delivery\nValves | 1 March | 10 March\nSeals | 2 March | 24 March"

func TestEachEntryIsARowWithItsOwnDay(t *testing.T) {
	for _, c := range []struct {
		mail []string
		want string
	}{
		{[]string{"We agree to:\n\n1. Replace the pump by 13 March; and\n2. Credit you £400 by 20 March."},
			"x 03-13 Replace the pump by 13 March|x 03-20 Credit you £400 by 20 March."},
		{[]string{"We will deliver as follows:\n\nValves: 10 March\nSeals: 24 March\n\nThanks"}, "x 03-10 Valves: 10 March|x 03-24 Seals: 24 March"},
		{[]string{"We will pay as follows:\n\nPart     Sum      Due\n-----    ------   --------\nFirst    £2,000   10 March"}, "x 03-10 First £2,000 10 March"},
		{[]string{deliveries}, "x 03-10 Valves | 1 March | 10 March|x 03-24 Seals | 2 March | 24 March"},
		{[]string{"We will deliver as follows:\nItem\tEstimated delivery\nValves\t10 March"}, "  Valves 10 March"},
		{[]string{"We hope to:\n- ship the valves on 10 March"}, " 03-10 ship the valves on 10 March"},
		{[]string{"Minutes\n\n- TR to issue drawings by Fri\n- IO to order the steel by 12 March", "All agreed."},
			" 03-06 TR to issue drawings by Fri| 03-12 IO to order the steel by 12 March|x  All agreed."},
	} {
		u := newUser(t)
		var got []string
		for _, row := range decode[struct{ Rows []verify.Row }](t, u.run(0, "extract", "--json", u.write("t.mbox", mbox("Order", c.mail...))).stdout).Rows {
			got = append(got, fmt.Sprint(map[bool]string{true: "x"}[row.Ticked], " ", strings.TrimPrefix(row.Due, "2026-"), " ", row.Quote))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.mail, strings.Join(got, "|"), c.want)
		}
	}
}

func TestATableStaysATableAndAListKeepsItsLeadIn(t *testing.T) {
	u := newUser(t)
	mail := u.write("t.mbox", mbox("Order", deliveries+"\n\nWe will also:\n- refund the deposit by 20 March"))
	for _, name := range []string{"l.md", "l.html", "l.pdf", "l.docx"} {
		u.run(0, "letter", mail, "--me", "tom@northwind.example", "--schedule", "-o", name)
	}
	wantAll(t, string(u.read("l.md")), "| Item | Ordered | Delivery | | --- | --- | --- | | Valves | 1 March | 10 March |", "“We will also: … refund the deposit by 20 March”")
	wantAll(t, string(u.read("l.html")), `>Seals</p></td>`)
	u.run(0, "check", "l.docx", mail)
}
