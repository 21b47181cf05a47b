package subject

import "testing"

func TestTopic(t *testing.T) {
	for _, subject := range []string{
		"Re: Belt", "RE:Belt", "Re[2]: Fwd: Belt", "AW: WG: Belt", "RE : TR : Belt", "SV: VS: Belt", "回复：Belt", "Odp: Belt", "Belt (fwd)",
		"Re: [EXTERNAL] AW: Belt", "[EXT] Re: Belt", "***SPAM*** Re: Belt", "EXTERNAL: RE: Belt", "Re: Belt [External Sender]",
	} {
		if topic, reply := Topic(subject); topic != "Belt" || !reply {
			t.Errorf("Topic(%q) = %q, %v", subject, topic, reply)
		}
	}
	for subject, want := range map[string]string{
		"[makers] Fair": "[makers] Fair", "Reminder: pay": "Reminder: pay", "[EXTERNAL] Belt": "Belt",
		"External wall": "External wall", "Warning: late fee": "Warning: late fee", "[#41] [#42] Belt": "[#41] [#42] Belt",
	} {
		if topic, reply := Topic(subject); topic != want || reply {
			t.Errorf("Topic(%q) = %q, %v", subject, topic, reply)
		}
	}
	if topic, _ := Topic("Re: [makers] Re: [makers] Fair"); topic != "[makers] Fair" {
		t.Errorf("a list's tag gave %q", topic)
	}
}
