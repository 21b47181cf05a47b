//go:build (amd64 || arm64) && !purego

package encoder

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Every arm64 processor has NEON.
var vectorised = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2

// multiply is multiplyPortable, many times faster where the processor allows.
func multiply(sums *tile, rows []int16, panel []byte) {
	if !vectorised {
		multiplyPortable(sums, rows, panel)
		return
	}
	inputs := len(rows) / tileRows
	_ = panel[inputs*panelWidth-1] // The assembly checks no bounds.
	multiplyTile(sums, &rows[0], &panel[0], inputs)
}

// multiplyTile needs an even number of inputs.
//
//go:noescape
func multiplyTile(sums *tile, rows *int16, panel *byte, inputs int)
