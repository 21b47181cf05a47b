package corpus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"t2l/internal/eval"
)

func TestKeysHoldNoTextAndFindTheirWordsAgain(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const header = "From bo@seller.example Mon Mar  2 09:00:00 2026\nFrom: bo@seller.example\nDate: Mon, 2 Mar 2026 09:00:00 +0000\nMessage-ID: <m1@seller.example>\n\n"
	write("a.mbox", header+"It rained. We will ship\nthe pumps today.\n")
	write("a.json", `{"items":[{"id":"a","message_id":"m1@seller.example","status":"firm","minor":true,"quote":"We will ship the pumps today."}]}`)
	cases, err := eval.Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	key, err := NewKey(cases[0])
	if err != nil {
		t.Fatal(err)
	}
	line, err := json.Marshal(key)
	if err != nil || strings.Contains(string(line), "pumps") {
		t.Fatalf("the key is %s: %v", line, err)
	}
	write("keys.jsonl", string(line))

	for body, found := range map[string]bool{
		"It rained. We will ship\nthe pumps today.\n": true, "We will ship\nthe pumps today.\n": true, "It rained. We will ship\nthe hoses today.\n": false,
	} {
		write("a.mbox", header+body)
		threads, lost, err := LoadReal(filepath.Join(folder, "keys.jsonl"), folder)
		if err != nil || (lost == 0) != found {
			t.Fatalf("%q: %d labels lost: %v", body, lost, err)
		}
		if item := threads[0].Item("a"); found && (!item.Minor || threads[0].Words(item).Quote != "We will ship the pumps today.") {
			t.Errorf("%q: got %+v", body, item)
		}
	}
}
