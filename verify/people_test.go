package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/mailbox"
	"t2l/verify"
)

const (
	fromBo   = "From: Bo Lind <bo@mill.example>\n"
	fromAnn  = "From: Ann Reed <ann@firm.example>\n"
	toAnn    = "To: Ann Reed <ann@firm.example>\n"
	toBo     = "To: Bo Lind <bo@mill.example>\n"
	shipment = "We will ship the valves on 20 March."
	deposit  = "We will pay the deposit of £4,000 on 10 March."
	annAsks  = fromAnn + toBo + "\nWhen will the valves ship?"
	boShips  = fromBo + toAnn + "\n" + shipment
	onList   = "List-Id: Buying <buying.firm.example>\nTo: buying@firm.example\n"
)

// checkRaw reads mail as Ann, each message an answer to the one before, and claims each "We will" as firm.
// A message's own fields win over those that it is given here.
func checkRaw(t *testing.T, messages ...string) *verify.Report {
	t.Helper()
	var raw [][]byte
	for i, message := range messages {
		head, body, _ := strings.Cut(message, "\n\n")
		raw = append(raw, fmt.Appendf(nil, "%s\nSubject: Order\nDate: Wed, 4 Mar 2026 1%d:00:00 +0000\nMessage-ID: <%[2]d@x>\nReferences: <%d@x>\n\n%s\n", head, i, i-1, body))
	}
	threads, err := mailbox.Parse(raw...)
	if err != nil || len(threads) != 1 {
		t.Fatalf("got %d threads, %v", len(threads), err)
	}
	var claims []candidate.Candidate
	for _, m := range threads[0].Messages {
		for line := range strings.Lines(m.OwnText()) {
			if at := strings.Index(line, "We will"); at >= 0 {
				claims = append(claims, candidate.Candidate{ID: m.ID + line, MessageID: m.ID, Status: candidate.Firm, Quote: strings.TrimSpace(line[at:])})
			}
		}
	}
	return verify.Check(threads[0], claims, verify.Options{Me: []string{"ann@firm.example"}})
}

func wantReplies(t *testing.T, want string, cases map[string][]string) {
	t.Helper()
	for name, messages := range cases {
		brief, _, err := checkRaw(t, messages...).Brief(verify.Decisions{})
		if err != nil || recipients(brief) != want || brief.Sender().Email != "ann@firm.example" {
			t.Errorf("%s: the reply goes to %s, want %s; %v", name, recipients(brief), want, err)
		}
	}
}

// wantLastRow checks the last row's sender and its one flag, or that it is ticked.
func wantLastRow(t *testing.T, from, code string, cases map[string][]string) {
	t.Helper()
	for name, messages := range cases {
		rows := checkRaw(t, messages...).Rows()
		if len(rows) == 0 {
			t.Errorf("%s: no row", name)
			continue
		}
		row := rows[len(rows)-1]
		if row.Ticked != (code == "") || code != "" && !slices.Contains(row.FlagCodes, code) || from != "" && row.From != from {
			t.Errorf("%s: from %s, ticked %v, flags %q", name, row.From, row.Ticked, row.Flags)
		}
	}
}

