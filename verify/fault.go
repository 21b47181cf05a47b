package verify

import (
	"errors"
	"fmt"
	"slices"
)

var (
	// ErrRefused matches each error that is a check's refusal, and not a failure.
	ErrRefused = errors.New("a check refused")
	// ErrNothingTicked is the refusal to write a letter from no rows.
	ErrNothingTicked error = refuse("nothing-ticked", "nothing is ticked")
)

// Fault is why decisions cannot be applied, or no letter is written. Its text names no flag or button:
// each surface adds its own cure, by the code.
type Fault struct {
	// Code is one of these:
	//
	//	unsettled       Rows are superseded and lead nowhere
	//	undecided       what followed Rows cannot be shown, so each must be ticked or left out
	//	nothing-ticked  there are rows, and none is ticked
	//	no-rows         there are no rows
	//	only-history    the clean rows all rest on quoted history
	//	nothing-seen    some recipient never got any ticked row
	//	still-ticked    nothing is said to be agreed, though Rows are ticked
	//	superseded      Rows cannot be ticked until their link is undone
	//	bad-link        a person's link or addition is not borne out
	//	unknown-row     no row has that id
	//	no-sender       the user's address is not given, or not in the thread
	//	bad-recipient   the recipients cannot be read
	//	unknown-party   no other side has that name
	//	too-large       there are more rows or recipients than the limit
	Code string
	// Rows holds the ids of the rows concerned.
	Rows []string

	text    string
	refusal bool
}

func fail(code, format string, args ...any) *Fault {
	return &Fault{Code: code, text: fmt.Sprintf(format, args...)}
}

func refuse(code, format string, args ...any) *Fault {
	fault := fail(code, format, args...)
	fault.refusal = true
	return fault
}

func (f *Fault) about(rows ...*row) *Fault {
	f.Rows = idsOf(rows)
	return f
}

func (f *Fault) Error() string { return f.text }

// Is matches ErrRefused and ErrNothingTicked.
func (f *Fault) Is(target error) bool {
	empty := slices.Contains([]string{"nothing-ticked", "no-rows", "only-history", "nothing-seen"}, f.Code)
	return target == ErrRefused && f.refusal || target == ErrNothingTicked && empty
}
