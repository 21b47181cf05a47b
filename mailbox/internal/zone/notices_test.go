package zone

import "testing"

func TestAGatewaysWordsGoAndTheWritersStay(t *testing.T) {
	for _, banner := range []string{
		"[EXTERNAL EMAIL] ", "[External]", "[EXT] ", "**EXTERNAL** ", "*** External Sender ***\n", "EXTERNAL: ", "(External Email) ", "[EXTERN] ",
		"[EXTERNAL EMAIL - USE CAUTION] ", "[CAUTION] ", "*** This email came from outside the company. *** ",
		"[CAUTION: External sender] ", "⚠️ External email - use caution\n\n",
		"CAUTION: This email originated from outside the organisation. Do not click links or open attachments. ",
		"[EXTERNAL EMAIL] DO NOT CLICK links or attachments unless you recognize the sender and know the content is safe.\n",
		"ZjQcmQRYFpfptBannerStart\nThis Message Is From an Untrusted Sender\n\nYou have not met.\nZjQcmQRYFpfptBannerEnd\n\n",
		"This Message Is From an External Sender\nThis message came from outside your organization.\nReport Suspicious\n\n",
		"[You don't often get email from nora@quillfern.example. Learn why this is important at https://learn.example/a ]\n\n",
		"You don't often get email from nora@quillfern.example. Learn why this is important<https://learn.example/a>\n",
		"----------\nWARNING: This message was sent from outside Halden.\nIf it looks suspicious, report it as phishing.\n----------\n\n",
		"ACHTUNG: Diese E-Mail stammt von einem externen Absender. Klicken Sie nicht auf Links oder Anhänge.\n\n",
		"ATTENTION : Ce courriel provient de l'extérieur. Ne cliquez pas sur les liens.\n\n",
		"LET OP: Deze e-mail komt van buiten de organisatie.\n",
	} {
		got := exchange(banner+promise, "Thanks.\n\n"+noraWrote+quoted(banner+promise))
		wantOwn(t, &got.Messages[0], promise)
		wantOwn(t, last(got), "Thanks.")
	}
	for _, own := range []string{
		"External email filtering will be set up on Friday.", "Caution: the boards are wet.", "External: two coats of paint.\nInternal: one.",
		"[1] We will pay.", "This email is to say that we will paint the outside.",
	} {
		wantOwn(t, last(exchange(own)), own)
	}
	wantOwn(t, last(exchange("[EXTERNAL] Please open the attachment and sign it.")), "Please open the attachment and sign it.")
}

// Tomas is the agent, and writes at 10:14 on 3 March 2025.
func TestAHelpDesksHistoryIsNotTheAgents(t *testing.T) {
	for _, stamps := range [][2]string{
		{"Tomas Reddick, Mar 3, 2025, 10:14 GMT", "----------\n\nNora Pellam, Mar 1, 2025, 09:00 GMT"},
		{"Tomas Reddick (Halden)\n\n3 Mar 2025, 10:14 GMT", "Nora Pellam\n\n1 Mar 2025, 09:00 GMT"},
		{"2025-03-03 10:14:00 GMT - Tomas Reddick (Additional comments)", "2025-03-01 09:00:00 GMT - Nora Pellam (Additional comments)"},
		{"Tomas Reddick commented:", "Nora Pellam added a comment - 01/Mar/25 9:00 AM"},
		{"Tomas replied\nMar 3, 10:14am", "Nora Pellam sent a message\nMar 1, 9:00am"},
		{"Response (Tomas Reddick) (03/03/2025 10:14 AM)", "Customer By Email (Nora Pellam) (03/01/2025 09:00 AM)"},
		{"", "Posted by Nora Pellam on Sat, 1 Mar 2025 09:00"},
		{"", "Your original request:"}, {"", "Nora Pellam | 1 March 2025"}, {"", "[2025-03-01 09:00] Nora Pellam:"},
		{"", "--- On 1 March 2025 09:00, Nora Pellam wrote ---"}, {"", "On 1 March 2025 you wrote:"}, {"", "Nora Pellam (1 Mar 2025 09:00): It leaks."},
	} {
		wantOwn(t, last(saved(Body{Plain: stamps[0] + "\n\n" + promise + "\n\n" + stamps[1] + "\n\n" + theirs})), promise)
	}
	oldestFirst := "Nora Pellam, Mar 1, 2025, 09:00\n" + theirs + "\n\nTomas Reddick, Mar 3, 2025, 10:14\n" + promise
	wantOwn(t, last(saved(Body{Plain: oldestFirst})), promise)
	for _, own := range []string{"Nora Pellam, 12 March 2025, 10:00\n" + promise, "Meeting Nora Pellam, 1 March 2025, 10:00\n" + promise} {
		wantOwn(t, last(saved(Body{Plain: own})), own)
	}
}

