package encoder

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"sync"

	"t2l/extract/internal/nn"
)

// weightsFile is written by training/encoder_model.py. Its matrices are used where they lie,
// so they cost memory only while the system keeps their pages.
//
//go:embed weights.bin
var weightsFile []byte

const version = 1

// Shipped returns the encoder that is built into the program.
var Shipped = sync.OnceValues(func() (*Encoder, error) { return decode(weightsFile) })

// Checksum identifies the shipped weights by their head, which any training changes, so that the rest need not be read.
func Checksum() uint32 { return crc32.ChecksumIEEE(weightsFile[len(weightsFile)-4*outputs*width:]) }

func decode(data []byte) (*Encoder, error) {
	const mostLayers = 12
	r := reader{rest: data}
	written, pieces, layers := r.count(), r.count(), r.count()
	if written != version || pieces != len(vocabulary()) || layers > mostLayers {
		return nil, errors.New("the encoder's weights are of another version or vocabulary")
	}
	e := &Encoder{
		pieceScales: r.floats(pieces), pieces: r.bytes(pieces * width / 2),
		places: r.matrix(mostPieces), traits: r.matrix(traits), firstNorm: r.normaliser(),
	}
	for range layers {
		e.layers = append(e.layers, layer{
			project: r.dense(width, 3*width), mix: r.dense(width, width), mixNorm: r.normaliser(),
			widen: r.dense(width, innerWidth), narrow: r.dense(innerWidth, width), narrowNorm: r.normaliser(),
		})
	}
	e.head, e.headBias = r.matrix(outputs), r.floats(outputs)
	if r.short || len(r.rest) > 0 {
		return nil, errors.New("the encoder's weights are of the wrong length")
	}
	return e, nil
}

// reader takes little-endian values from a file. Beyond the end it gives zeros, and notes that the file was short.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.rest) {
		r.short = true
		return make([]byte, n)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) count() int { return int(binary.LittleEndian.Uint32(r.bytes(4))) }

func (r *reader) floats(n int) []float32 {
	values, data := make([]float32, n), r.bytes(4*n)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

func (r *reader) matrix(rows int) nn.Matrix {
	return nn.Matrix{Width: width, Values: r.floats(rows * width)}
}

func (r *reader) normaliser() normaliser { return normaliser{r.floats(width), r.floats(width)} }

func (r *reader) dense(in, out int) dense {
	return dense{scales: r.floats(out), bias: r.floats(out), panels: r.bytes(in * out)}
}