func TestReplyToIsFollowedOnlyWhereItIsSafe(t *testing.T) {
	ships := toAnn + "\n" + shipment
	wantReplies(t, "bo@mill.example cc", map[string][]string{
		"a CRM's subdomain":     {"From: Bo Lind <send-1@mailer.mill.example>\nReply-To: bo@mill.example\n" + ships},
		"a help desk":           {"From: Mill <ticket-7@mill.example>\nReply-To: Bo Lind <bo@mill.example>\n" + ships},
		"no-reply for a person": {"From: Bo Lind <no-reply@mill.example>\nReply-To: bo@mill.example\n" + ships},
		"a hosted desk":         {annAsks, "From: Support <u7@deskly.example>\nReply-To: bo@mill.example\n" + ships},
		"the sender":            {"Reply-To: bo@mill.example\n" + boShips},
		"a stranger":            {"Reply-To: Bo Lind <accounts@payfast.example>\n" + boShips},
		"a look-alike":          {"Reply-To: bo@rnill.example\n" + boShips},
		"a longer domain":       {"Reply-To: bo@mill.example.payfast.example\n" + boShips},
		"one of two":            {"Reply-To: bo@mill.example, bo.lind@gmail.com\n" + boShips},
		"the user":              {"Reply-To: ann@firm.example\n" + boShips},
		"a colleague":           {"Reply-To: dee@firm.example\n" + boShips},
		"the user's adviser":    {fromAnn + "To: lee@law.example\n\nAny view?", annAsks, "Reply-To: lee@law.example\n" + boShips},
	})
	wantReplies(t, "bo.lind@gmail.com cc", map[string][]string{"one provider": {"From: bo.lind@gmail.com\nReply-To: bo.lind2@gmail.com\n" + ships}})
	wantReplies(t, "gus@agents.example cc", map[string][]string{"already there": {"Cc: gus@agents.example\n" + annAsks, "Reply-To: gus@agents.example\n" + boShips}})
	for replyTo, asked := range map[string]bool{"accounts@payfast.example": true, "sales@mill.example": false} {
		if warnings := strings.Join(checkRaw(t, "Reply-To: "+replyTo+"\n"+boShips).Warnings(), ""); strings.Contains(warnings, replyTo) != asked {
			t.Errorf("%s: warned %q", replyTo, warnings)
		}
	}
	wantLastRow(t, "bo@mill.example", "relayed", map[string][]string{
		"a CRM's own domain":    {annAsks, "From: Bo Lind <u7@sendwell.example>\nReply-To: bo@mill.example\n" + ships},
		"and its name":          {annAsks, "From: Bo Lind via Sendwell <notify@sendwell.example>\nReply-To: bo@mill.example\n" + ships},
		"the firm's page there": {annAsks, "From: Bo Lind <help@mill.deskly.example>\nReply-To: bo@mill.example\n" + ships},
		"made invalid":          {annAsks, "From: Bo Lind <bo@mill.example.INVALID>\nList-Id: <l.lists.example>\n" + ships},
		"a list unknown to us":  {annAsks, "From: Bo Lind via L <l@lists.example>\nList-Id: <l.lists.example>\nX-Original-From: bo@mill.example\n" + ships},
	})
	wantLastRow(t, "", "look-alike", map[string][]string{
		"an imitation": {annAsks, "From: Bo Lind <bo@rnill.example>\nReply-To: bo@mill.example\n" + ships},
		"web mail":     {annAsks, "From: Bo Lind <bo77@gmail.com>\nReply-To: bo@mill.example\n" + ships},
	})
}

func TestAListsPostIsItsAuthors(t *testing.T) {
	const via, elsewhere = "From: Bo Lind via Buying <buying@firm.example>\n", "List-Post: <mailto:trade@groups.example>\nTo: trade@groups.example\nCc: ann@firm.example\n"
	posts := map[string][]string{}
	for name, head := range map[string]string{
		"Google Groups":   "From: \"'Bo Lind' via Buying\" <buying@firm.example>\nX-Original-Sender: bo@mill.example\n" + onList,
		"Mailman":         via + "Reply-To: Bo Lind <bo@mill.example>\n" + onList,
		"Mailman's Cc":    via + "Reply-To: buying@firm.example\nCc: Dee Park <dee@firm.example>, Bo Lind <bo@mill.example>\n" + onList,
		"and no name":     "From: bo--- via Buying <buying@firm.example>\nReply-To: buying@firm.example, bo@mill.example\n" + onList,
		"Sympa":           "From: \"Bo Lind\" (via buying Mailing List) <buying@firm.example>\nX-Original-From: bo@mill.example\n" + onList,
		"no via":          "From: Bo Lind <buying@firm.example>\nReply-To: bo@mill.example\n" + onList,
		"only the name":   via + onList,
		"no list fields":  via + "Reply-To: Bo Lind <bo@mill.example>\nTo: buying@firm.example\n",
		"LISTSERV":        "From: Bo Lind <000003f1-dmarc-request@groups.example>\nReply-To: Bo Lind <bo@mill.example>\n" + elsewhere,
		"within the host": "From: \"Bo Lind via groups.example\" <bo=mill.example@groups.example>\n" + elsewhere,
		"escaped":         "From: Bo Lind <bo=40mill.example@dmarc.groups.example>\n" + elsewhere,
		"not rewritten":   fromBo + "Reply-To: buying@firm.example\nX-Original-Sender: bo@mill.example\n" + onList,
		"a mere claim":    fromBo + "X-Original-From: ann@firm.example\n" + onList,
	} {
		posts[name] = []string{"Cc: trade@groups.example\n" + annAsks, head + "\n" + shipment}
	}
	wantLastRow(t, "bo@mill.example", "", posts)
	const asAnn = "X-Original-From: Ann Reed <ann@firm.example>\n"
	wantLastRow(t, "ann@firm.example", "relayed", map[string][]string{
		"the other side's list": {boShips, "From: Ann Reed via L <l@mill.example>\nList-Id: <l.mill.example>\n" + asAnn + toBo + "\n" + deposit},
		"an unknown list":       {boShips, "From: Ann Reed via L <l@lists.example>\nList-Id: <l.lists.example>\n" + asAnn + toBo + "\n" + deposit},
		"a service":             {boShips, "From: Ann Reed <u7@sendwell.example>\nReply-To: ann@firm.example\n" + toBo + "\n" + deposit},
	})
	wantLastRow(t, "", "unknown-sender", map[string][]string{"nobody known": {via + onList + "\n" + shipment}})
}

