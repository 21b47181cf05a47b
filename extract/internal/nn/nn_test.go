package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func noise(random *rand.Rand, rows, width int) Matrix {
	m := Matrix{width, make([]float32, rows*width)}
	for i := range m.Values {
		m.Values[i] = float32(random.NormFloat64())
	}
	return m
}

func TestProductsAgreeWithTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, width := range []int{8, 56, 64, 80, 192} {
		for rows := range 5 {
			for stride := range 3 {
				matrix, x, start := noise(random, rows, width), noise(random, 1, 16).Values, noise(random, 1, width).Values
				fast, portable := slices.Clone(start), slices.Clone(start)
				addProduct(fast, x, stride, matrix.Values)
				addProductPortable(portable, x, stride, matrix.Values)
				for j, want := range start {
					for i := range rows {
						want += x[i*stride] * matrix.Row(i)[j]
					}
					if max(fast[j]-want, want-fast[j], portable[j]-want, want-portable[j]) > 1e-4 {
						t.Fatalf("%d by %d, stride %d, column %d: got %v and %v, want %v", rows, width, stride, j, fast[j], portable[j], want)
					}
				}
			}
		}
	}
}

func TestTanhIsClose(t *testing.T) {
	for x := -20.0; x < 20; x += 0.01 {
		if got := float64(tanh(float32(x))); math.Abs(got-math.Tanh(x)) > 0.002 || math.Abs(got) > 1 {
			t.Fatalf("tanh(%v) = %v", x, got)
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, backwards := range []bool{false, true} {
		random := rand.New(rand.NewPCG(2, 0))
		gru, head := NewGRU(8, 8, backwards), NewPerceptron(8, Lanes)
		weights := append(gru.Weights(), head.Weights()...)
		NewOptimiser(weights, 0, random)
		x, slope := noise(random, 4, 8), noise(random, 4, Lanes)
		var a Arena
		loss := func() (sum float32) {
			for i, score := range head.Forward(&a, gru.Forward(&a, x).States).Scores.Values {
				sum += score * slope.Values[i]
			}
			return sum
		}
		run, dx := gru.Forward(&a, x), a.Matrix(4, 8)
		gru.Backward(&a, run, head.Backward(&a, head.Forward(&a, run.States), slope), dx)

		for k, w := range append(weights, &Weights{Matrix: x, gradient: dx}) {
			var off, size float64
			for i, kept := range w.Values {
				const step = 1e-3
				w.Values[i] = kept + step
				above := loss()
				w.Values[i] = kept - step
				want := float64(above-loss()) / (2 * step)
				w.Values[i] = kept
				off, size = off+math.Abs(want-float64(w.gradient.Values[i])), size+math.Abs(want)
			}
			if off >= 0.03*size {
				t.Errorf("backwards %v, weights %d: the gradient is off by %.3f in %.3f", backwards, k, off, size)
			}
		}
	}
}

func TestOptimiserLearnsExclusiveOr(t *testing.T) {
	p, x := NewPerceptron(8, Lanes), Matrix{8, make([]float32, 32)}
	x.Row(1)[0], x.Row(2)[1], x.Row(3)[0], x.Row(3)[1] = 1, 1, 1, 1
	want := []float32{0, 1, 1, 0}
	optimiser := NewOptimiser(p.Weights(), 0, rand.New(rand.NewPCG(3, 0)))
	var a Arena
	var worst float32
	for range 200 {
		a.Reset()
		pass, dy := p.Forward(&a, x), a.Matrix(4, Lanes)
		worst = 0
		for i := range want {
			miss := Sigmoid(pass.Scores.Row(i)[0]) - want[i]
			dy.Row(i)[0], worst = miss, max(worst, miss, -miss)
		}
		p.Backward(&a, pass, dy)
		optimiser.Step(0.02)
	}
	if worst > 0.1 {
		t.Errorf("after training, an answer is still off by %v", worst)
	}
}
