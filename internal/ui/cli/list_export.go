package cli

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"t2l/internal/files/atomicfile"
	"t2l/internal/review/commitments"
	"t2l/internal/ui/display"
)

const (
	formatText = "text"
	formatJSON = "json"
	formatCSV  = "csv"
	formatICS  = "ics"
)

// listFormats maps what --format or a file's extension may say to a format.
var listFormats = map[string]string{
	"text": formatText, "json": formatJSON, "jsonl": formatJSON, "ndjson": formatJSON,
	"csv": formatCSV, "ics": formatICS, "ical": formatICS, "icalendar": formatICS,
}

// exportFlags choose a list's format, and where it goes.
type exportFlags struct {
	format, file         string
	asJSON, asCSV, asICS bool
}

func (f *exportFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "", "print the list in this `FORMAT`: text, json, csv or ics")
	flags.BoolVar(&f.asJSON, "json", false, "print each commitment as one line of JSON")
	flags.BoolVar(&f.asCSV, "csv", false, "print CSV, for a spreadsheet")
	flags.BoolVar(&f.asICS, "ics", false, "print iCalendar, with an event for each commitment that has a date")
	flags.StringVarP(&f.file, "output", "o", "", "write the list to this `FILE`: .json, .csv or .ics")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{formatText, formatJSON, formatCSV, formatICS}, cobra.ShellCompDirectiveNoFileComp))
}

// check settles the format, and refuses to write over what is being read.
func (f *exportFlags) check(inputs []string) error {
	if f.file == "-" {
		f.file = ""
	}
	named, known := listFormats[strings.ToLower(f.format)]
	if f.format != "" && !known {
		return usagef("there is no format %q; choose text, json, csv or ics", f.format)
	}
	asked := []string{named, listFormats[strings.ToLower(strings.TrimPrefix(filepath.Ext(f.file), "."))]}
	for format, given := range map[string]bool{formatJSON: f.asJSON, formatCSV: f.asCSV, formatICS: f.asICS} {
		if given {
			asked = append(asked, format)
		}
	}
	slices.Sort(asked)
	asked = slices.Compact(slices.DeleteFunc(asked, func(format string) bool { return format == "" }))
	if len(asked) > 1 {
		return usagef("the flags ask for both %s; choose one", strings.Join(asked, " and "))
	}
	f.format = append(asked, formatText)[0]
	if f.file != "" && f.format == formatText {
		return usagef("cannot tell what to write to %s; end its name in .json, .csv or .ics", f.file)
	}
	return checkOutputs(inputs, f.file, "")
}

func (f *exportFlags) write(a *app, list []commitments.Commitment) (err error) {
	var data bytes.Buffer
	undated := 0
	switch f.format {
	case formatCSV:
		if f.file != "" {
			data.WriteString(commitments.ByteOrderMark)
		}
		err = commitments.WriteCSV(&data, list)
	case formatICS:
		undated, err = commitments.WriteCalendar(&data, list, time.Now())
	default:
		lines := display.New(&data, a.Getenv)
		for i := 0; i < len(list) && err == nil; i++ {
			err = lines.JSON(&list[i])
		}
	}
	if err != nil {
		return err
	}
	if undated > 0 {
		a.warn("The calendar leaves out " + display.Count(undated, "commitment") + " with no fixed date.")
	}
	if f.file == "" {
		_, err = data.WriteTo(a.Stdout)
		return err
	}
	err = atomicfile.Write(atomicfile.File{Path: f.file, Data: data.Bytes()})
	if err == nil {
		a.out.Paragraph(display.Bold, 0, "Wrote "+f.file+": "+display.Count(len(list)-undated, "commitment")+".")
	}
	return err
}
