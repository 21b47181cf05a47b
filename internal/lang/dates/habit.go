package dates

import (
	"time"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// Habit infers a writer's order from their unambiguous dates, or failing that from their zone.
func Habit(texts []string, written time.Time) Order {
	var numeric, worded [3]int
	for _, text := range texts {
		words := prose.Words(text)
		for i, word := range words {
			if first, second, _, ok := numericParts(word.Text); ok && (first > 12) != (second > 12) {
				numeric[orderIf(first > 12)]++
			}
			if _, ok := english.Months[word.Text]; ok {
				before, after := dayNumber(prose.At(words, i-1)) > 0, dayNumber(prose.At(words, i+1)) > 0
				if before != after {
					worded[orderIf(before)]++
				}
			}
		}
	}
	if numeric[DayFirst]+numeric[MonthFirst] > 0 {
		return unanimous(numeric)
	}
	if byZone := zoneOrder(written); byZone != UnknownOrder {
		worded[byZone]++
	}
	return unanimous(worded)
}

func orderIf(dayFirst bool) Order {
	if dayFirst {
		return DayFirst
	}
	return MonthFirst
}

func unanimous(votes [3]int) Order {
	if (votes[DayFirst] > 0) == (votes[MonthFirst] > 0) {
		return UnknownOrder
	}
	return orderIf(votes[DayFirst] > 0)
}

// zoneOrder leaves out UTC, which servers write for anybody, and East Asia, where habits are mixed.
func zoneOrder(written time.Time) Order {
	_, seconds := written.Zone()
	switch hours := seconds / 3600; {
	case -10 <= hours && hours <= -4:
		return MonthFirst
	case 1 <= hours && hours <= 7, hours >= 10:
		return DayFirst
	}
	return UnknownOrder
}

// MonthsIn returns the months that text names, in words or in a date such as 8/15.
func MonthsIn(text string) []time.Month {
	var found []time.Month
	for _, word := range prose.Words(text) {
		if month, ok := english.Months[word.Text]; ok && (word.Text != "may" || text[word.Start] == 'M') {
			found = append(found, month)
		} else if first, second, _, ok := numericParts(word.Text); ok && max(first, second) > 12 {
			found = append(found, time.Month(min(first, second)))
		}
	}
	return found
}
