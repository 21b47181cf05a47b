//go:build !(amd64 || arm64) || purego

package nn

func addProduct(y, x []float32, stride int, matrix []float32) {
	addProductPortable(y, x, stride, matrix)
}
