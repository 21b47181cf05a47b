package encoder

import (
	"math"

	"t2l/extract/internal/nn"
)

// A kernel multiplies tileRows rows of input by a panel, which holds the weights of panelWidth outputs.
const tileRows, panelWidth = 4, 16

type tile [tileRows][panelWidth]int32

// dense is a linear layer with weights of eight bits. Its input is rounded to fourteen, and the sums are exact.
type dense struct {
	// panels holds each panel in turn; within it each pair of inputs; within that each output's two weights.
	panels       []byte
	scales, bias []float32
}

// mostSteps keeps a sum of innerWidth products within 32 bits.
const mostSteps = 1<<13 - 1

func (d dense) apply(w *workspace, x nn.Matrix) nn.Matrix {
	y := w.scratch.Matrix(x.Rows(), len(d.bias))
	d.addTo(w, y, x)
	return y
}

// addTo adds the layer's output for each row of x to that row of y.
func (d dense) addTo(w *workspace, y, x nn.Matrix) {
	rows := x.Rows()
	size := roundUp(rows, tileRows) * x.Width
	if len(w.steps) < size {
		w.steps = make([]int16, size)
	}
	rowScales := w.scratch.Matrix(1, rows).Values
	for i := range rows {
		rowScales[i] = round(w.steps[i*x.Width:], x.Row(i))
	}
	var sums tile
	for column := 0; column < y.Width; column += panelWidth {
		panel := d.panels[column*x.Width:][:panelWidth*x.Width]
		scales, bias := (*[panelWidth]float32)(d.scales[column:]), (*[panelWidth]float32)(d.bias[column:])
		for top := 0; top < rows; top += tileRows {
			multiply(&sums, w.steps[top*x.Width:][:tileRows*x.Width], panel)
			for i, scale := range rowScales[top:min(top+tileRows, rows)] {
				out := (*[panelWidth]float32)(y.Values[(top+i)*y.Width+column:])
				for j, sum := range &sums[i] {
					out[j] += float32(sum)*scale*scales[j] + bias[j]
				}
			}
		}
	}
}

// round writes x as whole steps, and returns the size of a step.
func round(steps []int16, x []float32) float32 {
	// Without its sign, a float's bits sort as its size does, and whole numbers compare faster.
	largest := math.Float32bits(1e-6)
	for _, v := range x {
		largest = max(largest, math.Float32bits(v)&^(1<<31))
	}
	size := math.Float32frombits(largest) / mostSteps
	steps = steps[:len(x)]
	for i, v := range x {
		// Conversion cuts towards zero, so it rounds evenly only above zero.
		steps[i] = int16(int32(v*(1/size)+(mostSteps+1.5)) - (mostSteps + 1))
	}
	return size
}

// multiplyPortable sets sums to the product of tileRows rows and a panel.
func multiplyPortable(sums *tile, rows []int16, panel []byte) {
	inputs := len(rows) / tileRows
	for column := range panelWidth {
		var a, b, c, d int32
		for i := 0; i < inputs; i += 2 {
			pair := panel[i*panelWidth+2*column:]
			first, second := int32(int8(pair[0])), int32(int8(pair[1]))
			times := func(at int) int32 { return first*int32(rows[at]) + second*int32(rows[at+1]) }
			a, b, c, d = a+times(i), b+times(inputs+i), c+times(2*inputs+i), d+times(3*inputs+i)
		}
		sums[0][column], sums[1][column], sums[2][column], sums[3][column] = a, b, c, d
	}
}
