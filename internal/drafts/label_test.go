package drafts

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"t2l/internal/pipeline"
	"t2l/internal/pipeline/compose"
	"t2l/verify"
)

func TestTheKeyAccountsForAllOfABrief(t *testing.T) {
	inKey := []string{"Subject", "Reservation", "Sender", "Recipients", "Items", "Terms", "NotAgreed", "OpenPoints", "NothingAgreed"}
	leftOut := []string{"Valid", "Party", "Period", "InReplyTo", "Greeting", "SignsAs", "Unlinked", "Noted"} // Noted rows are among Items.
	for method := range reflect.TypeFor[verify.Brief]().Methods() {
		if !slices.Contains(inKey, method.Name) && !slices.Contains(leftOut, method.Name) {
			t.Errorf("add Brief.%s to the key in LabelOf, or leave it out here if it should make no draft stale", method.Name)
		}
	}
}

func TestEachOptionGivesAnotherKey(t *testing.T) {
	key := func(request compose.Request) string {
		return LabelOf(&pipeline.Pipeline{}, verify.Brief{}, request).Key
	}
	plain := key(compose.Request{})
	day := time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)
	for _, request := range []compose.Request{{Reference: "NW-7"}, {Date: day}, {ReplyBy: day}, {Ask: true}, {Schedule: true}, {Paper: "a4"}, {File: "letter.pdf"}} {
		if key(request) == plain {
			t.Errorf("%+v changes nothing", request)
		}
	}
	for _, request := range []compose.Request{{Memo: true}, {Plain: true}, {File: "pumps.docx"}, {Decisions: verify.Decisions{Keep: []string{}}}} {
		if key(request) != plain {
			t.Errorf("%+v changes the key", request)
		}
	}
}
