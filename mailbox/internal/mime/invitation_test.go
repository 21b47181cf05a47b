package mime

import "testing"

func TestAnInvitationsDescriptionIsOnlyItsOrganisers(t *testing.T) {
	for _, c := range []struct{ from, method, own, echo string }{
		{"ann", "REQUEST", "I will bring the lease, signed.", ""},
		{"bo", "REQUEST", "I will pay.", "I will bring the lease, signed."},
		{"bo", "REPLY", "I will pay.", "I will bring the lease, signed."},
	} {
		got := Decode("From: " + c.from + "@a.example\nContent-Type: text/calendar\n\nBEGIN:VCALENDAR\nMETHOD:" + c.method +
			"\nBEGIN:VEVENT\nORGANIZER;CN=Ann:MAILTO:Ann@a.example\nCOMMENT:I will pay.\nDESCRIPTION:I will bring the le\n ase\\, signed.\n" +
			"BEGIN:VALARM\nDESCRIPTION:Reminder\nEND:VALARM\nEND:VEVENT\nEND:VCALENDAR\n").Body
		if got.Plain != c.own || got.Echo != c.echo {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
