package verify_test

import (
	"testing"

	"t2l/verify"
)

func TestErrandsAndFinishedThingsAreSetAside(t *testing.T) {
	for _, c := range []struct{ promise, later, want string }{
		{"{a firm|I'll give you a call this afternoon.}", "Hello.", verify.Minor},
		{"{a firm minor|I'll dig out the number.}", "Hello.", verify.Minor},
		{"{a firm minor|I'll drop the £500 round.}", "Hello.", ""},
		{"{a firm|I shall revert once I hear.}", "Hello.", verify.Minor},
		{"{a firm minor|I will send you the certificate.}", "Hello.", ""},
		{"{a firm minor|I will forward their certificate.}", "Hello.", verify.Minor},
		{"{a firm|I'll call you and we will replace the pump.}", "Hello.", ""},
		{"{a firm|We will pay the deposit on Friday.}", "Deposit paid this morning.", verify.Done},
		{"{a firm|I'll send it over tomorrow.}", "Here you go, attached.", verify.Done},
		{"{a firm done=d|We will fix the leak.}", "{d words|The leak is a thing of the past.}", verify.Done},
		{"{a firm done=d|We will fix the leak.}", "{d words|The boiler has had its service.}", ""},
		{"{a firm done=d|We will refund £600.}", "{d words|I have sent the refund request to our accounts team.}", ""},
		{"{a firm done=d|We will deliver the valves and the seals.}", "{d words|The seals were delivered this morning.}", ""},
		{"{a firm done=d|We will deliver the valves.}", "{d words|The first batch of valves was delivered today.}", ""},
		{"{a firm done=d|We will fix the leak.}", "{d words|It is not fixed yet.}", ""},
		{"{a firm done=d|We will pay £900.}", "{d words|We paid £400.}", ""},
		{"{a firm done=d|We will pay the rent each month.}", "{d words|Rent paid.}", ""},
		{"{a firm|We will ship the pumps.}", "I have sent the invoice for the pumps.", ""},
	} {
		row := checkScript(says(ines, c.promise), says(ines, c.later)).Rows()[0]
		if row.SetAside != c.want || row.Ticked && c.want != "" || (row.Done != nil) != (c.want == verify.Done) {
			t.Errorf("%+v: got %+v", c, row)
		}
	}
}

func TestASetAsideRowIsInNoLetterUntilItIsTicked(t *testing.T) {
	report := checkScript(says(ines, "{a firm minor|I'll dig out the number.}"))
	if _, _, err := report.Brief(verify.Decisions{}); faultCode(err) != "nothing-ticked" || report.Terms()[0].SetAside != verify.Minor {
		t.Errorf("got %v, and the terms %+v", err, report.Terms())
	}
	wantTerms(t, briefOf(t, report, verify.Decisions{Keep: []string{report.Rows()[0].ID}}).Terms(), "[] statement: I'll dig out the number.")
}

func TestAPromiseThatMovedCanBeFoundDone(t *testing.T) {
	const moved = "We will now ship the pumps on 17 March."
	report := checkScript(says(ines, "{a superseded by=b|We will ship the pumps on 10 March.}"), says(ines, "{b firm|"+moved+"}"), says(ines, "We have sent the pumps."))
	if row := rowWith(t, report, moved); row.SetAside != "done" {
		t.Errorf("got %+v", row)
	}
}