func TestTheReplyNeverGoesToAnAlias(t *testing.T) {
	const delivered = "Delivered-To: ann@firm.example\n"
	ships := fromBo + "\n" + shipment
	wantReplies(t, "bo@mill.example cc", map[string][]string{
		"the same name":   {annAsks, "To: \"Reed, Ann\" <areed@firm.example>\n" + ships},
		"the envelope":    {annAsks, delivered + "X-Original-To: orders@firm.example\nTo: orders@firm.example\n" + ships},
		"Exim's":          {annAsks, "Envelope-To: ar@firm.example\nTo: ar@firm.example\n" + ships},
		"a Received line": {annAsks, "Received: from a.mill.example by mx.firm.example for <po@firm.example>; x\nTo: po@firm.example\n" + ships},
		"initials":        {annAsks, delivered + "To: a.reed@firm.example\n" + ships},
		"a tag":           {annAsks, "To: ann+mill@firm.example\nCc: ann@mail.firm.example, ann.reed@firm.example\n" + ships},
		"her web mail":    {"Cc: Ann Reed <annr@gmail.com>\n" + annAsks, toAnn + "Cc: annr@gmail.com\n" + ships},
		"an old domain":   {annAsks, delivered + "X-Original-To: ann@oldco.example\nTo: ann@oldco.example\n" + ships},
		"beside her own":  {annAsks, "X-Original-To: ar@firm.example\nCc: ar@firm.example\n" + toAnn + ships},
		"no envelope":     {"To: Ann Reed <a.reed@firm.example>\n" + ships},
		"a bare name":     {"To: Ann Reed </O=FIRM/CN=RECIPIENTS/CN=4F>\n" + ships},
		"nothing else":    {delivered + "To: Ann Reed <a.reed@firm.example>\n" + ships},
		"and elsewhere":   {delivered + "To: Ann Reed <ann@oldco.example>\n" + ships},
	})
	wantReplies(t, "bo@mill.example cc dee@firm.example", map[string][]string{
		"a colleague":    {annAsks, delivered + toAnn + "Cc: dee@firm.example\n" + ships},
		"a Bcc":          {annAsks, delivered + "To: dee@firm.example\n" + ships},
		"forwarded mail": {annAsks, delivered + "X-Original-To: dee@firm.example\nTo: Dee Park <dee@firm.example>\n" + ships},
		"a first name":   {annAsks, delivered + toAnn + "Cc: Ann Dee <dee@firm.example>\n" + ships},
	})
}

