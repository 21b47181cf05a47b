package filetext

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// builtInFormat gives the formats that a workbook names only by number (ECMA-376 part 1, section 18.8.30).
// Those with the reader's own currency lose it.
func builtInFormat(id int) string {
	switch id {
	case 1:
		return "0"
	case 2:
		return "0.00"
	case 3, 5, 6, 37, 38, 41, 42:
		return "#,##0"
	case 4, 7, 8, 39, 40, 43, 44:
		return "#,##0.00"
	case 9:
		return "0%"
	case 10:
		return "0.00%"
	case 14, 15, 16:
		return "d mmm yy"
	case 17:
		return "mmm yy"
	case 18, 19, 20, 21:
		return "h:mm"
	case 22:
		return "d mmm yy h:mm"
	}
	return ""
}

// formatNumber shows a cell's number with its currency, decimals or percentage. A date is spelt out, since the order
// of its figures depends on the reader's computer. Under a format that it does not understand, the number stands bare.
func formatNumber(value, format string, from1904 bool) string {
	const longestFormat = 255
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(number) || math.Abs(number) > 1e15 || len(format) > longestFormat {
		return value
	}
	before, code, after := splitFormat(format)
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64) // Excel keeps 15 digits.
	switch {
	case strings.ContainsAny(code, "dyh") && !strings.Contains(code, "[") && 0 <= number && number < 1e6:
		return formatDate(number, code, from1904)
	case code == "" || strings.Trim(code, "#0?,.%") != "" || strings.HasSuffix(code, ",") || strings.Contains(format, "[>") || strings.Contains(format, "[<"):
		return strconv.FormatFloat(number, 'f', -1, 64)
	case strings.Contains(code, "%"):
		number, after = number*100, "%"+after
	}
	if number < 0 {
		number, before = -number, "-"+before
	}
	_, decimals, _ := strings.Cut(strings.TrimRight(code, "%"), ".")
	places := min(len(decimals), 10)
	// Excel rounds a half upward, and as a decimal.
	scaled, _ := strconv.ParseFloat(strconv.FormatFloat(number*math.Pow10(places), 'g', 15, 64), 64)
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Round(scaled)/math.Pow10(places), 'f', places, 64), ".")
	for at := len(whole) - 3; at > 0 && strings.Contains(code, ","); at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	return before + strings.TrimSuffix(whole+"."+fraction, ".") + after
}

// splitFormat returns the codes of a format's first section in lower case, and the literal text around them.
func splitFormat(format string) (before, code, after string) {
	for rest := format; rest != "" && rest[0] != ';'; {
		first, literal := rest[0], rest[:1]
		rest = rest[1:]
		switch {
		case first == '"':
			literal, rest, _ = strings.Cut(rest, `"`)
		case first == '\\' && rest != "":
			literal, rest = rest[:1], rest[1:]
		case first == '_' || first == '*': // padding, as wide as the next character
			letters := []rune(rest)
			literal, rest = "", string(letters[min(1, len(letters)):])
		case first == '[':
			var inside string
			inside, rest, _ = strings.Cut(rest, "]")
			literal = ""
			if currency, is := strings.CutPrefix(inside, "$"); is {
				literal, _, _ = strings.Cut(currency, "-")
			} else if strings.Trim(inside, "hHmMsS") == "" { // a length of time
				code += "["
			}
		case first < 0x80 && !strings.Contains("$+-() ", literal):
			code, literal = code+strings.ToLower(literal), ""
		}
		if code == "" {
			before += literal
		} else {
			after += literal
		}
	}
	return before, code, after
}

func formatDate(days float64, code string, from1904 bool) string {
	start := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		start = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	var layout []string
	if strings.Contains(code, "d") {
		layout = append(layout, "2 January 2006")
	} else if strings.Contains(code, "y") {
		layout = append(layout, "January 2006")
	}
	if strings.Contains(code, "h") {
		layout = append(layout, "15:04")
	}
	const secondsInADay = 24 * 60 * 60
	return time.Unix(start.Unix()+int64(math.Round(days*secondsInADay)), 0).UTC().Format(strings.Join(layout, ", "))
}
