package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/verify"
)

// correctionFlags are the flags of the form ID=VALUE whose values may hold commas.
type correctionFlags struct{ accepts, labels, bears, apart []string }

func (f *correctionFlags) register(flags *pflag.FlagSet, d *verify.Decisions) {
	flags.StringSliceVar(&d.Keep, "keep", nil, "tick the rows with these `IDS`")
	flags.StringSliceVar(&d.Drop, "drop", nil, "untick, or settle, the rows with these `IDS`")
	flags.StringSliceVar(&d.Unlink, "unlink", nil, "undo the replacement, withdrawal or acceptance on the rows with these `IDS`, or take away those objections")
	flags.StringArrayVar(&f.accepts, "accepts", nil, "say which rows a yes answers, as `ID=IDS`")
	flags.StringToStringVar(&d.ReplacedBy, "replaced", nil, "say which row, or which later words, replaced another, as `OLD=NEW`")
	flags.StringSliceVar(&f.bears, "bears", nil, "say that words in another thread bear on a row, as `ID=WORDS-ID`")
	flags.StringSliceVar(&f.apart, "apart", nil, "say that they do not, as `ID=WORDS-ID`")
	flags.StringSliceVar(&d.Hold, "hold", nil, "hold a party to the earlier promises with these `IDS`")
	flags.StringToStringVar(&d.Due, "due", nil, "settle a row's date, as `ID=YYYY-MM-DD`")
	flags.StringArrayVar(&f.labels, "label", nil, "give an item its heading, as `ID=TEXT`")
	flags.BoolVar(&d.TrustHistory, "trust-history", false, trustHistoryUsage)
	flags.BoolVar(&d.NothingAgreed, "nothing-agreed", false, "declare that nothing was agreed, and write to say so")
}

// parse completes the decisions.
func (f *correctionFlags) parse(d *verify.Decisions) error {
	for _, ids := range []*[]string{&d.Keep, &d.Drop, &d.Unlink, &d.Hold} {
		*ids = splitList(*ids...)
	}
	d.Accepts, d.Label = map[string][]string{}, map[string]string{}
	for _, given := range f.accepts {
		// After a comma comes another pair, or one more proposal for the same yes.
		yes := ""
		for _, part := range strings.Split(strings.ToLower(given), ",") {
			proposal := part
			if id, rest, isPair := strings.Cut(part, "="); isPair {
				yes, proposal = strings.TrimSpace(id), rest
			}
			if yes == "" || len(splitList(proposal)) == 0 {
				return usagef("--accepts %q must name the yes and then what it answers, as in 3fa9c1d2=77b0e415", given)
			}
			d.Accepts[yes] = append(d.Accepts[yes], splitList(proposal)...)
		}
	}
	for _, given := range f.labels {
		id, text, _ := strings.Cut(given, "=")
		if strings.TrimSpace(text) == "" {
			return usagef("--label %q must name a row and then its heading, as in 3fa9c1d2=Delivery", given)
		}
		d.Label[strings.ToLower(strings.TrimSpace(id))] = strings.TrimSpace(text)
	}
	return nil
}

func splitList(ids ...string) []string {
	return strings.Fields(strings.ToLower(strings.Join(ids, " ")))
}

// findReplacements turns each replacement that was given as words into a row.
func findReplacements(found *pipeline.Findings, d *verify.Decisions) error {
	for _, old := range slices.Sorted(maps.Keys(d.ReplacedBy)) {
		words := d.ReplacedBy[old]
		if !strings.Contains(strings.TrimSpace(words), " ") {
			continue
		}
		row, claims, err := review.RowFor(found, *d, "", words)
		if err != nil {
			return err
		}
		d.Add, d.ReplacedBy[old] = append(d.Add, claims...), cmp.Or(row.ID, words)
	}
	return nil
}

// cures say what to type about each of verify's faults. ID stands for the rows concerned.
var cures = map[string]string{
	"unsettled":      "--replaced ID=NEW names the replacement, --unlink ID says that it was not changed, and --drop ID leaves it out",
	"undecided":      "--keep ID ticks it, and --drop ID leaves it out",
	"nothing-ticked": "'t2l extract' shows the rows, and --keep ID ticks one. If nothing was agreed, say so with --nothing-agreed",
	"no-rows":        "If nothing was agreed, say so with --nothing-agreed",
	"only-history":   "--trust-history ticks the clean rows from quoted history, and --keep ID ticks any row",
	"nothing-seen":   "--keep ID puts a row in anyway, and --to or --party changes the recipients",
	"still-ticked":   "If they are wrong, add --drop IDS",
	"superseded":     "If it was not changed, add --unlink ID. To keep them to it anyway, use --hold ID",
	"unknown-row":    "'t2l extract' shows each row with its id",
	"no-sender":      "Give your own address in this thread with --me, or set T2L_ME",
	"bad-recipient":  "Give --to addresses with commas between",
	"unknown-party":  "Give --party one of those",
}

// withCure adds to a fault of verify's what to do about it on the command line.
func withCure(err error) error {
	fault, ok := errors.AsType[*verify.Fault](err)
	if !ok || cures[fault.Code] == "" {
		return err
	}
	cure := cures[fault.Code]
	if len(fault.Rows) > 0 {
		cure = strings.NewReplacer("IDS", strings.Join(fault.Rows, ","), "ID", fault.Rows[0]).Replace(cure)
	}
	if !strings.HasSuffix(err.Error(), ".") {
		err = fmt.Errorf("%w.", err) //nolint:revive,staticcheck // a sentence follows
	}
	return fmt.Errorf("%w %s", err, cure)
}
