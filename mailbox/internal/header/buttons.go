package header

import "strings"

// SubjectKind says what the prefix of a decoded subject tells of a message: that an auto-responder
// wrote it, or that it is calendar mail or a receipt. Exports often lack the fields that would say so.
func SubjectKind(subject string) (automatic, gesture bool) {
	const longest = 48
	prefix, _, found := strings.Cut(subject[:min(len(subject), longest)], ":")
	if !found || len(prefix) <= len("fwd") {
		return false, false
	}
	prefix = prefix[strings.LastIndexByte(prefix, ']')+1:] // a gateway's tag
	switch strings.ToLower(strings.TrimSpace(prefix)) {
	case "automatic reply", "auto-reply", "autoreply", "auto reply", "auto-response", "autoresponse", "out of office autoreply",
		"automatische antwort", "réponse automatique", "respuesta automática", "resposta automática", "risposta automatica",
		"automatisch antwoord", "autosvar", "undeliverable":
		return true, false
	case "accepted", "declined", "tentative", "tentatively accepted", "new time proposed", "proposed new time", "invitation",
		"updated invitation", "canceled", "canceled event", "cancelled event", "meeting forward notification",
		"read", "not read", "delivered", "recall", "out of office", "out of the office", "ooo", "auto",
		"zugesagt", "angenommen", "abgelehnt", "mit vorbehalt", "gelesen", "accepté", "acceptée", "refusé", "refusée", "provisoire",
		"aceptado", "aceptada", "rechazado", "rechazada", "accettato", "rifiutato", "geaccepteerd", "geweigerd":
		return false, true
	}
	return false, false
}
