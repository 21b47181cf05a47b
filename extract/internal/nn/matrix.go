package nn

import "math"

// Matrix is rows of values. Layers take and give one row for each word or example.
type Matrix struct {
	Width  int
	Values []float32
}

// Rows returns the number of rows.
func (m Matrix) Rows() int { return len(m.Values) / m.Width }

// Row returns one row, which shares the matrix's values.
func (m Matrix) Row(i int) []float32 { return m.Values[i*m.Width : (i+1)*m.Width] }

// Slice returns the rows from start up to end, which share the matrix's values.
func (m Matrix) Slice(start, end int) Matrix {
	return Matrix{m.Width, m.Values[start*m.Width : end*m.Width]}
}

// Arena hands out short-lived matrices without troubling the garbage collector.
type Arena struct {
	block []float32
	used  int
}

// Matrix returns zeros that stay valid until Reset.
func (a *Arena) Matrix(rows, width int) Matrix {
	size := rows * width
	if a.used+size > len(a.block) {
		a.block, a.used = make([]float32, max(2*len(a.block), size)), 0
	}
	values := a.block[a.used : a.used+size : a.used+size]
	a.used += size
	clear(values)
	return Matrix{width, values}
}

// Reset takes back everything that was handed out.
func (a *Arena) Reset() { a.used = 0 }

// Add adds weight times x to sum.
func Add(sum, x []float32, weight float32) {
	addProduct(sum, []float32{weight}, 0, x)
}

// AddProduct adds to sum each row of m, times the matching value of x. The width of m is a multiple of Lanes.
func AddProduct(sum, x []float32, m Matrix) {
	addProduct(sum[:m.Width], x, 1, m.Values)
}

// Softmax turns scores into probabilities, in place.
func Softmax(scores []float32) {
	highest, total := scores[0], float32(0)
	for _, score := range scores {
		highest = max(highest, score)
	}
	for i, score := range scores {
		scores[i] = float32(math.Exp(float64(score - highest)))
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
}

// Sigmoid turns a score into a probability.
func Sigmoid(score float32) float32 { return 0.5 + 0.5*tanh(score/2) }

// tanh is a Padé approximant, within 0.002 of the real thing and much faster.
func tanh(x float32) float32 {
	if x > 3.6 {
		x = 3.6
	} else if x < -3.6 {
		x = -3.6
	}
	square := x * x
	return x * (945 + square*(105+square)) / (945 + square*(420+15*square))
}

// SoftmaxGradient turns the result of Softmax into the gradient of the negative logarithm of the right answers' total.
func SoftmaxGradient(probabilities []float32, right []bool) {
	const floor = 1e-12
	var total float32
	for i, p := range probabilities {
		if right[i] {
			total += p + floor
		}
	}
	for i, p := range probabilities {
		if right[i] {
			probabilities[i] -= (p + floor) / total
		}
	}
}

// Normalise scales a vector to a length. Zeros stay zeros.
func Normalise(x []float32, length float32) {
	var square float32
	for _, v := range x {
		square += v * v
	}
	scale := length / (float32(math.Sqrt(float64(square))) + 1e-6)
	for i := range x {
		x[i] *= scale
	}
}
