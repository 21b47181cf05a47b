package lang

import "testing"

func TestTerseEnglishPasses(t *testing.T) {
	for _, sentence := range []string{
		"Phase 1 2nd Nov no problem", "118,400 + vat all in", "OK.", "Deal.", "Fri am.", "Kenny Pruitt.", "Okafor.", "Les", "Merci, will ship Friday.",
		"40 x DN50 PN16 flanges ex works Tues.", "Hale & Okafor GmbH, Düsseldorf.", "WILL SHIP FRIDAY.", "Screed Weds, grout Thurs.",
		"Invoice to María de la Peña.", "Net 30, FOB Le Havre.", "Rebase onto main, redeploy kubelet tmrw.", "Pro rata, per diem 45.",
	} {
		if !MayBeEnglish(sentence) {
			t.Errorf("%q is taken for another language", sentence)
		}
	}
}

func TestOtherLanguagesDoNotPass(t *testing.T) {
	for _, sentence := range []string{
		"Wir liefern vielleicht am Freitag, aber ohne Garantie", "Ja, einverstanden.", "Livraison vendredi.", "D'accord.", "Lieferung Freitag.",
		"Oui", "Sí, de acuerdo.", "Va bene.", "Nein.", "Annulez la commande.", "Peut-être lundi", "WIR LIEFERN AM FREITAG.", "Да.", "好的",
		"Tutatuma pampu kesho asubuhi.", "Pristatysime siurblius rytoj.", "Zahlung erfolgt in 30 Tagen.", "Preis 400 EUR, ohne Montage.",
	} {
		if MayBeEnglish(sentence) {
			t.Errorf("%q is taken for English", sentence)
		}
	}
}

func TestAGreetingOrMottoDoesNotMakeATextForeign(t *testing.T) {
	const long = "Thanks for the call today, and for the samples that you sent over to us last week. "
	for text, want := range map[string]bool{
		"Wir liefern die Pumpen bis Freitag.":                                        true,
		"Nous vous livrerons les pompes vendredi.":                                   true,
		"Le enviaremos las bombas el viernes.":                                       true,
		"Spediremo le pompe entro venerdì.":                                          true,
		"Wij leveren de pompen op vrijdag.":                                          true,
		"Vi levererar pumparna på fredag och fakturerar sedan.":                      true,
		"Wyślemy pompy w piątek.":                                                    true,
		"Pompaları cuma günü göndereceğiz.":                                          true,
		"Pumput toimitetaan perjantaina. Lasku tulee postissa.":                      true,
		"Мы отправим насосы в пятницу.":                                              true,
		"我们将在星期五发货。":                                                                 true,
		"金曜日にポンプを発送します。":                                                             true,
		"We will ship on Friday.\n\nMit freundlichen Grüßen":                         false,
		"Agreed.\n\nJosé María de la Peña":                                           false,
		"OK.\n\nMit freundlichen Grüßen":                                             false,
		"Deliver to Rue de la Gare, Le Mans, care of Café Noël.":                     false,
		"14 cube C30 thurs 8am pls":                                                  false,
		"fit <- lm(y ~ x, data = de)\nse <- sqrt(diag(vc))":                          false,
		"Thanks.\n\nИван Петров":                                                     false,
		"Ja, einverstanden.":                                                         true,
		"Bonjour,\n\nNous réduisons la commande à 200 unités.\n\nCordialement,\nLuc": true,
		long + "Nous ne prenons que 200 unités.":                                     true,
		long + "\n\nQualität ist unsere Stärke.":                                     false,
		"Hallo Jens,\n\nAgreed.\n\nVielen Dank!":                                     false,
		"":                                                                           false,
	} {
		if got := IsForeign(text); got != want {
			t.Errorf("%q: foreign is %v", text, got)
		}
	}
}