func TestExchangesOwnAddressesAreResolvedOrLeftOff(t *testing.T) {
	const dn, pays = "/O=FIRM/OU=EXCHANGE ADMINISTRATIVE GROUP (FYDIBOHF23SPDLT)/CN=RECIPIENTS/CN=", toBo + "\n" + deposit
	wantLastRow(t, "ann@firm.example", "", map[string][]string{
		"X.500":         {boShips, "From: Ann Reed <" + dn + "4F2A>\n" + pays},
		"surname first": {boShips, "From: \"Reed, Ann\" <" + strings.ToLower(dn) + "areed>\n" + pays},
		"no name":       {boShips, "From: <" + dn + "4F2A9C-ANN.REED>\n" + pays},
		"no brackets":   {boShips, "From: " + dn + "ANN\n" + pays},
		"encapsulated":  {boShips, "From: Ann Reed <IMCEAEX-_O=FIRM_CN=RECIPIENTS_CN=AR@eurprd01.prod.outlook.com>\n" + pays},
		"named later":   {"From: Ann Reed <" + dn + "4F2A>\n" + pays, fromBo + toAnn + "\nThanks."},
	})
	wantLastRow(t, "", "unknown-sender", map[string][]string{
		"a colleague":   {boShips, "From: Ann Smith <" + dn + "4F2A>\n" + pays},
		"two of a name": {"Cc: Ann Reed <ann.reed2@firm.example>\n" + boShips, "From: Ann Reed <" + dn + "4F2A>\n" + pays},
	})
	wantLastRow(t, "", "borrowed-name", map[string][]string{"another's domain": {boShips, "From: Ann Reed <IMCEAEX-_O=FIRM_CN=ANN@mill.example>\n" + pays}})
	const eve = "IMCEAEX-_O=MILL_OU=FIRST+20GROUP_CN=RECIPIENTS_CN=91AC-EVE@eurprd01.prod.outlook.com"
	wantReplies(t, "bo@mill.example cc eve@mill.example", map[string][]string{
		"by name":          {"Cc: Eve Cho <eve@mill.example>\n" + annAsks, "Cc: Eve Cho <" + eve + ">\n" + boShips},
		"by common name":   {"Cc: eve@mill.example\n" + annAsks, "Cc: " + eve + "\n" + boShips},
		"an X.500 Cc":      {"Cc: Eve Cho <eve@mill.example>\n" + annAsks, "Cc: Eve Cho <" + dn + "91AC>\n" + boShips},
		"an address in it": {"Cc: IMCEASMTP-eve+40mill+2Eexample@mill.example\n" + boShips},
	})
	wantReplies(t, "bo@mill.example cc", map[string][]string{"unknown": {"Cc: Eve Cho <" + eve + ">, IMCEAFAX-+2B4412@mill.example\n" + boShips}})
}

func TestAGestureDoesNotChooseTheRecipients(t *testing.T) {
	closings := map[string][]string{}
	for name, last := range map[string]string{
		"Outlook's like":  "\n[like]  Bo Lind reacted to your message:",
		"in German":       "\n[heart] Lind, Bo hat auf Ihre Nachricht reagiert:",
		"Gmail's":         "\n👍\n\nBo Lind reacted via Gmail",
		"by its part":     "Content-Type: multipart/alternative; boundary=b\n\n--b\n\nBo hat reagiert\n--b\nContent-Type: text/vnd.google.email-reaction+json\n\n{}\n--b--",
		"a first name":    "\nBo reacted with 👍 to your email.",
		"an emoji":        "\n👍",
		"an acceptance":   "Subject: Accepted: Order\n\nSee you there.",
		"by its calendar": "Content-Type: multipart/alternative; boundary=b\n\n--b\n\nSee you there.\n--b\nContent-Type: text/calendar; method=REPLY\n\nBEGIN:VCALENDAR\n--b--",
		"a receipt":       "Subject: Read: Order\n\nYour message was read on Wednesday.",
		"an auto-reply":   "Subject: [EXT] Automatic reply: Order\n\nI am away.",
	} {
		closings[name] = []string{"Cc: eve@mill.example, dee@firm.example\n" + boShips, fromBo + toAnn + last}
	}
	wantReplies(t, "bo@mill.example cc eve@mill.example dee@firm.example", closings)
	wantReplies(t, "bo@mill.example cc", map[string][]string{
		"by choice": {"Cc: eve@mill.example\n" + boShips, fromBo + toAnn + "\nLeaving Eve off, as she has moved on."},
		"alone":     {"Subject: Accepted: Order\n" + boShips},
	})
}

