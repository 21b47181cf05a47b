//go:build !(amd64 || arm64) || purego

package encoder

func multiply(sums *tile, rows []int16, panel []byte) { multiplyPortable(sums, rows, panel) }
