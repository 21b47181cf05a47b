package lettercheck

import (
	"testing"
	"time"

	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

func TestAVersion1LetterKeepsADayThatIsNowLeftOpen(t *testing.T) {
	const text = "We will ship on Friday before the rush."
	written := time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)
	e := &excerpt{&passage{message: &thread.Message{Date: written}, text: text}, prose.Span{End: len(text)}}
	friday := time.Date(2026, 3, 6, 0, 0, 0, 0, time.UTC)
	if names(text, written, friday) || !namesAlone(e, friday) {
		t.Error("Friday should be found only when it is read alone")
	}
	if namesAlone(e, friday.AddDate(0, 0, 7)) {
		t.Error("another Friday passes")
	}
}
