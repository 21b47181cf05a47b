package encoder

import (
	"math"
	"sync"
)

const curveSteps = 4096

// curve tabulates a function that is too slow to work out for every value. It is flat beyond its ends.
type curve struct {
	from, stepsPerUnit float32
	values             [curveSteps]float32
}

// newCurve takes a function that has all but fallen to zero at from.
func newCurve(from, to float64, f func(float64) float64) *curve {
	c := &curve{from: float32(from), stepsPerUnit: float32(curveSteps / (to - from))}
	for i := 1; i < curveSteps; i++ {
		c.values[i] = float32(f(from + (float64(i)+0.5)/curveSteps*(to-from)))
	}
	return c
}

func (c *curve) at(x float32) float32 {
	return c.values[min(max(int((x-c.from)*c.stepsPerUnit), 0), curveSteps-1)]
}

var (
	normal = sync.OnceValue(func() *curve {
		return newCurve(-4, 4, func(x float64) float64 { return (1 + math.Erf(x/math.Sqrt2)) / 2 })
	})
	exponential = sync.OnceValue(func() *curve { return newCurve(-12, 0, math.Exp) })
)

func gelu(x []float32) {
	normal := normal()
	for i, v := range x {
		x[i] = v * normal.at(v)
	}
}

// softmax is nn.Softmax to three figures, and much faster.
func softmax(x []float32) {
	exponential := exponential()
	highest, total := x[0], float32(0)
	for _, v := range x {
		if v > highest {
			highest = v
		}
	}
	for i, v := range x {
		x[i] = exponential.at(v - highest)
		total += x[i]
	}
	for i := range x {
		x[i] *= 1 / total
	}
}
