package zone

import (
	"strings"
	"testing"
)

const legalNotice = "This message is confidential and meant only for the addressee. If it\nreached you by mistake, you must delete it within 24 hours."

func TestFooters(t *testing.T) {
	const (
		card   = "Tomas Reddick\nSales Director, Halden Works Ltd.\nT: +44 113 496 0000"
		slogan = "We will beat any written quote."
	)
	// Each case is what follows the promise. The footer is between braces.
	for _, text := range []string{
		"{-- \nTomas\n" + slogan + "}",
		"{--\nTomas Reddick\n" + slogan + "}",
		"Kind regards,\n{" + card + "}",
		"Kind regards,\n\n{" + card + "\n" + slogan + "}",
		"{" + card + "\n\n" + slogan + "\n\n" + legalNotice + "}",
		"Thanks,\n{Tomas\n\n" + card + "}",
		"{Tomas Reddick | Director\nHalden Works | Surveys since 1987}",
		"Thanks,\nTomas",
		"--\n\nWe will invoice afterwards.\n\nTomas",
		"--\nWe will invoice afterwards.\nThanks,\nTomas",
		"--\nNails follow on Friday.\n--\nWe will invoice afterwards.\nTomas",
		"--\n\nWe will invoice afterwards.\n\n{--\n" + card + "}",
		"{--\n" + slogan + "\n" + card + "}",
		"{--\n\n\"We are what we build.\"\n\n" + card + "}",
		"Tomas\n\n{NOTICE: Halden Works accepts no liability for viruses. We will monitor all email. Any views are those of the author.}",
		"We will monitor all email traffic and accept liability for viruses.",
		"Thanks,\nTomas\n\nThe nails will follow.",
		"Tomas\nDelivery: 21 March\nPrice: £400",
		"{-- \nTomas}\n\nPS We will bring the nails too.",
		"{-- \nTomas}\nP.S. We will bring\nthe nails too.\n\nP.P.S. And glue.\n\n{" + legalNotice + "}",
		"Regards,\n{" + card + "}\n\nPS: nails are free.",
		"Regards,\n{" + card + "}\n\nThe nails will follow on Friday.",
		"{Sent from my iPhone}\n\nOne more thing: nails are free.",
		"{Get Outlook for Android<https://outlook.example/a>}",
		"{Von meinem iPhone gesendet}",
		"{Envoyé de mon iPad}",
		"{Sent from my Verizon, Samsung Galaxy smartphone}",
		"{Sent from Mail for Windows}",
		"{" + legalNotice + "}",
		"Tomas\n{" + legalNotice + "}",
		"{*****\nDISCLAIMER\n" + legalNotice + "\n*****}",
		"{Nothing in this email constitutes a binding offer or contract.}",
		"{" + legalNotice + "\n\nWe accept no liability for viruses.\n\nHalden Works Ltd is registered in England, no. 1234.}",
		"{Please consider the environment before printing.}",
		"{Diese E-Mail ist vertraulich. Wenn Sie nicht der richtige Adressat sind, löschen Sie sie.}",
		"{Fraud warning: we never notify a change of bank details by email. Please telephone before you pay.}",
		"{Ce message est confidentiel et réservé à son destinataire.}",
		"{_______________\nTimber mailing list\ntimber@lists.example}",
	} {
		t.Run(text, func(t *testing.T) {
			own, foot := promise, ""
			for i, piece := range strings.Split(strings.ReplaceAll(text, "}", "{"), "{") {
				if i%2 == 0 {
					own += " " + piece
				} else {
					foot += " " + piece
				}
			}
			m := last(saved(Body{Plain: promise + "\n\n" + strings.NewReplacer("{", "", "}", "").Replace(text)}))
			wantOwn(t, m, own)
			if collapsed(m.Footer) != collapsed(foot) {
				t.Errorf("footer: %q", m.Footer)
			}
		})
	}
}

func TestMarkedUpSignatures(t *testing.T) {
	for html, want := range map[string]string{
		`<p>OURS<div class=gmail_signature>Halden Works<br>We will beat any quote.</div>`:               "OURS",
		`<p>OURS<div class=gmail_signature>Tomas</div><p>Nails are free.`:                               "OURS Nails are free.",
		`<p>Nora,<div id=Signature><div>OURS</div><div>Tomas Reddick</div><div>We never rest.</div>`:    "Nora, OURS",
		`<p>OURS<div id=Signature>Tomas Reddick<br><br>PS Nails are free.</div>`:                        "OURS PS Nails are free.",
		`<p>OURS<pre class=moz-signature>-- ` + "\nTomas\nWe never rest.</pre>":                         "OURS",
		`<div>OURS<br>-- <br>Halden Works<br>We never rest.</div>`:                                      "OURS",
		`<p>OURS<p>Regards<table><tr><td><img><td><p>Tomas Reddick<p>Director<p>0113 496 0000</table>`:  "OURS Regards",
		`<p>OURS<div class=protonmail_signature_block>Sent with <a href=x>Proton Mail</a> secure email`: "OURS",
	} {
		t.Run(html, func(t *testing.T) {
			wantOwn(t, last(saved(bodyOf(strings.ReplaceAll(html, "OURS", promise)))), strings.ReplaceAll(want, "OURS", promise))
		})
	}
}

func TestEachClientsSignatureElement(t *testing.T) {
	for _, element := range []string{
		`<div data-marker="__SIG_PRE__">TEXT</div>`, `<div data-marker="__SIG_POST__">TEXT</div>`,
		`<div name="messageSignatureSection">TEXT</div>`, `<div id="_rc_sig">TEXT</div>`, `<p><a name="_MailAutoSig">TEXT</a></p>`,
		`<p><a name="_MailAutoSig">Halden Works</a><p><span style="mso-bookmark:_MailAutoSig">TEXT</span></p>`,
	} {
		t.Run(element, func(t *testing.T) {
			signed := strings.Replace(element, "TEXT", "We will beat any quote.<br><br>PS Nails are free.", 1)
			wantOwn(t, last(saved(bodyOf("<p>"+promise+"</p>"+signed+"<p>So is glue."))), promise+" PS Nails are free. So is glue.")
		})
	}
	typedInside := `<p>Nora,<p><a name="_MailAutoSig">` + promise + `</a><p><span style="mso-bookmark:_MailAutoSig">Tomas Reddick<br>We never rest.`
	wantOwn(t, last(saved(bodyOf(typedInside))), "Nora, "+promise)
}

func TestWhatSoftwareAddsIsDropped(t *testing.T) {
	for _, text := range []string{
		"CAUTION: This email originated from outside of the organisation. Do not\nclick links unless you know the sender.\n\n" + promise,
		"[EXTERNAL EMAIL]\n" + promise,
		"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n" + promise + "\n-----BEGIN PGP SIGNATURE-----\n\nabc\n-----END PGP SIGNATURE-----",
		promise + "\n\n\t[[alternative HTML version deleted]]",
		promise + "\n\n" + noraWrote + quoted(theirs) + "\n" + legalNotice,
		promise + "\n\n" + noraWrote + quoted(theirs) + "\n-- \nTomas\nWe never rest.",
	} {
		wantOwn(t, last(saved(Body{Plain: text})), promise)
	}
}
