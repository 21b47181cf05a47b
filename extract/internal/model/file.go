package model

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"t2l/extract/internal/encoder"
	"t2l/extract/internal/nn"
)

// version changes with the layout of the file, the shape of the model or the meaning of a feature.
const version = 2

// largestEnsemble keeps a damaged file from asking for too much memory.
const largestEnsemble = 16

//go:embed weights.bin
var shipped []byte

// Shipped returns the model that is built into the program.
var Shipped = sync.OnceValues(func() (*Model, error) { return DecodeWithEncoder(shipped) })

// DecodeWithEncoder is Decode, and adds the encoder that is built into the program.
func DecodeWithEncoder(file []byte) (*Model, error) {
	m, err := Decode(file)
	if err != nil {
		return nil, err
	}
	m.Encoder, err = encoder.Shipped()
	return m, err
}

// Checksum identifies the shipped weights, without unpacking them.
func Checksum() uint32 { return crc32.ChecksumIEEE(shipped) ^ encoder.Checksum() }

func (c *Classifier) weights() []*nn.Weights {
	weights := []*nn.Weights{c.Linear.Weights}
	for _, n := range c.Networks {
		weights = append(weights, n.Weights()...)
	}
	return weights
}

// stage is one of the model's ensembles, with the shape of its perceptrons.
type stage struct {
	ensemble *nn.Ensemble
	in, out  int
}

func (m *Model) stages() []stage {
	stages := []stage{{&m.Context, ContextWidth, ScoreWidth}, {&m.Deal, ThreadWidth, nn.Lanes}}
	for i := range m.Links {
		stages = append(stages, stage{&m.Links[i], LinkWidth, nn.Lanes})
	}
	return stages
}

func (m *Model) weights() []*nn.Weights {
	weights := m.Classifier.weights()
	for _, s := range m.stages() {
		weights = append(weights, s.ensemble.Weights()...)
	}
	return weights
}

// Encode returns the model as a file of little-endian numbers: the version, the number of networks, the
// keys of each table after their count, the size of each ensemble, and then each row of weights as a scale and signed bytes.
func (m *Model) Encode() []byte {
	words := []uint32{version, uint32(len(m.Networks)), uint32(len(m.Linear.Keys))}
	words = append(words, m.Linear.Keys...)
	for _, n := range m.Networks {
		words = append(append(words, uint32(len(n.traits.Keys))), n.traits.Keys...)
	}
	for _, s := range m.stages() {
		words = append(words, uint32(len(*s.ensemble)))
	}
	var file []byte
	for _, word := range words {
		file = binary.LittleEndian.AppendUint32(file, word)
	}
	return appendWeights(file, m.weights())
}

func appendWeights(file []byte, weights []*nn.Weights) []byte {
	for _, w := range weights {
		for row := range slices.Chunk(w.Values, w.Width) {
			scale := max(slices.Max(row), -slices.Min(row), 1e-9) / math.MaxInt8
			file = binary.LittleEndian.AppendUint32(file, math.Float32bits(scale))
			for _, v := range row {
				file = append(file, byte(int8(math.Round(float64(v/scale)))))
			}
		}
	}
	return file
}

// Decode is the reverse of Encode.
func Decode(file []byte) (*Model, error) {
	d := decoder{rest: file}
	if found := d.word(); found != version {
		return nil, fmt.Errorf("the weights have version %d, not %d: retrain them", found, version)
	}
	networks := d.word()
	m := &Model{}
	m.Linear = nn.NewTable(d.keys(), ScoreWidth)
	for ; networks > 0 && !d.short; networks-- {
		m.Networks = append(m.Networks, NewNetwork(d.keys()))
	}
	for _, s := range m.stages() {
		for range min(d.word(), largestEnsemble) {
			*s.ensemble = append(*s.ensemble, nn.NewPerceptron(s.in, s.out))
		}
	}
	d.fill(m.weights())
	if d.short || len(d.rest) > 0 {
		return nil, errors.New("the weights do not fit the model: retrain them")
	}
	return m, nil
}

type decoder struct {
	rest  []byte
	short bool
}

func (d *decoder) fill(weights []*nn.Weights) {
	for _, w := range weights {
		for row := range slices.Chunk(w.Values, w.Width) {
			scale := math.Float32frombits(d.word())
			for i, b := range d.take(len(row)) {
				row[i] = scale * float32(int8(b))
			}
		}
	}
}

func (d *decoder) take(n int) []byte {
	if n < 0 || n > len(d.rest) {
		d.short = true
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) word() uint32 {
	if b := d.take(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

func (d *decoder) keys() []uint32 {
	packed := d.take(4 * int(d.word()))
	keys := make([]uint32, len(packed)/4)
	for i := range keys {
		keys[i] = binary.LittleEndian.Uint32(packed[4*i:])
	}
	return keys
}
