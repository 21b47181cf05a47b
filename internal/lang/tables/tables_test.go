package tables

import (
	"maps"
	"testing"
	"testing/fstest"

	"t2l/internal/lang/pattern"
)

func load(text string) Language { return Load(fstest.MapFS{"de.txt": {Data: []byte(text)}}) }

func TestATableCanNameAnother(t *testing.T) {
	german := load("[tage]\r\n// Eine Auswahl.\r\nmontag freitag\r\nsonntag\r\n\r\n[frist]\nbis {tage except sonntag}\n[zahlen]\n7: woche {tage}\n")
	for day, want := range map[string]bool{"montag": true, "freitag": true, "sonntag": false} {
		if got := german.Phrases("frist").In([]pattern.Word{{Text: "bis"}, {Text: day}}); got != want {
			t.Errorf("bis %s: found is %v", day, got)
		}
	}
	if got := german.Numbers("zahlen"); !maps.Equal(got, map[string]int{"woche": 7, "montag": 7, "freitag": 7, "sonntag": 7}) {
		t.Errorf("got %v", got)
	}
}

func TestAFaultInTheFilesIsNotPassedOver(t *testing.T) {
	for fault, text := range map[string]string{
		"no such table": "[b]\n1: x", "no heading": "x\n[a]\n1: x", "a table twice": "[a]\n1: x\n[a]\n2: y",
		"an unknown reference": "[a]\n1: {b}", "no colon": "[a]\nx", "no number": "[a]\none: x",
	} {
		t.Run(fault, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was accepted")
				}
			}()
			load(text).Numbers("a")
		})
	}
}
