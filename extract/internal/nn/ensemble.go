package nn

// Ensemble is perceptrons of one shape, whose scores are averaged.
type Ensemble []Perceptron

// Weights lists what the perceptrons learn.
func (e Ensemble) Weights() []*Weights {
	var weights []*Weights
	for _, p := range e {
		weights = append(weights, p.Weights()...)
	}
	return weights
}

// Score returns the mean scores for each row of x.
func (e Ensemble) Score(a *Arena, x Matrix) Matrix {
	mean := a.Matrix(x.Rows(), e[0].output.bias.Width)
	for _, p := range e {
		scores := p.Forward(a, x).Scores
		for row := range mean.Rows() {
			Add(mean.Row(row), scores.Row(row), 1/float32(len(e)))
		}
	}
	return mean
}