func TestDirectionMarksThatReorderWordsAreADoubt(t *testing.T) {
	each := func(texts ...string) map[string][]string {
		cases := map[string][]string{}
		for _, text := range texts {
			cases[fmt.Sprintf("%+q", text)] = []string{fromBo + toAnn + "Content-Type: text/html; charset=utf-8\n\n" + text}
			cases[fmt.Sprintf("plain %+q", text)] = []string{fromBo + toAnn + "\n" + text}
		}
		return cases
	}
	wantLastRow(t, "", "direction-marks", each(
		"We will pay £\u202e0001\u202c on Friday.", "We will pay £\u202b000 1\u202c on Friday.", "We will pay £\u2067000 1\u2069 on Friday.",
		"We will pay £\u200f000\u200f \u200f1 on Friday.", "We will pay on \u061c10-03 at the latest.", "\u202eHello. We will pay £1 on Friday.",
		"We will pay £\u2066\u202e0001\u2069 on Friday.", "We will pay \u202e\u2069£0001 on Friday.", "We will pay \u2068\u200f10 20\u2069 pounds.",
	))
	wantLastRow(t, "", "", each(
		"We will pay £1,000 on \u200e20 \u200eMarch.", "We will pay £1,000 to \u202a+44 20 7946 0000\u202c today.", "We will pay £1,000 on 20 March.\u200f",
		"We will pay \u2067דנה\u2069 the £1,000 on 20 March.", "Hi \u202bדנה\u202c. We will pay £1,000 on 20 March.", "We will pay \u2066£1,000\u2069 on 20 March.",
	))
}

func TestABorrowedNamePutsOnlyItsMessageInDoubt(t *testing.T) {
	borrowings := map[string][]string{}
	for _, from := range []string{
		"Ann Reed <bo@mill.example>", `"Reed, Ann (Firm)" <bo@mill.example>`, "Ann Reed <ann.reed@mill.example>", "Аnn Rееd <bo@mill.example>",
		`"ann@firm.example" <bo@mill.example>`, "Firm Accounts <bo@mill.example>", "Dee Park <bo@mill.example>", "Ms Ann J. Reed <bo@mill.example>",
	} {
		borrowings[from] = []string{"Cc: Dee Park <dee@firm.example>\n" + boShips, "From: " + from + "\n" + toAnn + "\n" + deposit}
		brief := briefOf(t, checkRaw(t, borrowings[from]...), verify.Decisions{})
		if to, _ := brief.Recipients(); len(brief.Items()) != 1 || to[0].Name != "Bo Lind" {
			t.Errorf("%s: %d items go to %v", from, len(brief.Items()), to)
		}
	}
	wantLastRow(t, "", "borrowed-name", borrowings)
	pays := toAnn + "\n" + deposit
	wantLastRow(t, "", "", map[string][]string{
		"a first name":     {boShips, "From: Ann Holt <ann@mill.example>\n" + pays},
		"afterwards":       {"From: Ann Reed <bo@mill.example>\n" + pays, boShips},
		"a job":            {boShips, "From: \"Bo Lind (Firm account)\" <bo@mill.example>\n" + pays},
		"a second mailbox": {"Cc: Bo Lind <bo@forge.example>\n" + boShips, "From: Bo Lind <bo@forge.example>\n" + pays},
	})
}

func TestCopiesThatDifferAreADoubt(t *testing.T) {
	const same = "Message-ID: <0@x>\nDate: Wed, 4 Mar 2026 10:00:00 +0000\n" + fromBo + toAnn
	const html, other = "Content-Type: text/html\n", "We will pay the deposit of £40,000 on 10 March."
	first := same + "\n" + deposit
	both := func(markup string) string {
		return same + "Content-Type: multipart/alternative; boundary=b\n\n--b\n\n" + deposit + "\n--b\n" + html + "\n" + markup + "\n--b--"
	}
	wantLastRow(t, "", "copies-differ", map[string][]string{
		"a sum":         {first, same + "\n" + other},
		"a not":         {first, same + "\n" + strings.Replace(deposit, "will", "will not", 1)},
		"a decimal":     {first, same + "\n" + strings.Replace(deposit, "4,000", "40.00", 1)},
		"a promise":     {first + "\n\n" + shipment, first},
		"a condition":   {first, first + "\n\nThis is subject to board approval."},
		"another clock": {first, "Message-ID: <0@x>\n" + fromBo + toAnn + "\n" + other},
		"only the HTML": {both(other), both(deposit)},
		"another form":  {first, same + html + "\n<p>" + other + "</p>"},
		"the third":     {first, first, same + "\n" + other},
	})
	wantLastRow(t, "bo@mill.example", "", map[string][]string{
		"a list's footer":  {first + "\n\n_______________\nBuying mailing list\nhttps://lists.example/buying", first},
		"with no rule":     {first, first + "\n\nYou received this message because you are subscribed to Buying."},
		"one that cancels": {first, first + "\n\n-=-=-=-\nTo change or cancel your subscription, write to us."},
		"a scanner":        {first, first + "\n\nThis email has been scanned for viruses by Scanwell."},
		"a banner":         {same + "\nCAUTION: This email originated from outside the organisation.\n\n" + deposit, first},
		"wrapped again":    {first, same + "\n" + strings.Replace(deposit, " on ", "\non ", 1)},
		"as HTML":          {first, same + html + "\n<p>" + strings.Replace(deposit, "£4,000", "<b>&pound;4,000</b>", 1) + "</p>"},
		"rewritten":        {"From: Bo Lind via Buying <buying@firm.example>\nX-Original-From: bo@mill.example\n" + onList + "\n" + deposit + "\n\n-- \nThe list", first},
	})
}

