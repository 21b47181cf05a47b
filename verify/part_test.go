package verify_test

import (
	"slices"
	"strings"
	"testing"

	"t2l/mailbox/thread"
	"t2l/verify"
)

// shape gives each term as its day, how it was set aside, and the kinds of its steps. A ? stands for each question across threads.
func shape(report *verify.Report) string {
	var all []string
	for _, term := range report.Terms() {
		line := []string{strings.TrimPrefix(term.Due, "2026-"), term.SetAside}
		for _, step := range term.Steps {
			line = append(line, string(step.Kind))
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(line, " ")), " "))
	}
	asked := slices.DeleteFunc(report.Questions(), func(q verify.Question) bool { return q.Code != "bears" })
	return strings.Join(all, "; ") + strings.Repeat("?", len(asked))
}

func together(reports ...*verify.Report) *verify.Report { return verify.Join(reports, nil, nil) }

func TestNewsInAnotherThreadOfAPartOrOfTheWhole(t *testing.T) {
	const (
		payment = "I'll pay the £3,600 on invoice 041 by 20 March."
		deposit = "I'll pay the £900 deposit on invoice 041 by 20 March."
		tables  = "We'll deliver the 12 oak tables on PO 8812 by 20 March."
		designs = "I'll send the first designs by 20 March."

		untouched, beside, done = "03-20 statement", "03-20 statement later", "03-20 done statement done"
	)
	for _, c := range []struct {
		promise    string
		from       thread.Address
		news, want string
	}{
		{payment, ines, "I've paid £1,500 of the £3,600 on invoice 041 today.", beside},
		{payment, ines, "I've paid half of invoice 041.", beside},
		{payment, ines, "We have transferred £1,500 towards invoice 041.", beside},
		{payment, tom, "We have received £1,500 of the £3,600.", beside},
		{payment, ines, "I've paid £1,500 today.", beside + "?"},
		{payment, ines, "I've transferred £1,500 to your account.", beside + "?"},
		{payment, ines, "I've paid £1,500 of the £3,600. {r firm|I'll pay the remaining £2,100 by 10 April.}", "04-10 statement later change"},
		{payment, ines, "I've paid £1,500 on invoice 041. {r firm|I'll pay the balance by 10 April.}", "04-10 statement later change"},
		{payment, ines, "{r firm|I've paid £1,500 on invoice 041 and will pay the other £2,100 by 10 April.}", "04-10 statement change"},
		{payment, ines, "I've paid £1,500 on invoice 041. {r firm|I'll pay the remaining £900 by 10 April.}", beside + " later; 04-10 statement?"},
		{payment, ines, "I've paid £1,500 on invoice 041. {r firm|I'll pay the rest of the rent by 10 April.}", beside + " later; 04-10 statement?"},
		{payment, ines, "I've paid £1,500. {r firm|I'll pay the rest by 10 April.}", beside + " later; 04-10 statement??"},
		{payment, ines, "{r firm|We wired £1,500 yesterday, and will send the balance on 10 April.}", beside + "; 04-10 statement?"},
		{payment, ines, "I've paid the £3,600 on invoice 041.", done},
		{payment, ines, "I've paid £1,500 on invoice 052.", untouched},
		{payment, ines, "I've paid £80 for the train tickets.", untouched},
		{payment, ines, "I haven't paid half of invoice 041.", untouched},
		{payment, ines, "I've sent you a query on invoice 041 for £3,600.", untouched},
		{payment, tom, "I've paid £1,500 today.", untouched},
		{payment, outsider, "I've paid £1,500 of the £3,600 on invoice 041.", untouched},

		{tables, tom, "8 of the 12 oak tables on PO 8812 arrived today.", beside},
		{tables, tom, "We received 8 tables on PO 8812.", beside},
		{tables, tom, "Only some of the tables on PO 8812 have arrived.", beside},
		{tables, tom, "Half the tables turned up.", beside + "?"},
		{tables, ines, "We delivered 8 tables on PO 8812 today. {r firm|We'll deliver the other 4 on 10 April.}", "04-10 statement later change"},
		{tables, tom, "Half the chairs on PO 8812 have arrived.", untouched},
		{tables, tom, "The tables on PO 8812 turned up.", done},
		{tables, tom, "The tables turned up on 20 March.", done},
		{tables, tom, "All 12 tables on PO 8812 have arrived.", done},
		{tables, tom, "The tables turned up.", untouched + "?"},
		{tables, tom, "The tables on PO 8812 never turned up.", untouched},
		{"We'll deliver the oak tables on PO 8812 by 20 March.", tom, "8 of the 12 tables on PO 8812 arrived.", beside},
		{"We'll deliver the oak tables on PO 8812 by 20 March.", tom, "Three of the tables on PO 8812 have arrived.", beside},

		{designs, ines, "Here are the first designs, as promised for 20 March: https://example.com/d", done},
		{deposit, ines, "I've paid the £900 deposit on invoice 041.", done},
		{deposit, ines, "{r firm|I've paid the £900 deposit on invoice 041 and will pay the balance by 10 April.}", untouched + "; 04-10 statement"},
		{deposit, ines, "{r firm|I've paid the deposit on invoice 041 and will pay the balance by 10 April.}", beside + "; 04-10 statement?"},

		{tables, ines, "As promised, we received the tables on PO 8812 from the mill.", untouched},
		{designs, ines, "As promised, the first designs come on 20 March.", untouched},
		{designs, ines, "Here are the first designs.", untouched + "?"},
		{designs, ines, "Here is the invoice for the first designs, as promised for 20 March.", untouched},
	} {
		news := says(c.from, c.news)
		if c.from == outsider {
			news = to(news, tom)
		}
		if got := shape(together(strand("Job", 0, says(ines, "{a firm|"+c.promise+"}")), strand("Hello", 20, news))); got != c.want {
			t.Errorf("%s\n got %q, want %q", c.news, got, c.want)
		}
	}
}

