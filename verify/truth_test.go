package verify_test

import (
	"slices"
	"testing"

	"t2l/candidate"
	"t2l/verify"
)

func firmRow(t *testing.T, report *verify.Report) verify.Row {
	t.Helper()
	rows := report.Rows()
	return rows[slices.IndexFunc(rows, func(r verify.Row) bool { return r.Status == candidate.Firm })]
}

func TestAPromiseLeavesARequestBehindOnlyIfThatIsNotItsPrice(t *testing.T) {
	const promise = "we will countersign the lease."
	for request, leaves := range map[string]bool{
		"Please send us the two originals":      true,
		"Let me know the tenant's full name":    true,
		"Please send the deposit":               false,
		"Please send us the originals by noon":  false,
		"Please send us 3 references":           false,
		"Please send back the keys":             false,
		"Please drop your claim for the carpet": false,
	} {
		row := firmRow(t, checkScript(says(ines, "{r proposed|"+request+"} and {a firm|"+promise+"}")))
		if (row.Quote == promise) != leaves || row.Ticked != leaves {
			t.Errorf("%s: got %+v", request, row)
		}
	}
}

func TestWordingThatOnlyResemblesADoubtLeavesATick(t *testing.T) {
	for words, ticked := range map[string]bool{
		"It could be higher I will adjust the invoice tomorrow.":     true,
		"It could be that I will adjust the invoice tomorrow.":       false,
		"I will amend the plan along the lines you suggest.":         true,
		"I suggest that we will amend the plan.":                     false,
		"We will refund it, I was only trying to save you the trip.": true,
		"We are only trying to refund it.":                           false,
	} {
		if row := firmRow(t, checkScript(says(ines, "{a firm|"+words+"}"))); row.Ticked != ticked {
			t.Errorf("%s: got %+v", words, row)
		}
	}
}

func TestALongRemarkOnTheSameTrade(t *testing.T) {
	const promise = "{a firm|We will send the pump drawings on Friday.}"
	for later, ticked := range map[string]bool{
		"The board, the bank, the landlord and the insurers have postponed the review of the pump house roof and its gutters.": true,
		"The board, the bank, the landlord and the insurers have postponed the pump drawings and the roof survey.":             false,
	} {
		if row := firmRow(t, checkScript(says(ines, promise), says(ines, later))); row.Ticked != ticked {
			t.Errorf("%s: got %+v", later, row)
		}
	}
}

func TestWordsThatAnswerNothingNeedASignOfAPromise(t *testing.T) {
	for words, code := range map[string]string{
		"Steep, and so is the hill to your yard.":         "no-undertaking",
		"Oh sure, absolutely.":                            "accepts-nothing",
		"Agreed, so long as you include the van livery.":  "offer",
		"The carriage is on us.":                          "",
		"Title passes on payment.":                        "",
		"Balance on Friday.":                              "",
		"We will include the livery provided you collect": "",
	} {
		row := firmRow(t, checkScript(says(ines, "{a firm|"+words+"}")))
		if row.Ticked != (code == "") || code != "" && !slices.Contains(row.FlagCodes, code) {
			t.Errorf("%s: got %+v", words, row)
		}
	}
}

func TestAYesToTheDateIsNoYesToThePrice(t *testing.T) {
	const date, price = "Could you have the artwork ready by 18 April?", "And could you do it for £900?"
	for yes, want := range map[string]string{"Yes to the date.": date, "The price is fine.": price} {
		report := checkScript(says(tom, "{d proposed|"+date+"} {p proposed|"+price+"}"), says(ines, "{y firm accepts=d,p|"+yes+"}"))
		if row := firmRow(t, report); row.Accepts != rowWith(t, report, want).ID || row.AlsoAccepts != nil {
			t.Errorf("%s: got %+v", yes, row)
		}
	}
}
