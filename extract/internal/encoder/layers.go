package encoder

import (
	"math"
	"math/bits"

	"t2l/extract/internal/nn"
)

// The shape of all-MiniLM-L6-v2.
const (
	width      = 384
	innerWidth = 4 * width
	headWidth  = 32
)

// outputs is the number of values in Scores.
const outputs = 11

// Encoder is a BERT network with a linear head.
type Encoder struct {
	// pieces has a vector for each piece, at four bits a value, and pieceScales the size of each one's steps.
	pieces         []byte
	pieceScales    []float32
	places, traits nn.Matrix
	firstNorm      normaliser
	layers         []layer
	head           nn.Matrix
	headBias       []float32
}

type layer struct {
	// project gives the queries, keys and values side by side.
	project, mix, widen, narrow dense
	mixNorm, narrowNorm         normaliser
}

// workspace is the memory that one sentence needs.
type workspace struct {
	// scratch lasts for half a layer, and kept for the sentence.
	kept, scratch nn.Arena
	steps         []int16
}

// states returns the last layer's view of each piece. It is valid until the workspace is used again.
func (e *Encoder) states(w *workspace, in Input) nn.Matrix {
	w.kept.Reset()
	x := w.kept.Matrix(len(in.Pieces), width)
	for i, piece := range in.Pieces {
		e.embed(x.Row(i), piece, i, in.Traits[i])
	}
	e.firstNorm.apply(x)
	for _, l := range e.layers {
		w.scratch.Reset()
		l.mix.addTo(w, x, attend(&w.scratch, l.project.apply(w, x)))
		l.mixNorm.apply(x)

		w.scratch.Reset()
		inner := l.widen.apply(w, x)
		gelu(inner.Values)
		l.narrow.addTo(w, x, inner)
		l.narrowNorm.apply(x)
	}
	return x
}

func (e *Encoder) embed(x []float32, piece, place int, traits uint32) {
	const middle = 7.5
	scale := e.pieceScales[piece]
	for i, pair := range e.pieces[piece*width/2:][:width/2] {
		x[2*i], x[2*i+1] = (float32(pair&15)-middle)*scale, (float32(pair>>4)-middle)*scale
	}
	nn.Add(x, e.places.Row(place), 1)
	// Roles that are newer than the weights are passed over.
	for traits &= 1<<e.traits.Rows() - 1; traits != 0; traits &= traits - 1 {
		nn.Add(x, e.traits.Row(bits.TrailingZeros32(traits)), 1)
	}
}

// score applies the head to the mean of a clause's states.
func (e *Encoder) score(states nn.Matrix) *Scores {
	mean := make([]float32, width)
	for i := range states.Rows() {
		nn.Add(mean, states.Row(i), 1/float32(states.Rows()))
	}
	y := [outputs]float32(e.headBias)
	for i := range y {
		for j, weight := range e.head.Row(i) {
			y[i] += weight * mean[j]
		}
	}
	return &Scores{[6]float32(y[:6]), y[6], y[7], y[8], y[9], y[10]}
}

// attend gives each piece, for each head, a mean of the values that is weighted by how well their keys match its query.
func attend(a *nn.Arena, projected nn.Matrix) nn.Matrix {
	n := projected.Rows()
	padded := roundUp(n, nn.Lanes)
	result, keys, values := a.Matrix(n, width), a.Matrix(headWidth, padded), a.Matrix(n, headWidth)
	weights := a.Matrix(1, padded).Values
	scale := float32(1 / math.Sqrt(headWidth))
	for head := 0; head < width; head += headWidth {
		for i := range n {
			row := projected.Row(i)[head:]
			for j, key := range row[width:][:headWidth] {
				keys.Values[j*padded+i] = key * scale
			}
			copy(values.Row(i), row[2*width:])
		}
		for i := range n {
			clear(weights)
			nn.AddProduct(weights, projected.Row(i)[head:], keys)
			softmax(weights[:n])
			nn.AddProduct(result.Row(i)[head:], weights, values)
		}
	}
	return result
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// normaliser is layer normalisation.
type normaliser struct{ gain, bias []float32 }

func (n normaliser) apply(x nn.Matrix) {
	gain, bias := (*[width]float32)(n.gain), (*[width]float32)(n.bias)
	for i := range x.Rows() {
		row := (*[width]float32)(x.Row(i))
		var sum, squares float32
		for _, v := range row {
			sum, squares = sum+v, squares+v*v
		}
		mean := sum / width
		scale := float32(1 / math.Sqrt(float64(squares/width-mean*mean)+1e-12))
		for j, v := range row {
			row[j] = (v-mean)*scale*gain[j] + bias[j]
		}
	}
}
