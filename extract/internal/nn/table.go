package nn

import (
	"math/bits"
	"slices"
)

// Table has a row of weights for each feature that it knows.
type Table struct {
	*Weights
	// Keys names the feature of each row.
	Keys []uint32
	// slots is an open-addressed index. Keys are hashes already, so it is much faster than a map.
	slots []slot
}

type slot struct {
	key uint32
	// row counts from 1, and is 0 in an empty slot.
	row int32
}

// NewTable returns a table of zeros.
func NewTable(keys []uint32, width int) Table {
	table := Table{newWeights(len(keys), width), keys, make([]slot, 2<<bits.Len(uint(len(keys))))}
	for row, key := range keys {
		*table.slot(key) = slot{key, int32(row + 1)}
	}
	return table
}

// slot returns the slot that holds a key, or the empty one that would.
func (t Table) slot(key uint32) *slot {
	for at := key ^ key>>16; ; at++ {
		if s := &t.slots[at&uint32(len(t.slots)-1)]; s.key == key || s.row == 0 {
			return s
		}
	}
}

// Find appends to rows those of the keys that the table knows.
func (t Table) Find(rows []int32, keys []uint32) []int32 {
	for _, key := range keys {
		if row := t.slot(key).row; row > 0 {
			rows = append(rows, row-1)
		}
	}
	return rows
}

// Sum adds weight times each of the rows to sum.
func (t Table) Sum(sum []float32, rows []int32, weight float32) {
	for _, row := range rows {
		Add(sum, t.Row(int(row)), weight)
	}
}

// Learn adds the gradient at a Sum of weight 1 to each of its rows.
func (t Table) Learn(rows []int32, dy []float32) {
	for _, row := range rows {
		Add(t.gradient.Row(int(row)), dy, 1)
	}
}

// MeanTable returns the table whose sums are the mean of some tables' sums.
func MeanTable(tables []Table) Table {
	var keys []uint32
	for _, t := range tables {
		keys = append(keys, t.Keys...)
	}
	slices.Sort(keys)
	mean := NewTable(slices.Compact(keys), tables[0].Width)
	for _, t := range tables {
		for row, key := range t.Keys {
			Add(mean.Row(int(mean.slot(key).row-1)), t.Row(row), 1/float32(len(tables)))
		}
	}
	return mean
}