func TestAnAnswerToAnInvitationLeavesOutTheOrganisersWords(t *testing.T) {
	for body, want := range map[[2]string]string{
		{"Tomas Reddick has accepted this invitation.\n\nSite visit\n\n" + theirs, ""}:                        "",
		{"Tomas Reddick has declined this invitation with a note:\n\"" + promise + "\"\n\n" + theirs, theirs}: promise,
		{promise + "\n\nDescription: " + theirs, theirs}:                                                      promise,
		{"Nora has accepted this invitation. " + promise, ""}:                                                 "Nora has accepted this invitation. " + promise,
	} {
		wantOwn(t, last(saved(Body{Plain: body[0], Echo: body[1]})), want)
	}
}

func TestHeadersThatWereWrappedOrLackTheirSender(t *testing.T) {
	for _, header := range []string{
		"Nora Pellam <nora@quillfern.example> schrieb am Mo., 3. März\n2025 um 09:14 Uhr:\n\n",
		"Nora Pellam <nora@quillfern.example> schreef op 3 maart 2025 om\n09:14:\n",
		"Nora Pellam <nora@quillfern.example> escreveu no dia segunda,\n3/03/2025 à(s) 09:14:\n\n",
		"Nora Pellam <nora@quillfern.example> ezt írta (időpont: 2025. márc.\n3., H, 9:14):\n\n",
		"Nora Pellam <nora@quillfern.example>, 3 Mar 2025 Pzt, 09:14\ntarihinde şunu yazdı:\n\n",
		"Nora Pellam <nora@quillfern.example> skrev følgende den 3. mars\n2025 kl. 09:14:\n\n",
		"Nora Pellam <nora@quillfern.example> a écrit le lun. 3 mars 2025 à\n09:14 :\n\n",
		"Le lun. 3 mars 2025 à 09:14, Nora Pellam <nora@quillfern.example> a\nécrit :\n\n",
		"ma 3. maalisk. 2025 klo 9.14 Nora Pellam (nora@quillfern.example)\nkirjoitti:\n\n",
		"пн, 3 мар. 2025 г. в 09:14, Nora Pellam <\nnora@quillfern.example>:\n\n",
		"Nora Pellam <nora@quillfern.example> 于2025年3月3日周一\n09:14写道：\n\n",
	} {
		got := saved(Body{Plain: theirs + "\n\n" + header + quoted(promise)})
		wantOwn(t, last(got), theirs)
		if history := last(got).History; len(history) != 1 || history[0].From.Email != nora.Email {
			t.Errorf("%q: the history is %+v", header, history)
		}
	}
	for _, header := range []string{"To: Tomas Reddick/HOU/HW@HW\ncc:\nSubject: Boards", "cc:\n\nSubject: Boards", "nora@quillfern.example on 03/03/2025 09:14:00 AM\ncc:\nSubject: Boards"} {
		wantOwn(t, last(saved(Body{Plain: theirs + "\n\n\n" + header + "\n\n" + promise})), theirs)
	}
}