func TestOnlyTheUsersOwnServerIsBelievedAboutDMARC(t *testing.T) {
	results := func(values ...string) []string {
		return []string{"Authentication-Results: " + strings.Join(values, "\nAuthentication-Results: ") + "\n" + boShips}
	}
	wantLastRow(t, "", "failed-dmarc", map[string][]string{
		"plainly":           results("mx.firm.example; spf=pass;\n dmarc=fail (p=NONE) header.from=mill.example"),
		"at Microsoft":      results("spf=fail (sender IP is 192.0.2.1) smtp.mailfrom=x.example; dkim=none;DMARC=Fail action=none"),
		"in a second field": results("mx.firm.example; dkim=none", "mx.firm.example; dmarc=fail"),
		"above a claim":     results("mx.firm.example; dmarc=fail", "mx.firm.example; dmarc=pass"),
		"after an aside":    results(`mx.firm.example; arc=pass (i=1; dmarc=pass); spf=none smtp.mailfrom="a;dmarc=pass "@x.example; dmarc = fail`),
	})
	wantLastRow(t, "", "", map[string][]string{
		"passed":         results("mx.firm.example; spf=fail; dmarc=pass", "relay.example; dmarc=fail"),
		"no policy":      results("mx.firm.example; spf=softfail; dmarc=none"),
		"another server": results("mx.firm.example; spf=pass", "relay.example; dmarc=fail"),
		"in an aside":    results("mx.firm.example; arc=pass (i=1 dmarc=fail); dmarc=pass"),
	})
	forged := "Authentication-Results: mx.firm.example; dmarc=fail\nCc: pay@mill.example\n" + fromBo + toAnn + "\nWrite to my colleague."
	wantReplies(t, "bo@mill.example cc", map[string][]string{"a forgery adds nobody": {boShips, forged}})
}

func TestAForgedMessageChangesNothingUntilAPersonTicksIt(t *testing.T) {
	forged := says(ines, "{b firm|"+late+"}")
	forged.FailedDMARC = true
	report := checkScript(says(ines, "{a superseded by=b|"+early+"}"), forged)
	wantTicked(t, rowWith(t, report, early))
	if questions := report.Questions(); len(questions) != 1 || questions[0].Other != rowWith(t, report, late).ID {
		t.Errorf("asked %+v", questions)
	}
	vouched, err := report.Apply(verify.Decisions{Keep: []string{rowWith(t, report, late).ID}})
	if err != nil || rowWith(t, vouched, early).Status != candidate.Superseded {
		t.Errorf("got %+v, %v", vouched, err)
	}
}

func TestReorderedWordsAreNotQuotedAsALaterChange(t *testing.T) {
	report := checkScript(says(ines, "{a superseded by=b|We will pay the fee of £500.}"), says(ines, "{b firm|We will pay a fee of £\u202e0001\u202c instead.}"), says(tom, "{c firm|"+crane+"}"))
	brief, warnings, err := report.Brief(verify.Decisions{})
	if strings.Contains(fmt.Sprintf("%+v", brief), "0001") || err == nil && len(warnings) == 0 {
		t.Errorf("got %+v, %q, %v", brief, warnings, err)
	}
}