func TestTheRemainderPaidEndsTheTerm(t *testing.T) {
	debt := strand("Job", 0, says(tom, "{p proposed|Invoice 041 comes to £3,600.}"), says(ines, "{a firm accepts=p|I'll pay the £3,600 on invoice 041 by 20 March.}"))
	part := strand("Payment", 20, says(ines, "I've paid £1,500 of the £3,600 on invoice 041. {r firm|I'll pay the remaining £2,100 by 10 April.}"), says(tom, "Thanks, got the £1,500."))
	if got := shape(follow(debt, part)); got != "04-10 proposal acceptance later change later" {
		t.Errorf("after a part: %q", got)
	}
	if got := shape(follow(debt, part, strand("Paid", 38, says(ines, "I've paid the remaining £2,100.")))); got != "04-10 done proposal acceptance later change later done" {
		t.Errorf("after the rest: %q", got)
	}
}

func TestAYesGoesWithThePromiseThatItAgreesTo(t *testing.T) {
	order := strand("PO 4471", 0, says(ines, "{a firm|"+promisedPumps+"}"))
	agreed := strand("PO 4471", 0, says(ines, "{a firm|"+promisedPumps+"}"), says(tom, "{y firm accepts=a|Agreed, thanks.}"))
	moved := func(terms, yes string) *verify.Report {
		return strand("Delay", 7, says(ines, "{x firm|We will now deliver the pumps"+terms+" on 27 March instead of 20 March.}"), says(tom, "{y firm accepts=x|"+yes+"}"))
	}
	arrived := strand("Thanks", 26, says(tom, "The pumps on PO 4471 arrived yesterday."))
	for want, report := range map[string]*verify.Report{
		"03-27 done statement change acceptance done": follow(order, moved("", "OK, 27 March is fine."), arrived),
		"03-27 statement change acceptance done":      follow(order, moved(" for £900", "Agreed."), arrived),
		"03-27 statement acceptance change":           follow(agreed, slip(7, "20 March", "27 March")),
		"04-03 statement change acceptance change":    follow(order, moved("", "OK, 27 March is fine."), slip(14, "27 March", "3 April")),
	} {
		if got := shape(report); got != want || len(report.Questions()) > 0 {
			t.Errorf("got %q, want %q; questions %v", got, want, report.Questions())
		}
	}
}

func TestAnAcceptedPriceInAnotherThreadReplacesTheAgreedOne(t *testing.T) {
	first := strand("Website", 0, says(tom, "{p proposed|I can build the website for £3,000.}"), says(ines, "{y firm accepts=p|Sounds good, let's do it.}"))
	raised := func(claim, thing string) *verify.Report {
		return strand("Booking", 19, says(tom, "{p "+claim+"|With the booking page added, the price for the "+thing+" will be £3,600 instead of £3,000.} Is that OK?"),
			says(ines, "{y firm accepts=p|Yes, £3,600 is fine.}"))
	}
	for _, claim := range []string{"proposed", "firm doubt", "firm"} {
		if report := follow(first, raised(claim, "website")); len(report.Terms()) != 1 || len(report.Terms()[0].Steps) != 4 || !report.Terms()[0].Agreed {
			t.Errorf("%s: %q", claim, shape(report))
		}
	}
	if report := together(first, raised("proposed", "brochure")); len(report.Terms()) != 2 {
		t.Errorf("another thing's price: %q", shape(report))
	}
}

func TestAPartInThePromisesOwnThread(t *testing.T) {
	for news, want := range map[string]string{
		"I've paid £1,500 of the £3,600.": "03-20 statement later",
		"I've paid £1,500 of the £3,600. {r firm|I'll pay the remaining £2,100 by 10 April.}": "04-10 statement later change",
		"I've paid £80 for the train tickets.":                                                "03-20 statement",
	} {
		if got := shape(checkScript(says(ines, "{a firm|I'll pay the £3,600 by 20 March.}"), says(tom, "Thanks."), says(ines, news))); got != want {
			t.Errorf("%s\n got %q, want %q", news, got, want)
		}
	}
}

func TestAnUnprovenRemainderInItsOwnThreadIsAQuestion(t *testing.T) {
	report := checkScript(says(ines, "{a firm|We will pay the £800 refund by 20 March.}"), says(tom, "Thanks."),
		says(ines, "I have paid £300 so far. {r firm|I will pay the rest by 10 April.}"))
	rows, asked := report.Rows(), report.Questions()
	if got := shape(report); got != "03-20 statement later later; 04-10 statement" || len(asked) != 1 || asked[0].Row != rows[0].ID || asked[0].Other != rows[1].ID {
		t.Errorf("got %q, and questions %v", got, asked)
	}
}
