package zone

import "testing"

func TestReplyMarkers(t *testing.T) {
	for _, marker := range []string{
		"##- Please type your reply above this line -##", "##- Bitte antworten Sie über dieser Zeile -##",
		"-- Please reply above this line --", "Reply above this line.", "——— Reply ABOVE THIS LINE to add a comment ———",
	} {
		t.Run(marker, func(t *testing.T) {
			for _, text := range []string{
				promise + "\n\n" + marker + "\n\n" + theirs,
				marker + "\n\n" + promise,
				"[EXTERNAL EMAIL]\n\n" + marker + "\n\n" + promise,
				"—-—-—-—\n" + marker + "\n\n" + promise,
				noraWrote + quoted(marker+"\n"+theirs) + "\n" + promise,
			} {
				wantOwn(t, last(saved(Body{Plain: text})), promise)
			}
		})
	}
	for _, prose := range []string{"Please sign above this line", "Your reply above this line was cut off.", "Please write above the line"} {
		text := "Nora,\n\n" + prose + "\n\n" + promise
		wantOwn(t, last(saved(Body{Plain: text})), text)
	}
}

func TestReferencedMessage(t *testing.T) {
	const (
		container = `<div id="mail-editor-reference-message-container">`
		header    = "<hr>From: Nora Pellam &lt;nora@quillfern.example&gt;<br>Sent: Monday, March 3, 2025 9:14 AM<br>To: Tomas<br>Subject: Boards<p>"
	)
	wantOwn(t, last(saved(bodyOf("<p>"+promise+container+theirs+"</div>PS Nails are free."))), promise+" PS Nails are free.")
	wantNoraQuoted(t, "<p>"+promise+container+header+theirs, true)
	wantNoraQuoted(t, container+promise+header+theirs, true)
}

func TestDirectionMarks(t *testing.T) {
	const who = "\u202aNora Pellam\u202c\u200f <\u202anora@quillfern.example\u202c\u200f>"
	for _, attribution := range []string{
		"\u202bבתאריך יום ב׳, 3 במרץ 2025 ב-9:14 מאת " + who + ":\u202c",
		"\u202bفي الاثنين، 3 مارس 2025 في 9:14 ص تمت كتابة ما يلي بواسطة " + who + ":\u202c",
		"\u200fOn \u200e3 March 2025, at \u200e9:14, " + who + " wrote:\u200f",
	} {
		for _, mark := range []string{"", "\u200f"} {
			text := promise + "\n\n" + attribution + "\n" + mark + quoted(theirs)
			wantNoraQuoted(t, text, false)
			if history := last(saved(Body{Plain: text})).History; len(history) == 1 && history[0].From != nora {
				t.Errorf("%s: from %q", attribution, history[0].From)
			}
		}
	}
}
