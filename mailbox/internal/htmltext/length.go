package htmltext

import (
	"math"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
)

var pixelsPerUnit = map[string]float64{"": 1, "px": 1, "pt": 4.0 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78}

var lineWidths = map[string]float64{"thin": 1, "medium": 3, "thick": 5}

// cutNumber splits "1.5em".
func cutNumber(value string) (number float64, unit string, ok bool) {
	end := parse.Number([]byte(value))
	if end == 0 {
		return 0, "", false
	}
	number, err := strconv.ParseFloat(value[:end], 64)
	return number, value[end:], err == nil
}

// pixels converts a CSS length. Relative units count from em, and percentages from whole.
func pixels(value string, em, whole float64) (float64, bool) {
	number, unit, ok := cutNumber(value)
	switch unit {
	case "em":
		return number * em, ok
	case "rem":
		return number * defaultSize, ok
	case "ex", "ch":
		return number * em / 2, ok
	case "%":
		return number * whole / 100, ok
	}
	scale, known := pixelsPerUnit[unit]
	return number * scale, ok && known
}

// isZero allows for the ".0001pt" that Word writes for nothing.
func isZero(value string) bool {
	length, ok := pixels(value, defaultSize, pageWidth)
	return ok && math.Abs(length) < 0.01
}

func lacksUnit(value string) bool {
	number, unit, ok := cutNumber(value)
	return ok && unit == "" && number != 0
}

// fraction reads "0.5" or "50%".
func fraction(value string) (float64, bool) {
	number, unit, ok := cutNumber(value)
	if unit == "%" {
		number /= 100
	}
	return min(max(number, 0), 1), ok && (unit == "" || unit == "%")
}

// thickness returns the longest length in a value such as "1px solid red". It is infinite if that cannot be told.
func thickness(value string, em float64) (longest float64) {
	for _, field := range fields(value) {
		length, isLength := pixels(field, em, em)
		_, _, isNumber := cutNumber(field)
		if _, isColour := parseColour(field); !isColour && !isLength && (isNumber || strings.ContainsAny(field, `(\`)) {
			return math.Inf(1)
		}
		longest = max(longest, math.Abs(length), lineWidths[field])
	}
	return longest
}

func isReset(value string) bool { return value == "initial" || value == "unset" }

// isNeutral reports a value that switches any property's effect off.
func isNeutral(value string) bool {
	return isReset(value) || value == "none" || value == "normal" || value == "auto"
}
