//go:build (amd64 || arm64) && !purego

package nn

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Every arm64 processor has NEON.
var vectorised = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA

// addProduct is addProductPortable, several times faster where the processor allows.
func addProduct(y, x []float32, stride int, matrix []float32) {
	rows := len(matrix) / len(y)
	if !vectorised || rows == 0 || len(y)%Lanes != 0 {
		addProductPortable(y, x, stride, matrix)
		return
	}
	_ = x[(rows-1)*stride] // The assembly checks no bounds.
	column := 0
	for ; column+64 <= len(y); column += 64 {
		add64Columns(&y[column], &x[0], &matrix[column], rows, 4*stride, 4*len(y))
	}
	for ; column < len(y); column += Lanes {
		add8Columns(&y[column], &x[0], &matrix[column], rows, 4*stride, 4*len(y))
	}
}

//go:noescape
func add64Columns(y, x, matrix *float32, rows, xBytes, rowBytes int)

//go:noescape
func add8Columns(y, x, matrix *float32, rows, xBytes, rowBytes int)
