package nn

// Weights is a matrix that is learned.
type Weights struct {
	Matrix
	// Only an Optimiser fills these in.
	gradient   Matrix
	transposed []float32
}

func newWeights(rows, width int) *Weights {
	return &Weights{Matrix: Matrix{width, make([]float32, rows*width)}}
}

// Dense is a linear layer.
type Dense struct{ weights, bias *Weights }

// NewDense returns a layer of zeros.
func NewDense(in, out int) Dense { return Dense{newWeights(in, out), newWeights(1, out)} }

// Weights lists what the layer learns.
func (d Dense) Weights() []*Weights { return []*Weights{d.weights, d.bias} }

// Forward applies the layer to each row of x.
func (d Dense) Forward(a *Arena, x Matrix) Matrix {
	y := a.Matrix(x.Rows(), d.bias.Width)
	for i := range x.Rows() {
		d.apply(y.Row(i), x.Row(i))
	}
	return y
}

func (d Dense) apply(y, x []float32) {
	copy(y, d.bias.Values)
	addProduct(y, x, 1, d.weights.Values)
}

// Learn adds to the layer's gradient, given the loss's gradient dy at Forward's result.
func (d Dense) Learn(x, dy Matrix) {
	if len(x.Values) == 0 {
		return
	}
	for i := range x.Width {
		addProduct(d.weights.gradient.Row(i), x.Values[i:], x.Width, dy.Values)
	}
	addProduct(d.bias.gradient.Values, []float32{1}, 0, dy.Values)
}

// Backward is Learn, and also adds the gradient at x to dx.
func (d Dense) Backward(x, dy, dx Matrix) {
	d.Learn(x, dy)
	for i := range x.Rows() {
		addProduct(dx.Row(i), dy.Row(i), 1, d.weights.transposed)
	}
}

// Perceptron has one hidden layer of rectified units.
type Perceptron struct{ hidden, output Dense }

const hiddenUnits = 64

// NewPerceptron returns a perceptron of zeros.
func NewPerceptron(in, out int) Perceptron {
	return Perceptron{NewDense(in, hiddenUnits), NewDense(hiddenUnits, out)}
}

// Weights lists what the perceptron learns.
func (p Perceptron) Weights() []*Weights { return append(p.hidden.Weights(), p.output.Weights()...) }

// Pass is a perceptron's result, with what Backward needs.
type Pass struct {
	Scores        Matrix
	input, hidden Matrix
}

// Forward scores each row of x.
func (p Perceptron) Forward(a *Arena, x Matrix) Pass {
	hidden := p.hidden.Forward(a, x)
	for i, v := range hidden.Values {
		hidden.Values[i] = max(v, 0)
	}
	return Pass{p.output.Forward(a, hidden), x, hidden}
}

// Learn adds to the perceptron's gradient, given the loss's gradient dy at a pass's scores.
func (p Perceptron) Learn(a *Arena, pass Pass, dy Matrix) {
	p.hidden.Learn(pass.input, p.learnOutput(a, pass, dy))
}

// Backward is Learn, and also returns the gradient at the pass's input.
func (p Perceptron) Backward(a *Arena, pass Pass, dy Matrix) Matrix {
	dx := a.Matrix(dy.Rows(), pass.input.Width)
	p.hidden.Backward(pass.input, p.learnOutput(a, pass, dy), dx)
	return dx
}

// learnOutput returns the gradient at the hidden layer.
func (p Perceptron) learnOutput(a *Arena, pass Pass, dy Matrix) Matrix {
	dHidden := a.Matrix(dy.Rows(), hiddenUnits)
	p.output.Backward(pass.hidden, dy, dHidden)
	for i, v := range pass.hidden.Values {
		if v == 0 {
			dHidden.Values[i] = 0
		}
	}
	return dHidden
}
